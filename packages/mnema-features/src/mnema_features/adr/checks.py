"""What `mnema doctor` and `mnema ci` say of imported files that have changed."""

from collections.abc import Callable, Collection, Iterator, Sequence

from mnema.plugin import Change
from mnema.sdk import Project, rels
from mnema.sdk.checks import Finding


def changed_sources(project: Project) -> Iterator[Finding]:
    """Warn of each imported file in the checkout that no longer says what the record does."""
    for tree in project.trees("public", "private") if project.exists else ():
        if tree.has_links(rels.IMPORTED) and not tree.problem:
            from mnema_features.adr import drift, watching

            yield from drift.findings(project, tree.scope, watching.on_disk(project))


def changed_in_change(
    head: Project, changes: Sequence[Change], files: Collection[str], load: Callable[[str], bytes]
) -> Iterator[Finding]:
    """The same for the files that a change touches, as it leaves them and the record."""
    tree = head.tree("public")
    if changes and tree.has_links(rels.IMPORTED) and not tree.problem:
        from mnema_features.adr import drift, watching

        listed, changed = set(files), {change.path for change in changes}
        yield from drift.findings(
            head, "public", watching.Files(listed, listed.__contains__, load, changed)
        )
