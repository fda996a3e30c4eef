"""Finds the labels that several decisions share. The opening imports this, so keep it light."""

from mnema.sdk import Project, queries


def shared_labels(project: Project) -> list[str]:
    """Each such label, as it is typed. It costs one query of an index for each tree."""
    return [
        f"ADR-{number}" if tree.scope == "public" else f"{tree.scope}:ADR-{number}"
        for tree in project.trees()
        for number in queries.shared_numbers(tree)
    ]


def command(name: str) -> str:
    """The command that settles a clash."""
    return f"mnema decision renumber {name}"
