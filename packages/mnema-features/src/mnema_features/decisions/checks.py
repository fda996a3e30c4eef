"""What `mnema doctor` and `mnema why` say of lapsed guards."""

from collections.abc import Iterator

from mnema.sdk import Project, paths
from mnema.sdk.checks import Finding
from mnema_features.decisions import lapses


def lapsed_guards(project: Project) -> Iterator[Finding]:
    """Warn of each decision that has a lapsed guard."""
    for lapse in lapses.find(project):
        message = lapse.message(project)
        yield Finding("warn", message, lapse.fix, code="lapsed", about="record", item=lapse.item)


def lapsed_at(project: Project, path: str) -> list[str]:
    """A note for each lapsed guard that would cover a path."""
    names, target = project.registry.guard_rels("path"), paths.split(path)
    return [
        f"{lapse.message(project)}; {lapse.fix}."
        for lapse in lapses.find(project)
        if any(g.rel in names and paths.covers(paths.split(g.target), target) for g in lapse.guards)
    ]
