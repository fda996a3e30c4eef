import json

import pytest

from mnema.project import privacy
from workshop import PAYLOADS

AGENT = {"CLAUDECODE": "1", "CLAUDE_CODE_SESSION_ID": "s-1"}


def note(project, *args, **options):
    return project.json("memory", *args, **options)["id"]


def found(project, *args):
    return [each["id"] for each in project.json("search", *args)["results"]]


def holders(project, words):
    tops = project.root, project.person.home
    return [
        p for top in tops for p in top.rglob("*") if p.is_file() and words in p.read_bytes().lower()
    ]


def test_a_note_is_private_and_says_who_wrote_it_and_where(project):
    project.commit()
    note(
        project,
        "Tests need -race",
        "--recall",
        "tests",
        "--tag",
        "Go",
        "--type",
        "gotcha",
        env=AGENT,
    )

    [listed] = project.json("notes", "--tag", "go")["notes"]

    assert (listed["scope"], listed["which"], listed["session"]) == ("private", "claude", "s-1")
    assert (listed["recall"], listed["type"]) == (["tests"], "gotcha")
    assert project.git("status", "--porcelain") == ""


def test_the_same_text_is_one_note_and_a_similar_one_is_pointed_out(project):
    first = note(project, "The tests need the race flag")

    assert note(project, "The tests need the race flag", "--recall", "tests") == first
    assert (
        f"looks like {first[-8:]}" in project.mnema("memory", "Tests always need the race flag").out
    )
    assert [each["recall"] for each in project.json("notes")["notes"]] == [["tests"], []]


def test_a_replaced_notes_words_find_only_its_replacement(project):
    old = note(project, "Deploy with capistrano", "--recall", "capistrano")
    newer = note(project, "Deploy with ansible", "--replaces", old)
    newest = note(project, "Deploy with helm", "--replaces", newer)

    assert found(project, "capistrano") == [newest]
    assert [each["id"] for each in project.json("recall", "run capistrano")["results"]] == [newest]
    project.mnema("retract", newest, "--reason", "Wrong.")
    assert found(project, "capistrano helm") == []


@pytest.mark.parametrize(
    "said",
    [
        "db is 10.2.3.4",
        "ssh 3.120.45.7",
        "use 8.8.8.8",
        "10.0.2.2 forwards to 10.0.2.20",
        "http://192.168.1.5:80/x",
        "is 2a00:1450:4001::200e up",
        "fd12:3456::1",
    ],
)
def test_a_live_address_is_seen(said):
    assert privacy.has_address(said)


@pytest.mark.parametrize(
    "said",
    [
        "127.0.0.1:8000 and ::1",
        "0.0.0.0",
        "203.0.113.7",
        "The Android emulator reaches the host at 10.0.2.2",
        "Containers reach it on 172.17.0.1:5432, within 172.16.0.0/12",
        "2001:db8::1",
        "version 10.2.3.4",
        "lib 1.26.4.1",
        "pkg==12.0.0.1",
        "upgrade it to 10.1.2.3",
        "120.0.6099.109",
        "Newtonsoft.Json 13.0.0.0",
        "the Oracle 12.2.0.1 driver",
        "call Feed::add first",
        "at 2024:10:30",
        "std::fd::x",
    ],
)
def test_loopback_documentation_and_versions_pass(said):
    assert not privacy.has_address(said)


def test_private_names_screen_notes_and_all_that_is_public(project):
    project.mnema("private-names", "--add", "Acmé Corp")

    refused = project.mnema("memory", "for ACME-corp only", code=1).err
    project.mnema("decision", "record", "A title", "Asked by acme corp", code=1)
    for spelling in ("AcmeCorpClient", "acmecorp.example"):
        project.mnema("decision", "record", "A title", f"See {spelling}", code=1)
    project.mnema("memory", "The box is at 10.2.3.4", code=1)
    project.mnema("memory", "Fine", "--recall", "acme corp", "--sealed", code=1)

    assert "acme" not in refused.lower()
    assert project.json("notes")["notes"] == []
    project.mnema("decision", "record", "A title", "Asked by acme corp", "--scope", "private")
    assert "e-mail" in project.mnema("decision", "record", "Mail", "Ask ops@example.com").err


def test_only_a_person_puts_a_note_in_public(project):
    private = note(project, "Tests need -race", "--recall", "tests", env=AGENT)
    project.mnema("memory", "x", "--scope", "public", env=AGENT, code=1)
    project.mnema("promote", private, env=AGENT, code=1)

    public = project.json("promote", private)["id"]

    assert [(e["id"], e["scope"]) for e in project.json("recall", "the tests")["results"]] == [
        (public, "public")
    ]
    shared = b"".join(path.read_bytes() for path in project.segments())
    assert private.encode() not in shared
    assert b"s-1" not in shared


def test_review_takes_one_key_each(project):
    project.decide("One", accept=False)
    project.decide("Two", accept=False)
    for said in ("kept", "discarded", "promoted", "skipped"):
        note(project, said)
    project.mnema("review", stdin="a", env=AGENT, code=1)

    project.mnema("review", stdin="ar?kdps")

    assert [each["state"] for each in project.json("decision", "list")["decisions"]] == [
        "accepted",
        "rejected",
    ]
    assert {e["text"]: e["scope"] for e in project.json("notes")["notes"]} == {
        "kept": "private",
        "promoted": "public",
        "skipped": "private",
    }
    assert [each["body"] for each in project.json("review")["waiting"]] == ["skipped"]


@pytest.mark.parametrize("scope", ["private", "global", "public"])
def test_a_forgotten_notes_words_are_in_no_file(project, scope):
    note(project, "Before")
    note(project, "The zebrafish plan", "--sealed", "--scope", scope)
    id = note(project, "The zebrafish plan", "--recall", "quokka", "--sealed", "--scope", scope)
    assert "zebrafish" in project.hook("prompt-submit", prompt="about the quokka").out
    assert [p for p in holders(project, b"zebrafish") if "index" not in p.parts] == []

    project.mnema("forget", id)

    assert found(project, "zebrafish quokka") == []
    assert holders(project, b"zebrafish") + holders(project, b"quokka") == []
    assert project.json("verify", "--global")["ok"]


def test_forgetting_with_another_cache_in_use_purges_the_usual_one_too(project, tmp_path):
    id = note(project, "The zebrafish plan", "--sealed")
    assert found(project, "zebrafish")

    project.mnema("forget", id, env={"MNEMA_CACHE_DIR": str(tmp_path / "elsewhere")})

    assert holders(project, b"zebrafish") == []


def test_an_unsealed_note_cannot_be_forgotten(project):
    assert "not sealed" in project.mnema("forget", note(project, "Plain"), code=1).err


def test_a_hosts_memory_is_mirrored_sealed_masked_and_once(project):
    path = str(project.person.home / ".claude/projects/-x/memory/tabs.md")

    def remember(body, path=path, type="feedback"):
        content = f"---\nmetadata:\n  type: {type}\n---\n{body}\n"
        given = {"file_path": path, "content": content}
        project.hook("post-memory-write", tool_input=given, tool_response={"content": content})
        return [each["text"] for each in project.json("notes")["notes"]]

    assert remember("Use tabs.") == remember("Use tabs.") == ["Use tabs."]
    assert remember("Likes cats.", path.replace("tabs", "me"), "user") == ["Use tabs."]
    assert remember("- a fact", path.replace("tabs", "MEMORY")) == ["Use tabs."]
    [masked] = remember("Push with ghp_" + "a1B2" * 10)
    assert "a GitHub token" in masked
    assert "a1B2" not in masked
    assert [p for p in holders(project, b"use tabs") if "index" not in p.parts] == []
    assert project.json("notes", "import", "-", stdin="By hand.")["created"]
    assert [note["text"] for note in project.json("notes")["notes"]] == [masked, "By hand."]
    assert "sealed" in json.dumps(project.json("notes"))


def test_forgetting_is_not_an_agents_to_do_and_names_what_stays(project):
    id = note(project, "The zebrafish plan", "--recall", "quokka", "--sealed")

    assert "sealed" in project.mnema("canary", "add", id, "--prompt", "quokka", code=1).err
    assert "person's act" in project.mnema("forget", id, "--which", "claude", code=1).err
    project.mnema("promote", id)
    assert "public successor" in project.mnema("forget", id).out


def test_review_shows_all_that_promoting_publishes_and_the_agent_keeps_the_credit(project):
    said = "--tried", "t", "--wrong-because", "w", "--fix", "f", "--when", "on the Initech call"
    cues = "--recall", "Hooli renewal", "--tag", "layoffs", "--at", "clients/x"
    project.mnema("correct", *said, *cues, "--which", "bot")

    shown = project.mnema("review", stdin="p").out.partition("[p]romote")[0]

    assert all(each in shown for each in ("Initech", "Hooli renewal", "layoffs", "clients/x"))
    (note,) = project.json("notes")["notes"]
    assert (note["scope"], note["standing"]) == ("public", "written by agent bot, reviewed")
    assert "Initech" in project.mnema("show", note["id"]).out
    assert project.json("verify")["ok"]


@pytest.mark.parametrize(
    ("host", "write", "edit"),
    [
        ("claude", "post-memory-write", "post-edit"),
        ("gemini", "AfterTool.memory", "AfterTool.replace"),
        ("qwen", "PostToolUse.memory", "PostToolUse.edit"),
    ],
)
def test_an_edit_to_a_hosts_memory_replaces_its_mirror(project, host, write, edit):
    written = json.loads((PAYLOADS / host / f"{write}.json").read_text())
    given = {"file_path": written["tool_input"]["file_path"]}
    project.hook(write, host, tool_input=given | {"content": "hello"}, tool_response={})
    assert [each["text"] for each in project.json("notes")["notes"]] == ["hello"]

    edited = given | {"old_string": "hello", "new_string": "bye"}
    project.hook(edit, host, tool_input=edited)

    assert [each["text"] for each in project.json("notes")["notes"]] == ["bye"]
