"""The results of `mnema stack`, as lines for a person. A stack's own words are kept to one line."""

from collections.abc import Iterable, Iterator

from mnema.sdk import cli, files, text
from mnema_stacks.approvals import HookState, Offer
from mnema_stacks.differences import Difference
from mnema_stacks.exporting import Export
from mnema_stacks.index import Index
from mnema_stacks.inspecting import Drift, Inspection, Inspections, Problem
from mnema_stacks.plans import Plan
from mnema_stacks.proposals import Held, Proposal
from mnema_stacks.removing import Removal
from mnema_stacks.signatures import Signature

UNSIGNED = "none, so nothing proves who made it"
NO_STACKS = "No stack is installed."


def plan(planned: Plan) -> Iterator[str]:
    yield cli.Heading(f"{planned.name} {planned.version}")
    yield from cli.block(text.line(planned.description))
    where = f"the {planned.scope} tree" if planned.scope else "a folder, with nothing recorded"
    rows = [
        ("Author", f"{planned.author}, by its own word"),
        ("License", planned.license),
        ("Source", planned.source),
        ("Digest", planned.digest),
        ("Signature", _signature(planned.signature)),
        ("Goes to", f"{where}, as {planned.installed_as}"),
    ]
    if old := planned.previous:
        rows.append(("Replaces", f"{old.version} ({old.digest[:12]})"))
    yield from cli.table(rows, "  ")
    yield from _section("What changed in the stack", _differences(planned.differences))
    yield from _section("Skills", _skills(planned))
    yield from _section("Subagents", _subagents(planned))
    hooks = (
        f"  {one.name}, on {one.event}: {one.description} ({one.file})" for one in planned.hooks
    )
    yield from _section("Hooks, which stay off and which mnema never runs", map(_flat, hooks))
    decisions = (line for one in planned.decisions for line in _proposal(one))
    yield from _section("Decisions, which bind only once a person accepts them", decisions)
    yield from _section(f"Files, from {planned.base}", _files(planned))
    yield from _section("Note", (_flat(f"  {note}") for note in planned.notes))


def applied(done: Plan) -> Iterator[str]:
    if not done.applied:
        yield f"{done.installed_as} {done.version} is up to date."
        return
    yield f"{'Updated' if done.previous else 'Added'} {done.installed_as} {done.version}."
    for one in done.decisions:
        if one.recorded and one.change != "unchanged":
            yield _flat(f"  Proposed {one.recorded.label}: {one.title}")
            for old in one.staying:
                supersede = (
                    f"mnema decision supersede {old.label} {one.recorded.label} --reason WHY"
                )
                yield _flat(
                    f"    {old.label} stays in force. Once you accept this one: {supersede}"
                )
    if any(one.change in ("new", "changed") for one in done.decisions):
        yield "Accept or reject the proposals with `mnema review`."
    if done.scope == "public":
        folders = ", ".join([".mnema", *(one.folder for one in done.destinations)])
        yield f"To share it, commit {folders}."


def removal(done: Removal) -> Iterator[str]:
    verb, withdraw = ("Would remove", "Would withdraw") if done.dry_run else ("Removed", "Withdrew")
    yield f"{verb} {done.name}, with {text.count(len(done.removed), 'file')}."
    yield from (f"  {path}" for path in done.removed)
    kept = (_flat(f"  {path}") for path in done.kept)
    yield from _section("Left, as they were edited or added, or are also another stack's", kept)
    unproved = (_flat(f"  {path}") for path in done.unproved)
    yield from _section(
        "Left, as only the unsigned receipt says that they are the stack's", unproved
    )
    withdrawn = (_flat(f"  {one.label} {one.title}") for one in done.withdrawn)
    yield from _section(f"{withdraw} these proposals", withdrawn)
    stay = "These decisions stay; a person ends one with `mnema decision retire`"
    yield from _section(stay, map(_held, done.staying))


def listing(found: Inspections) -> list[str]:
    rows = [
        (
            one.installed_as,
            one.version or "",
            (one.digest or "")[:12],
            one.scope or "folder",
            text.count(sum(file.state != "added" for file in one.files), "file"),
            text.count(len(one.decisions), "decision"),
            "ok" if one.ok else text.count(len(one.problems), "problem"),
        )
        for one in found.stacks
    ]
    headers = "Stack", "Version", "Digest", "Scope", "Files", "Decisions", "State"
    return cli.table(rows, headers=headers) or [NO_STACKS]


def inspection(found: Inspection) -> Iterator[str]:
    yield cli.Heading(found.installed_as)
    rows = ("Stack", found.name), ("Version", found.version), ("Digest", found.digest)
    yield from cli.table(
        [(name, said) for name, said in (*rows, ("Scope", found.scope)) if said], "  "
    )
    yield from _section("Files", cli.table(((one.path, one.state) for one in found.files), "  "))
    hooks = ((one.name, one.event, one.state, one.script or "") for one in found.hooks)
    yield from _section("Hooks", cli.table(hooks, "  "))
    yield from _section("Decisions", map(_held, found.decisions))
    yield from _section("Problems", _problems(found.problems))
    yield from _section("To do", _problems(found.advice))


def check(found: Inspections) -> Iterator[str]:
    for one in found.stacks:
        named = f"{one.installed_as} ({one.scope or 'folder'})"
        yield f"{named} is as it was installed." if one.ok else f"{named} has drifted:"
        yield from _problems(one.problems + one.advice)
    if not found.stacks:
        yield NO_STACKS


def drift(found: Drift) -> Iterator[str]:
    yield f"{found.installed_as} {'is as it was installed.' if found.ok else 'has drifted:'}"
    yield from _problems(found.problems)
    yield from _section("What changed since", _differences(found.differences))


def export(done: Export) -> Iterator[str]:
    yield f"Wrote {text.count(len(done.written), 'file')} to {files.relative(done.folder)}."
    left_out = (_flat(f"  {path}") for path in done.left_out)
    yield from _section("These were never kept, so the folder has another digest", left_out)


def index(found: Index) -> Iterator[str]:
    for one in found.stacks:
        yield cli.Heading(text.line(f"{one.name} {one.version}"))
        yield from cli.block(text.line(one.description))
        rows = [("Link", one.link), ("Digest", one.digest)]
        rows += [("Folder", f"{found.folder}/{one.path}")] if one.path else []
        rows += [("Problem", one.problem)] if one.problem else []
        yield from cli.table(rows, "  ")
    if not found.stacks:
        yield "The index lists no stack."


def offer(offered: Offer) -> Iterator[str]:
    yield cli.Heading(text.line(f"{offered.name}, on {offered.event}: {offered.description}"))
    yield f"The whole of {offered.file}:"
    yield from cli.block(offered.script.decode("utf-8", "backslashreplace").replace("\r\n", "\n"))


def hook(state: HookState) -> Iterator[str]:
    yield text.line(f"The hook {state.name} of {state.stack} is {state.state}.")
    if state.script:
        yield f"mnema does not run it. To use it, point your host's settings at {state.script}"


def _signature(signature: Signature) -> str:
    if signature.state == "unchecked":
        return f"NOT CHECKED, so treat it as unsigned: {signature.why}"
    return f"signed by {signature.signer}" if signature.signer else UNSIGNED


def _skills(planned: Plan) -> Iterator[str]:
    for skill in planned.skills:
        yield _flat(f"  {skill.name}: {skill.description}")
        if skill.tools:
            yield _flat(f"    It may use these without asking: {skill.tools}")


def _subagents(planned: Plan) -> Iterator[str]:
    for agent in planned.agents:
        yield _flat(f"  {agent.name}: {agent.description}")
        yield _flat(f"    Its tools: {agent.tools}")


def _proposal(one: Proposal) -> Iterator[str]:
    known = f" ({one.recorded.label}, {one.recorded.state})" if one.recorded else ""
    yield _flat(f"  {one.change}: {one.title}{known}")
    if one.change in ("new", "changed"):
        yield from [_flat(f"    Rule: {one.rule}")] if one.rule else ()
        yield _flat(f"    Why: {one.rationale}")
        yield from [_flat(f"    Alternatives: {one.alternatives}")] if one.alternatives else ()
        yield from (_flat(f"    It {effect}.") for effect in one.effects)
    for old in one.withdrawn:
        yield _flat(f"    {old.label} was never accepted, and is withdrawn.")
    for old in one.staying:
        yield _flat(f"    {old.label} stays in force as it is, until you supersede or retire it.")


def _files(planned: Plan) -> Iterator[str]:
    for place in planned.destinations:
        hosts = ", ".join(place.hosts) or "a host that is not in use here"
        yield f"  {place.folder} is for {hosts}."
    edited = {"leave": "(it was edited)"}
    rows = ((one.action, one.path, edited.get(one.action, "")) for one in planned.files)
    yield from cli.table(rows, "  ")


def _differences(differences: Iterable[Difference]) -> Iterator[str]:
    for one in differences:
        yield _flat(f"  {one.change}: {one.path}")
        yield from cli.block("\n".join(one.lines)) if one.lines else ()


def _problems(problems: Iterable[Problem]) -> Iterator[str]:
    for one in problems:
        yield from (_flat(f"  {one.message}"), _flat(f"    Fix: {one.fix}"))


def _held(decision: Held) -> str:
    return _flat(f"  {decision.label} ({decision.state}) {decision.title}")


def _section(heading: str, lines: Iterable[str]) -> list[str]:
    return ["", cli.Heading(f"{heading}:"), *listed] if (listed := list(lines)) else []


def _flat(line: str) -> str:
    """A line with its indent, and with no line break that a stack's text could bring."""
    return line[: len(line) - len(line.lstrip(" "))] + text.line(line)
