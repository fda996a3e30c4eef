"""The message of a commit of the record, where none is given."""

from collections.abc import Sequence

from mnema.sdk import Entry, Project, text, wording
from mnema_features.integrity.reissue import PRUNED

MAX_SUBJECT, MAX_LISTED = 72, 20


def describe(project: Project, entries: Sequence[Entry]) -> str:
    """A subject line for some new events, and then the decisions that they concern."""
    tree = project.tree("public")
    subjects = dict.fromkeys(entry.subject for entry in entries)
    decisions = [item.safe() for id in subjects for item in tree.items(id=id, kind="decision")]
    recorded = {entry.subject for entry in entries if entry.kind == "decision.recorded"}
    verb = "Record" if recorded.issuperset(item.id for item in decisions) else "Update"
    if not entries:
        return "Update the record's files"
    if not decisions:
        if len(entries) == tree.size():
            return "Start the record"
        if all(entry.kind == PRUNED for entry in entries):
            return f"Prune {text.count(len(entries), 'tail')} from the record"
        return f"Record {text.count(len(entries), 'event')}"
    if len(decisions) == 1:
        subject = f"{verb} {wording.name(decisions[0])}: {decisions[0].title}"
    else:
        subject = f"{verb} {text.count(len(decisions), 'decision')}"
    lines = [f"- {wording.named(item)} is {item.state}" for item in decisions[:MAX_LISTED]]
    if len(decisions) > MAX_LISTED:
        lines.append(f"- and {len(decisions) - MAX_LISTED:,} more")
    total = f"{text.count(len(entries), 'event')} in all."
    return "\n".join([text.line(subject, MAX_SUBJECT), "", *lines, "", total])
