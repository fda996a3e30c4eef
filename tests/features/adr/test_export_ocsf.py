"""`mnema export --format ocsf`."""

import json
import shutil

import pytest

from forge import ANA, BEN, Record, time
from mnema.record import kinds
from mnema_features.adr import ocsf
from workshop import Clone

WORDS = "typed-by-someone"
VALUES = {"bool": True, "count": 1, "list": [WORDS], "hashes": ["0" * 64], "proof": {"note": WORDS}}


@pytest.fixture
def forged(tmp_path, sandbox):
    return Clone(tmp_path / "forged", sandbox), Record(tmp_path / "forged/.mnema")


@pytest.fixture
def every_kind(forged):
    """An event of each kind that any key may sign, with `WORDS` in every text, and some others."""
    project, record = forged
    ana = record.tail()
    for kind, shape in kinds.KINDS.items():
        if kind not in kinds.IDENTITY and not kind.startswith(("check.passed", "check.failed")):
            fields = (field.replace("?", "").partition(":") for field in shape.split())
            ana.add(kind, "id", {name: VALUES.get(type, WORDS) for name, _, type in fields})
    ana.enrol(BEN)
    ana.revoke(BEN)
    ana.add("ext.newer", "id", {"said": WORDS}, v=2, which="bot", run="run")
    ana.note(at="0000-01-01T00:00:00.000Z")
    return project


def exported(project, *options):
    out = project.mnema("export", "--format", "ocsf", *options).out
    return [json.loads(line) for line in out.splitlines()]


def test_every_known_kind_is_mapped():
    assert ocsf.BY_KIND.keys() == kinds.KINDS.keys()


def test_each_line_is_valid_by_the_published_schema(every_kind, shared, tmp_path):
    published = pytest.importorskip("ocsf_json_schema")
    from jsonschema import Draft202012Validator

    whole = published.get_ocsf_schema(version=ocsf.VERSION)
    schema = published.OcsfJsonSchemaEmbedded(whole).get_class_schema("entity_management")
    activities = whole["classes"]["entity_management"]["attributes"]["activity_id"]["enum"]
    shutil.copytree(shared / "format/records/four-tails-unicode", tmp_path / "theirs/.mnema")
    events = exported(every_kind) + exported(every_kind, "--with-text")
    events += exported(Clone(tmp_path / "theirs", every_kind.person), "--with-text")
    validator = Draft202012Validator(schema)

    assert [error.message for event in events for error in validator.iter_errors(event)] == []
    assert not validator.is_valid(events[0] | {"invented": 1})
    assert {name: activities[str(id)]["caption"] for name, id in ocsf.ACTIVITIES.items()} == {
        name: name for name in ocsf.ACTIVITIES
    }


def test_no_recorded_text_leaves_unless_a_person_asks(every_kind):
    command = "export", "--format", "ocsf"

    assert WORDS not in every_kind.mnema(*command).out
    assert WORDS in every_kind.mnema(*command, "--with-text").out
    assert (
        "person" in every_kind.mnema(*command, "--with-text", env={"CLAUDECODE": "1"}, code=1).err
    )


def test_an_event_says_who_did_what(forged):
    project, record = forged
    ana = record.tail()
    ana.decide("1")
    accept = ana.move("1", "accept", which="bot", run="run")
    ana.unlink("1")
    ana.add("channel.switched", "agent-accepts", {"on": False})
    ana.note(signed=False)

    *_, accepted, unlinked, switched = events = exported(project)

    assert len(events) == 6
    assert (accepted["type_uid"], accepted["time"]) == (300403, 1_767_225_703_000)
    assert accepted["actor"] == {
        "user": {"uid": ana.who, "credential_uid": ANA.fingerprint},
        "app_name": "bot",
    }
    assert accepted["entity"] == {"uid": "1", "type": "decision", "type_id": 99}
    assert [accepted["metadata"][name] for name in ("uid", "correlation_uid")] == [accept, "run"]
    assert accepted["unmapped"] == {"tail": ana.id, "seq": 3, "action": "accept", "to": "accepted"}
    assert (unlinked["unmapped"]["guard"], unlinked["unmapped"]["rel"]) == (True, "refuses-a-write")
    assert switched["unmapped"]["on"] is False
    assert exported(project, "--from", time(103), "--to", time(104)) == [accepted, unlinked]
    assert project.json("export", "--format", "ocsf")["events"] == events


def test_text_stays_on_its_line_and_credentials_are_masked(forged):
    project, record = forged
    token = "ghp_" + "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0iL3oR6"
    record.tail().note(content=f"One\u2028two\x85three\nand {token}")

    said = exported(project, "--with-text")[-1]["entity"]["data"]["content"]

    assert said.startswith("One\u2028two\x85three\nand ")
    assert token not in said


@pytest.mark.git_optional
def test_only_the_tree_that_is_named_is_exported(project):
    ids = {scope: project.decide("Cents", "--scope", scope) for scope in ("private", "global")}
    project.mnema("memory", "Behind the painting", "--sealed")

    assert {one["entity"]["type"] for one in exported(project, "--with-text")} == {"identity"}
    for scope, id in ids.items():
        events = exported(project, "--scope", scope)
        assert id in {event["entity"]["uid"] for event in events}
        assert {event["metadata"]["log_name"] for event in events} == {scope}
        assert "Cents" not in json.dumps(events)
    assert "painting" not in json.dumps(exported(project, "--scope", "private", "--with-text"))


def test_an_incomplete_record_and_stray_options_are_refused(forged):
    project, record = forged
    record.tail()
    record.tail(BEN, found=False).note()

    for options, cause in (
        (("ocsf",), "incomplete"),
        (("ocsf", "--out", "x"), "redirect"),
        (("ocsf", "--from", "Monday"), "ISO date"),
        (("json", "--with-text"), "for --format ocsf"),
    ):
        failed = project.mnema("export", "--format", *options, code=1)
        assert (failed.out, cause in failed.err) == ("", True)
