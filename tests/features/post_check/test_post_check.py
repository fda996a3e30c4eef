"""What a command changed out of sight of the parser."""

import shutil
import sys

import pytest

from workshop import Clone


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
        ("git add -A && git reset --hard", True),
        ("git add . && git stash", True),
        ("git add scratch.txt && git stash", False),
        ("git add -A && git commit -qm x && git clean -fd", False),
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
        ("git reset --merge", True),
        ("git stash push src", False),
        ("git checkout -f README.md", False),
        ("git checkout -f HEAD README.md", False),
        ("git commit -qm x && git reset --hard", False),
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


@pytest.mark.parametrize(
    ("begin", "abandon"),
    [
        ("merge other", "reset --hard"),
        ("merge --squash other", "reset --merge"),
        ("cherry-pick other", "cherry-pick --abort"),
        ("cherry-pick -n other", "reset --hard"),
    ],
)
def test_a_merge_that_brings_events_may_be_abandoned_without_blame(shop, begin, abandon):
    shop.git("switch", "-qc", "other")
    shop.decide("Theirs")
    for path in ("README.md", "src/billing/a.py"):
        shop.write(path, "theirs\n")
    shop.commit()
    shop.git("switch", "-q", "main")
    shop.write("README.md", "ours\n")
    shop.commit()

    assert ("ADR-1" in shop.shell(f"git {begin}")) == begin.startswith("cherry-pick")
    assert shop.shell(f"git {abandon}") == ""
    assert shop.git("status", "--porcelain") == ""


@pytest.mark.parametrize("cwd", [".", "svc/b"])
def test_a_record_further_down_is_held_from_anywhere_in_the_checkout(repo, cwd):
    for name in ("svc/a", "svc/b"):
        repo.write(f"{name}/src/billing/a.py")
        repo.mnema("init", "-y", cwd=name)
    repo.commit()
    Clone(repo / "svc/a", repo.person).decide("Cents", "--refuses", "src/billing")
    here, top = {"cwd": str(repo / cwd)}, f"cd '{repo.root}' && "

    for command in ("git clean -fd :/", "git stash -u", f"{top}rm -rf svc", f"{top}git mv svc x"):
        assert repo.before_command(command, **here).decision == "deny", command
    assert repo.before_command(f"{top}rm -rf build", **here).decision is None


def test_a_session_above_the_project_is_told_of_a_command_run_in_it(repo):
    repo.write("svc/src/billing/a.py")
    repo.mnema("init", "-y", cwd="svc")
    Clone(repo / "svc", repo.person).decide("Cents", "--refuses", "src/billing")

    assert "ADR-1" in repo.shell(f"cd svc && {CHANGE}")


def test_a_home_that_cannot_be_written_is_a_warning(shop):
    (shop.person.mnema_home / "sessions").touch()

    assert "cannot check" in shop.before_command("make").warning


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

    assert "git stash pop" in shop.shell("git add -A && git -c alias.away=stash away")
    assert shop.shell("git stash pop") == ""


def test_stashing_an_earlier_change_is_not_blamed(shop):
    shop.write("src/billing/b.py", "the person's\n")

    assert [shop.shell(f"git stash {verb}; {sneak('pass')}") for verb in ("", "pop")] == ["", ""]
    told = shop.shell(f"git stash; {CHANGE}")
    assert ("a.py" in told, "b.py" in told) == (True, False)
    again = sneak("P('src/billing/b.py').write_text('more')")
    assert "b.py" in shop.shell(f"git stash list && {again}")


def test_a_broken_record_may_be_reset(shop):
    shop.segments()[0].write_bytes(b"junk\n")

    assert shop.before_command("git reset --hard").decision is None


@pytest.mark.parametrize(
    ("command", "told"),
    [
        ("git format-patch -1 --stdout other | git am", True),
        ("git cherry-pick other", True),
        ("git merge -q --no-edit other && git revert -n other", True),
        ("git merge -q --no-edit other && git revert --no-edit other", True),
        ("git merge -q --no-commit other", False),
        ("git rebase -q --apply other", False),
        ("git pull -q --rebase . other", False),
    ],
)
def test_a_patch_that_git_applies_is_told_and_a_merge_is_not(shop, command, told):
    shop.git("switch", "-qc", "other")
    shop.write("src/billing/a.py", "theirs\n")
    shop.commit()
    shop.git("switch", "-q", "main")
    shop.commit()

    assert ("src/billing/a.py" in shop.shell(f"{command}; {sneak('pass')}")) == told


def test_reverting_events_is_told(shop):
    shop.decide("Freeze lib", "--refuses", "lib")
    shop.commit()

    assert "lost events" in shop.shell("git revert --no-edit HEAD")


def test_a_write_that_passed_the_gate_is_not_blamed_on_a_running_command(shop):
    def told(path, then=None, **session):
        shop.before_command("make")
        shop.write(path, "approved\n")
        given = {"file_path": str(shop / path), "content": "approved\n"}
        shop.hook("post-write", tool_input=given, **session)
        if then:
            shop.write(path, then)
        return path in shop.hook("post-shell", tool_input={"command": "make"}).out

    assert not told("db/1.sql", session_id="another")
    assert told("db/2.sql", then="changed by the command\n")
    assert told("src/billing/a.py")


def test_nor_is_a_command_that_the_person_agreed_to(shop):
    shop.before_command("make")
    assert shop.before_command("touch db/1.sql").decision == "ask"
    shop.write("db/1.sql")

    ended = (shop.hook("post-shell", tool_input={"command": c}) for c in ("touch db/1.sql", "make"))

    assert ["guarded files changed" in each.out for each in ended] == [False, False]
