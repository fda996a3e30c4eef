"""The released install verifies a record written by this code, and keeps its guards on.

`tox -e released` runs this. Its name keeps it out of the ordinary tests, which lack that install.
When a feature stores something new, add a function that uses it, marked `@newer_feature`.
"""

import shutil

import pytest

import plugin_site
import timestampers
from mnema.plugin import BeforeWrite
from mnema.project import gate_log
from released import VERSION, install, scenario
from stacks.publishing import EXAMPLES
from workshop import Clone, Person, said

RELEASED_SCRIPTS = install.scripts()
NEWER_FEATURES = []


def newer_feature(use):
    """Register a function that writes to the scenario's project with the current code."""
    NEWER_FEATURES.append(use)
    return use


@newer_feature
def share_a_private_decision(shop):
    id = shop.decide("Tried alone first", "--refuses", "trial", "--scope", "private")
    assert shop.json("init", "--share", id)["shared"]


@newer_feature
def stamp_in_each_tail_and_beside_them(shop):
    with timestampers.Calendar() as calendar:
        for options in ("--global",), ("--ts-names",):
            assert shop.json("witness", "stamp", "--calendar", calendar.url, *options)["files"]


@newer_feature
def link_accounts_and_tie_an_ssh_key(shop):
    from ssh_keys import tied

    shop.mnema("key", "github", "another")
    shop.mnema("key", "sigstore", "another@example.com")
    tied(shop, "another")
    released = ReleasedClone(shop.root, shop.person)
    assert released.json("key", "list")["identities"][0]["name"] == "Author"


@newer_feature
def add_and_remove_a_stack(shop):
    (listed,) = shop.json("stack", "index", EXAMPLES)["stacks"]
    add = "stack", "add", EXAMPLES / listed["path"], "--expect", listed["digest"], "--host=claude"
    accepted = shop.json(*add)["decisions"][0]["recorded"]["id"]
    shop.mnema("decision", "accept", accepted, "--note", "Agreed.")
    assert shop.json("stack", "remove", listed["name"])["withdrawn"]
    shop.mnema(*add)


@newer_feature
def link_with_a_plugins_relation(shop):
    for target in ("src/billing", "src/free.py"):
        shop.mnema("link", "ADR-1", target, "--rel", "refuses-something-new")


@newer_feature
def sync_a_record_that_has_its_own_id_and_scope(shop):
    said = "---\nfiles: {}\n---\n# SEC-002: Rotate tokens\n\nStatus: accepted\n\n{}\n"
    shop.write("records/SEC-002-tokens.md", said.format("auth", "Weekly."))
    shop.mnema("decision", "import", "records", "--accept", "Agreed")
    shop.write("records/SEC-002-tokens.md", said.format("login", "Daily."))
    assert shop.json("decision", "import", "--sync", "records")["files"][0]["action"] == "amended"


@newer_feature
def approve_a_plugins_ask(shop):
    asks = "@hookimpl\ndef mnema_judge(change): return Answer('ask')"
    env = plugin_site.install(shop.root.parent / "site", careful=asks)
    assert shop.before_write("src/free.py", env=env).decision == "ask"
    assert shop.run("mnema", "approve", "src/free.py", env=env).code == 0


@newer_feature
def reissue_a_tail_whose_key_is_lost(shop):
    home, before = shop.root.parent / "container", set(shop.root.glob(".mnema/*/*"))
    Clone(shop.root, Person(home)).decide("From a container", "--refuses", "box")
    shutil.rmtree(home)
    (key,) = (path for path in set(shop.root.glob(".mnema/keys/*")) - before)
    key.unlink()
    assert shop.json("tail", "repair")["reissued"]


@newer_feature
def prune_a_tail(shop):
    Clone(shop.root, Person(shop.root.parent / "visitor")).decide("In haste", "--refuses", "haste")
    tail = shop.json("tail", "list")["tails"][0]["id"]
    assert shop.json("tail", "prune", tail, "--reason", "Mistaken", "--yes")["done"]


@newer_feature
def trim_the_log_of_refusals(shop):
    for number in range(gate_log.MAX_TAILS + 2):
        box = Clone(shop.root, Person(shop.root.parent / f"box{number}"))
        assert box.ask(BeforeWrite(("src/billing/a.py",))).verdict == "refuse"


@newer_feature
def lift_guards_for_a_proposed_successor(shop):
    old = shop.decide("Drafts are frozen", "--refuses", "drafts")
    new = shop.decide("Drafts are free", accept=False)
    shop.mnema("link", old, "scratch", "--rel", "refuses-a-write", "--scope", "private")
    shop.mnema("decision", "supersede", old, new, "--reason", "A trial.", "--lift-guards")


@newer_feature
def narrow_rules_so_that_none_reaches_the_free_file(shop):
    id = shop.decide("Narrow rules", "--governs", "docs/en/*.md")
    for rel, *words in (
        ("refuses-content", "x", "--example", "x", "--in", "lib"),
        ("requires-content", "SPDX", "--in", "lib"),
        ("refuses-a-write", "src", "--except", "src/free.py", "--except", "src/billing"),
        ("refuses-a-write", "src/*.py", "--generated-by", "make"),
        ("refuses-a-command", "git status", "--matching", "porcelain"),
        ("refuses-a-command", "pip install", "--instead", "uv add"),
        ("changes-with", "docs/fr/*.md"),
    ):
        shop.mnema("link", id, *words, "--rel", rel)
    released = ReleasedClone(shop.root, shop.person)
    assert released.before_command("git status").decision is None
    assert released.before_command("pip install a").decision == "deny"


@newer_feature
def sign_a_checks_result(shop):
    shop.mnema("check", "declare", shop.decide("Git works"), "--", "git", "version")
    anchor = shop.json("key", "list")["anchor"]
    request = shop.json("key", "request", "--anchor", anchor, "--checker")
    shop.mnema("key", "enroll", "--checker", request["line"])
    shop.commit()
    shop.mnema("check", "run", "--key", request["file"])


@newer_feature
def pin_decisions_and_lower_the_openings_budget(shop):
    shop.mnema("decision", "pin", "ADR-1", "ADR-2")
    shop.mnema("decision", "unpin", "ADR-2")
    for tokens in (1800, 1500):
        shop.mnema("brief", "--set-budget", tokens)


@newer_feature
def record_a_rule_and_situations(shop):
    situation = "--situation", "the export is slow"
    shop.decide("Exports", "--rule", "Stream every export.", "--governs", "export", *situation)
    shop.mnema("memory", "Exports share one worker", *situation, "--scope", "public")


@newer_feature
def amend_retire_and_restore(shop):
    released = ReleasedClone(shop.root, shop.person)
    id = shop.decide("Old code is forzen", "--refuses", "old", "--alternatives", "None.")
    shop.mnema("decision", "amend", id, "--title", "Old code is frozen", "--alternatives", "")
    shop.mnema("decision", "retire", id, "--reason", "It moved.", "--which", "bot")
    assert released.before_write("old/a.py").decision == "deny"
    shop.mnema("decision", "retire", id, "--reason", "It is gone.")
    assert released.before_write("old/a.py").decision is None
    assert "retired" not in said(released.hook("session-start-startup", session_id="new")).text
    shop.mnema("decision", "restore", id, "--reason", "It is back.")


@newer_feature
def readdress_and_renumber_a_teammates_guard(shop):
    mate = Clone(shop.root, Person(shop.root.parent / "renamer"))
    id = mate.decide("Ledgers are frozen", "--refuses", "ledger")
    mate.mnema("link", id, "ledger.csv", "--rel", "refuses-a-write", "--instead", "the importer")
    for old, new in (("ledger", "books"), ("ledger.csv", "books.csv")):
        shop.mnema("readdress", old, new)
    shop.mnema("decision", "renumber", id, "--to", "500")
    shop.mnema("readdress", "books", "accounts", "--which", "bot")
    released = ReleasedClone(shop.root, shop.person)
    for path, decision in (("books/a", "deny"), ("books.csv", "deny"), ("accounts/a", None)):
        assert released.before_write(path).decision == decision


@newer_feature
def adopt_the_rules_of_a_file(shop):
    shop.write("tools/AGENTS.md", "Do not edit `frozen`.\n")
    shop.write("tools/frozen/a.txt")
    found = shop.json("adopt")["found"]
    (id,) = (one["id"] for one in found if one["source"] == "tools/AGENTS.md")
    shop.mnema("decision", "accept", id, "--note", "Ours already.")
    assert (
        ReleasedClone(shop.root, shop.person).before_write("tools/frozen/a.txt").decision == "deny"
    )


class ReleasedClone(Clone):
    """A checkout in which `run`, and so each hook, starts the released programs."""

    def run(self, program, *args, **options):
        if program in ("mnema", "mnema-hook"):
            program = RELEASED_SCRIPTS / program
        return super().run(program, *args, **options)

    def json(self, *args):
        done = self.run("mnema", *args, "--json")
        assert done.code == 0, done
        return done.json


@pytest.fixture
def shop(tmp_path):
    """A project in which the current code has used every command and tool."""
    made = scenario.project(tmp_path)
    made.mnema("inherit", "set", "../handbook", "--at", "main")
    return made


def assert_verifies(released, current):
    report, expected = (clone.json("verify", "--global") for clone in (released, current))
    assert (report["level"], report["events"]) == ("fully-signed", expected["events"])


def assert_guards(released):
    for path, decision, rule in (
        ("src/billing/a.py", "deny", "Cents"),
        ("db/2.sql", "ask", "Migrations are reviewed"),
        ("vendor/a.py", "deny", "Pin vendored code"),
    ):
        reply = released.before_write(path)
        assert (reply.decision, reply.warning) == (decision, "")
        assert rule in reply.reason
    assert released.before_command("git push --force").decision == "deny"
    assert released.before_write("src/free.py").decision is None
    assert "Cents" in said(released.hook("session-start-startup")).text


def test_both_versions_share_one_checkout_and_home(shop):
    released = ReleasedClone(shop.root, shop.person)
    assert released.run("mnema", "--version").out.strip() == f"mnema {VERSION}"
    for use in NEWER_FEATURES:
        print(f"After {use.__name__}:")
        use(shop)
        assert_verifies(released, shop)
        assert_guards(released)

    released.decide("Logs are kept", "--refuses", "logs")

    assert shop.verdict("logs/a.log") == "refuse"
    assert_verifies(released, shop)


def test_a_teammate_who_has_not_upgraded_is_still_guarded(shop, teammate):
    base = shop.commit()
    for use in NEWER_FEATURES:
        use(shop)
    shop.commit()
    current = shop.clone("not-upgraded", teammate)
    released = ReleasedClone(current.root, teammate)
    released.json("inherit", "fetch")

    assert_guards(released)
    assert_verifies(released, current)
    assert released.json("ci", "--base", base, "--approved-by", "Reviewer")["ok"]


def test_pages_come_and_go_with_the_release_that_writes(repo):
    released = ReleasedClone(repo.root, repo.person)
    released.json("init", "-y")
    released.decide("Cents", "--refuses", "src")
    base = repo.commit()

    repo.decide("Logs are kept", "--refuses", "logs")
    released.decide("Written by the older release")
    repo.commit()

    assert released.json("ci", "--base", base)["findings"] == []
    assert released.json("verify")["trees"][0]["notes"] == []
    report = repo.json("ci", "--base", base)
    (unpaged,) = report["unpaged"]
    assert report["findings"] == []
    assert "Written by the older release" in unpaged["markdown"]
    assert "Logs are kept" not in unpaged["markdown"]


def test_the_released_version_undoes_a_newer_install_by_its_receipt(project):
    project.write(".cursor/mcp.json", theirs := '{ "mcpServers": { } }')
    project.mnema("host", "install", "cursor")

    ReleasedClone(project.root, project.person).json("host", "remove", "cursor")

    assert (project / ".cursor/mcp.json").read_text() == theirs
