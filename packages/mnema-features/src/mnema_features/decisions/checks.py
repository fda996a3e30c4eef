"""What `mnema doctor` and `mnema why` say of lapsed guards."""

from collections.abc import Iterator

from mnema.sdk import Project, paths, rules
from mnema.sdk.checks import Finding
from mnema_features.decisions import lapses


def lapsed_guards(project: Project) -> Iterator[Finding]:
    """Warn of each decision that has a lapsed guard."""
    for lapse in lapses.find(project):
        message = lapse.message(project)
        yield Finding("warn", message, lapse.fix, code="lapsed", about="record", item=lapse.item)


def lapsed_at(project: Project, path: str) -> list[str]:
    """A note for each lapsed guard that would cover a path."""
    names, target = project.registry.guard_rels("path", "content"), paths.split(path)
    notes = []
    for lapse in lapses.find(project):
        guards = [link for link in lapse.guards if link.rel in names]
        as_if = rules.in_force(project, guards, known=[lapse.item._replace(in_force=True)])
        if any(rule.covers(target) for rule in as_if):
            notes.append(f"{lapse.message(project)}; {lapse.fix}.")
    return notes
