"""What in a change needs a person's approval, by the rules of its base."""

from collections.abc import Iterable

from mnema import places, text
from mnema.errors import MnemaError
from mnema.model import paths, rels
from mnema.model.items import Item
from mnema.policy import rules
from mnema.policy.rules import Rule
from mnema.project import wording
from mnema.project.project import INHERIT, Project
from mnema_features.ci.report import Effect, Finding
from mnema_features.ci.snapshots import Snapshot
from mnema_features.companions import groups
from mnema_features.inherit import inherit
from mnema_features.integrity.verify import SIGNED

APPENDED = tuple(f"{folder}/" for folder in SIGNED)


def binding(project: Project) -> dict[tuple[str, str, str], Rule]:
    """The guards and companions in force, with the addresses that are a companion's other side."""
    found = rules.every(project, rels.FIRM)
    paired = {rule.item.id for rule in found if rule.rel == rels.CHANGES_WITH}
    found += [rule for rule in rules.every(project, rels.ADDRESSES) if rule.item.id in paired]
    return {(rule.item.id, rule.rel, rule.address): rule for rule in found}


def touched(bases: Iterable[Snapshot], changed: list[str]) -> list[Finding]:
    split = {p: paths.split(paths.nfc(p)) for p in changed if not p.startswith(APPENDED)}
    found: dict[tuple[str, str], Finding] = {}
    for base in bases:
        fold_case = rules.ignores_case(base.root)
        for rule in rules.every(base, unsigned=True):
            if rule.verdict not in rules.SWITCHED_BY:
                continue
            address = paths.split(rule.address)
            stem = paths.stem(address)
            for path, parts in split.items():
                # A symlink or submodule above an address stands for everything under it.
                if paths.covers(address, parts, fold_case) or stem[: len(parts)] == parts:
                    said = f"{base.prefix}{path} changes, and {_name(rule.item)} {rule.effect}"
                    finding = _finding("guarded", said, rule.item, base.prefix + path)
                    found.setdefault((path, rule.item.id), finding)
    return [found[key] for key in sorted(found)]


def unmet(bases: Iterable[Snapshot], changed: list[str]) -> list[Finding]:
    changed = [path for path in changed if not path.startswith(f"{places.FOLDER}/")]
    found: dict[str, Finding] = {}
    for base in bases:
        for item, did, missing in groups.unmet(base, changed):
            said = f"{_name(item)} says that {', '.join(missing)} must change with {', '.join(did)}"
            found.setdefault(item.id, _finding("companion", said, item, base.prefix + missing[0]))
    return list(found.values())


def loosened(before: Snapshot, after: Snapshot) -> list[Finding]:
    now, found = binding(after), []
    for key, rule in binding(before).items():
        if key not in now:
            item = after.item(rule.item.id)
            code = "unlinked" if item and item.in_force else "retired"
        elif rule.verdict in rules.SWITCHED_BY and now[key].verdict != rule.verdict:
            code = "switched-off"
        else:
            continue
        effect = wording.effect(rule.rel, rule.address)
        said = f"{_name(rule.item)}, which {effect}, is {code.replace('-', ' ')}"
        found.append(_finding(code, said, rule.item))
    return found


def inheritance(fork: Snapshot, head: Snapshot, changed: list[str]) -> list[Finding]:
    same = fork.contents.get(INHERIT) == head.contents.get(INHERIT)
    if same and f"{places.FOLDER}/{INHERIT}" not in changed:
        return []
    path = head.located(INHERIT)
    return [Finding("inheritance", f"{path} changes, and it says which rules are inherited", path)]


def notes(done: list[Effect]) -> list[Finding]:
    return [
        Finding("note", f"the {what} {each.label} is made public: {text.line(each.title, 200)}")
        for each in done
        for what in ("note", "skill")
        if each.kind == f"{what}-added"
    ]


def _name(item: Item) -> str:
    return f"{text.line(item.label, 40)} {wording.quote(item.title, 200)}"


def _finding(code: str, message: str, item: Item, path: str | None = None) -> Finding:
    return Finding(code, message, path, item.label, item.id)


def fetched(snapshot: Snapshot) -> list[Finding]:
    """Fetch what a revision inherits, unless it is here. If that fails, it governs nothing."""
    if not (inheritance := snapshot.inheritance) or inheritance.tree:
        return []
    try:
        inherit.fetch(snapshot)
    except (MnemaError, OSError) as error:
        said = f"the inherited rules were not checked: {error}"
        return [Finding("inherit-unfetched", said, approvable=False, level="warn")]
    return []
