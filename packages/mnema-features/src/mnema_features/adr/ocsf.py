"""A tree's events as OCSF Entity Management events, for a SIEM.

The class, activities and field names are those of the TypeScript mnema's export. No recorded text
is included unless it is asked for.
"""

from datetime import datetime
from typing import Any, NamedTuple

from attrs import frozen

from mnema import __version__
from mnema.sdk import Entry, Project, Tree, credentials, dates, errors, moves, rels

VERSION = "1.8.0"
CATEGORY, CLASS = 3, 3004
INFORMATIONAL = SUCCESS = 1
USER, OTHER = 2, 99
ACTIVITIES = {
    "Create": 1,
    "Read": 2,
    "Update": 3,
    "Delete": 4,
    "Enroll": 6,
    "Unenroll": 7,
    "Activate": 10,
    "Deactivate": 11,
}
# For each type of entity, the kinds that are about one and the activity of each.
KINDS: dict[str, dict[str, str | None]] = {
    "identity": {
        "identity.founded": "Create",
        **dict.fromkeys(("key.enrolled", "agent.enrolled", "checker.enrolled"), "Enroll"),
        **dict.fromkeys(("key.revoked", "agent.retired", "checker.retired"), "Unenroll"),
        **dict.fromkeys(("account.linked", "backup.declared", "tail.relinked"), "Update"),
        "tail.pruned": "Delete",
    },
    "decision": {
        "decision.recorded": "Create",
        "decision.seen": "Read",
        **dict.fromkeys(("decision.transitioned", "check.declared"), "Update"),
        **dict.fromkeys(("check.passed", "check.failed")),
    },
    "skill": {"skill.created": "Create", "skill.consulted": "Read", "skill.transitioned": "Update"},
    "task": {"task.created": "Create", "handoff.recorded": "Create", "task.transitioned": "Update"},
    "memory": {"memory.captured": "Create"},
    "observation": {"observation.recorded": "Create"},
    "note": {"note.retracted": "Update"},
    "record": {"knowledge.linked": "Create", "link.retracted": "Update"},
    "run": {"run.started": "Activate", "run.ended": "Deactivate", "run.unannounced": "Update"},
    "channel": {
        "channel.switched": "Update",
        "channel.served": "Read",
        **dict.fromkeys(("channel.asked", "channel.refused")),
    },
    "stack": {"stack.adopted": "Create", "stack.removed": "Delete"},
}
# The format allows a year 0, and Python does not.
EARLIEST = "0001-01-01T00:00:00.000Z"


class Mapped(NamedTuple):
    """What a kind of event is about, and its activity. None stands for "Other"."""

    entity: str = "record"
    activity: str | None = None


BY_KIND = {kind: Mapped(entity, own[kind]) for entity, own in KINDS.items() for kind in own}


@frozen
class ExportedEvents:
    """One tree's signed events in the record's order, each as an OCSF object."""

    scope: str
    events: list[dict[str, Any]]


def export(
    project: Project, scope: str, since: str | None, until: str | None, with_text: bool
) -> ExportedEvents:
    """The events between two dates. `with_text` adds each payload, with credentials masked."""
    start, end = dates.start(since) or "", dates.end(until) or "9999-99"
    project.refresh([scope], thorough=True)
    faults = (project if scope == "global" else project.require()).problems(scope)
    # An export that lacked some tails would pass for a whole one.
    if faults := faults or project.gaps(scope):
        raise errors.BrokenRecordError(faults[0])
    tree = project.tree(scope)
    entries = (entry for entry in tree.events.find() if start <= entry.at <= end)
    return ExportedEvents(scope, [_event(project, tree, entry, with_text) for entry in entries])


def _event(project: Project, tree: Tree, entry: Entry, with_text: bool) -> dict[str, Any]:
    entity, activity = BY_KIND.get(entry.kind, Mapped())
    activity_id = ACTIVITIES[activity] if activity else OTHER
    metadata = {
        "version": VERSION,
        "product": {"name": "mnema", "vendor_name": "mnema", "version": __version__},
        "uid": entry.hash,
        "event_code": entry.kind,
        "log_name": str(tree.scope),
        "log_version": "1" if entry.kind in BY_KIND else None,
        "original_time": entry.at,
        "correlation_uid": entry.run,
    }
    about = {
        "uid": entry.subject,
        "type": entity,
        "type_id": USER if entity == "identity" else OTHER,
        "data": _masked(entry.payload) if with_text else None,
    }
    actor = {"user": {"uid": entry.who, "credential_uid": entry.signer}, "app_name": entry.which}
    return {
        "category_uid": CATEGORY,
        "class_uid": CLASS,
        "activity_id": activity_id,
        "activity_name": activity or entry.kind,
        "type_uid": CLASS * 100 + activity_id,
        "severity_id": INFORMATIONAL,
        "status_id": SUCCESS,
        "time": round(datetime.fromisoformat(max(entry.at, EARLIEST)).timestamp() * 1000),
        "metadata": _present(metadata),
        "entity": _present(about),
        "actor": _present(actor),
        "unmapped": {"tail": entry.tail, "seq": entry.seq, **_fixed_words(project, entry)},
    }


def _fixed_words(project: Project, entry: Entry) -> dict[str, object]:
    """What a payload says in mnema's own vocabulary, which an alert can match and nobody typed."""
    payload, family = entry.payload, entry.kind.removesuffix(".transitioned")
    if family in moves.MOVES and family != entry.kind:
        action, to = payload["action"], payload["to"]
        is_known = action in ("create", *moves.MOVES[family]) and to in moves.states(family)
        return {"action": action, "to": to} if is_known else {}
    if entry.kind in ("knowledge.linked", "link.retracted"):
        name = project.registry.relation(payload["rel"]).name
        is_known = name in project.registry.relations or name in rels.ABSORBED
        return {"guard": rels.is_guard(name)} | ({"rel": name} if is_known else {})
    return {"on": payload["on"]} if entry.kind == "channel.switched" else {}


def _masked(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _masked(inner) for name, inner in value.items()}
    if isinstance(value, list):
        return list(map(_masked, value))
    return credentials.mask(value) if isinstance(value, str) else value


def _present(fields: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value is not None}
