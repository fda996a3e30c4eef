import codecs
import shutil
import socket
from datetime import UTC, datetime, timedelta

import pytest

import timestampers
from witness.stamp_steps import notes, stamp_files, witnessed

pytestmark = pytest.mark.skipif(not shutil.which("openssl"), reason="the authority is openssl")


def stamp(project, authority, *options, code=0):
    return project.json("witness", "stamp", "--tsa", authority.url, *options, code=code)


def test_a_stamp_counts_at_once_under_the_verifiers_root(guarded, authority, monkeypatch):
    stamp(guarded, authority)
    (reply,) = stamp_files(guarded)
    asked = "-digest", reply.name[:64], "-in", reply, "-CAfile", authority.root
    assert b"Verification: OK" in authority.openssl("ts", "-verify", *asked)
    monkeypatch.setattr(socket, "socket", None)

    report = witnessed(guarded, "--tsa-roots", authority.root)

    (date,) = report["trees"][0]["dates"]
    assert (report["ok"], date["witness"]) == (True, "an authority certified by CN=Test Root")
    assert abs(datetime.fromisoformat(date["at"]) - datetime.now(UTC)) < timedelta(minutes=10)
    assert notes(witnessed(guarded)) == ["stamp-unchecked", "undated"]


def test_a_root_of_the_same_name_does_not_pass(project, authority, tmp_path_factory):
    with timestampers.Authority(tmp_path_factory.mktemp("forger")) as forger:
        refused = stamp(project, forger, "--tsa-roots", authority.root, code=1)
        assert ("does not verify" in refused["warnings"][0], stamp_files(project)) == (True, [])
        stamp(project, forger)
    assert notes(witnessed(project, "--tsa-roots", authority.root)) == ["stamp-void", "undated"]

    assert stamp(project, authority)["files"] == []
    assert stamp(project, authority, "--tsa-roots", authority.root)["files"]

    assert witnessed(project, "--tsa-roots", authority.root)["ok"]
    assert witnessed(project, "--tsa-roots", forger.root)["ok"]


def test_roots_never_come_from_the_record(project, authority):
    stamp(project, authority)
    shutil.copy(authority.root, project / ".mnema/root.pem")

    result = project.mnema("verify", "--tsa-roots", ".mnema/root.pem", code=1)

    assert "cannot vouch for itself" in result.err


@pytest.mark.parametrize(
    "save",
    [
        lambda pem: codecs.BOM_UTF8 + pem.replace("\n", "\r\n").encode(),
        lambda pem: pem.encode("utf-16"),
        lambda pem: f"Zürich's root\n{pem.strip()}".encode(),
    ],
    ids=["a mark and CRLF", "UTF-16", "a heading"],
)
def test_roots_are_read_as_people_save_them(project, authority, tmp_path, save):
    stamp(project, authority)
    (tmp_path / "saved.pem").write_bytes(save(authority.root.read_text()))

    assert witnessed(project, "--tsa-roots", tmp_path / "saved.pem")["ok"]


def test_a_file_that_holds_no_pem_root_is_named(project, authority):
    authority.openssl("x509", "-in", "root.pem", "-outform", "der", "-out", "root.der")
    said = {"root.der": "If it is DER", "serial": "no readable PEM", "absent": "cannot read"}

    for name, words in said.items():
        assert words in project.mnema("verify", "--tsa-roots", authority.folder / name, code=1).err


def test_a_refusal_is_quoted(project, authority):
    authority.accept_digests("sha512")

    (warning,) = stamp(project, authority, code=1)["warnings"]

    assert "the authority refused: Message digest algorithm is not supported" in warning


def test_a_wrong_reply_is_named_and_not_stored(project, authority, monkeypatch):
    stamp(project, authority)
    (file,) = stamp_files(project)
    earlier = file.read_bytes()
    file.unlink()
    other = authority.reply(
        authority.openssl("ts", "-query", "-data", "serial", "-sha256", "-cert")
    )
    replies = {
        "answers another request": earlier,
        "timestamp of something else": other,
        "not an RFC 3161 reply": earlier[:-9],
    }

    for said, reply in replies.items():
        authority.fault = lambda request, reply=reply: (200, reply)
        assert said in stamp(project, authority, code=1)["warnings"][0]
    assert stamp_files(project) == []


def test_an_authority_that_hangs_is_given_up(project, authority, impatient):
    authority.fault = authority.hang

    assert "did not answer" in stamp(project, authority, code=1)["warnings"][0]


def test_a_changed_time_voids_the_stamp(project, authority):
    stamp(project, authority)
    (file,) = stamp_files(project)
    generalized_time = b"\x18\x0f20"
    data = bytearray(file.read_bytes())
    second = data.index(generalized_time) + 15
    data[second] ^= 1
    file.write_bytes(data)

    assert notes(witnessed(project, "--tsa-roots", authority.root)) == ["stamp-void", "undated"]
