"""`mnema record commit`, with real git."""

import shutil

import pytest

from forge import swap
from workshop import SCRIPTS, Clone

AGENT = {"CLAUDECODE": "1"}


@pytest.fixture
def shop(project):
    """A committed record, and one decision that is not committed."""
    project.commit()
    project.decide("Keep money as cents")
    return project


def commit(project, *args, **options):
    return project.json("record", "commit", *args, **options)


def refusal(project, *args, **options):
    """Why the commit is refused, having checked that git's state is as it was."""
    before = state(project)
    said = project.mnema("record", "commit", *args, code=1, **options).err
    assert state(project) == before
    return said


def state(project):
    return [project.git(*command.split()) for command in ("ls-files -s", "rev-parse HEAD", "diff")]


def install_hook(project, name, script):
    project.write(f".git/hooks/{name}", f"#!/bin/sh\n{script}\n")
    (project / ".git/hooks" / name).chmod(0o755)


def test_other_work_stays_staged_and_unstaged_as_it_was(shop):
    for path, staged, unstaged in (("README.md", "One\n", "Two\n"), ("new.py", "a\n", "b\n")):
        shop.write(path, staged)
        shop.git("add", path)
        shop.write(path, unstaged)
    shop.write("untracked.py")
    before = shop.git("diff", "--cached"), shop.git("diff")

    made = commit(shop)

    assert (shop.git("diff", "--cached"), shop.git("diff")) == before
    assert shop.git("status", "--short").splitlines() == [
        *("MM README.md", "AM new.py", "?? untracked.py")
    ]
    assert {path.split("/")[1] for path in made["files"]} == {"tails", "pages"}
    assert (made["commit"], made["branch"]) == (shop.git("rev-parse", "HEAD"), "main")
    assert made["events"] == 3
    assert shop.git("log", "-1", "--format=%s") == "Record ADR-1: Keep money as cents"
    assert "Nothing to commit" in shop.mnema("record", "commit").out


def test_a_message_is_taken_as_git_takes_it(shop):
    assert "empty" in refusal(shop, "-m", " ")
    assert commit(shop, "-m", "#7 Café", "-m", "Why.")["message"] == "#7 Café\n\nWhy."


def test_an_unborn_branch_and_a_project_in_a_subfolder(tmp_path, sandbox):
    top = Clone(tmp_path / "top", sandbox)
    top.write("apps/[a] shop/src/a.py")
    top.git("init", "-q", "-b", "main")
    top.git("add", ".")
    top.mnema("init", "-y", cwd="apps/[a] shop")

    made = commit(top, cwd="apps/[a] shop/src")

    assert made["message"] == "Start the record"
    assert all(path.startswith("apps/[a] shop/.mnema/") for path in made["files"])
    assert made["notes"] == []
    assert top.git("diff", "--cached", "--name-only") == "apps/[a] shop/src/a.py"


def test_a_detached_worktree_commits_its_own_record(shop):
    shop.git("worktree", "add", "-q", "--detach", "../linked")
    linked = Clone(shop.root.parent / "linked", shop.person)
    linked.decide("Written in the worktree")
    before = state(shop)

    made = commit(linked)

    assert (made["branch"], made["events"]) == (None, 3)
    assert "detached" in made["notes"][0]
    assert linked.git("status", "--short") == ""
    assert state(shop) == before


@pytest.mark.parametrize("verb", ["merge", "rebase"])
def test_a_conflict_under_way_is_left_alone(project, verb):
    project.commit()
    for branch in ("other", "ours"):
        project.git("switch", "-q", "-c", branch, "main")
        project.write("README.md", branch)
        project.commit()
    project.git(verb, "other", check=False)
    project.decide("Meanwhile")

    assert "is under way" in refusal(project)


def test_a_hook_that_refuses_leaves_the_index_as_it_was(shop):
    install_hook(shop, "commit-msg", "echo 'Say feat: or fix:'; exit 1")

    assert "Say feat: or fix:" in refusal(shop)


def test_hooks_see_the_record_alone_and_what_they_do_is_reported(shop):
    shop.write("staged.py")
    shop.git("add", "staged.py")
    listing = "git diff --cached --name-only -- '*.py' '*.md'"
    install_hook(shop, "pre-commit", f"{listing}; echo 1 > built.txt; git add built.txt")

    made = commit(shop)

    assert [line.split("/")[1] for line in made["output"].splitlines()] == ["pages"]
    assert made["notes"] == ["One of git's hooks added 1 other file to the commit."]


def test_mnemas_own_hook_passes_a_commit_and_warns_of_a_prune(shop):
    shop.mnema("link", "ADR-1", "src", "--rel", "refuses-a-write")
    install_hook(shop, "pre-commit", f"'{SCRIPTS.as_posix()}/mnema' ci --staged")
    assert "OK" in commit(shop)["output"]
    tail = shop.json("tail", "list")["tails"][0]["id"]
    shop.mnema("tail", "prune", tail, "--reason", "By mistake", "--yes")

    made = commit(shop)

    assert made["message"] == "Prune 1 tail from the record"
    assert "which refuses writes to src, is retired" in made["output"]
    assert shop.git("status", "--short") == ""


@pytest.mark.skipif(not shutil.which("ssh-keygen"), reason="needs ssh-keygen")
def test_the_commit_is_signed_as_git_is_set_up_to(shop, tmp_path):
    key = tmp_path / "signing"
    for name, value in (("gpg.format", "ssh"), ("user.signingKey", key), ("commit.gpgSign", "1")):
        shop.git("config", name, value)
    assert "git commit failed" in refusal(shop)
    shop.run("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", key, code=0)

    commit(shop)

    assert "BEGIN SSH SIGNATURE" in shop.git("cat-file", "commit", "HEAD")


def test_a_broken_or_cut_record_is_not_committed_and_its_repair_is(shop):
    (segment,) = shop.segments()
    swap(segment, b"cents", b"euros")
    assert "does not verify" in refusal(shop)
    swap(segment, b"euros", b"cents")
    commit(shop)

    shutil.rmtree(segment.parent)
    assert "has lost events" in refusal(shop)

    shop.git("checkout", "--", ".mnema")
    swap(segment, b"cents", b"euros")
    shop.commit()
    shop.mnema("tail", "repair")
    assert commit(shop)["message"] == "Update the record's files"


def test_a_missing_page_is_written_and_nothing_private_is_taken(shop):
    (page,) = shop.root.glob(".mnema/pages/*decision*")
    page.unlink()
    (shop / ".mnema/.gitignore").unlink()
    for path in ("private/tails/a", "keys/a.key", "locks/a"):
        shop.write(f".mnema/{path}")
    shop.git("add", ".mnema/keys/a.key")

    taken = {path.split("/")[1] for path in commit(shop)["files"]}

    assert taken == {"tails", "pages", ".gitignore"}


def test_with_nothing_to_share_it_says_why(repo, tmp_path):
    assert "mnema init" in refusal(repo)
    repo.mnema("init", "--private")
    assert "mnema init --share" in refusal(repo)
    repo.mnema("init", "--share")
    repo.write(".gitignore", ".mnema/\n")
    assert "git ignores" in refusal(repo)
    (plain := Clone(tmp_path / "plain", repo.person)).write("README.md")
    plain.mnema("init", "-y")
    assert "git init" in plain.mnema("record", "commit", code=1).err
    assert "mnema decision record" in repo.mnema("record", "Use tabs", code=1).err


@pytest.mark.parametrize("command", ["git commit", "git add"])
def test_an_agent_is_held_to_the_rules_on_git(shop, command):
    assert shop.before_command("mnema record commit").decision is None
    shop.mnema("link", "ADR-1", command, "--rel", "refuses-a-command")

    assert "Keep money as cents" in refusal(shop, env=AGENT)
    assert "Keep money as cents" in shop.before_command("mnema record commit").reason
    assert commit(shop)["commit"]


def test_an_agent_commits_once_a_person_has_approved(shop):
    shop.mnema("link", "ADR-1", "git commit", "--rel", "asks-before-a-command")
    assert "mnema approve 'git commit'" in refusal(shop, "--which", "bot")

    shop.mnema("approve", "git commit")

    assert commit(shop, env=AGENT)["commit"]


def test_a_rule_on_messages_reads_the_one_that_is_used(shop):
    rule = "--rel", "refuses-a-command", "--matching", "WIP|money"
    shop.mnema("link", "ADR-1", "git commit", *rule)

    assert "refused" in refusal(shop, "-mWIP", env=AGENT)
    assert "refused" in refusal(shop, env=AGENT)
    assert commit(shop, "-m", "Record a decision", env=AGENT)["commit"]


def test_nothing_is_committed_during_a_bisect(shop):
    shop.git("bisect", "start")

    assert "git bisect reset" in refusal(shop)


def test_a_file_that_mnema_did_not_write_is_named(shop):
    shop.write(".mnema/notes.env", "A=1\n")

    assert commit(shop)["notes"] == ["It also holds notes.env, in .mnema."]


def test_a_revert_of_nothing_hides_no_loss_and_stops_no_commit(shop):
    decided = shop.commit()
    shop.git("revert", "--no-edit", decided)
    shop.git("revert", "--no-edit", decided, check=False)
    assert (shop / ".git/MERGE_MSG").exists()

    assert shop.json("tail", "restore")["tails"]
    assert commit(shop)["commit"]
