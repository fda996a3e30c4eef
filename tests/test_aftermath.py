"""What a command changed out of sight of the parser."""

import shutil
import sys

import pytest


def sneak(code):
    return f'{sys.executable} -c "import os, pathlib; P = pathlib.Path; {code}"'


CHANGE = sneak("P('src/billing/a.py').write_text('changed')")


@pytest.fixture
def shop(guarded):
    guarded.write("src/billing/a.py", "a\n")
    guarded.write("src/billing/b.py", "b\n")
    guarded.write(".gitignore", "*.pyc\n.env\n")
    guarded.commit()
    return guarded


@pytest.mark.parametrize(
    "command",
    [
        CHANGE,
        sneak("os.remove('src/billing/a.py')"),
        f"{CHANGE} && git commit -qam x",
        sneak("P('src/billing/a.py2').touch()"),
    ],
)
def test_a_hidden_change_is_told_and_logged_and_left(shop, command):
    told = shop.shell(command)

    assert "src/billing/a.py" in told
    assert "ADR-1" in told
    assert "b.py" not in told
    assert shop.json("timeline")["events"][-1]["kind"] == "ext.guard.breached"
    assert shop.git("status", "--porcelain") or "commit" in command
    assert shop.json("verify")["ok"]


def test_it_works_without_git(shop):
    shutil.rmtree(shop / ".git")

    assert shop.shell(sneak("pass")) == ""
    assert "ADR-1" in shop.shell(CHANGE)


def test_earlier_changes_are_not_blamed_but_further_ones_are(shop):
    shop.write("src/billing/a.py", "dirty\n")
    (shop / "src/billing/b.py").unlink()

    assert shop.shell(sneak("P('src/billing/a.py').touch(); P('src/billing/x.pyc').touch()")) == ""
    assert shop.shell(f"{sneak('pass')} && git commit -qam x") == ""
    assert shop.shell(f"sleep 0.05; git reset -q --soft HEAD~ && {sneak('pass')}") == ""
    assert "ADR-1" in shop.shell(CHANGE)


def test_a_branch_switch_and_a_conflicting_merge_are_not_blamed(shop):
    shop.git("switch", "-qc", "other")
    shop.write("src/billing/a.py", "other\n")
    shop.commit()

    assert shop.shell(f"git switch -q main && {sneak('pass')}") == ""
    shop.write("src/billing/a.py", "main\n")
    shop.commit()
    assert shop.shell(f"git merge other; {sneak('pass')}") == ""


def test_globs_and_an_ignored_file_that_a_rule_names_are_watched(shop):
    shop.decide("Generated", "--refuses", "**/*.lock", "--refuses", ".env")

    told = shop.shell(sneak("P('src/a.lock').touch(); P('.env').touch(); P('src/a.txt').touch()"))

    assert ["src/a.lock" in told, "- .env" in told, "a.txt" in told] == [True, True, False]


def test_what_a_person_approved_is_not_reported(shop):
    create = "os.makedirs('db', exist_ok=True); P('db/{}').touch()"
    shop.mnema("approve", "db/1.sql")

    assert shop.shell(sneak(create.format("1.sql"))) == ""
    assert "ADR-2" in shop.shell(sneak(create.format("2.sql")))


def test_cutting_the_record_is_told(shop):
    assert "lost events" in shop.shell(sneak("import shutil; shutil.rmtree('.mnema/tails')"))


@pytest.mark.parametrize(
    ("command", "takes"),
    [
        ("git clean -fd", True),
        ("git clean -fdx .", True),
        ("cd src && git stash -u", True),
        ("git -C src stash push --all -m wip", True),
        ("git stash save -u wip", True),
        ("git clean -fd -- . ':!.mnema'", False),
        ("git stash -u -- . ':!.mnema'", False),
        ("git clean -fd -e .mnema", False),
        ("cd src && git clean -fd", False),
        ("git clean -f", False),
        ("git clean -nd", False),
        ("git stash", False),
        ("git stash show -u", False),
    ],
)
def test_git_may_not_sweep_uncommitted_events_away(shop, command, takes):
    assert shop.before_command(command).decision is None
    shop.decide("Freeze lib", "--refuses", "lib")
    shop.write("scratch.txt")

    assert ("not committed" in shop.before_command(command).reason) == takes
    shop.run("bash", "-c", command)
    assert (shop.verdict("lib/a") == "none") == takes


@pytest.mark.parametrize(
    ("command", "takes"),
    [
        ("git reset --hard", True),
        ("cd src && git stash", True),
        ("git checkout -f", True),
        ("git switch --discard-changes -c other HEAD", True),
        ("git stash push src", False),
        ("git reset", False),
        ("git checkout -b other", False),
        ("git branch -f other", False),
    ],
)
def test_git_may_not_discard_staged_events(shop, command, takes):
    assert shop.before_command(command).decision is None
    shop.decide("Freeze lib", "--refuses", "lib")
    shop.git("add", "-A")

    assert ("git restore --staged .mnema" in shop.before_command(command).reason) == takes
    shop.run("bash", "-c", command)
    assert (shop.verdict("lib/a") == "none") == takes


def test_a_merge_that_brings_events_may_be_abandoned(shop):
    shop.git("switch", "-qc", "other")
    shop.decide("Theirs")
    shop.commit()
    shop.git("switch", "-q", "main")
    shop.git("merge", "--no-commit", "--no-ff", "other")

    assert shop.before_command("git reset --hard").decision is None


def test_git_may_not_sweep_uncommitted_hooks_away(shop):
    shop.mnema("host", "install", "codex")

    assert ".codex/hooks.json" in shop.before_command("git clean -fd").reason
    assert shop.before_command("git clean -fd src").decision is None
    shop.git("add", "-A")
    assert ".codex/hooks.json" in shop.before_command("git stash").reason
    shop.commit()
    assert shop.before_command("git clean -fd; git stash").decision is None


def test_events_that_go_into_a_stash_are_told(shop):
    shop.decide("Freeze lib", "--refuses", "lib")

    assert "git stash pop" in shop.shell("git add -A && git stash")
    assert shop.shell("git stash pop") == ""


def test_stashing_an_earlier_change_is_not_blamed(shop):
    shop.write("src/billing/b.py", "the person's\n")

    assert [shop.shell(f"git stash {verb}; {sneak('pass')}") for verb in ("", "pop")] == ["", ""]
    told = shop.shell(f"git stash; {CHANGE}")
    assert ("a.py" in told, "b.py" in told) == (True, False)
