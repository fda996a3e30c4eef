"""What an import keeps beside the text: a document's scope, its own id and its status."""

import pytest

from adr_files import actions, imported, linked, states, write
from mnema.plugin import PromptSubmitted


def test_a_scope_becomes_addresses_and_an_unfit_path_is_reported(project):
    globs = "['./src/', '/lib', 'web/*.{css,scss}', '../other', '~/x', '!gen', 'a?.py']"
    write(project, "0001-one", files=globs)
    write(project, "0002-two", files="'src, **'")

    one, two = imported(project, "adr", "--accept", "Yes")

    assert linked(project, "ADR-1") == {"src", "lib", "web/*.css", "web/*.scss"}
    assert sum("scope is left out" in note for note in one["notes"]) == 4
    assert (one["state"], two["governs"]) == ("accepted", [])


def test_only_an_address_that_a_person_added_stops_a_supersession(project):
    for name in ("0001-one", "0002-two"):
        write(project, name, files="src")
    imported(project, "adr", "--accept", "Yes")
    project.mnema("link", "ADR-2", "lib", "--rel", "governs")
    write(project, "0003-three", "Accepted\n\nSupersedes ADR-1 and ADR-2")

    imported(project, "adr", "--accept", "Yes")

    assert states(project) == {"ADR-1": "superseded", "ADR-2": "accepted", "ADR-3": "accepted"}


def test_an_own_id_works_as_a_label(project):
    write(project, "0002-plain")
    write(project, "SEC-002-tokens", "Superseded by SEC-003")
    write(project, "SEC-003-keys")
    write(project, "SEC-004-vault")
    files = imported(project, "adr")
    assert [file["label"] for file in files] == ["ADR-2", "ADR-5", "ADR-3", "ADR-4"]
    assert files[1]["superseded_by"] == "adr/SEC-003-keys.md"

    assert "its document calls it SEC-002" in project.mnema("decision", "show", "sec-2").out
    project.mnema("decision", "accept", "SEC-003..SEC-009", "--note", "Yes")
    assert [label for label, now in states(project).items() if now == "accepted"] == [
        "ADR-3",
        "ADR-4",
    ]
    assert "vault" in project.mnema("search", "SEC-004").out
    assert "vault" in project.ask(PromptSubmitted("what does SEC-004 ask of us?")).text
    project.commit("Rotate\n\nMnema-Decision: SEC-003")
    assert "ADR-3" in project.mnema("why", "HEAD").out


def test_an_id_that_is_shared_is_refused_with_the_choices(project):
    project.decide("Ours")
    write(project, "0001-theirs")
    write(project, "SEC-002-one")
    write(project, "SEC-002-two")

    theirs, *_ = imported(project, "adr")

    assert theirs["notes"] == [
        f"Another decision is ADR-0001 too, so call this one {theirs['label']}."
    ]
    assert project.json("show", "ADR-1")["title"] == "Ours"
    for name in ("SEC-002", "ADR-0001"):
        assert "names 2 entries" in project.mnema("show", name, code=1).err


@pytest.fixture
def mixed(project):
    write(project, "0001-queues", why="Jobs wait in line.")
    write(project, "0002-ftp", "Deprecated", why="Uploads are plain.")
    write(project, "0003-cache", "On hold", why="Pages are kept.")
    project.write("adr/0004-units.md", "# Grams\n\n## Decision\n\nNo fractions.\n")
    imported(project, "adr")
    return project


def test_accepting_all_leaves_out_what_its_file_does_not_accept(mixed):
    said = mixed.mnema("decision", "accept", "--all", "--note", "Yes").out

    assert "ADR-2 (deprecated), ADR-3 (unknown)" in said
    assert list(states(mixed).values()) == ["accepted", "proposed", "proposed", "accepted"]
    mixed.mnema("decision", "accept", "ADR-3", "--note", "Yes")
    mixed.mnema("decision", "reject", "--all", "--note", "No")
    assert list(states(mixed).values()) == ["accepted", "rejected", "accepted", "accepted"]


def test_so_does_the_bulk_key_of_review(mixed):
    said = mixed.mnema("review", stdin="tyq").out

    assert "ADR-2 (deprecated), ADR-3 (unknown)" in said
    assert "The status in its file is deprecated." in said
    assert list(states(mixed).values()) == ["accepted", "proposed", "proposed", "accepted"]


@pytest.mark.parametrize(("accepts", "first"), [("on", "superseded"), ("off", "rejected")])
def test_an_agents_adopt_ends_what_is_over(project, accepts, first):
    if accepts == "off":
        project.mnema("switch", "off", "agent-accepts", "--reason", "Ours")
    write(project, "0001-one", "Superseded by ADR-2")
    write(project, "0002-two", "Proposed")
    write(project, "0003-three", "Superseded by ADR-99")
    write(project, "0004-four")

    project.mnema("adopt", "-y", "--which", "bot")

    assert list(states(project).values()) == [first, "proposed", "rejected", "proposed"]


def test_what_follows_an_import_in_one_act_takes_a_free_number(project):
    write(project, "0002-two")
    project.write("package-lock.json", "{}")
    project.commit()

    project.mnema("adopt", "-y")

    assert list(states(project)) == ["ADR-2", "ADR-3"]


def test_named_files_and_unread_formats(project):
    project.write("adr/index.md", "# Index every foreign key\n\nStatus: accepted\n")
    project.write("adr/0002-old.docx", "x")
    project.write(".cursor/rules/style.mdc", "- Never log card numbers.\n")

    assert actions(project, "adr") == ["skipped", "skipped"]
    assert actions(project, "adr", "adr/index.md", ".cursor") == ["skipped", "new", "new"]
