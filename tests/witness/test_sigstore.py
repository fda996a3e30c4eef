"""The real library checks the bundles. Signing, which needs the real service, is stood in for."""

import socket
from importlib.util import find_spec

import pytest

from mnema.sdk import MnemaError, operations
from mnema_features.doctor.system import longest_path
from mnema_witness import sigstore_bundles
from witness.private_sigstore import Sigstore
from witness.stamp_steps import stamp_files, witnessed

EMAIL = "Someone@example.com"

pytestmark = pytest.mark.skipif(not find_spec("sigstore"), reason="sigstore is not installed")


@pytest.fixture
def root(tmp_path, monkeypatch):
    """The trusted root of the Sigstore that `witness sigstore` now signs through."""
    sigstore = Sigstore()
    monkeypatch.setattr(
        sigstore_bundles, "sign", lambda messages: (sigstore.bundle(m, EMAIL) for m in messages)
    )
    (tmp_path / "trusted_root.json").write_text(sigstore.trusted_root())
    monkeypatch.setattr(socket.socket, "connect", None)
    return tmp_path / "trusted_root.json"


def said(project, *options):
    report = project.json("verify", "--against-sigstore", *options)
    return [(finding["code"], finding["message"]) for finding in report["signers"]]


def test_a_bundle_names_its_signer_and_whether_the_record_claims_them(guarded, root):
    assert [code for code, _ in said(guarded, "--sigstore-root", root)] == ["sigstore-none"]
    guarded.mnema("witness", "sigstore")
    events = guarded.json("verify")["events"]

    ((code, message),) = said(guarded, "--sigstore-root", root)
    assert code == "sigstore-stranger"
    assert message.startswith(f"{EMAIL} signed for {events} of {events} events")
    assert guarded.json("witness", "sigstore")["files"] == []
    assert not witnessed(guarded)["ok"]

    guarded.mnema("key", "sigstore", EMAIL.lower())
    ((code, message),) = said(guarded, "--sigstore-root", root)
    assert (code, "is claimed by mnid:" in message) == ("sigstore-signer", True)


def test_doctor_allows_for_the_longest_path_of_a_stamp(project, root):
    project.mnema("witness", "sigstore")

    (bundle,) = stamp_files(project)

    assert longest_path(str(project / ".mnema"), 0) == len(str(bundle))


def test_a_bundle_of_another_sigstore_is_void_under_the_public_root(guarded, root):
    guarded.mnema("witness", "sigstore")

    assert [code for code, _ in said(guarded)] == ["sigstore-void"]


def test_a_bundle_does_not_pass_for_another_checkpoints(project, root):
    for title in "First", "Second":
        project.decide(title)
        project.mnema("witness", "sigstore")
    one, other = stamp_files(project)
    other.write_bytes(one.read_bytes())

    codes = [code for code, _ in said(project, "--sigstore-root", root)]

    assert codes == ["sigstore-void", "sigstore-stranger"]


@pytest.mark.parametrize("bundle", [b"", b"{}", b"[]", b"\xff"])
def test_bytes_that_are_no_bundle_are_refused(root, bundle):
    with pytest.raises(MnemaError, match="does not verify"):
        operations.operation("check-sigstore")(b"message", bundle, str(root))


def test_a_wrong_root_file_is_named(project):
    result = project.mnema("verify", "--sigstore-root", "README.md", code=1)

    assert "README.md holds no Sigstore trusted root" in result.err


def test_without_the_library_both_commands_say_what_to_install(project, monkeypatch):
    monkeypatch.setattr(sigstore_bundles, "find_spec", lambda name: None)
    sigstore_bundles.verifier.cache_clear()

    for command in ("witness", "sigstore"), ("verify", "--against-sigstore"):
        assert "needs the sigstore package" in project.mnema(*command, code=1).err
