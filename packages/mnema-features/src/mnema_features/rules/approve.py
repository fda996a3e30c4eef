"""`mnema approve`: the pause for a person, in hosts that cannot ask by themselves."""

from collections.abc import Iterator

from mnema.plugin import Change, Context
from mnema.sdk import (
    Actor,
    MnemaError,
    Project,
    Ruling,
    Transaction,
    approvals,
    content,
    judge,
    new_id,
    paths,
    rels,
    text,
    wording,
)
from mnema.sdk.addresses import locate
from mnema.sdk.results import WriteResult

# How long after a plugin asked the person may still answer, in seconds.
ASK_LIFETIME = 86_400


def approve(project: Project, actor: Actor, path: str, cwd: str) -> WriteResult:
    """Let writes at or under a path, or else a command, pass whatever now asks about it."""
    rulings = _rulings(project.require(), content("path", path), cwd)
    if rulings and rulings[0].verdict == "refuse":
        raise MnemaError(f"an approval never lifts a refusal. {rulings[0].explain()}")
    if not (held := [ruling for ruling in rulings if ruling.verdict == "ask"]):
        raise MnemaError(f"no rule asks about {text.line(path)}, so there is nothing to approve")
    id, passes = new_id(), []
    for ruling in held:
        with Transaction(ruling.project, actor) as transaction:
            for rule in ruling.rule_ids():
                transaction.link(
                    "private", approvals.subject(rule, id), rels.APPROVES, ruling.target
                )
        passes += [wording.named(rule.item) for rule in ruling.deciding_rules()]
        passes += [f"the plugin {ruling.plugin}"] if ruling.plugin else []
    targets = text.line(", ".join(dict.fromkeys(ruling.target for ruling in held)))
    notes = [f"It passes {what}." for what in dict.fromkeys(passes)]
    summary = f"Approved {targets} for {approvals.MINUTES} minutes."
    return WriteResult(id, summary, scope="private", notes=notes)


def _rulings(project: Project, typed: str, cwd: str) -> list[Ruling]:
    """The rulings on what was typed, read as a command where a rule knows it as one."""
    context, path = Context(project), locate(project, typed, cwd)
    as_command = judge(Change(command=typed, cwd=cwd), context)
    if any(ruling.command and not ruling.plugin for ruling in as_command):
        return as_command
    as_path = judge(Change(path), context)
    logged = list(_logged_asks(project, context.relative(path) or path, text.line(typed)))
    found = [ruling for ruling in as_path if ruling.verdict in ("refuse", "ask")]
    if not found and not logged and any(ruling.command for ruling in as_command):
        return as_command
    known = {(ruling.plugin, ruling.target) for ruling in found}
    return found + [ruling for ruling in logged if (ruling.plugin, ruling.target) not in known]


def _logged_asks(project: Project, path: str, command: str) -> Iterator[Ruling]:
    """What plugins lately asked about here. One may have gone by a text that only the hook saw."""
    since, asks = text.timestamp(-ASK_LIFETIME), approvals.LOGGED_AS["ask"]
    events = [entry for tree in project.trees("private") for entry in tree.events.find(kind=asks)]
    for rule, target in {(e.payload["rule"], e.payload["path"]) for e in events if e.at > since}:
        source, _, plugin = rule.partition(":")
        fits = target == command or paths.covers(paths.split(path), paths.split(target))
        if source == "plugin" and fits:
            yield Ruling(project, target, "ask", plugin=plugin)
