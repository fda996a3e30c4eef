"""A rename of a file or folder, and what it makes of an address or a link."""

from typing import NamedTuple

from mnema.sdk import Link, Project, Terms, paths, rules
from mnema_features.links.permissions import shell_line


class Rename(NamedTuple):
    """What was at the address `old` is now at `new`."""

    old: str
    new: str

    @property
    def command(self) -> str:
        dashes = ["--"] if any(path.startswith("-") for path in self) else []
        return shell_line(["mnema", "readdress", *dashes, self.old, self.new])

    def forward(self, address: str) -> str:
        """Where an address is after the rename."""
        # When src became src/app, what is in src/app has already arrived.
        if is_within(self.new, self.old) and is_within(address, self.new):
            return address
        return _rebased(address, self.old, self.new)

    def backward(self, path: str) -> str:
        """Where a path would have been before the rename."""
        return _rebased(path, self.new, self.old)

    def terms(self, project: Project, rel: str, terms: Terms) -> Terms:
        """A link's terms after the rename. Only those that are paths change."""
        kind = project.registry.relation(rel).target
        if kind not in ("path", "content"):
            return terms
        within, on, excepted = (
            tuple(dict.fromkeys(map(self.forward, some)))
            for some in (terms.within, terms.on, terms.excepted)
        )
        target = self.forward(terms.target) if kind == "path" else terms.target
        return terms._replace(target=target, within=within, on=on, excepted=excepted)

    def target(self, project: Project, link: Link) -> str | None:
        """What a link stores after the rename. None if the rename does not touch it."""
        if not (terms := rules.terms_of(project, link)):
            return None
        if (moved := self.terms(project, link.rel, terms)) == terms:
            return None
        is_plain = project.registry.terms(link.rel, link.target) == Terms(link.target)
        return moved.target if is_plain else moved.dumps()


def addresses_of(project: Project, link: Link) -> list[str]:
    """The paths that a link names, its exceptions too."""
    kind, terms = project.registry.relation(link.rel).target, rules.terms_of(project, link)
    if not terms or kind not in ("path", "content"):
        return []
    own = [terms.target] if kind == "path" else []
    return [*own, *terms.within, *terms.on, *terms.excepted]


def is_within(address: str, folder: str) -> bool:
    """Whether an address is a folder or is spelt as lying below it. No wildcard is expanded."""
    start = paths.split(folder)
    return paths.split(address)[: len(start)] == start


def _rebased(address: str, old: str, new: str) -> str:
    if not is_within(address, old):
        return address
    return paths.spell(paths.split(new) + paths.split(address)[len(paths.split(old)) :])
