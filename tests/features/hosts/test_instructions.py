import shlex

import pytest

from mnema_features.hosts import instructions


@pytest.mark.parametrize(
    "before",
    [b"# Ours\n", b"# Ours", b"\xef\xbb\xbf# Caf\xc3\xa9\r\n\r\n", b"caf\xe9\n", b"a\r\nb\n"],
)
def test_the_block_is_added_once_and_removed_without_trace(repo, before):
    (repo / "AGENTS.md").write_bytes(before)
    repo.mnema("init", "-y")
    added = (repo / "AGENTS.md").read_bytes()
    repo.mnema("instructions")

    assert (repo / "AGENTS.md").read_bytes() == added
    assert added.startswith(before)
    assert added.count(b"mnema:begin") == 1
    repo.mnema("instructions", "--check")
    repo.mnema("instructions", "--remove")
    assert (repo / "AGENTS.md").read_bytes() == before
    repo.mnema("instructions", "--check", code=1)


def test_the_blocks_example_runs(project):
    example = instructions.BODY.replace("\\\n", " ").partition("    mnema ")[2].splitlines()[0]

    assert project.json(*shlex.split(example))["adr"] == "ADR-1"


def test_an_edited_block_is_left_alone_and_an_old_one_renewed(project, monkeypatch):
    project.mnema("host", "install", "gemini")
    project.mnema("instructions")
    edited = (project / "AGENTS.md").read_text().replace("at once", "soon")
    project.write("AGENTS.md", edited)
    monkeypatch.setattr(instructions, "BODY", "Newer words.\n")

    assert "was edited" in project.mnema("instructions").out

    assert (project / "AGENTS.md").read_text() == edited
    assert "Newer words." in (project / "GEMINI.md").read_text()


def test_a_link_out_of_the_project_is_not_followed(repo, tmp_path):
    (tmp_path / "elsewhere").write_text("mine")
    (repo / "AGENTS.md").symlink_to(tmp_path / "elsewhere")

    assert "leads out" in repo.mnema("init", "-y").out
    assert (tmp_path / "elsewhere").read_text() == "mine"


def test_a_file_that_imports_the_shared_one_gets_no_second_block(repo):
    repo.write("CLAUDE.md", "@AGENTS.md\n")
    repo.mnema("init", "-y", "--hosts", "claude")

    assert (repo / "CLAUDE.md").read_text() == "@AGENTS.md\n"


def test_a_rules_file_has_the_hosts_front_matter_and_only_public_rules(guarded):
    guarded.write("docs/a.md")
    guarded.decide("My own habit", "--governs", "notes", "--scope", "private")

    front = guarded.mnema("rules-file", "--host", "claude").out

    assert front.startswith(
        '---\npaths: ["src/billing", "src/billing/**", "db", "db/**", "docs/**"]\n---\n'
    )
    assert "ADR-3" in front
    assert "habit" not in front


@pytest.mark.parametrize(
    ("theirs", "hosts", "wanted"),
    [
        ("AGENTS.md", "claude", ["AGENTS.md"]),
        ("CLAUDE.md", "claude", ["CLAUDE.md"]),
        ("CLAUDE.md", "opencode,codex", ["CLAUDE.md"]),
        ("CLAUDE.md", "claude,codex", ["AGENTS.md", "CLAUDE.md"]),
    ],
)
def test_no_file_is_made_that_would_hide_the_teams_own(repo, theirs, hosts, wanted):
    repo.write(theirs, "Use tabs.\n")
    repo.mnema("init", "--hosts", hosts)
    with_block = [one.name for one in repo.root.glob("*.md") if "mnema:begin" in one.read_text()]
    assert sorted(with_block) == wanted
    repo.mnema("instructions", "--check")


def test_doctor_names_a_file_of_ours_that_hides_the_teams(repo):
    repo.mnema("init", "--hosts", "claude")
    assert "from loading" not in repo.mnema("doctor", code=None).out
    repo.write("AGENTS.md", "Use tabs.\n" + (repo / "AGENTS.md").read_text())
    assert "keeps Claude Code from loading AGENTS.md" in repo.mnema("doctor", code=None).out
    (repo / "CLAUDE.md").unlink()
    assert "CLAUDE.md" not in repo.mnema("doctor", code=None).out
