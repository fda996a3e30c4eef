"""Which rules cover a path, and what they add up to."""

import os
from collections.abc import Collection, Iterable
from typing import NamedTuple

from mnema import places
from mnema.index.tree import Tree, placeholders
from mnema.model import paths, rels
from mnema.model.channels import ASKING, REFUSING
from mnema.model.items import Item, Link
from mnema.project import wording
from mnema.project.project import Project

VERDICTS = ("refuse", "ask", "governs", "none")
SWITCHED_BY = {"refuse": REFUSING, "ask": ASKING}


class Rule(NamedTuple):
    """An item in force at an address. A guard whose channel is off only governs."""

    item: Item
    rel: str
    address: str
    verdict: str
    scope: str
    signed: bool = True

    @property
    def effect(self) -> str:
        return wording.effect(
            self.rel if self.verdict == rels.BINDINGS[self.rel] else rels.GOVERNS, self.address
        )


def covering(project: Project, path: str, unsigned: bool = False) -> list[Rule]:
    """The rules over a path from the root: strictest first, then longest address first.

    With `unsigned`, also the guards that unsigned lines would add.
    """
    target, fold_case = paths.split(paths.nfc(path)), ignores_case(project.root)
    keys, rels = paths.keys(target), f"rel IN ({placeholders(rels.ADDRESSES)})"
    links = []
    for tree in sources(project, unsigned):
        links += tree.links(f"{rels} AND address IN ({placeholders(keys)})", *rels.ADDRESSES, *keys)
        links += tree.links(f"{rels} AND address IS NULL", *rels.ADDRESSES)

    def covers(link: Link) -> bool:
        address = paths.segments(link.target, project.root) if link.rel in rels.ADDRESSES else None
        if address is None or (target[:1] == (".git",) and address and "*" in address[0]):
            return False  # git's own lock files are not what `**/*.lock` means.
        return paths.covers(address, target, fold_case)

    extra = unsigned_guards(project) if unsigned else []
    return in_force(project, filter(covers, links), filter(covers, extra), unsigned)


def every(
    project: Project, rels: Collection[str] = rels.ADDRESSES, unsigned: bool = False
) -> list[Rule]:
    extra = [link for link in unsigned_guards(project) if link.rel in rels] if unsigned else []
    return in_force(project, linked(project, rels, unsigned), extra, unsigned)


def linked(project: Project, rels: Collection[str], unsigned: bool = False) -> list[Link]:
    """The links of these relations, whether or not their rules are in force."""
    where = f"rel IN ({placeholders(rels)})"
    return [link for tree in sources(project, unsigned) for link in tree.links(where, *rels)]


def in_force(
    project: Project,
    links: Iterable[Link],
    extra: Iterable[Link] = (),
    unsigned: bool = False,
    known: Iterable[Item] = (),
) -> list[Rule]:
    """The rules that links make. `extra` are links that only unsigned lines hold.

    `known` are items that need not be looked up again.
    """
    read = {(item.id, item.scope): item for item in known if item.kind == "decision"}
    unsigned_items = (
        {i.id: i for tree in project.trees() for i in tree.unsigned()[0]} if unsigned else {}
    )
    on: dict[str, bool] = {}
    found: dict[tuple[str, str, str], Rule] = {}
    for link, signed in [(link, True) for link in links] + [(link, False) for link in extra]:
        item = read.get((link.subject, link.scope)) or project.item(link.subject, link.scope)
        if not (item and item.in_force):
            item, signed = (
                unsigned_items.get(link.subject) if link.rel in rels.GUARDS else None,
                False,
            )
        if item and (address := _address(project, link)):
            verdict = rels.BINDINGS[link.rel]
            if verdict in SWITCHED_BY and verdict not in on:
                on[verdict] = is_on(project, SWITCHED_BY[verdict], unsigned)
            verdict = verdict if on.get(verdict, True) else "governs"
            rule = Rule(item.safe(), link.rel, address, verdict, link.scope, signed)
            found.setdefault((item.id, link.rel, address), rule)
    return sorted(found.values(), key=_precedence)


def verdict(rules: list[Rule]) -> str:
    return min((rule.verdict for rule in rules), key=VERDICTS.index, default="none")


def sources(project: Project, unsigned: bool = False) -> list[Tree]:
    """The trees whose addresses count here."""
    trees = project.trees("public", "private")
    if any(tree.scope == "private" for tree in trees) and not is_on(
        project, "private-rules", unsigned
    ):
        trees = project.trees("public")
    return trees + project.inherited()


def unsigned_guards(project: Project) -> list[Link]:
    return [link for tree in sources(project, True) for link in tree.unsigned()[1]]


def is_on(project: Project, channel: str, unsigned: bool) -> bool:
    if project.channel_enabled(channel):
        return True
    off = [tree for tree in project.trees() if tree.switches().get(channel) is False]
    return unsigned and all(channel in tree.unsigned()[2] for tree in off)


def ignores_case(root: str) -> bool:
    record = os.path.join(root, places.FOLDER)
    shouted = os.path.join(root, places.FOLDER.upper())
    return os.path.exists(shouted) and os.path.samefile(record, shouted)


def _address(project: Project, link: Link) -> str | None:
    if link.rel in rels.COMMANDS:
        return link.target
    parts = paths.segments(link.target, project.root)
    return None if parts is None else paths.spell(parts)


def _precedence(rule: Rule) -> tuple[int, int, str]:
    depth = 0 if rule.address == "." else rule.address.count("/") + 1
    return VERDICTS.index(rule.verdict), -depth, rule.item.at
