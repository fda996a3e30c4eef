import json
import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mnema.model import paths


@pytest.mark.parametrize(
    ("address", "covered", "free"),
    [
        ("**/*.lock", ["a.lock", "x/y/a.lock", ".lock"], ["a.locks", "lock"]),
        (
            "src/*/generated",
            ["src/a/generated", "src/a/generated/b/c"],
            ["src/generated", "src/a/b/generated"],
        ),
        ("*.md", ["a.md"], ["docs/a.md"]),
        ("app/[id]/*.ts?", ["app/[id]/a.ts?"], ["app/i/a.ts?", "app/[id]/a.tsx"]),
        ("a*b*a", ["aba", "axbxa"], ["ab", "a"]),
    ],
)
def test_globs(project, address, covered, free):
    project.decide("A rule", "--refuses", address)

    assert [project.verdict(each) for each in covered + free] == ["refuse"] * len(covered) + [
        "none"
    ] * len(free)


@given(
    st.lists(st.sampled_from(["a", "b", "*", "**", "a*"]), max_size=4),
    st.lists(st.sampled_from(["a", "b", "ab"]), max_size=4),
)
def test_a_covered_path_has_the_addresss_key_and_its_parents_may_hold_it(address, path):
    address, path = tuple(address), tuple(path)
    found = paths.key(paths.spell(address)) in paths.keys(path)
    held = all(paths.Addresses([address]).may_hold(path[:length]) for length in range(len(path)))

    assert not paths.covers(address, path) or (found and held)


@pytest.fixture
def twins(project):
    project.decide("The clients keep one API", "--governs", "packages/js")
    project.mnema("link", "ADR-1", "packages/php", "--rel", "changes-with")
    return project


def wrote(project, path, **changes):
    project.hook(
        "post-write", tool_input={"file_path": str(project / path), "content": ""}, **changes
    )


@pytest.mark.parametrize("path", ["packages/js/a.js", "packages/php/a.php"])
def test_a_turn_that_changes_one_companion_is_sent_back_once(twins, path):
    wrote(twins, path)

    first = twins.hook("stop").json

    assert first["decision"] == "block"
    assert "ADR-1" in first["reason"]
    wrote(twins, path)
    assert twins.hook("stop-after-block").out == ""
    assert twins.hook("stop").out == ""


def test_a_subagents_write_and_a_commands_count_for_the_turn(twins):
    wrote(twins, "packages/js/a.js", agent_id="helper")
    twins.shell("mkdir -p packages/php && touch packages/php/a.php")
    assert twins.hook("stop").out == ""

    twins.shell("echo x > packages/php/a.php")
    assert twins.hook("stop").json["decision"] == "block"


@pytest.mark.parametrize(("then", "sent_back"), [("checkout .", False), ("commit -am x", True)])
def test_a_change_that_was_undone_needs_no_companion(twins, then, sent_back):
    twins.write("packages/js/a.js", "old")
    twins.commit()
    time.sleep(0.02)
    twins.write("packages/js/a.js", "new")
    wrote(twins, "packages/js/a.js")
    twins.git(*then.split())

    assert bool(twins.hook("stop").out) == sent_back


def test_a_turn_that_makes_the_change_asked_for_is_let_go(twins):
    answers = []
    for path in ("packages/js/a.js", "packages/php/a.php", "packages/php/a.php"):
        wrote(twins, path)
        answers.append(twins.hook("stop").json.get("decision"))

    assert answers == ["block", None, "block"]


def test_cases_hold_or_name_what_differs(guarded):
    cases = [
        {"path": "src/billing/a.py", "expect": "refuse", "rule": "ADR-1"},
        {"command": "touch db/a", "expect": "ask"},
    ]
    guarded.write("cases.json", json.dumps(cases))
    assert guarded.json("rules", "test", "cases.json")["ok"]

    guarded.write("cases.json", json.dumps({"cases": [*cases, {"path": "docs", "expect": "none"}]}))
    assert (
        "docs: expected none, got governs by ADR-3"
        in guarded.mnema("rules", "test", "cases.json", code=1).out
    )

    guarded.write("cases.json", '[{"path": "a", "expect": "deny"}]')
    assert "case 1" in guarded.mnema("rules", "test", "cases.json", code=1).err


def test_why_says_when_two_machines_moved_a_rule_apart(project, teammate):
    project.decide("A rule", "--refuses", "src", accept=False)
    project.commit()
    other = project.clone("other", teammate)
    other.mnema("decision", "move", "reject", "ADR-1", "--note", "No.")
    other.commit()
    project.mnema("decision", "move", "accept", "ADR-1", "--note", "Yes.")
    project.commit()
    project.git("pull", "-q", "--no-rebase", "--no-edit", other.root, "main")

    said = project.json("why", "src/a.py")

    assert said["verdict"] == "none"
    assert "moved ADR-1" in said["notes"][0]
    assert "not in force" in said["notes"][0]


@pytest.mark.parametrize(
    ("cases", "said"),
    [
        ('// Ours\n[{"path": "docs", "expect": "none", "why": "A remark"}]', "expected none"),
        ('[{"path": "docs", "expect": "governs", "rules": "ADR-9"}]', "the key 'rules'"),
        ('[{"path": "docs"}]', "must look like"),
    ],
)
def test_a_mistyped_case_does_not_pass(guarded, cases, said):
    guarded.write("cases.json", cases)

    assert said in "".join(guarded.mnema("rules", "test", "cases.json", code=1)[1:])
    guarded.mnema("rules", "test", code=1)


def test_an_agent_cannot_undo_a_persons_companion(twins):
    twins.decide("Another")
    unlink = "unlink", "ADR-1", "packages/php", "--rel", "changes-with"
    for args in (unlink, ("decision", "supersede", "ADR-1", "ADR-2")):
        assert "person's act" in twins.mnema(*args, "--reason", "x", "--which", "a", code=1).err
    assert "packages/js must change with it" in twins.mnema("why", "packages/php/a.php").out


def test_a_glob_leaves_gits_own_files_alone(project):
    project.decide("Locks are generated", "--refuses", "**/*.lock")

    assert [project.verdict(each) for each in (".git/index.lock", "a.lock")] == ["none", "refuse"]


def test_an_agent_may_list_what_waits_for_review(guarded):
    assert guarded.before_command("mnema review --json").decision is None
