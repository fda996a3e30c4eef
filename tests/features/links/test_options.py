"""The options that narrow a rule on paths, commands or companions."""

import pytest

from mnema.plugin import AfterCommand, AfterWrite, BeforeCommand, BeforeWrite, TurnEnd

REFUSES, COMMAND = ("--rel", "refuses-a-write"), ("--rel", "refuses-a-command")
COMPANION = ("--rel", "changes-with")


@pytest.fixture
def ruled(project):
    project.decide("A rule")
    return project


def writes(project, *paths):
    return [project.ask(BeforeWrite((path,))).verdict for path in paths]


def assert_commands(project, refused, allowed):
    stopped = [one for one in (*refused, *allowed) if project.ask(BeforeCommand(one)).verdict]
    assert stopped == list(refused)


def ci_findings(project):
    project.commit()
    found = project.json("ci", "--base", "HEAD~", code=None)["findings"]
    return [(finding["level"], finding["code"], finding["path"]) for finding in found]


def test_except_holds_at_every_door(ruled):
    for number in range(25):
        ruled.write(f"db/a/{number}.md")
    ruled.write("db/a/z.sql")
    ruled.mnema(
        "link", "ADR-1", "db/**/*.*", *REFUSES, "--except", "**/*.md", "--except", "db/seeds"
    )
    ruled.mnema("link", "ADR-1", "docs", "--rel", "governs", "--except", "docs/old")
    ruled.commit()

    assert writes(ruled, "db/1.sql", "db/README.md", "db/seeds/a.sql") == ["refuse", None, None]
    assert (ruled.verdict("docs/a.md"), ruled.verdict("docs/old/a.md")) == ("governs", "none")
    assert_commands(ruled, ["rm -r db/a", "touch db/2.sql"], ["rm -r db/seeds", "touch db/a.md"])
    for path in ("db/1.sql", "db/README.md"):
        ruled.write(path)
    assert ci_findings(ruled) == [("fail", "guarded", "db/1.sql")]


def test_a_plain_rule_is_never_narrowed_unasked(ruled):
    ruled.mnema("link", "ADR-1", "db", *REFUSES)

    said = ruled.mnema("link", "ADR-1", "db", *REFUSES, "--except", "db/seeds").out

    assert "To end that: mnema unlink ADR-1 db --rel refuses-a-write" in said
    ruled.mnema("unlink", "ADR-1", "db", *REFUSES, "--reason", "Narrowed.")
    assert writes(ruled, "db/a", "db/seeds/a") == ["refuse", None]
    ruled.mnema("unlink", "ADR-1", "db", *REFUSES, "--reason", "Ended.")
    assert writes(ruled, "db/a") == [None]


def test_a_generated_path_is_open_to_its_generator_alone(ruled):
    ruled.write("gen.sh", "echo made >> api/a.gen.ts")
    ruled.write("api/a.gen.ts")
    ruled.mnema("link", "ADR-1", "api/*.gen.ts", *REFUSES, "--generated-by", "sh gen.sh")
    ruled.commit()

    assert "unless made by `sh gen.sh`" in ruled.ask(BeforeWrite(("api/a.gen.ts",))).reason
    assert_commands(
        ruled,
        ["echo > api/a.gen.ts", "sh gen.sh && sed -i s/a/b/ api/a.gen.ts", "rm api/a.gen.ts"],
        ["sh gen.sh", "timeout 9 sh gen.sh > api/a.gen.ts", "rm -r api && sh gen.sh"],
    )
    for command, is_breach in (("sh gen.sh", False), ("bash gen.sh", True)):
        ruled.ask(BeforeCommand(command))
        ruled.run("bash", "-c", command)
        assert ("guarded files changed" in ruled.ask(AfterCommand(command)).text) == is_breach
    assert ci_findings(ruled) == [("warn", "generated", "api/a.gen.ts")]


def test_new_files_and_exact(ruled):
    ruled.write("legacy/a.py")
    ruled.mnema("link", "ADR-1", "legacy", *REFUSES, "--new-files")
    ruled.mnema("link", "ADR-1", "top/*", *REFUSES, "--exact")
    ruled.commit()

    assert writes(ruled, "legacy/b.py", "legacy/a.py") == ["refuse", None]
    assert writes(ruled, "top/a.md", "top/inner/a.md") == ["refuse", None]
    assert_commands(
        ruled, ["cp README.md legacy"], ["rm -rf legacy legacy/x", "echo > legacy/a.py"]
    )
    for path in ("legacy/a.py", "legacy/b.py"):
        ruled.write(path, "changed")
    assert ci_findings(ruled) == [("fail", "guarded", "legacy/b.py")]


def test_braces_expand_and_targets_may_be_several(ruled):
    ruled.write("t/{a,b}/x")
    ruled.mnema("link", "ADR-1", "web/*.{css,s{a,c}ss}", "t/{a,b}", "{{name}}", *REFUSES)

    targets = {link["target"] for link in ruled.json("show", "ADR-1")["links"]}

    assert targets == {"web/*.css", "web/*.sass", "web/*.scss", "t/{a,b}", "{{name}}"}
    assert "limit of 256" in ruled.mnema("link", "ADR-1", "{a,b}" * 40, *REFUSES, code=1).err
    ruled.mnema("unlink", "ADR-1", "web/*.{css,scss}", *REFUSES, "--reason", "No.")
    assert writes(ruled, "web/a.css", "web/a.sass") == [None, "refuse"]


def test_a_near_miss_of_a_relation_is_refused(ruled):
    meant = {
        "refuse-write": "refuses-a-write",
        "Refuses_A_Wirte": "refuses-a-write",
        "refuses-command": "refuses-a-command",
        "asks-content": "asks-about-content",
        "require-content": "requires-content",
        "requires-a-check": "requires-check",
        "govern": "governs",
        "changes_with": "changes-with",
        "refuses": "refuses-a-write or refuses-a-command or refuses-content",
        "refuses-a-write-narrowed": "refuses-a-write",
    }
    for typed, name in meant.items():
        assert f"mean {name}?" in ruled.mnema("link", "ADR-1", "a", "--rel", typed, code=1).err

    ruled.decide("Another")
    for label in ("requires", "implements", "see-also"):
        ruled.mnema("link", "ADR-1", "ADR-2", "--rel", label)


def test_matching_reads_a_message_however_it_is_given(ruled):
    ruled.mnema("link", "ADR-1", "git commit", *COMMAND, "--matching", "^Co-Authored-By")
    ruled.write("message", "Fix\n\nCo-Authored-By: x\n")

    assert_commands(
        ruled,
        [
            "git commit -m Fix -m 'Co-Authored-By: x'",
            'git commit -m "$(cat <<EOF\nFix\n\nCo-Authored-By: x\nEOF\n)"',
            "git commit -F - <<EOF\nFix\nCo-Authored-By: x\nEOF",
            "git commit --file=message",
            "cat > m <<EOF\nCo-Authored-By: x\nEOF\ngit commit -F m",
        ],
        ["git commit -m Fix", "git commit -m $(cat V) && git log | grep '\nCo-Authored-By'"],
    )
    assert "malformed" in ruled.mnema("link", "ADR-1", "a", *COMMAND, "--matching", "(", code=1).err


def test_a_command_that_asks_only_when_it_matches_can_be_approved(ruled):
    ruled.mnema("link", "ADR-1", "psql", "--rel", "asks-before-a-command", "--matching", "DROP")
    held = BeforeCommand("psql -c 'DROP TABLE a'")
    assert "`mnema approve psql`" in ruled.ask(held, can_ask=False).reason

    ruled.mnema("approve", "psql")

    assert ruled.ask(held).verdict is None


def test_a_refusal_quotes_what_ran_and_never_stops_what_it_offers(ruled):
    offers = {"pip install": "uv add", "pytest": "uv run pytest", "python": "uv run"}
    for command, instead in (offers | {"cargo update": "cargo update --precise"}).items():
        ruled.mnema("link", "ADR-1", command, *COMMAND, "--instead", instead)

    reason = ruled.ask(BeforeCommand("cd a && sudo bin/pip3 install -U left-pad")).reason

    assert "refused the command `sudo bin/pip3 install -U left-pad`" in reason
    assert reason.count("`pip install`, instead use `uv add`") == reason.count("ADR-1") == 1
    assert_commands(
        ruled,
        ["pytest -x", "timeout 9 pytest", "python3 a.py", "cargo update", "uv run pytest; pytest"],
        ["uv run pytest -x", "uv run python a.py", "cargo update -p a --precise 1.0", "uv add a"],
    )
    itself = "make", *COMMAND, "--instead", "make"
    assert "leave nothing" in ruled.mnema("link", "ADR-1", *itself, code=1).err


def test_advice_is_no_loosening_and_leaves_the_plain_rule_for_earlier_releases(ruled):
    ruled.mnema("link", "ADR-1", "pip install", *COMMAND)
    ruled.commit()

    ruled.mnema("link", "ADR-1", "pip install", *COMMAND, "--instead", "uv add")

    assert ci_findings(ruled) == []
    assert "refuses-a-command" in [link["rel"] for link in ruled.json("show", "ADR-1")["links"]]
    ruled.mnema("unlink", "ADR-1", "pip install", *COMMAND, "--reason", "No.")
    assert ruled.json("show", "ADR-1")["links"] == []


def test_exact_and_the_current_branch(ruled):
    ruled.mnema("link", "ADR-1", "cargo test", *COMMAND, "--exact")
    ruled.mnema("link", "ADR-1", "git push origin main", *COMMAND)

    assert_commands(
        ruled,
        ["cargo test", "git push", "git push -u origin HEAD"],
        [
            "cargo test -p a",
            "git push origin HEAD:fix",
            "git switch -c fix && git push origin HEAD",
        ],
    )


def owed(project, *changed):
    """What a turn that changed some paths is sent back for."""
    session = " ".join(changed)
    project.ask(AfterWrite(changed), session)
    return project.ask(TurnEnd(), session).reason.partition(" and not ")[2].partition(". ADR")[0]


def test_a_one_way_companion_may_change_alone(ruled):
    ruled.mnema("link", "ADR-1", "src", "--rel", "governs", "--except", "src/tests")
    ruled.mnema("link", "ADR-1", "CHANGES.md", *COMPANION, "--one-way")

    assert owed(ruled, "src/a.py") == "CHANGES.md"
    assert owed(ruled, "CHANGES.md") == owed(ruled, "src/tests/a.py") == ""
    loosen = "link", "ADR-1", "CHANGES.md", *COMPANION, "--one-way", "--except", "a"
    assert "person's act" in ruled.mnema(*loosen, "--which", "bot", code=1).err


def test_companions_pair_by_what_a_star_matched(ruled):
    ruled.mnema("link", "ADR-1", "docs/en/**/*.md", "--rel", "governs")
    ruled.mnema("link", "ADR-1", "docs/fr/**/*.md", *COMPANION)
    ruled.commit()

    assert owed(ruled, "docs/en/a.md", "docs/fr/x/b.md") == "docs/fr/a.md, docs/en/x/b.md"
    assert owed(ruled, "docs/en/x/b.md", "docs/fr/x/b.md") == ""
    for path in ("docs/en/a.md", "docs/en/b.md", "docs/fr/b.md"):
        ruled.write(path)
    assert ci_findings(ruled) == [("fail", "companion", "docs/fr/a.md")]
    ruled.mnema("link", "ADR-1", "docs/fr/**/*.md", *COMPANION, "--no-pair")
    assert owed(ruled, "docs/en/c.md", "docs/fr/d.md") == ""
    assert ci_findings(ruled) == [("fail", "unlinked", None)]


def test_files_that_do_not_look_paired_pair_only_on_request(ruled):
    for path in ("models/user.py", "models/cart.py", "migrations/1.py", "migrations/2.py"):
        ruled.write(path)
    ruled.mnema("link", "ADR-1", "models/*.py", "migrations/*.py", *COMPANION)
    assert owed(ruled, "models/user.py", "migrations/3.py") == ""

    pair = "link", "ADR-1", "tests/test_*.py", *COMPANION, "--pair", "--one-way"
    ruled.mnema(*pair)

    assert "tests/test_cart.py" in owed(ruled, "models/cart.py", "migrations/4.py")
    assert "nothing to pair" in ruled.mnema(*pair[:2], "a", *pair[3:], code=1).err
