"""An act in plain words: one section for each thing that it is about."""

import json
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from mnema.sdk import Entry, moves, rels
from mnema_features.pages import links
from mnema_features.pages.literal import block, span
from mnema_features.pages.sight import LINKED, UNLINKED, Sight, amendment, quoted, short

SEALED = "mnema-sealed:"
NOTES = ("memory.captured", "observation.recorded")
# The texts of a decision, in the order in which they are read.
FIELDS = {
    "adr": "Label",
    "title": "Title",
    "rule": "Rule",
    "rationale": "Why",
    "alternatives": "Turned down",
}
# The parts of an agent's proposal.
ASKED = {"action": "Proposed", **FIELDS, "old": "From", "new": "To", "to": "To", "reason": "Reason"}
# For each move of a decision: the word for it, and what it does to the decision's rules.
MOVES = {
    "accept": ("accepted", "These now hold:"),
    "reject": ("rejected", "These will not hold:"),
    "supersede": ("superseded", "These are lifted with it, unless its successor has them too:"),
    "retire": ("retired", "These are lifted with it:"),
    "restore": ("restored", "These hold again:"),
    "reopen": ("proposed again", "These will hold once it is accepted:"),
}
# What a guard does on a decision that is not in force, by that decision's state.
IDLE = {
    "proposed": "The decision is only proposed, so this holds once it is accepted.",
    **dict.fromkeys(("rejected", "superseded"), "The decision has ended, so this has no effect."),
}
DATED = {rels.VALID_FROM: "It counts only from", rels.VALID_UNTIL: "It counts only until"}
GUARD_SWITCHES = {
    "edit-refuses-a-write": "Every guard that refuses",
    "edit-asks-a-person": "Every guard that asks for a person",
}
PROOFS = {
    "reason": "Reason",
    "note": "Note",
    "feedback": "Feedback",
    "pr_url": "Pull request",
    "links": "Links",
}
STACK_KINDS = ("stack.adopted", "stack.removed")
STACK = {"version": "Version", "digest": "Digest of its files", "scope": "Scope"}
# For the other kinds: the heading, and the words for each field that tells a reader something.
KINDS: dict[str, tuple[str, dict[str, str]]] = {
    "identity.founded": ("A contributor's key joins the record", {"foundingFp": "Key"}),
    "key.enrolled": ("Another key may sign for a contributor", {"newFp": "Key"}),
    "key.revoked": ("A key is revoked", {"revokedFp": "Key", "reason": "Reason"}),
    "backup.declared": ("A key is set aside as a backup", {"backupFp": "Key"}),
    "agent.enrolled": ("An agent gets its own key", {"name": "Agent", "agentFp": "Key"}),
    "agent.retired": ("An agent's key is retired", {"agentFp": "Key", "reason": "Reason"}),
    "checker.enrolled": ("A key may sign the results of checks", {"checkerFp": "Key"}),
    "checker.retired": ("A checker's key is retired", {"checkerFp": "Key", "reason": "Reason"}),
    "account.linked": ("A contributor says who they are", {}),
    "skill.created": ("New skill", {"body": "Instructions for agents"}),
    "skill.consulted": ("Skill consulted", {}),
    "task.created": ("New task", {}),
    "handoff.recorded": ("Task handed over", {"fromAgent": "From", "toAgent": "To"}),
    "note.retracted": ("Note retracted", {"reason": "Reason"}),
    "run.started": ("Run of work started", {"agent": "Agent", "goal": "Goal"}),
    "run.ended": ("Run of work ended", {"outcome": "Outcome"}),
    "channel.switched": ("Setting switched", {"on": "Switched", "reason": "Reason"}),
    "check.declared": ("Check declared", {"command": "Program", "args": "Arguments"}),
    "check.passed": (
        "Check passed",
        {"command": "Program", "args": "Arguments", "commit": "Commit", "output": "Output"},
    ),
    "check.failed": (
        "Check failed",
        {"command": "Program", "args": "Arguments", "commit": "Commit"}
        | {"failure": "Failure", "output": "Output"},
    ),
    "stack.adopted": ("Stack added", {"name": "Published as", **STACK}),
    "stack.removed": ("Stack removed", STACK),
    "tail.pruned": (
        "Earlier events leave the log",
        {"tail": "Folder", "eventCount": "Events", "reason": "Reason"},
    ),
    "tail.relinked": ("Events join from another record", {"tail": "Folder", "reason": "Reason"}),
}
# The kinds whose subject is an identity, and no entry.
UNNAMED = ("identity.", "key.", "backup.", "agent.", "checker.", "account.", "tail.")
ACCOUNTS = {"name": "name", "github": "GitHub account", "sigstore": "Sigstore identity"}
MAX_INLINE = 100


class Section(NamedTuple):
    """What an act does to one subject. `topic` and `title` may name the page's file."""

    topic: str
    title: str
    markdown: str


def of_act(act: Sequence[Entry], sight: Sight) -> list[Section]:
    """The sections of an act, which is the events that one writer signed at one time."""
    by_subject: dict[str, list[Entry]] = {}
    for entry in act:
        by_subject.setdefault(entry.subject, []).append(entry)
    for entry in filter(_is_retirement, act):
        # It is there for older releases, and says nothing that the retirement does not.
        if _is_bare_stand_in(by_subject.get(entry.payload["by"], [])):
            by_subject.pop(entry.payload["by"], None)
    return [_section(own, sight) for own in by_subject.values()]


def _section(own: list[Entry], sight: Sight) -> Section:
    lead = min(own, key=_weight)
    topic, heading = _heading(lead, own, sight)
    paragraphs = [f"## {heading}", _byline(own, sight)]
    for entry in own:
        paragraphs += _paragraphs(entry, own, entry is lead, sight)
    gaps = ("\n" if a[:2] == b[:2] == "- " else "\n\n" for a, b in pairwise([*paragraphs, ""]))
    markdown = "".join(paragraph + gap for paragraph, gap in zip(paragraphs, gaps, strict=True))
    return Section(topic, _title(lead, sight), markdown)


def _weight(entry: Entry) -> int:
    """The least of a section's events gives it its heading."""
    if entry.kind in (LINKED, UNLINKED):
        rel = entry.payload["rel"]
        return 3 if links.is_guard(rel) else 4 if amendment(entry) else 5
    return 1 if entry.kind.endswith(".transitioned") else 0


def _heading(lead: Entry, own: list[Entry], sight: Sight) -> tuple[str, str]:
    """A word or two for the file's name, and the heading."""
    kind, get = lead.kind, lead.payload.get
    if kind.startswith(UNNAMED) and kind in KINDS:
        return KINDS[kind][0], KINDS[kind][0]
    if kind in STACK_KINDS:
        return KINDS[kind][0], f"{KINDS[kind][0]}: {span(lead.subject)}"
    if kind in NOTES:
        sealed = get("content", "").startswith(SEALED)
        what = "sealed note" if sealed else "correction" if get("topic") == "correction" else "note"
        return what, f"New {what}: {span(short(lead.subject))}"
    if kind == "decision.recorded":
        return "decision", f"New decision: {sight.name(lead.subject)}"
    if kind == "decision.transitioned" and (action := _action(lead)) in MOVES:
        return MOVES[action][0], f"Decision {MOVES[action][0]}: {sight.name(lead.subject)}"
    if kind in ("decision.transitioned", "skill.transitioned", "task.transitioned"):
        what = f"{kind.partition('.')[0].capitalize()} moved"
        return "moved", f"{what}: {sight.name(lead.subject)}"
    what = KINDS[kind][0] if kind in KINDS else "Event"
    if kind in (LINKED, UNLINKED):
        what = _what_links_do(lead, own)
    return what, f"{what}: {sight.name(lead.subject)}"


def _what_links_do(lead: Entry, own: list[Entry]) -> str:
    rel = lead.payload["rel"]
    if links.is_guard(rel):
        kinds = {entry.kind for entry in own if _weight(entry) == _weight(lead)}
        if len(kinds) > 1:
            return "Guards changed"
        return _guard_added(lead) if lead.kind == LINKED else "Guard lifted"
    if amendment(lead):
        return "Renumbered" if rel == rels.AMENDS["adr"] else "Amended"
    if rel == rels.PROPOSES:
        return "Change proposed" if lead.kind == LINKED else "Proposal settled"
    return "Updated"


def _guard_added(link: Entry) -> str:
    return "Guard added by an agent" if link.which else "Guard added"


def _title(lead: Entry, sight: Sight) -> str:
    if lead.kind not in NOTES:
        if lead.kind in STACK_KINDS:
            return lead.subject
        return "" if lead.kind.startswith(UNNAMED) else sight.title(lead.subject)
    said = lead.payload.get("content") or lead.payload["text"]
    # A name shows in `git status`, where no label says that an agent's words are only data.
    return "" if lead.which or said.startswith(SEALED) else said


def _byline(own: list[Entry], sight: Sight) -> str:
    agents = " and ".join(map(span, dict.fromkeys(entry.which for entry in own if entry.which)))
    who, when = sight.author(), f"on {own[0].at[:10]} at {own[0].at[11:16]} UTC"
    if all(entry.which for entry in own):
        return f"By the agent {agents}, working for {who}, {when}."
    return f"By {who}, {when}" + (f", with text by the agent {agents}." if agents else ".")


def _paragraphs(entry: Entry, own: list[Entry], leads: bool, sight: Sight) -> Iterator[str]:
    kind, payload = entry.kind, entry.payload
    if kind == "decision.recorded":
        if not leads:
            yield f"Recorded as {span(payload['adr'])}, {span(payload['title'])}."
        yield from _decision(entry, own)
    elif kind in ("decision.transitioned", "skill.transitioned", "task.transitioned"):
        yield from _move(entry, own, sight)
    elif kind in (LINKED, UNLINKED):
        yield from _link(entry, own, sight)
    elif kind == "memory.captured" and payload["content"].startswith(SEALED):
        yield "Its text is encrypted, and can be read only where its key is."
    elif kind == "memory.captured":
        yield block("It says", payload["content"])
    elif kind == "observation.recorded":
        yield f"Topic: {span(payload['topic'])}. About: {span(payload['about'])}."
        yield block("It says", payload["text"])
    elif kind == "account.linked":
        yield _account(entry)
    elif kind in KINDS:
        if not leads:
            yield f"{KINDS[kind][0]}."
        yield from _fields(payload, KINDS[kind][1])
        if kind == "channel.switched" and (guards := GUARD_SWITCHES.get(entry.subject)):
            yield f"**{guards} {'is in effect again' if payload['on'] else 'is lifted'}.**"
    else:
        stored = json.dumps(payload, ensure_ascii=False, sort_keys=True)
        yield block(f"An event of the kind {span(kind)}, which holds", stored)


def _account(entry: Entry) -> str:
    service, account = entry.payload["service"], entry.payload["account"]
    if service == "ssh":
        return (
            f"Their key {span(entry.signer[:12])} is tied to the SSH key "
            f"{span(account.partition(' ')[0])}. This page does not check that key's signature, "
            "and `mnema verify --allowed-signers` does."
        )
    what = ACCOUNTS.get(service) or f"account at {span(service)}"
    if service == "sigstore" and account.startswith("sha256:"):
        what += " is the e-mail address whose digest"
    return f"Their {what} is {span(account)}. That is declared, and not proved."


def _decision(entry: Entry, own: list[Entry]) -> Iterator[str]:
    rules = (one for one in own if one.kind == LINKED and one.payload["rel"] == "rule")
    yield from (block(FIELDS["rule"], rule.payload["target"]) for rule in rules)
    for field in ("rationale", "alternatives"):
        if field in entry.payload:
            yield block(FIELDS[field], entry.payload[field])


def _move(entry: Entry, own: list[Entry], sight: Sight) -> Iterator[str]:
    payload, action = entry.payload, _action(entry)
    is_decision = entry.kind == "decision.transitioned"
    if payload["from"] is None and action == "create":
        if is_decision and not any(one.payload.get("from") for one in own):
            yield "It is only proposed: nothing in it binds until it is accepted."
    elif is_decision and action in MOVES:
        said, effect = MOVES[action]
        if action == "retire":
            said += ", with no successor"
        elif "by" in payload:
            said += f" by {sight.name(payload['by'])}"
        if action == "accept" and entry.which:
            said += " by the agent itself, and not by a person"
        is_new = own[0].kind == "decision.recorded"
        yield f"It is {said}." + ("" if is_new else _at_stake(entry.subject, effect, sight))
    else:
        yield f"It moves from {span(payload['from'] or 'nothing')} to {span(payload['to'])}."
    yield from _fields(payload.get("fields", {}), PROOFS)


def _at_stake(id: str, effect: str, sight: Sight) -> str:
    """The rule and the guards of a decision that is moved."""
    rule = sight.fields(id).get("rule")
    rules = (link for link in sight.links(id) if links.is_rule(link[0]))
    listed = "\n".join(f"- It {links.described(*link, sight)}." for link in rules)
    dates = (f"{DATED[rel]} {span(date)}." for rel, date in sight.links(id) if rel in DATED)
    return quoted(rule and block("Its rule", rule), listed and effect, listed, *dates)


def _caveat(entry: Entry, own: list[Entry], sight: Sight) -> str:
    """Why a guard that is added or lifted may do less than that."""
    rel, target = entry.payload["rel"], entry.payload["target"]
    if not links.is_guard(rel) or own[0].kind == "decision.recorded":
        return ""
    if entry.kind == LINKED:
        return quoted(IDLE.get(sight.state(entry.subject) or ""))
    marks = (one.payload["target"] for one in own if one.payload.get("rel") == rels.FOR_ALL)
    others = sight.makers(entry.subject).get((rel, target), set()) - {entry.who}
    still_holds = others and rel != rels.CHECK and rel not in marks
    return quoted("Someone else has set it too, so it still holds." if still_holds else None)


def _link(entry: Entry, own: list[Entry], sight: Sight) -> Iterator[str]:
    rel, target = entry.payload["rel"], entry.payload["target"]
    is_new, stand_in = own[0].kind == "decision.recorded", moves.stand_in(entry.subject)
    caveat = _caveat(entry, own, sight)
    if rel == rels.PROPOSES:
        yield from _proposal(entry)
    elif entry.kind == UNLINKED:
        lead = "**Guard lifted:**" if links.is_guard(rel) else "Taken back:"
        said = links.described(rel, target, sight)
        yield f"- {lead} {said}. Reason: {span(entry.payload['reason'])}{caveat}"
    elif change := amendment(entry):
        field, is_kept = change[0], change[1] is not None
        old = sight.fields(entry.subject).get(field)
        unless = ", unless a person has accepted it without seeing this" if entry.which else ""
        new = block(f"{FIELDS[field]}, from now on{unless}", target)
        said = new if is_kept else f"{FIELDS[field]}: taken out."
        yield said + quoted(old and block("Until now", old))
    elif rel == rels.AMENDED_BECAUSE:
        yield from _fields(entry.payload, {"target": "Reason"})
    elif rel == rels.FOR_ALL:
        if target != rels.PROPOSES:
            yield f"- What is taken back here ({span(target)}) ends for everyone, whoever set it."
    elif not (rel == "rule" and is_new) and (rel, target) != ("guards-seen", stand_in):
        lead = f"**{_guard_added(entry)}:**" if links.is_guard(rel) else "It"
        yield f"- {lead} {links.described(rel, target, sight)}.{caveat}"


def _proposal(entry: Entry) -> Iterator[str]:
    if entry.kind == LINKED:
        yield "This change is only proposed, and has no effect until a person takes it."
    else:
        yield from _fields(entry.payload, {"reason": "This proposed change is settled"})
    asked = links.parsed(entry.payload["target"]) or {"change": entry.payload["target"]}
    yield from _fields(asked, ASKED | {name: span(name) for name in asked if name not in ASKED})


def _fields(values: dict[str, object], words: dict[str, str]) -> Iterator[str]:
    for name in (name for name in words if name in values):
        value = values[name]
        if isinstance(value, list):
            yield f"{words[name]}: {' '.join(map(span, value))}".rstrip(" ")
        elif type(value) is int:
            yield f"{words[name]}: {value:,}."
        elif not isinstance(value, str):
            yield f"{words[name]}: {'none' if value is None else 'on' if value else 'off'}."
        elif "\n" in value or len(value) > MAX_INLINE:
            yield block(words[name], value)
        else:
            yield f"{words[name]}: {span(value)}"


def _action(move: Entry) -> str:
    if _is_retirement(move):
        return "retire"
    return "" if move.payload["action"] == "retire" else str(move.payload["action"])


def _is_retirement(entry: Entry) -> bool:
    if entry.kind != "decision.transitioned" or entry.payload["action"] != "supersede":
        return False
    return bool(entry.payload.get("by") == moves.stand_in(entry.subject))


def _is_bare_stand_in(own: list[Entry]) -> bool:
    steps = [(entry.kind, entry.payload.get("action")) for entry in own]
    moved = [("decision.transitioned", action) for action in ("create", "reject")]
    return steps == [("decision.recorded", None), *moved]
