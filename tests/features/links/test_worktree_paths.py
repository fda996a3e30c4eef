"""A path in another worktree of the repository is spelt as the project spells it."""

import pytest

from mcp_client import serving
from workshop import Clone


@pytest.fixture(params=[".claude/worktrees/w", "../beside"])
def worktree(request, guarded):
    """The path of a worktree, from the project's root."""
    guarded.commit()
    guarded.git("worktree", "add", "-q", request.param, "-b", "w")
    return request.param


def targets(clone, id):
    return [link["target"] for link in clone.json("show", id)["links"]]


def test_an_address_names_no_worktree(guarded, worktree):
    there = (guarded / worktree).resolve()
    typed = "--governs", f"{worktree}/src/api", "--governs", there / "web/*.css", "--asks", there
    assert sorted(targets(guarded, guarded.decide("API", *typed))) == [".", "src/api", "web/*.css"]

    guarded.mnema("unlink", "ADR-3", there / "docs", "--rel", "governs", "--reason", "Moved.")
    assert targets(guarded, "ADR-3") == []

    inside = Clone(there, guarded.person)
    assert targets(inside, inside.decide("Lib", "--governs", guarded / "lib")) == ["lib"]

    guarded.write(f"{worktree}/adr/0009-utc.md", "# Use UTC\n\n## Decision\n\nClocks differ.\n")
    [file] = guarded.json("decision", "import", there / "adr")["files"]
    links = guarded.json("show", file["id"])["links"]
    assert {link["rel"]: link["target"] for link in links}["imported-from"] == "adr/0009-utc.md"
    assert worktree.rpartition("/")[2] + "/" not in str(links)


def test_rules_and_cues_are_read_through_a_worktree(guarded, worktree):
    guarded.mnema("memory", "Rates are cached", "--at", f"{worktree}/lib")
    guarded.decide("Newer than the worktree", "--refuses", "lib")

    assert "Rates are cached" in guarded.before_write(f"{worktree}/lib/tax.py").text
    assert "ADR-1" in guarded.mnema("premortem", f"Edit {worktree}/src/billing/a.py").out
    old, new = (guarded.json("why", f"{worktree}/{path}") for path in ("src/billing/a.py", "lib"))
    assert (old["path"], old["verdict"], old["notes"]) == ("src/billing/a.py", "refuse", [])
    assert new["verdict"] == "none"
    assert "refuses writes to lib in this checkout" in new["notes"][0]


def test_a_project_in_a_subfolder_takes_only_its_own_part_of_a_worktree(repo):
    repo.write("app/a.py")
    repo.git("worktree", "add", "-q", "app/.trees/w", "-b", "w")
    other = repo.clone("other")
    app = Clone(repo / "app", repo.person)
    app.mnema("init", "-y")

    with serving(app) as client:
        said = {"title": "API", "rationale": "Why."}
        made = client.json("record_decision", **said, paths=[str(app / ".trees/w/app/api")])
        for outside in (app / ".trees/w/README.md", other / "app/api"):
            refusal = client.text("record_decision", refused=True, **said, paths=[str(outside)])
            assert "outside the project" in refusal
    assert targets(app, made["id"]) == ["api"]
