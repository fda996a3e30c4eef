import sys

import pytest


def adr(project, name, state="Accepted", why="Because."):
    title = name.partition("-")[2]
    said = f"# {title}\n\nDate: 2024-03-14\n\n## Status\n\n{state}\n\n## Decision\n\n{why}\n"
    project.write(f"adr/{name}.md", said)


def import_adrs(project, *options, path="adr"):
    return [file["action"] for file in project.json("decision", "import", path, *options)["files"]]


def states(project):
    return {e["adr"]: e["state"] for e in project.json("decision", "list")["decisions"]}


def test_statuses_apply_only_on_accept(project):
    adr(project, "0002-old", "Superseded by ADR-3")
    adr(project, "0003-middle")
    adr(project, "0005-new", "Accepted\n\nSupersedes [3](0003-middle.md)\n\nAmended by ADR-6")
    adr(project, "0006-gone", "Deprecated")
    adr(project, "0007-odd", "On hold")
    assert import_adrs(project, "--dry-run", "--accept", "Yes") == ["new"] * 5
    assert states(project) == {}
    import_adrs(project)
    assert set(states(project).values()) == {"proposed"}
    project.mnema("decision", "import", "adr", "--accept", "Yes", "--which", "bot", code=1)
    assert import_adrs(project, "--accept", "Yes") == ["updated"] * 4 + ["unchanged"]
    assert list(states(project).items()) == [
        ("ADR-2", "superseded"),
        ("ADR-3", "superseded"),
        ("ADR-5", "accepted"),
        ("ADR-6", "rejected"),
        ("ADR-7", "proposed"),
    ]
    links = {e["rel"]: e["target"] for e in project.json("show", "ADR-5")["links"]}
    assert links.pop("source-digest")
    assert links == {
        "imported-from": "adr/0005-new.md",
        "claims-date": "2024-03-14",
        "claims-status": "accepted",
    }
    project.mnema("verify")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_second_import_adds_nothing(project, encoding):
    adr(project, "0001-one", why="Größe zählt.")
    import_adrs(project)
    project.mnema("decision", "move", "reject", "ADR-1", "--note", "No")
    before = [each.read_bytes() for each in project.segments()]
    moved = (project / "adr/0001-one.md").rename(project / "adr/moved.md")
    moved.write_bytes(moved.read_text("utf-8").replace("\n", "\r\n").encode(encoding))
    assert import_adrs(project, "--accept", "Yes") == ["unchanged"]
    assert [each.read_bytes() for each in project.segments()] == before


def test_changed_source_is_reported(project):
    adr(project, "0001-one")
    import_adrs(project)
    adr(project, "0001-one", why="Another reason.")
    assert import_adrs(project, "--accept", "Yes") == ["changed"]
    assert states(project) == {"ADR-1": "proposed"}


def test_circle_retires_nothing(project):
    adr(project, "0001-one", "Superseded by ADR-2")
    adr(project, "0002-two", "Superseded by ADR-1")
    import_adrs(project, "--accept", "Yes")
    assert states(project) == {"ADR-1": "proposed", "ADR-2": "proposed"}


def test_bad_files_do_not_stop_the_rest(project):
    token = "ghp_" + "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0iL3oR6"
    adr(project, "0001-big", why="word " * 14_000)
    adr(project, "0002-secret", why=token)
    (project / "adr/0003-binary.md").write_bytes(b"\x81\x00\x8d\xff\xfa" * 9)
    project.write(f"adr/0004-{token}.md", "# Named badly\n\nStatus: accepted\n")
    adr(project, "0005-fine")
    if sys.platform != "win32":
        (project / "adr/loop").symlink_to(project / "adr")
    assert import_adrs(project) == ["failed"] * 4 + ["new"]
    assert states(project) == {"ADR-5": "proposed"}


def test_outside_file_is_known_by_its_name(project, tmp_path):
    (tmp_path / "0001-far.md").write_text("# Far\n\nStatus: accepted\n\nBecause.\n")
    import_adrs(project, path=tmp_path / "0001-far.md")
    links = project.json("show", "ADR-1")["links"]
    assert [e["target"] for e in links if e["rel"] == "imported-from"] == ["0001-far.md"]
    assert str(tmp_path) not in str(links)
    assert "0001-far.md" not in project.mnema("doctor", code=None).out


def test_bullet_rules(project):
    ours = "<!-- mnema:begin abc -->\n- Our own rule\n<!-- mnema:end -->\n"
    rules = "- Use **plain** words.\n- Never push\n  to main\n\n```\n- Just an example\n```\n"
    project.write("AGENTS.md", f"# Style\n\n{rules}{ours}")
    found = project.json("decision", "import", "AGENTS.md")["files"]
    assert [e["title"] for e in found] == ["Use plain words", "Never push to main"]
    project.write("AGENTS.md", f"# Rules\n\n- Test every change\n{rules}")
    assert import_adrs(project, path="AGENTS.md") == ["new", "unchanged", "unchanged"]


def test_report_describes_each_decision_as_it_will_stand(project):
    adr(project, "0001-one")
    for options in (["--dry-run"], []):
        (file,) = project.json("decision", "import", "adr", "--accept", "Yes", *options)["files"]
        assert file["label"] == "ADR-1"
        assert "Because." in file["rationale"]
        assert file["standing"] == "accepted by a person, imported"
        assert (file["id"] is None) == bool(options)


def test_the_shell_gate_knows_which_imports_and_exports_are_a_persons(project):
    for command, decision in (
        ("mnema decision import adr", None),
        ("mnema decision import adr --accept Yes", "deny"),
        ("mnema export --format madr", None),
        ("mnema export --format madr --scope private --out mine", "deny"),
    ):
        assert project.before_command(command).decision == decision, command


def test_other_commands_load_no_parser(repo):
    script = "import sys, mnema_features.adr.cli; print({'yaml', 'markdown_it'} & set(sys.modules))"
    assert repo.run(sys.executable, "-c", script).out.strip() == "set()"


@pytest.mark.parametrize("middle", ["Proposed", "Superseded by ADR-3"])
def test_a_decision_stays_in_force_while_its_successor_is_proposed(project, middle):
    adr(project, "0001-old")
    import_adrs(project, "--accept", "Yes")
    adr(project, "0001-old", "Superseded by ADR-2")
    adr(project, "0002-middle", middle)
    adr(project, "0003-new", "Proposed")

    assert "is only proposed" in project.mnema("decision", "import", "adr", "--accept", "Yes").out
    assert states(project)["ADR-1"] == "accepted"

    adr(project, "0002-middle", middle.replace("Proposed", "Accepted"))
    adr(project, "0003-new")
    import_adrs(project, "--accept", "Yes")
    assert states(project)["ADR-1"] == "superseded"
