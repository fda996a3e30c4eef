"""`mnema init --private`, and what a person does next."""

import shutil

import pytest

import mnema
from mcp_client import serving
from mnema.plugin import BeforeCommand, BeforeWrite
from workshop import Clone

ADR = "# 7. Use SQLite\n\n## Status\n\nAccepted\n\n## Decision\n\nWe will keep one file.\n"


@pytest.fixture
def alone(repo):
    repo.write("docs/adr/0007-use-sqlite.md", ADR)
    repo.write("AGENTS.md", "Be brief.\n")
    repo.write(".prettierrc", "{}\n")
    repo.commit()
    repo.mnema("init", "--private")
    repo.decide("Cents", "--refuses", "src/billing")
    return repo


def labels(clone):
    return {one["title"]: one["label"] for one in clone.json("decision", "list")["decisions"]}


def test_everyday_work_is_private_and_leaves_git_clean(alone):
    commands = [
        ("init", "-y", "--accepts", "no", "--hosts", "claude,gemini"),
        ("decision", "import", "docs/adr"),
        ("decision", "accept", "2..9", "--note", "Agreed."),
        ("link", "ADR-7", r"float\(", "--rel", "refuses-content", "--example", "float(x)"),
        ("check", "declare", "ADR-7", "--", "git", "status"),
        ("check", "run"),
        ("task", "create", "Try it"),
        ("switch", "on", "agent-accepts"),
        ("brief", "--set-budget", "900"),
        *[(name,) for name in ("instructions", "scan", "review", "status", "verify", "doctor")],
    ]

    printed = "".join(alone.mnema(*command).out for command in commands)
    with serving(alone) as client:
        client.text("record_decision", title="By a tool", rationale="It was asked for.")
    with mnema.open(alone.root) as record:
        record.decide("By the library", "It was asked for.")
        with pytest.raises(mnema.MnemaError, match="init --share"):
            record.decide("In the open", "It was asked for.", scope="public")

    assert 'ADR-1 "Cents"' in alone.before_write("src/billing/a.py").reason
    assert list(labels(alone).values()) == ["ADR-1", "ADR-7", "ADR-8", "ADR-9"]
    misleading = "git add", "Commit .mnema", "private:ADR", "are gone"
    assert [words for words in misleading if words in printed] == []
    assert alone.git("status", "--porcelain") == ""


@pytest.mark.parametrize(
    "command",
    [
        "decision record Open Why --scope public",
        "memory Open --scope public",
        "promote ADR-1",
        "key name Ada",
        "inherit set . --at HEAD",
        "pages",
        "site",
        "host install claude --scope project",
    ],
)
def test_what_needs_a_public_record_says_to_share(alone, command):
    assert "mnema init --share" in alone.mnema(*command.split(), code=1).err
    assert alone.git("status", "--porcelain", "--ignored") == ""


def test_the_guards_outlast_cleaning_and_hold_in_a_worktree(alone):
    alone.git("stash", "--all")
    alone.git("clean", "-xdf")
    alone.git("worktree", "add", "-q", "../second")

    for clone in (alone, Clone(alone.root.parent / "second", alone.person)):
        assert clone.ask(BeforeWrite(("src/billing/a.py",))).verdict == "refuse"
        assert labels(clone) == {"Cents": "ADR-1"}
    assert alone.ask(BeforeCommand("rm .git/mnema/.private-projects")).verdict == "refuse"


def test_a_subfolder_is_a_project_of_its_own(repo):
    repo.write("apps/[web]/src/a.py")
    repo.commit()
    web = Clone(repo / "apps/[web]", repo.person)

    web.mnema("init", "--private", "--hosts", "claude")
    web.decide("Frozen", "--refuses", "src")

    assert web.json("status", cwd="src")["root"] == str(web.root)
    assert repo.before_command("rm -rf apps").decision == "deny"
    assert "mnema init" in repo.mnema("status", code=1).err
    assert repo.git("status", "--porcelain") == ""


def test_a_folder_with_no_git_stays_unseen_after_git_init(tmp_path, sandbox):
    folder = Clone(tmp_path / "plain", sandbox)
    folder.write("a.py")
    folder.mnema("init", "--private")
    folder.decide("Cents", "--refuses", "src")
    folder.git("init", "-q")

    assert folder.git("status", "--porcelain") == "?? a.py"
    assert folder.json("verify")["ok"]

    folder.mnema("init", "--share", "ADR-1")
    folder.commit()
    assert folder.clone("copy").verdict("src/a.py") == "refuse"
    assert "private" not in folder.git("ls-files")


def test_a_teammates_record_arrives_by_a_pull(alone, teammate):
    alone.mnema("host", "install", "claude")
    theirs = alone.clone("theirs", teammate)
    theirs.mnema("init", "-y", "--hosts", "claude")
    theirs.decide("Logs are kept", "--refuses", "logs")
    theirs.commit()

    alone.git("pull", "-q", theirs.root, "main")
    alone.decide("Ours now")

    assert labels(alone) == {
        "Logs are kept": "ADR-1",
        "Ours now": "ADR-2",
        "Cents": "private:ADR-1",
    }
    assert [alone.verdict(path) for path in ("logs/a", "src/billing/a")] == ["refuse", "refuse"]
    assert "?? .mnema/tails/" in alone.git("status", "--porcelain")
    assert alone.json("verify")["ok"]
    assert "--scope private" in alone.mnema("init", "--private", code=1).err


def test_a_backup_goes_back_to_its_own_project_alone(alone, tmp_path):
    env, file = {"MNEMA_BACKUP_PASSPHRASE": "a long passphrase"}, tmp_path / "saved"
    alone.mnema("backup", "create", file, env=env)
    other = Clone(tmp_path / "other", alone.person)
    other.write("a.py")
    shutil.rmtree(alone / ".git/mnema")

    for clone, code in ((other, 1), (alone, 0)):
        clone.mnema("init", "--private")
        clone.mnema("backup", "restore", file, env=env, code=code)

    assert (labels(alone), labels(other)) == ({"Cents": "ADR-1"}, {})


def test_a_restore_in_a_new_clone_says_to_start_the_project_first(alone, tmp_path):
    env, file = {"MNEMA_BACKUP_PASSPHRASE": "a long passphrase"}, tmp_path / "saved"
    alone.mnema("backup", "create", file, env=env)
    new = alone.clone("new")

    assert "first run: mnema init --private" in new.mnema("backup", "restore", file, env=env).out
    new.mnema("init", "--private")
    new.mnema("backup", "restore", file, env=env)

    assert new.verdict("src/billing/a.py") == "refuse"


@pytest.fixture
def inner(repo):
    repo.write("apps/src/billing/a.py")
    repo.commit()
    inner = Clone(repo / "apps/src", repo.person)
    inner.mnema("init", "--private", "--hosts", "claude")
    inner.decide("Cents", "--refuses", "billing")
    return inner


@pytest.mark.parametrize("folder", ["apps", "apps/src"])
def test_a_subfolders_guards_outlast_a_git_init(repo, inner, folder):
    repo.git("init", "-q", folder)

    assert inner.before_write(str(inner / "billing/a.py")).decision == "deny"
    assert repo.before_write(str(inner / "billing/a.py")).decision == "deny"
    assert inner.before_write(str(repo / ".git/mnema/.private-projects")).decision == "deny"
    assert "already has a private record" in inner.mnema("init", "--private").out
    assert labels(inner) == {"Cents": "ADR-1"}


def test_a_moved_folder_takes_over_its_record(repo, inner):
    repo.git("mv", "apps/src", "lib")
    repo.git("commit", "-qm", "Move")
    lib, way_out = Clone(repo / "lib", repo.person), "init --private --moved-from apps/src"

    assert way_out in repo.mnema("doctor", code=1).out
    assert way_out in lib.mnema("init", "--private", code=1).err
    assert "Would start" in lib.mnema("init", "--private", "--here", "--dry-run").out
    assert "mnema doctor" in lib.mnema("init", "--private", "--moved-from", "docs", code=1).err
    assert "person" in lib.mnema(*way_out.split(), "--which", "bot", code=1).err
    assert "Would take over" in lib.mnema(*way_out.split(), "--dry-run").out
    lib.mnema(*way_out.split())

    assert lib.verdict("billing/a.py") == "refuse"
    assert lib.json("verify")["ok"]
    assert repo.git("status", "--porcelain") == ""
    assert "--moved-from" not in repo.mnema("doctor", code=1).out


def test_a_rename_that_leaves_ignored_files_behind_is_noticed(repo, inner):
    repo.git("mv", "apps/src/billing", "lib")
    repo.git("commit", "-qm", "Move")

    assert "--moved-from apps/src" in repo.mnema("doctor", code=1).out


def test_what_stayed_private_follows_a_shared_project_that_moves(repo, inner):
    inner.mnema("init", "--share")
    repo.commit()
    repo.git("mv", "apps/src", "lib")

    assert Clone(repo / "lib", repo.person).verdict("billing/a.py") == "refuse"


def test_doctor_hides_what_a_git_init_brought_into_sight(tmp_path, sandbox):
    folder = Clone(tmp_path / "plain", sandbox)
    folder.write("a.py")
    folder.mnema("init", "--private", "--hosts", "claude")
    folder.decide("Cents", "--refuses", "src")
    folder.git("init", "-q", "-b", "main")

    assert "not hidden from git" in folder.mnema("doctor").out
    folder.mnema("doctor", "--fix")
    assert folder.git("status", "--porcelain") == "?? a.py"
    assert "not hidden from git" not in folder.mnema("doctor").out

    folder.commit()
    folder.git("switch", "-qc", "adopt")
    folder.mnema("init", "--share", "ADR-1")
    folder.commit()
    folder.git("switch", "-q", "main")
    assert (folder.git("status", "--porcelain"), folder.verdict("src/a")) == ("", "refuse")
    assert folder.json("verify")["ok"]
