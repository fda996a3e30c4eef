import hashlib
import json
import shutil
import socket

import pytest

import timestampers
from mnema_witness import bitcoin, calendars
from witness.stamp_steps import confirm, notes, stamp, stamp_files, upgrade, witnessed

# Bitcoin's block 358,391, of May 2015.
REAL_HEADER = bytes.fromhex(
    "02000000b96394585a281b7e5f438fd1c9ed492645a1fd61cb3802040000000000000000007ee445d23ad061"
    "af4a36b809501fab1ac4f2d7e7a739817dd0cbb7ec661b8a1e376755f58616186272def6"
)


def last_message(tail):
    signed = json.loads((tail / "checkpoints.jsonl").read_bytes().splitlines()[-1])
    del signed["sig"]
    return json.dumps(signed, separators=(",", ":")).encode()


def test_a_stamp_counts_once_bitcoin_confirms_it_and_is_checked_offline(
    guarded, calendar, monkeypatch
):
    assert notes(witnessed(guarded)) == ["undated"]
    assert stamp(guarded, calendar)["pending"] == 1
    assert upgrade(guarded, calendar) == {"ok": True, "files": [], "pending": 1, "warnings": []}
    assert notes(witnessed(guarded)) == ["stamp-pending", "undated"]
    assert not witnessed(guarded)["ok"]

    calendar.mine()
    assert len(upgrade(guarded, calendar)["files"]) == 1
    monkeypatch.setattr(socket, "socket", None)
    report = witnessed(guarded)

    (date,) = report["trees"][0]["dates"]
    assert (report["ok"], report["level"], notes(report)) == (True, "externally-witnessed", [])
    assert (date["at"], date["events"]) == ("2023-11-14T22:13:20Z", report["trees"][0]["events"])
    assert timestampers.block_hash(calendar.headers[100]) in date["witness"]
    assert guarded.json("verify")["level"] == "fully-signed"
    assert "existed by 2023-11-14T22:13:20Z, says Bitcoin block 100" in guarded.mnema("verify").out


def test_an_uncommitted_tail_gets_the_typescript_mnemas_names_and_bytes(project, calendar):
    project.decide("Keep cents")
    tail = project.segments()[0].parent
    digest = hashlib.sha256(last_message(tail)).digest()

    confirm(project, calendar)

    ots, blocks = (tail / f"witness/{digest.hex()}{kind}" for kind in (".ots", ".blocks"))
    assert stamp_files(project) == [blocks, ots]
    magic = b"\0OpenTimestamps\0\0Proof\0" + bytes.fromhex("bf89e2e884e89294")
    start = magic + b"\x01\x08" + digest + b"\xf0\x10"
    assert ots.read_bytes().startswith(start)
    nonce = ots.read_bytes()[len(start) :][:16]
    assert calendar.requests[0] == ("/digest", hashlib.sha256(digest + nonce).digest())
    header = calendar.headers[100].hex()
    assert blocks.read_bytes() == f'{{"header":"{header}","height":100}}\n'.encode()


def test_later_events_are_undated_until_the_next_stamp(project, calendar):
    project.decide("First")
    confirm(project, calendar)
    before = witnessed(project)["events"]
    assert stamp(project, calendar)["files"] == []

    project.decide("Second")
    report = witnessed(project)
    assert (report["ok"], [date["events"] for date in report["trees"][0]["dates"]]) == (
        False,
        [before],
    )

    confirm(project, calendar)
    report = witnessed(project)
    dates = [(date["at"][:10], date["events"]) for date in report["trees"][0]["dates"]]
    assert (report["ok"], dates) == (
        True,
        [("2023-11-14", before), ("2023-11-15", report["events"])],
    )


def test_one_stamp_dates_the_tails_that_it_cites_and_no_other(project, calendar, teammate):
    project.commit()
    theirs = project.clone("theirs", teammate)
    for number in range(3):
        project.decide(f"Ours {number}")
        project.commit()
    assert len(confirm(project, calendar)["files"]) == 1
    assert witnessed(project)["ok"]
    project.commit()

    theirs.decide("Theirs")
    theirs.commit()
    project.git("pull", "-q", "--no-rebase", "--no-edit", theirs.root, "main")

    assert not witnessed(project)["ok"]
    assert len(confirm(project, calendar)["files"]) == 1
    assert witnessed(project)["ok"]


def test_ts_names_stamps_every_tail_with_one_request(project, calendar):
    for number in range(3):
        project.decide(f"Decision {number}")
        project.commit()
    confirm(project, calendar)
    calendar.requests.clear()

    confirm(project, calendar, "--ts-names")

    for tail in project.root.glob(".mnema/tails/*"):
        digest = hashlib.sha256(last_message(tail)).hexdigest()
        names = sorted(file.name for file in tail.glob("witness/*"))
        assert names == [f"{digest}.blocks", f"{digest}.ots"]
    assert len(calendar.requests) == len({path for path, _ in calendar.requests}) <= 6
    assert witnessed(project)["ok"]


def test_a_pending_proof_in_a_committed_tail_is_completed_beside_it(project, calendar):
    project.decide("Keep cents")
    stamp(project, calendar)
    project.commit()
    calendar.mine()

    upgrade(project, calendar)

    assert project.git("status", "--porcelain") == "?? .mnema/witness/"
    assert (witnessed(project)["ok"], notes(witnessed(project))) == (True, [])
    calendar.requests.clear()
    assert (upgrade(project, calendar)["files"], calendar.requests) == ([], [])


FAULTS = {
    "refusal": (lambda service: lambda request: (503, b"Busy"), "HTTP 503"),
    "hanging": (lambda service: service.hang, "did not answer in 0.3 s"),
    "dripping": (lambda service: service.drip, "did not answer in 0.3 s"),
    "hanging up": (lambda service: lambda request: None, "could not be read"),
    "a page": (lambda service: lambda request: (200, b"<html>"), "not an OpenTimestamps proof"),
    "nothing": (lambda service: lambda request: (200, b""), "not an OpenTimestamps proof"),
    "too much": (lambda service: lambda request: (200, bytes(70_000)), "limit of 64 KiB"),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_failing_calendar_is_named_and_nothing_is_written(project, calendar, impatient, fault):
    make, said = FAULTS[fault]
    calendar.fault = make(calendar)
    failed = stamp(project, calendar, code=1)
    assert (said in failed["warnings"][0], stamp_files(project)) == (True, [])

    calendar.fault = None
    with pytest.MonkeyPatch.context() as patient:
        patient.setattr("mnema.sdk.web.TIMEOUT_SECONDS", 10)
        stamp(project, calendar)
    pending = {file: file.read_bytes() for file in stamp_files(project)}
    calendar.mine()
    calendar.fault = make(calendar)
    assert said in upgrade(project, calendar, code=1)["warnings"][0]
    assert {file: file.read_bytes() for file in stamp_files(project)} == pending


def test_one_calendar_of_several_is_enough(project, calendar):
    with timestampers.Calendar() as busy, timestampers.Calendar() as liar:
        others = "--calendar", busy.url, "--calendar", liar.url
        busy.fault = lambda request: (503, b"")
        assert len(stamp(project, calendar, *others)["warnings"]) == 1
        calendar.mine()
        liar.fault = lambda request: (200, b"\x08\x00" + timestampers.BITCOIN + b"\x01\x64")

        assert upgrade(project, calendar, *others)["files"]

    assert witnessed(project)["ok"]


def test_a_reply_that_promises_nothing_is_no_stamp(project, calendar):
    calendar.fault = lambda request: (200, b"\x00" + timestampers.BITCOIN + b"\x01\x64")

    assert "promises nothing" in stamp(project, calendar, code=1)["warnings"][0]


@pytest.mark.parametrize(
    ("header", "said"),
    [
        (lambda true: timestampers.mined(bytes(32), 0), "does not lead to block 100"),
        (lambda true: true[:72] + bytes.fromhex("ffff0017") + true[76:], "too little work"),
    ],
)
def test_a_wrong_header_confirms_nothing_whoever_supplies_it(project, calendar, header, said):
    stamp(project, calendar)
    calendar.mine()
    true = calendar.headers[100]
    calendar.headers[100] = header(true)
    assert said in upgrade(project, calendar, code=1)["warnings"][0]
    assert stamp_files(project, "*.blocks") == []

    calendar.headers[100] = true
    upgrade(project, calendar)
    (blocks,) = stamp_files(project, "*.blocks")
    blocks.write_text(blocks.read_text().replace(true.hex(), header(true).hex()))

    assert notes(witnessed(project)) == ["stamp-void", "undated"]
    assert project.json("verify")["ok"]
    assert stamp(project, calendar)["files"]


def test_a_block_mined_on_a_laptop_is_not_bitcoins(project, calendar, monkeypatch):
    confirm(project, calendar)
    monkeypatch.setattr(bitcoin, "EASIEST_BITS", 0x1800FFFF)

    assert notes(witnessed(project)) == ["stamp-void", "undated"]


def test_a_real_header_is_read_as_explorers_show_it(monkeypatch):
    header = bitcoin.Header(REAL_HEADER)

    assert header.block_hash.startswith("000000000000000003e892881a8cdcdc")
    assert header.time.isoformat() == "2015-05-28T15:41:18+00:00"
    assert not header.shows_enough_work
    monkeypatch.setattr(bitcoin, "EASIEST_BITS", 0x181686F5)
    assert header.shows_enough_work
    assert not bitcoin.Header(REAL_HEADER[:-1] + b"\0").shows_enough_work


def test_a_missing_header_is_fetched_again(project, calendar):
    confirm(project, calendar)
    (blocks,) = stamp_files(project, "*.blocks")
    blocks.write_text("not a header\n")
    assert notes(witnessed(project)) == ["stamp-pending", "undated"]

    upgrade(project, calendar)

    assert witnessed(project)["ok"]


def test_a_proof_does_not_pass_for_another_checkpoints(project, calendar):
    project.decide("First")
    confirm(project, calendar)
    project.decide("Second")
    digest = hashlib.sha256(last_message(project.segments()[0].parent)).hexdigest()
    for file in stamp_files(project):
        shutil.copy(file, file.with_stem(digest))

    assert notes(witnessed(project)) == ["stamp-void", "undated"]


@pytest.mark.parametrize("data", [b"", b"text", bytes(70_000)], ids=len)
def test_a_damaged_stamp_never_breaks_the_record(project, calendar, data):
    stamp(project, calendar)
    stamp_files(project)[0].write_bytes(data)

    assert (project.json("verify")["ok"], notes(project.json("verify"))) == (True, ["stamp-void"])
    assert "is void" in upgrade(project, calendar)["warnings"][0]


def test_a_calendar_that_only_a_proof_names_is_not_asked(project, calendar):
    stamp(project, calendar)
    calendar.requests.clear()

    result = project.json("witness", "upgrade", "--explorer", calendar.url, code=1)

    assert ("name it with --calendar" in result["warnings"][0], calendar.requests) == (True, [])


@pytest.mark.parametrize(
    ("url", "allowed"),
    [
        ("https://alice.btc.calendar.opentimestamps.org", True),
        ("https://finney.calendar.eternitywall.com/", True),
        ("http://alice.btc.calendar.opentimestamps.org", False),
        ("https://calendar.opentimestamps.org:8443", False),
        ("https://opentimestamps.org.example.com", False),
        ("https://notopentimestamps.org", False),
        ("https://example.com/opentimestamps.org", False),
    ],
)
def test_which_calendars_are_public(url, allowed):
    assert calendars.may_ask(url, ()) is allowed


def test_a_redirect_is_not_followed(project, calendar):
    stamp(project, calendar)
    with timestampers.Calendar() as other:
        calendar.fault = lambda request: (302, b"", ("Location", other.url + request.path))

        assert "HTTP 302" in upgrade(project, calendar, code=1)["warnings"][0]
        assert other.requests == []


def test_only_a_fully_signed_tree_is_stamped(guarded, calendar):
    segment = guarded.segments()[0]
    segment.write_bytes(segment.read_bytes().replace(b"reason", b"season"))

    result = guarded.mnema("witness", "stamp", "--calendar", calendar.url, code=1)

    assert ("only a fully signed one" in result.err, calendar.requests) == (True, [])


def test_the_global_tree_is_stamped_when_asked_and_the_private_one_never(project, calendar):
    project.mnema("memory", "Mine", "--scope", "private")
    project.mnema("memory", "Everywhere", "--scope", "global")
    confirm(project, calendar)
    assert (witnessed(project)["ok"], witnessed(project, "--global")["ok"]) == (True, False)

    confirm(project, calendar, "--global")

    assert witnessed(project, "--global")["level"] == "externally-witnessed"
    assert "Everywhere" in project.mnema("search", "Everywhere").out
    assert list(project.root.glob(".git/**/witness")) == []


def test_a_private_project_is_stamped_out_of_gits_sight(repo, calendar):
    repo.mnema("init", "--private", "-y")
    repo.decide("Alone")
    status = repo.git("status", "--porcelain")

    confirm(repo, calendar)
    assert witnessed(repo)["ok"]
    repo.decide("Still alone")

    assert (repo.git("status", "--porcelain"), repo.mnema("verify").err) == (status, "")


def test_a_calendar_that_is_gone_fails_no_upgrade_once_another_has_confirmed(project, calendar):
    with timestampers.Calendar() as gone:
        stamp(project, gone)
    stamp(project, calendar, "--again")
    calendar.mine()
    upgrade(project, calendar, code=None)

    assert upgrade(project, calendar, "--calendar", gone.url)["pending"] == 0


def test_an_empty_address_does_not_mean_the_public_calendars(project):
    assert "is empty" in project.mnema("witness", "stamp", "--tsa", "", code=1).err
