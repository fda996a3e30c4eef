"""Words how the files and the record have come apart, each with the command that mends it."""

from collections.abc import Iterator

from mnema.sdk import ENDED, Item, Project, text
from mnema.sdk.checks import Finding
from mnema_features.adr import differences, moving, stamps, syncing, watching
from mnema_features.adr.sources import Source
from mnema_features.decisions.permissions import guard_links
from mnema_features.mending import proposals

SYNC = "run `mnema decision import --sync`"
CODE, MAX_FINDINGS, MAX_NAMED = "source-changed", 20, 5


def findings(project: Project, scope: str, files: watching.Files) -> list[Finding]:
    """One warning for each thing that has changed in a file."""
    survey = watching.everything(project, scope, files, thorough=False)
    # By the file, what happened and the fix: the decisions that it happened to.
    found: dict[tuple[str, str, str], list[Item | None]] = {}
    for source in survey.found:
        for what, fix in _changes(project, source):
            found.setdefault((source.name, what, fix), []).append(source.item)
    for source in survey.removed:
        if item := source.item:
            is_there = files.exists(source.name)
            what = (
                "{file} no longer has the rule {labels}"
                if is_there
                else "{file}, the source of {labels}, is gone"
            )
            moved = "" if is_there else "if it has moved, run `mnema decision import --sync NEW`; "
            fix = f"{moved}if the decision is over, run `{syncing.retirement(project, item)}`"
            found[source.name, what, fix] = [item]
    warnings = [_finding(*key, items) for key, items in list(found.items())[:MAX_FINDINGS]]
    if (more := len(found) - MAX_FINDINGS) > 0:
        message = f"imported files have {text.count(more, 'more change')}"
        fix = "`mnema decision import --sync --dry-run` lists them"
        warnings.append(Finding("warn", message, fix, CODE, "record"))
    return warnings


def _changes(project: Project, source: Source) -> Iterator[tuple[str, str]]:
    """Each change in a source, as a sentence with places for its names, and the fix."""
    item, document = source.item, source.document
    if not document:
        # An instructions file may lose its last rule, which is reported as removed.
        if source.action == "failed" or not source.has_rules:
            why = " ".join(source.notes).partition(": ")[2].rstrip(".")
            yield f"{{file}} was imported, and cannot be read now: {why}", "mend the file"
        return
    if not item:
        if source.has_rules:
            yield "{file} has {rules} that the record lacks", "run `mnema adopt`"
        else:
            yield "{file} is not imported", SYNC
        return
    if not source.is_its_file:
        return
    if differences.has_new_status(project, item, document):
        status, fix = document.status or "missing", SYNC
        if item.in_force and document.status in moving.ENDINGS:
            fix = f"run `{syncing.retirement(project, item)}`"
        if item.in_force and document.status == "superseded":
            fix = f"run `mnema decision import --sync --accept WHY`, or with no successor {fix}"
        yield (
            f"the status in {{file}} is now {status}, and {{labels}} is {item.state}",
            fix,
        )
    if item.state in ENDED:
        return
    if source.has_moved:
        was = text.line(source.recorded_as or "", 200)
        yield (
            f"the source of {{labels}} has moved from {was} to {{file}}",
            SYNC,
        )
    if source.changes:
        waiting = (one.fields for one in proposals.waiting(project) if one.item.id == item.id)
        is_proposed = any(source.changes.items() <= fields.items() for fields in waiting)
        fix = "an agent has proposed that; run `mnema review`" if is_proposed else SYNC
        yield "the text of {labels} has changed in {file}", fix
    stamp = stamps.stored(project.tree(item.scope), item.id)
    if stamp and any(scope := differences.scope(project, source, item, stamp)):
        by_hand = syncing.readdressing(project, item, scope) if guard_links(project, item) else []
        fix = f"it has guards, so check them and run `{'; '.join(by_hand)}`" if by_hand else SYNC
        yield "the scope of {labels} has changed in {file}", fix


def _finding(name: str, what: str, fix: str, items: list[Item | None]) -> Finding:
    labels = [text.line(item.label, 40) for item in items if item]
    more = f" and {len(labels) - MAX_NAMED:,} more" if labels[MAX_NAMED:] else ""
    message = what.replace("{rules}", text.count(len(items), "rule"), 1)
    message = message.replace("{labels}", ", ".join(labels[:MAX_NAMED]) + more, 1)
    message = message.replace("{file}", text.line(name, 200), 1)
    return Finding("warn", message, fix, CODE, "record", name, items[0] and items[0].safe())
