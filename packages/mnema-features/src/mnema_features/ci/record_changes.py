"""The changes to the record itself that need a person's approval."""

from collections.abc import Iterator

from mnema.sdk import INHERIT, SWITCHED_BY, text
from mnema_features.ci import moves
from mnema_features.ci.changed_events import ChangedEvents
from mnema_features.ci.report import Effect, Finding, name
from mnema_features.ci.snapshots import Snapshot
from mnema_features.decisions import lapses

PUBLISHED = {"note-added": "note", "skill-added": "skill"}


def loosened(before: Snapshot, after: Snapshot) -> Iterator[Finding]:
    """The protected rules that are moved, retired, unlinked or switched off."""
    for key, rule in before.protected_rules.items():
        kept, item = after.protected_rules.get(key), after.item(rule.item.id)
        if moved := moves.successor(rule, after):
            yield moves.finding(rule, moved)
            continue
        if not kept or (rule.terms.paired and not kept.terms.paired):
            code = "unlinked" if item and item.in_force else "retired"
        elif rule.verdict in SWITCHED_BY and kept.verdict != rule.verdict:
            code = "switched-off"
        else:
            continue
        effect = before.registry.effect(rule.rel, rule.terms)
        message = f"{name(rule.item)}, which {effect}, is {code.replace('-', ' ')}"
        yield Finding.about(item or rule.item, code, message)


def lapsed(before: Snapshot, after: Snapshot, unmerged: bool) -> Iterator[Finding]:
    """The guards that were superseded unseen. Those that had lapsed before only warn."""
    known = {link for lapse in lapses.find(before) for link in lapse.guards}
    for lapse in lapses.find(after):
        is_old = known.issuperset(lapse.guards)
        first = "merge the base, then " if unmerged else ""
        message = f"{lapse.message(after)}; {first}{lapse.fix}"
        finding = Finding.about(lapse.item, "lapsed", message)
        yield finding.as_warning() if is_old else finding


def stranded(before: Snapshot, after: Snapshot, unmerged: bool) -> Iterator[Finding]:
    """The entries that one side prunes, and that events of the other side act on."""
    change = ChangedEvents(before, after)
    acted_on = {
        id
        for id, entries in (*change.new.items(), *change.removed.items())
        if any(entry.kind.endswith((".transitioned", "knowledge.linked")) for entry in entries)
    }
    if not (missing := [id for id in acted_on if not after.item(id)]):
        return
    from mnema_features.integrity.stranded import in_project

    for id, found in in_project(after, missing).items():
        links = after.tree("public").links(subject=id, rel=after.registry.guard_rels())
        effects = dict.fromkeys(after.registry.effect(link.rel, link.target) for link in links)
        guards = f", nor does its guard that {' and '.join(effects)}" if effects else ""
        first = "merge the base, then " if unmerged else ""
        message = f"{found.cause}, so what is done to it does not count{guards}; {first}{found.fix}"
        yield Finding("stranded", message, after.located(f"tails/{found.events[0].tail}"))


def repinned(fork: Snapshot, head: Snapshot, changed: list[str]) -> Iterator[Finding]:
    """A change to what is inherited."""
    path = head.located(INHERIT)
    if path in changed or fork.contents.get(INHERIT) != head.contents.get(INHERIT):
        yield Finding("inheritance", f"{path} changes, and it says which rules are inherited", path)


def published(effects: list[Effect]) -> Iterator[Finding]:
    """The notes and skills that are made public."""
    for effect in effects:
        if noun := PUBLISHED.get(effect.kind):
            title = text.line(effect.title, 200)
            yield Finding("note", f"the {noun} {effect.label} is made public: {title}")
