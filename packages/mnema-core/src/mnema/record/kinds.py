"""The shape of an event: the envelope, and the payload of every known kind."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any

Check = Callable[[Any], object]

TRIM = (
    "\t\n\v\f\r \u00a0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a"
    "\u2028\u2029\u202f\u205f\u3000\ufeff"
)

# A field is text unless a type follows the colon; `?` marks one that may be absent.
ENVELOPE = "v:count kind at:time who signerFp subject payload:object which? run? after?:hashes"
TRANSITION = "from:state to action fields?:proof"
TAIL_END = "tail throughHash eventCount:count reason"
IDENTITY = {
    "identity.founded": "foundingFp",
    "key.enrolled": "newFp reverseSig",
    "key.revoked": "revokedFp reason",
    "backup.declared": "backupFp",
    "agent.enrolled": "agentFp name reverseSig",
    "agent.retired": "agentFp reason",
    "checker.enrolled": "checkerFp reverseSig",
    "checker.retired": "checkerFp reason",
    "account.linked": "service account",
}
KINDS = IDENTITY | {
    "decision.recorded": "title rationale adr alternatives?",
    "decision.transitioned": f"{TRANSITION} by?",
    "decision.seen": "moves?:hashes",
    "task.created": "title",
    "task.transitioned": TRANSITION,
    "skill.created": "name body",
    "skill.transitioned": TRANSITION,
    "skill.consulted": "",
    "handoff.recorded": "fromAgent toAgent",
    "memory.captured": "content",
    "observation.recorded": "about topic text",
    "note.retracted": "reason",
    "knowledge.linked": "target rel",
    "link.retracted": "target rel reason",
    "run.started": "agent goal?",
    "run.ended": "outcome?",
    "run.unannounced": "handshake:bool",
    "channel.switched": "on:bool reason?",
    "channel.served": "",
    "channel.asked": "rule path",
    "channel.refused": "rule path",
    "check.declared": "command args?:list",
    "check.passed": "commit command args?:list output?",
    "check.failed": "commit command args?:list failure output?",
    "stack.adopted": "name version digest scope",
    "stack.removed": "version digest scope",
    "tail.pruned": TAIL_END,
    "tail.relinked": f"{TAIL_END} from into",
}

is_hash = re.compile("[0-9a-f]{64}").fullmatch
_is_time = re.compile(r"\d{4}-\d\d-\d\dT(?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d\.\d{3}Z", re.A).fullmatch


def shape_error(event: Any) -> str | None:
    """What is wrong with an event's shape, if anything."""
    if found := fields_error(event, ENVELOPE):
        return f"the event {found}"
    kind = event["kind"]
    if kind not in KINDS:
        return None
    if event["v"] != 1:
        return f"{kind} is at version {event['v']}, and only version 1 exists"
    found = fields_error(event["payload"], KINDS[kind])
    return found and f"the payload of {kind} {found}"


def fields_error(value: Any, shape: str) -> str | None:
    """What is wrong with an object's fields, given a shape such as `ENVELOPE`, if anything."""
    if type(value) is not dict:
        return "is not an object"
    required, checks = _compile(shape)
    for name, field in value.items():
        if name not in checks:
            return f"has an extra field {name!r}"
        check = checks[name]
        if not (check(field) if check else type(field) is str and field):
            return f"has an empty or ill-typed {name!r}"
    if not required <= value.keys():
        return f"lacks {min(required - value.keys())!r}"
    return None


@lru_cache(None)
def _compile(shape: str) -> tuple[set[str], dict[str, Check | None]]:
    fields = [field.partition(":") for field in shape.split()]
    required = {name for name, _, _ in fields if not name.endswith("?")}
    return required, {name.rstrip("?"): TYPES.get(kind) for name, _, kind in fields}


def _is_text(value: Any) -> bool:
    return type(value) is str and value != ""


def _is_list(value: Any) -> bool:
    return type(value) is list and value != [] and all(map(_is_text, value))


@lru_cache(4096)
def _is_real_day(text: str) -> bool:
    year, month, day = map(int, text.split("-"))
    leap = year % 4 == 0 and (year % 100 != 0 or year % 400 == 0)
    lengths = (31, 29 if leap else 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31)
    return 1 <= month <= 12 and 1 <= day <= lengths[month - 1]


TYPES: dict[str, Check] = {
    "bool": lambda value: type(value) is bool,
    "count": lambda value: type(value) is int and value >= 1,
    "seq": lambda value: type(value) is int and value >= 0,
    "object": lambda value: type(value) is dict,
    "state": lambda value: value is None or _is_text(value),
    "hash": lambda value: type(value) is str and is_hash(value),
    "time": lambda value: type(value) is str and _is_time(value) and _is_real_day(value[:10]),
    "list": _is_list,
    "hashes": lambda value: (
        _is_list(value) and all(map(is_hash, value)) and value == sorted(set(value))
    ),
    "proof": lambda value: (
        value and not fields_error(value, "reason? note? feedback? pr_url? links?:list")
    ),
}
