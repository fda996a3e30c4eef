"""A rule's effect is seen before it is accepted."""

import json

import pytest

from mcp_client import serving
from mnema.plugin import BeforeCommand, BeforeWrite

PRINT = ("print\\(", "--rel", "refuses-content", "--example", "print(1)", "--in", "**/*.py")
GUARD = {"rel": "refuses-content", "target": "print\\(", "example": "print(1)", "in": "**/*.py"}
NEW = BeforeWrite(("b.py",), "print(2)")


@pytest.fixture
def shop(project):
    """Three commits: one adds a print, one only moves it, and one touches db with a trailer."""
    project.write("src/a.py", "x = 1\nprint(x)\n")
    project.write("src/data.py", "\0print(x)")
    project.commit("Print")
    project.git("mv", "src/a.py", "src/moved.py")
    project.commit("Move")
    project.write("db/1.sql")
    project.commit("Migrate\n\nCo-Authored-By: x")
    return project


def test_scan_lists_todays_violations(shop):
    assert "no rule about content" in shop.mnema("scan").out
    shop.decide("Use the logger", accept=False)
    shop.mnema("link", "ADR-1", *PRINT)
    shop.write("new.py", "\ufeffx = 1\r\n\rprint(x)\r\n")
    shop.write(".gitignore", "ignored.py")
    shop.write("ignored.py", "print(1)")

    done = shop.json("scan")

    assert [(f["path"], f["line"], f["rule"], f["proposed"]) for f in done["findings"]] == [
        ("new.py", 3, "ADR-1", True),
        ("src/moved.py", 2, "ADR-1", True),
    ]
    assert done["skipped"] == ["src/data.py"]
    assert shop.mnema("scan", ".", cwd="src").out.startswith("src/moved.py:2: ADR-1 (proposed)")
    assert "nothing is at srcc" in shop.mnema("scan", "srcc", code=1).err


def test_history_says_what_each_rule_would_have_stopped(shop):
    shop.decide("Use the logger", accept=False)
    shop.mnema("link", "ADR-1", *PRINT)
    shop.decide("Migrations are reviewed", "--asks", "db")
    shop.decide("Migrations are documented", "--governs", "db", accept=False)
    shop.mnema("link", "ADR-3", "docs", "--rel", "changes-with")
    for title, words in (("No trailers", ("git commit", "--matching", "Co-A")), ("No rm", ("rm",))):
        shop.mnema("link", shop.decide(title), *words, "--rel", "refuses-a-command")

    def stopped(clone, *options):
        rules = clone.json("scan", *options)["rules"]
        return [rule["replayed"] and [c["subject"] for c in rule["stopped"]] for rule in rules]

    assert stopped(shop, "--history", "99") == [["Print"], *[["Migrate"]] * 3, False]
    assert stopped(shop, "--history", "2", "--rule", "ADR-1") == [[]]
    assert "Print (src/a.py:2)" in shop.mnema("scan", "--history", "3").out
    shop.commit()
    shop.git("clone", "-q", "--depth", "2", shop.root.as_uri(), "../shallow")
    assert stopped(type(shop)(shop / "../shallow", shop.person), "--history", "9")[:2] == [[], []]


def test_an_agent_proposes_guards_and_a_person_accepts_with_one_key(shop):
    pip = {"rel": "refuses-a-command", "target": "pip install", "instead": "uv add"}
    check = {"rel": "requires-check", "command": "make lint", "on": ["src"]}
    decision = {"title": "Use the logger", "rationale": "Levels."}
    with serving(shop) as client:
        assert len(json.dumps(client.ask("tools/list")["tools"])) < 16_000
        for bad in (GUARD | {"example": "x"}, GUARD | {"exept": "a"}, {"rel": "x", "target": "a"}):
            client.text("record_decision", refused=True, **decision, guards=[bad])
        assert shop.json("decision", "list")["decisions"] == []
        client.json("record_decision", **decision, guards=[GUARD, pip, check])
        client.text("decision_transition", refused=True, id="ADR-1", action="accept", note="Yes.")
    assert shop.ask(NEW).verdict is None

    card = shop.mnema("review", stdin="a").out

    assert "Today: 1 violation in 1 of 1 file" in card
    assert "src/moved.py:2" in card
    assert "would have stopped 1 of the last 4 commits" in card
    assert shop.ask(NEW).verdict == shop.ask(BeforeCommand("pip install a")).verdict == "refuse"
    assert not shop.json("check", "list")["checks"][0]["trusted"]


@pytest.mark.parametrize(("key", "label"), [("a", "private:ADR-1"), ("p", "ADR-1")])
def test_a_corrections_guard_is_private_until_a_person_shares_it(shop, key, label):
    mistake = {"tried": "print", "wrong_because": "No levels", "fix": "Use the logger"}
    with serving(shop) as client:
        client.text("record_correction", refused=True, **mistake, guards=GUARD | {"target": "("})
        assert shop.json("review")["waiting"] == []
        client.json("record_correction", **mistake, guards=GUARD)
    assert shop.git("status", "--porcelain") == ""

    shop.mnema("review", stdin=key)

    assert shop.ask(NEW).reason.count("Use the logger") == 1
    assert f"\n{label} " in shop.ask(NEW).reason
    if key == "a":
        shop.mnema("promote", label)
    assert [rule["label"] for rule in shop.json("why", "b.py")["rules"]] == ["ADR-1"]
