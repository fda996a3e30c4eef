import json

import pytest

import plugin_site

RELATIONS = """
@hookimpl
def mnema_register_relations(register):
    register(Relation("owned-at", target="path"))
    register(Relation("refuses-odd", "refuses odd writes to {}", "path"))
"""


def links(clone, scope="public"):
    exported = clone.json("export", "--format", "json", "--scope", scope)
    return {(link["rel"], link["target"]) for one in exported["decisions"] for link in one["links"]}


def notes(result):
    return "\n".join(result["notes"])


@pytest.fixture
def shop(project):
    for name in ("invoice", "tax", "gen/rates"):
        project.write(f"src/billing/{name}.py", f"{name}\n" * 9)
    project.write("src/billing2/other.py", "other\n")
    project.decide("Keep money as integer cents", "--refuses", "src/billing")
    project.commit()
    return project


def test_a_teammate_moves_every_kind_of_rule_and_a_second_run_moves_nothing(shop, teammate):
    id = shop.decide("Many rules", "--governs", "src/billing/**/*.py", "--governs", "src/billing2")
    for rel, *words in (
        ("asks-for-a-person", "src", "--except", "src/billing/gen"),
        ("refuses-a-write", "src/billing/tax.py", "--instead", "src/billing/invoice.py"),
        ("refuses-content", "src/billing", "--example", "src/billing", "--in", "src/billing"),
        ("refuses-a-command", "rm src/billing"),
        ("changes-with", "src/billing/gen"),
        ("recall-at", "src/billing/tax.py"),
    ):
        shop.mnema("link", id, *words, "--rel", rel)
    shop.mnema("check", "declare", id, "--on", "src/billing", "--", "git", "version")
    shop.mnema("canary", "add", id, "--path", "src/billing/tax.py")
    shop.commit()
    mate = shop.clone("mate", teammate)
    mate.mnema("link", "ADR-1", "src/billing", "--rel", "refuses-a-write")
    mate.mnema("memory", "Rates are cached for a day", "--at", "src/billing/gen")
    mate.git("mv", "src/billing", "src/pay")
    before = links(mate)

    planned = mate.json("readdress", "src/billing", "src/pay", "--dry-run")
    assert links(mate) == before
    done = mate.json("readdress", "src/billing", "src/pay")

    assert (planned["moved"], planned["created"], done["created"]) == (done["moved"], False, True)
    example = {"target": "src/billing", "in": ["src/pay"], "example": "src/billing"}
    twin = {"target": "src/pay/tax.py", "instead": "src/billing/invoice.py"}
    assert links(mate) == {
        ("refuses-a-write", "src/pay"),
        ("governs", "src/pay/**/*.py"),
        ("governs", "src/billing2"),
        ("asks-for-a-person-narrowed", json.dumps({"target": "src", "except": ["src/pay/gen"]})),
        ("refuses-a-write", "src/pay/tax.py"),
        ("refuses-a-write-narrowed", json.dumps(twin)),
        ("refuses-content", json.dumps(example)),
        ("refuses-a-command", "rm src/billing"),
        ("changes-with", "src/pay/gen"),
        ("recall-at", "src/pay/tax.py"),
        ("requires-check", json.dumps({"target": "git version", "on": ["src/pay"]})),
        ("canary-path", "src/pay/tax.py"),
    }
    assert [row["after"] for row in done["moved"] if row["scope"] == "private"] == [
        "recall-at src/pay/gen"
    ]
    assert done["notes"] == [
        "The command `rm src/billing` of ADR-2 names src/billing, and a command is not rewritten."
    ]
    assert mate.before_write("src/pay/invoice.py").decision == "deny"
    events = mate.json("verify")["events"]
    assert mate.json("readdress", "src/billing", "src/pay")["moved"] == []
    assert mate.json("verify")["events"] == events


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("lib", "lib/core", {"lib/core/a", "lib/core/lib/a"}),
        ("lib", ".", {"a", "lib/a"}),
    ],
)
def test_a_move_into_or_out_of_itself_happens_once(project, old, new, expected):
    project.decide("Nested", "--refuses", "lib/a", "--refuses", "lib/lib/a")

    for _ in range(2):
        project.mnema("readdress", old, new)
        assert {target for _, target in links(project)} == expected


def test_it_says_what_no_longer_covers_the_files_and_the_advice_works(shop):
    shop.git("mv", "src/billing/tax.py", "tax.py")

    said = shop.mnema("readdress", "src/billing/tax.py", "tax.py").out

    assert "Nothing to move" in said
    assert "ADR-1 refuses writes to src/billing. That does not follow the rename to tax.py" in said
    shop.mnema(*said.partition("If it should: mnema ")[2].split())
    assert shop.verdict("tax.py") == "refuse"
    assert shop.json("readdress", "src/billing/tax.py", "tax.py")["notes"] == []


def test_it_says_when_a_move_loosens_a_guard(shop):
    id = shop.decide("Sources are reviewed")
    shop.mnema("link", id, "src", "--except", "src/old", "--rel", "asks-for-a-person")

    left = shop.json("readdress", "src/billing", "src/pay", "--dry-run")
    spared = shop.json("readdress", "src/old", "src/billing2", "--dry-run")

    assert "Nothing is at src/pay yet" in notes(left)
    assert "loosens what ADR-1 guards, since files are still at src/billing: " in notes(left)
    assert "once moved it leaves out src/billing2/other.py" in notes(spared)


def test_it_says_why_sealed_and_inherited_links_stay(shop, tmp_path):
    handbook = type(shop).create(tmp_path / "handbook", shop.person)
    handbook.mnema("init", "-y")
    handbook.decide("Billing is reviewed", "--asks", "src/billing")
    handbook.commit()
    shop.mnema("inherit", "set", "../handbook", "--at", "main")
    shop.mnema("memory", "The auditor reads this", "--at", "src/billing", "--sealed")
    shop.git("mv", "src/billing", "src/pay")

    done = shop.json("readdress", "src/billing", "src/pay")

    assert [row["label"] for row in done["moved"]] == ["ADR-1"]
    assert "would show a sealed note's cue" in notes(done)
    assert "since it is inherited" in notes(done)
    assert "mnema link inherited:ADR-1 src/pay --rel asks-for-a-person" in notes(done)


def test_an_adopted_skills_cue_only_follows_files_that_moved(shop):
    skill = shop.json(
        "skill", "create", "Round once", "--body", "Round last.", "--at", "src/billing"
    )
    for action in ("review", "adopt"):
        shop.mnema("skill", "move", action, skill["id"], "--note", "Fine.")

    early = shop.json("readdress", "src/billing", "src/pay")
    (shop / "src/billing").rename(shop / "src/pay")
    late = shop.json("readdress", "src/billing", "src/pay")

    assert "must pass the evaluation gate" in notes(early)
    assert [row["id"] for row in late["moved"]] == [skill["id"]]


def test_a_plugins_paths_move_once_the_plugin_is_there(shop, tmp_path):
    env = plugin_site.install(tmp_path / "site", odd=RELATIONS)
    for rel in ("owned-at", "refuses-odd"):
        assert shop.run("mnema", "link", "ADR-1", "src/billing", "--rel", rel, env=env).code == 0

    assert "install its plugin" in notes(shop.json("readdress", "src/billing", "src/pay"))
    assert shop.run("mnema", "readdress", "src/billing", "src/pay", env=env).code == 0

    assert {target for _, target in links(shop)} == {"src/pay"}


def test_an_agent_proposes_the_whole_move_and_a_person_makes_it(shop):
    shop.mnema("memory", "Rates are cached", "--at", "src/billing", "--which", "bot")

    for _ in range(2):
        done = shop.json("readdress", "src/billing", "src/pay", "--which", "bot")

    proposal = json.dumps({"action": "readdress", "new": "src/pay", "old": "src/billing"})
    assert (done["proposed"], done["created"]) == (True, False)
    assert links(shop) == {("refuses-a-write", "src/billing"), ("proposes-change", proposal)}
    assert len(shop.json("readdress", "src/billing", "src/pay")["moved"]) == 2
    assert links(shop) == {("refuses-a-write", "src/pay")}


def test_an_agent_moves_its_own_cues_and_no_persons(project):
    project.mnema("memory", "Rates are cached", "--at", "a", "--which", "bot")
    project.mnema("memory", "Totals are rounded", "--at", "c")

    assert project.json("readdress", "a", "b", "--which", "bot")["created"]
    assert project.json("readdress", "c", "d", "--which", "bot")["proposed"]


def test_an_agent_whose_shell_does_not_show_it_must_name_itself(shop):
    def reply(typed):
        call = {"tool_name": "run_in_terminal", "tool_input": {"command": f"mnema {typed}"}}
        payload = {"hook_event_name": "PreToolUse", "session_id": "s", "cwd": str(shop.root)}
        return shop.run("mnema-hook", "vscode", stdin=json.dumps(payload | call)).out

    mending = (f"decision {verb} ADR-1" for verb in ("renumber", "amend", "retire", "restore"))
    for command in ("readdress src/billing src/pay", *mending):
        assert "run it with `--which vscode`" in reply(command)
    assert "deny" not in reply("readdress src/billing src/pay --which vscode")


def test_paths_count_from_the_folder_unless_only_the_root_fits(shop):
    shop.write("docs/src/guide.md")
    (shop / "src/billing").rename(shop / "src/pay")
    assert shop.json("readdress", "billing", "pay", cwd="src")["new"] == "src/pay"
    (shop / "src/pay").rename(shop / "src/money")

    assert shop.json("readdress", "src/pay", "src/money", cwd="docs")["created"]
    assert links(shop) == {("refuses-a-write", "src/money")}


def test_bad_paths_are_refused(shop):
    for old, new, why in (
        ("src", "src/", "both paths"),
        (".", "src", "whole project"),
        ("src", "../out", "outside the project"),
        ("", "src", "empty"),
    ):
        assert why in shop.mnema("readdress", old, new, code=1).err
