"""What in a change needs a person's approval, by the rules of its base."""

from mnema.plugin import Change, Context
from mnema.sdk import (
    INHERIT,
    Item,
    MnemaError,
    Project,
    Revision,
    checks,
    judge,
    places,
    rules,
    text,
    wording,
)
from mnema.sdk.checks import run_checks
from mnema_features.ci.report import Effect, Finding
from mnema_features.ci.snapshots import Snapshot
from mnema_features.inherit import inherit

STOPPING = ("refuse", "ask")


def binding(project: Project) -> dict[tuple[str, str, str], rules.Rule]:
    """The guards and companions in force, with the addresses that are a companion's other side."""
    found = rules.every(project, project.registry.guard_rels()) + rules.protected(project)
    return {(rule.item.id, rule.rel, rule.address): rule for rule in found}


def judged(bases: list[Snapshot], changes: list[Change]) -> list[Finding]:
    """What the judge and the registered checks say of the changes, by each base's record."""
    found: dict[tuple[str, ...], Finding] = {}
    for base in bases:
        context = Context(base, Revision(base))
        for ruling in (ruling for change in changes for ruling in judge(change, context)):
            path = base.prefix + ruling.target
            for rule in ruling.rules:
                if rule.verdict in STOPPING:
                    said = f"{path} changes, and {_name(rule.item)} {rule.effect}"
                    found.setdefault(
                        (path, rule.item.id), _finding("guarded", said, rule.item, path)
                    )
            if ruling.plugin:
                said = f"{path} changes, and the plugin {ruling.plugin} says: {ruling.cause}"
                found[path, ruling.plugin] = Finding(
                    "guarded", said, path, rule_id=ruling.rule_ids()[0]
                )
        for fault in context.faults:
            found[fault,] = Finding("plugin-failed", fault)
        for rel in rules.unknown_guards(base):
            found[rel,] = Finding(
                "not-enforced", rules.NOT_ENFORCED.format(rel), approvable=False, level="warn"
            )
    findings = [found[key] for key in sorted(found)]
    for base in bases:
        findings += (
            _of_check(base, said)
            for said in run_checks("ci", base, changes=changes)
            if said.level != "ok"
        )
    return list(dict.fromkeys(findings))


def _of_check(base: Snapshot, said: checks.Finding) -> Finding:
    return Finding(
        code=said.code,
        message=f"{said.message}; {said.fix}" if said.fix else said.message,
        path=said.path and base.prefix + said.path,
        rule=said.item.label if said.item else None,
        rule_id=said.item.id if said.item else None,
        approvable=said.level == "fail",
        level=said.level,
    )


def loosened(before: Snapshot, after: Snapshot) -> list[Finding]:
    now, found = binding(after), []
    for key, rule in binding(before).items():
        if key not in now:
            item = after.item(rule.item.id)
            code = "unlinked" if item and item.in_force else "retired"
        elif rule.verdict in STOPPING and now[key].verdict != rule.verdict:
            code = "switched-off"
        else:
            continue
        effect = before.registry.effect(rule.rel, rule.address)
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
