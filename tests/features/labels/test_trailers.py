import pytest

CITES = "\n\nMnema-Decision: ADR-1"


def meant(clone, revision):
    found = clone.json("why", "--commit", revision)
    unsure = [item["title"] for one in found["ambiguous"] for item in one["decisions"]]
    return sorted(unsure) or [item["title"] for item in found["decisions"]]


def citing(clone, id):
    found = clone.json("commits", id)["commits"]
    return sorted(commit["subject"] + "?" * commit["ambiguous"] for commit in found)


@pytest.fixture
def fork(project, teammate):
    """The teammate's clone, and two decisions that are both ADR-1. Two commits cite each."""
    project.commit()
    mate = project.clone("mate", teammate)
    ids = []
    for clone, title in ((project, "Cents"), (mate, "Queue")):
        ids.append(clone.decide(title))
        clone.commit(f"Decide {title}{CITES}")
        clone.write(title, title)
        clone.commit(f"Build {title}{CITES}")
    mate.git("fetch", "-q")
    return mate, *ids


@pytest.mark.parametrize("join", [("merge", "--no-edit"), ("rebase",)], ids=["merge", "rebase"])
def test_a_trailer_means_what_its_branch_knew_before_and_after_the_clash_is_settled(fork, join):
    mate, cents, queue = fork
    mate.git(*join, "origin/main")

    for _ in range(2):
        assert citing(mate, cents) == ["Build Cents", "Decide Cents"]
        assert citing(mate, queue) == ["Build Queue", "Decide Queue"]
        assert meant(mate, mate.git("rev-parse", ":/Build Queue")) == ["Queue"]
        mate.mnema("decision", "renumber", queue)
    mate.commit("Settle")

    for label, title in (("ADR-1", "Cents"), ("ADR-2", "Queue")):
        assert meant(mate, mate.commit(f"Later\n\nMnema-Decision: {label}")) == [title]


def test_a_squash_means_the_decision_that_it_brought_even_if_renumbered(fork, project):
    mate, _, queue = fork
    for _ in range(2):
        project.git("pull", "-q", "--squash", "--no-rebase", mate.root, "main")
        project.git("commit", "-q", "--no-edit")

        assert meant(project, "HEAD") == ["Queue"]
        project.git("reset", "-q", "--hard", "HEAD~")
        mate.mnema("decision", "renumber", queue)
        mate.commit()


def test_a_commit_that_knew_both_and_brought_neither_is_ambiguous(fork, project):
    mate, cents, queue = fork
    mate.git("rebase", "origin/main")
    project.git("pull", "-q", "--ff-only", mate.root, "main")
    project.commit(f"Unclear{CITES}")

    assert meant(project, "HEAD") == ["Cents", "Queue"]
    assert "which is ambiguous" in project.mnema("why", "HEAD").out
    assert "Unclear?" in set(citing(project, cents)) & set(citing(project, queue))
    assert "Unclear (ambiguous" in project.mnema("commits", queue).out


def test_an_unmerged_branchs_label_is_not_taken_for_ours(fork):
    found = fork[0].json("why", "--commit", "origin/main")

    assert (found["decisions"], found["unknown"]) == ([], ["ADR-1"])


def test_a_shallow_clone_says_that_it_cannot_tell(fork):
    mate, _, queue = fork
    mate.git("rebase", "origin/main")
    shallow = mate.clone("shallow", None, "--no-local", "--depth=1")

    assert citing(shallow, queue) == ["Build Queue?"]
    assert meant(shallow, "HEAD") == ["Cents", "Queue"]
