"""`key github`, `key sigstore` and `key ssh`."""

import hashlib
import os
import subprocess
import tempfile

import pytest
from cryptography.hazmat.primitives import serialization

from ssh_keys import SIGNERS, SshKey, keygen

pytestmark = pytest.mark.needs("posix")


def accounts(clone):
    events = clone.json("timeline")["events"]
    return [tuple(e["payload"].values()) for e in events if e["kind"] == "account.linked"]


def pages(clone):
    return "".join(page.read_text() for page in (clone / ".mnema/pages").iterdir())


@pytest.fixture
def ana(project):
    return SshKey.create(project.person.home / "ana")


@pytest.fixture
def agent(monkeypatch):
    """An ssh-agent of the test's own. A socket's path must be short."""
    with tempfile.TemporaryDirectory() as folder:
        command = ["ssh-agent", "-D", "-a", socket := f"{folder}/socket"]
        with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
            process.stdout.readline()
            monkeypatch.setenv("SSH_AUTH_SOCK", socket)
            yield
            process.terminate()


def test_a_github_account_is_stored_once_and_is_no_name(project):
    project.mnema("key", "name", "Ana")
    linked = project.json("key", "github", " @Ana-Lima ")

    (pem,) = project.root.glob(".mnema/keys/*.pub")
    public = serialization.load_pem_public_key(pem.read_bytes())
    forms = serialization.Encoding.OpenSSH, serialization.PublicFormat.OpenSSH
    assert linked["public_key"] == public.public_bytes(*forms).decode()
    assert not project.json("key", "github", "ana-lima")["created"]
    assert accounts(project) == [("Ana", "name"), ("Ana-Lima", "github")]
    assert "Their GitHub account is `Ana-Lima`." in pages(project)
    project.mnema("key", "github", "ana")
    (identity,) = project.json("key", "list")["identities"]
    assert (identity["name"], identity["github"]) == ("Ana", "ana")


def test_sigstore_keeps_a_workflow_and_only_the_digest_of_an_address(project):
    workflow = "https://github.com/OWNER/Shop/.github/workflows/stamp.yml@refs/heads/main"
    digest = f"sha256:{hashlib.sha256(b'ana@example.com').hexdigest()}"
    for typed in (" Ana@Example.COM\n", workflow, "ana@example.com", digest):
        project.mnema("key", "sigstore", typed)

    assert accounts(project) == [(digest, "sigstore"), (workflow, "sigstore")]
    assert f"Sigstore identity: {workflow}" in project.mnema("key", "list").out
    assert f"e-mail address whose digest is `{digest}`" in pages(project)


def test_what_is_no_account_is_refused(project):
    for name in ("a/b", "../x", "a?b", "a b", "-a", "a" * 40, "ana@example.com", "é"):
        assert "not a GitHub account" in project.mnema("key", "github", "--", name, code=1).err
    for identity in ("ana", "Ana <ana@example.com>", "http://example.com/x", "mailto:a@b.example"):
        assert "not a Sigstore" in project.mnema("key", "sigstore", identity, code=1).err
    assert accounts(project) == []


def test_each_is_a_persons_act(project, ana):
    anchor = project.json("key", "list")["anchor"]
    line = project.json("key", "request", "--anchor", anchor, "--agent", "ci")["line"]
    project.mnema("key", "enroll", "--agent", "ci", line)
    for command in (("github", "ana"), ("sigstore", "a@example.com"), ("ssh", ana.path)):
        for agent in ({"CLAUDECODE": "1"}, {"MNEMA_AGENT_KEY": "ci"}):
            refused = project.json("key", *command, env=agent, code=1)
            assert refused["error"]["code"] == "person-only"
    assert project.before_command("mnema key ssh").decision == "deny"


@pytest.mark.parametrize("type", ["ed25519", "ecdsa", "rsa"])
def test_a_tie_can_be_checked_with_ssh_keygen_alone(project, tmp_path, type):
    key = SshKey.create(tmp_path / "ana", type)
    assert project.json("key", "ssh", key.path)["public_key"] == key.public
    assert not project.json("key", "ssh", f"{key.path}.pub")["created"]

    ((account, _),), listed = accounts(project), project.json("key", "list")
    fingerprint, signature = account.split(" ")
    armour = "{ echo -----BEGIN SSH SIGNATURE-----; base64; echo -----END SSH SIGNATURE-----; }"
    armoured = project.run("sh", "-c", armour, stdin=bytes.fromhex(signature)).out
    (tmp_path / "sig").write_text(armoured)
    claim = f"ssh-tie:{listed['anchor']}:{listed['key']}".encode()
    said = keygen("-Y", "check-novalidate", "-n", "mnema", "-s", tmp_path / "sig", input=claim)
    assert said.split()[-1] == fingerprint == key.fingerprint
    assert listed["identities"][0]["keys"][0]["ssh"] == [fingerprint]
    assert fingerprint in pages(project)
    assert signature[:40] not in pages(project)


def test_gits_signing_key_is_found_in_each_form(project, ana, agent):
    def signed_with(name, value):
        project.git("config", name, value)
        return project.json("key", "ssh", cwd="docs")["account"]

    project.write("docs/a.md")
    project.git("config", "gpg.format", "ssh")
    for value in (ana.path, "~/ana", "~/ana.pub", os.path.relpath(ana.path, project.root)):
        assert signed_with("user.signingkey", value) == ana.fingerprint

    fingerprint = ana.fingerprint
    project.run("ssh-add", ana.path, code=0)
    ana.path.unlink()
    for value in ("~/ana.pub", f"key::{ana.public}", f"{ana.public} a comment"):
        assert signed_with("user.signingkey", value) == fingerprint
    project.git("config", "--unset", "user.signingkey")
    assert signed_with("gpg.ssh.defaultKeyCommand", "ssh-add -L") == fingerprint


def test_gits_own_program_signs_and_is_not_believed(project, ana):
    def with_program(script, code):
        (program := project.person.home / "a signer").write_text(f"#!/bin/sh\n{script}\n")
        program.chmod(0o755)
        return project.mnema("key", "ssh", code=code)

    project.git("config", "gpg.format", "ssh")
    project.git("config", "user.signingkey", ana.public)
    project.git("config", "gpg.ssh.program", "~/a signer")
    assert "cannot run" in project.mnema("key", "ssh", code=1).err
    assert "vault is locked" in with_program("echo vault is locked >&2; exit 1", 1).err
    assert "wrote no SSH signature" in with_program("true", 1).err
    assert "does not verify" in with_program('ssh-keygen -Y sign -n git -f ~/ana "$7"', 1).err
    assert accounts(project) == []
    assert ana.fingerprint in with_program('ssh-keygen -Y sign -n "$4" -f ~/ana "$7"', 0).out


def test_a_key_that_cannot_sign_writes_nothing(project, ana, tmp_path):
    def refusal(*args, **options):
        return project.mnema("key", "ssh", *args, code=1, **options).err

    project.git("config", "user.signingkey", "3AA5C34371567BD2")
    assert "gpg.format is not ssh" in refusal()
    project.git("config", "gpg.format", "ssh")
    assert "is not a file" in refusal()
    project.git("config", "--unset", "user.signingkey")
    assert "user.signingkey is not set" in refusal()
    assert "ssh-keygen failed" in refusal("README.md")
    assert "install OpenSSH" in refusal(ana.path, env={"PATH": str(tmp_path)})
    ana.path.unlink()
    assert "ssh-agent" in refusal(f"{ana.path}.pub")
    assert accounts(project) == []


def test_tying_says_what_the_projects_file_still_needs(project, ana):
    project.git("config", "user.email", "ana@example.com")
    line = project.json("key", "ssh", ana.path)["notes"][-1]

    project.write(SIGNERS, ana.line('namespaces="git"'))
    assert 'change that to namespaces="git,mnema"' in project.mnema("key", "ssh", ana.path).out
    project.write(SIGNERS, line)
    assert "lists you as ana@example.com" in project.mnema("key", "ssh", ana.path).out
