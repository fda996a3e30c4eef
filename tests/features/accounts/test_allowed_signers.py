"""`verify --allowed-signers`, with real ssh-keygen."""

import shutil
from datetime import UTC, datetime, timedelta
from unittest import mock

import pytest

from forge import ANA, BEN, CAL, Record, anchor, time
from mnema_features.accounts import allowed_signers, ties
from mnema_features.accounts.openssh import PublicKey, Signature
from ssh_keys import SshKey, keygen, tied

pytestmark = pytest.mark.needs("posix")
DAY = 86_400


def checked(clone, content, **options):
    """What is said of each key, by its code."""
    data = content if isinstance(content, bytes) else content.encode()
    (file := clone.person.home / "signers").write_bytes(data)
    result = clone.mnema("verify", "--allowed-signers", file, "--json", code=None, **options)
    found = result.json["signers"]
    assert result.code == any(row["level"] == "fail" for row in found)
    return {row["code"]: f"{row['level']}: {row['message']}; {row['fix']}" for row in found}


def account(ssh, key, who=None):
    claim = ties.claim(who or anchor(key), key.fingerprint)
    signed = keygen("-Y", "sign", "-n", "mnema", "-f", ssh.path, input=claim).encode()
    signature = Signature.of_file(signed)
    return {"service": "ssh", "account": ties.to_account(ssh.fingerprint, signature)}


@pytest.fixture
def record(repo):
    return Record(repo / ".mnema")


@pytest.fixture
def ana(tmp_path):
    return SshKey.create(tmp_path / "ana")


@pytest.fixture
def tail(record, ana):
    """Ana's, with a note and then a tie, all on the first day of 2026."""
    made = record.tail()
    made.note()
    made.add("account.linked", made.who, account(ana, ANA))
    return made


def test_a_tie_vouches_for_all_that_its_key_signed(repo, tail, ana):
    said = checked(repo, ana.line())

    assert list(said) == ["signer-listed"]
    assert f"3 events, and is ana@example.com's by the SSH key {ana.fingerprint}" in str(said)


def test_a_stranger_fails_once_they_add_something(repo, record, tail, ana):
    stranger = record.tail(BEN)
    assert checked(repo, ana.line())["signer-idle"].startswith("warn")

    stranger.note("theirs")
    said = checked(repo, ana.line())["signer-unlisted"]
    assert said.startswith(f"fail: key {BEN.fingerprint[:12]}")
    assert "tied to no SSH key" in said
    assert "signer-unlisted" not in checked(repo, ana.line() + said.split("`")[-2])


def test_a_line_that_lists_a_mnema_key_keeps_its_options(repo, record):
    record.tail().note()
    key = PublicKey.of_mnema_key(ANA.public)

    assert "signer-listed" in checked(repo, f'ana valid-before="20260102" {key}')
    for options in ('valid-before="20251231"', 'namespaces="git"', "cert-authority"):
        assert "signer-unlisted" in checked(repo, f"ana {options} {key}")


def test_a_tie_cannot_be_replayed(repo, record, ana):
    theirs = record.tail(BEN)
    theirs.note()
    for copied in (
        account(ana, ANA),
        account(ana, ANA, theirs.who),
        account(ana, BEN, anchor(ANA)),
    ):
        theirs.add("account.linked", theirs.who, copied)
    for damaged in ("x", "SHA256:x zz", "SHA256:x " + b"SSHSIG\0\0\0\1\xff".hex()):
        theirs.add("account.linked", theirs.who, {"service": "ssh", "account": damaged})

    assert "made for another key" in checked(repo, ana.line())["signer-unlisted"]


def test_a_tie_cannot_show_one_fingerprint_and_hold_another(repo, record, ana):
    own, real = record.tail(), account(ana, ANA)
    own.note()
    own.add("account.linked", own.who, real | {"account": f"SHA256:x {real['account'].split()[1]}"})

    assert "signer-unlisted" in checked(repo, ana.line())


def test_each_machine_of_an_identity_needs_its_own_tie(repo, record, tail, ana):
    enrolled = tail.enrol(BEN)
    laptop = record.tail(BEN, found=False, who=tail.who)
    laptop.note("laptop", after=[enrolled])
    assert BEN.fingerprint[:12] in checked(repo, ana.line())["signer-unlisted"]

    tail.revoke(BEN, after=[laptop.add("account.linked", tail.who, account(ana, BEN, tail.who))])
    assert list(checked(repo, ana.line())) == ["signer-listed"]


def test_agents_and_checkers_go_by_who_enrolled_them_and_a_backup_waits(repo, record, tail, ana):
    bot = record.tail(BEN, found=False, who=tail.who)
    bot.note("bot", which="bot", after=[tail.enrol_agent(BEN)])
    tail.enrol(CAL)
    tail.add("backup.declared", tail.who, {"backupFp": CAL.fingerprint})
    said = checked(repo, ana.line())
    assert set(said) == {"signer-listed", "signer-enrolled", "signer-unused"}
    assert "ana@example.com enrolled it" in said["signer-enrolled"]

    bot.note("later", which="bot", at=time(9 * DAY))
    said = checked(repo, ana.line('valid-before="20260105"'))
    assert "signer-listed" in said
    assert "which enrolled it" in said["signer-unlisted"]


def test_each_event_must_fall_within_a_keys_dates(repo, tail, ana, tmp_path):
    old, newer = ana.line('valid-before="20260105"'), SshKey.create(tmp_path / "newer")
    assert list(checked(repo, old)) == ["signer-listed"]

    for day in range(1, 12):
        tail.note(f"day {day}", at=time(day * DAY + 1))
    assert "key has expired" in checked(repo, old)["signer-unlisted"]
    tail.add("account.linked", tail.who, account(newer, ANA), at=time(12 * DAY))
    said = checked(repo, old + newer.line('valid-after="20260105"'))
    assert list(said) == ["signer-listed"]
    gap = old + ana.line('valid-after="20260107"')
    assert "signer-unlisted" in checked(repo, gap)


def test_a_date_means_the_same_in_every_time_zone(repo, tail, ana):
    for zone in ("EAST-14", "WEST+12"):
        for until, code in (("0100Z", "signer-listed"), ("0001Z", "signer-unlisted")):
            line = ana.line(f'valid-before="20260101{until}"')
            assert code in checked(repo, line, env={"TZ": zone})


def test_a_line_for_git_alone_names_its_cause_and_hides_no_other(repo, tail, ana):
    for_git = ana.line('namespaces="git"')
    said = checked(repo, f"# Ours\n{for_git}")["signer-unlisted"]

    assert 'signers:2 allows its key only for namespaces="git"' in said
    assert 'change that to namespaces="git,mnema"' in said
    assert "signer-listed" in checked(repo, ana.line('namespaces="git,mnema"'))
    assert "signer-listed" in checked(repo, f"{for_git}other {ana.public}")
    assert "signer-unlisted" in checked(repo, ana.line('namespaces="*,!mnema"'))


def test_a_certificate_counts_for_its_names_while_it_lasts(project, ana, tmp_path):
    authority, other = SshKey.create(tmp_path / "ca"), SshKey.create(tmp_path / "other")
    keygen("-s", authority.path, "-I", "id", "-n", "ana@example.com", "-V", "-1d:+1d", ana.path)
    project.mnema("key", "ssh", f"{ana.path}-cert.pub")
    project.decide("Cents")
    line = f"*@example.com cert-authority {authority.public}"

    assert "is ana@example.com's" in checked(project, line)["signer-listed"]
    assert "signer-unlisted" in checked(project, line.replace("example", "elsewhere"))
    assert "signer-unlisted" in checked(project, line.replace(authority.public, other.public))
    later = f"{datetime.now(UTC) + timedelta(days=3):%Y-%m-%dT%H:%M:%S}.000Z"
    with mock.patch("mnema.text.timestamp", return_value=later):
        project.decide("After it expired")
    assert "signer-unlisted" in checked(project, line)


def test_a_reissued_tie_does_not_carry_over(project, teammate):
    project.commit()
    theirs = project.clone("theirs", teammate)
    key = tied(theirs, "ben")
    theirs.decide("Cents")
    for folder in (theirs / ".mnema/tails").iterdir():
        shutil.copytree(folder, project / ".mnema/tails" / folder.name, dirs_exist_ok=True)
    project.mnema("tail", "repair")

    assert "reissued tail" in checked(project, key.line())["signer-unlisted"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_is_read_as_it_was_saved(repo, tail, ana, encoding):
    content = f'\t"Ana Lima",x {ana.public}\r\n# Équipe\r\n\r\n"Ana Lima"\t{ana.public} é'
    said = checked(repo, content.encode(encoding))

    assert "is Ana Lima's" in said["signer-listed"]
    assert "signers:1 is passed over" in said["signers-line"]


def test_a_line_that_lists_nobody_says_why(ana):
    rows = [f"{ana.public} comment", "ana", f"ana {ana.public[:-3]}", "ana ssh-rsa AAAAAXg="]
    problems = allowed_signers.parse("\n".join(rows).encode(), "f").problems

    assert [problem.split("since ")[1].split(";")[0] for problem in problems] == [
        *("no name comes before its key", "it lists no key"),
        *("its key is damaged", "its key is damaged"),
    ]


def test_what_cannot_be_checked_fails(repo, tail, ana, tmp_path):
    def unchecked(content, **options):
        return checked(repo, content, **options)["signers-unchecked"]

    assert "install OpenSSH" in unchecked(ana.line(), env={"PATH": str(tmp_path)})
    assert "1 MiB" in unchecked("#" * 2**20 + "\n")
    assert "cannot read" in repo.mnema("verify", "--allowed-signers", ".mnema", code=1).out
    tail.note("forged", signed=False)
    assert checked(repo, ana.line())["signer-unsigned"].startswith("fail")
