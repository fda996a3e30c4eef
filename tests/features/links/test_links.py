import pytest

REFUSES = ("--rel", "refuses-a-write")


@pytest.mark.parametrize(
    ("typed", "cwd"),
    [("./src/pay/", "."), ("pay", "src"), ("src/pay", "src"), ("../src/pay", "src"), (None, ".")],
)
def test_address_is_stored_from_the_root(project, typed, cwd):
    project.write("src/pay/a.py")
    project.decide("Use cents")
    project.mnema("link", "ADR-1", typed or project / "src/pay", *REFUSES, cwd=cwd)
    assert [link["target"] for link in project.json("show", "ADR-1")["links"]] == ["src/pay"]


def test_address_outside_the_project_records_nothing(project):
    refused = project.mnema("decision", "record", "A", "B", "--refuses", "../other", code=1)
    assert "outside the project" in refused.err
    assert project.json("decision", "list")["decisions"] == []


def test_address_with_nothing_at_it_is_pointed_out(project):
    paths = "--refuses", "biling", "--governs", "README.md"
    notes = project.json("decision", "record", "A", "B", *paths)["notes"]
    assert [note for note in notes if "Nothing" in note] == ["Nothing is at biling yet."]


def test_linking_again_adds_nothing(guarded):
    assert not guarded.json("link", "ADR-1", "src/billing/", *REFUSES)["created"]


def test_link_that_binds_nothing_says_so(guarded):
    assert (
        "refuses-a-write?" in guarded.mnema("link", "ADR-1", "lib", "--rel", "forbids-a-write").out
    )
    said = guarded.mnema("link", "ADR-2", "ADR-1", "--rel", "supersedes").out
    assert "mnema decision supersede" in said
    assert guarded.verdict("src/billing") == "refuse"


def test_unlink_lifts_the_rule(guarded):
    guarded.mnema("unlink", "ADR-1", "./src/billing/", *REFUSES, "--reason", "Moved.")
    assert guarded.verdict("src/billing/a.py") == "none"
    again = guarded.mnema("unlink", "ADR-1", "src/billing", *REFUSES, "--reason", "Moved.", code=1)
    assert "no such link" in again.err


def test_unlink_undoes_a_link_made_through_a_symlink(project):
    project.write("real/a.py")
    (project / "alias").symlink_to("real")
    project.decide("Use cents", "--refuses", "alias")
    assert project.verdict("real/a.py") == "refuse"
    project.mnema("unlink", "ADR-1", "alias", *REFUSES, "--reason", "Moved.")
    assert project.verdict("alias/a.py") == "none"


def test_teammates_link_names_its_owner_and_offers_retirement(guarded, teammate):
    guarded.commit()
    theirs = guarded.clone("theirs", teammate)
    refused = theirs.mnema("unlink", "ADR-1", "src/billing", *REFUSES, "--reason", "No.", code=1)
    assert guarded.json("show", "ADR-1")["who"][:17] in refused.err
    assert "mnema decision retire ADR-1 --reason" in refused.err
    assert theirs.verdict("src/billing") == "refuse"


@pytest.mark.parametrize("scope", ["private", "global"])
def test_nothing_of_a_narrower_tree_reaches_the_public_one(guarded, scope):
    guarded.commit()
    id = guarded.decide("My own habit", "--scope", scope)
    guarded.mnema("link", id, "notes", "--rel", "governs")
    guarded.mnema("link", id, "ADR-1", "--rel", "relates-to")
    guarded.mnema("link", id, "notes", "--rel", "governs", "--scope", "public", code=1)
    for name in (id, id[-8:], f"{scope}:ADR-1"):
        guarded.mnema("link", "ADR-1", name, "--rel", "relates-to", code=1)
    assert guarded.verdict("notes") == "governs"
    assert guarded.git("status", "--porcelain") == ""
