"""`mnema approve`: the pause for a person, in hosts that cannot ask by themselves."""

from collections.abc import Iterator
from typing import NamedTuple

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
    rules,
    text,
    wording,
)
from mnema.sdk.addresses import locate
from mnema.sdk.results import WriteResult
from mnema_features.rules import held

# How long after a plugin asked the person may still answer, in seconds.
ASK_LIFETIME = 86_400


class Grant(NamedTuple):
    """One thing that an approval lets pass at a ruling's target: its id, and its name in words."""

    ruling: Ruling
    id: str
    said: str


def approve(project: Project, actor: Actor, path: str, cwd: str) -> WriteResult:
    """Let writes at or under a path, or else a command, pass whatever now asks about it.

    Of the rules about content, it lifts only the violations that were last stopped at that path.
    """
    grants, id = grants_for(project, path, cwd), new_id()
    for owner in dict.fromkeys(grant.ruling.project for grant in grants):
        own = {(one.id, one.ruling.target) for one in grants if one.ruling.project is owner}
        with Transaction(owner, actor) as transaction:
            for rule, target in own:
                transaction.link("private", approvals.subject(rule, id), rels.APPROVES, target)
    targets = text.line(", ".join(dict.fromkeys(grant.ruling.target for grant in grants)))
    notes = [f"It passes {what}." for what in dict.fromkeys(grant.said for grant in grants)]
    summary = f"Approved {targets} for {approvals.MINUTES} minutes."
    return WriteResult(id, summary, scope="private", notes=notes)


def grants_for(project: Project, path: str, cwd: str) -> list[Grant]:
    """What approving a path or a command would let pass. Raises MnemaError if nothing."""
    rulings = _rulings(project.require(), content("path", path), cwd)
    if rulings and rulings[0].verdict == "refuse":
        raise MnemaError(f"an approval never lifts a refusal. {rulings[0].explain()}")
    grants = [grant for ruling in rulings for grant in _grants(ruling)]
    if not grants:
        raise MnemaError(
            f"no rule asks about {text.line(path)} and none has stopped a text there, so there is "
            "nothing to approve"
        )
    return grants


def _grants(ruling: Ruling) -> Iterator[Grant]:
    """What there is to approve at a ruling's target."""
    if ruling.verdict == "ask":
        for rule in ruling.deciding_rules():
            yield Grant(ruling, rule.item.id, wording.named(rule.item))
        if ruling.plugin:
            yield Grant(ruling, ruling.rule_ids()[0], f"the plugin {ruling.plugin}")
    if not ruling.command:
        yield from (Grant(ruling, *one) for one in held.at(ruling.project.root, ruling.target))


def _rulings(project: Project, typed: str, cwd: str) -> list[Ruling]:
    """The rulings on what was typed, read as a command where a rule knows it as one."""
    context, path = Context(project), locate(project, typed, cwd)
    as_command = [*judge(Change(command=typed, cwd=cwd), context), *_named_rules(project, typed)]
    if any(ruling.command and not ruling.plugin for ruling in as_command):
        return as_command
    as_path = judge(Change(path), context)
    logged = list(_logged_asks(project, context.relative(path) or path, text.line(typed)))
    found = [ruling for ruling in as_path if ruling.verdict in ("refuse", "ask")]
    if not found and not logged and any(ruling.command for ruling in as_command):
        return as_command
    known = {(ruling.plugin, ruling.target) for ruling in found}
    return as_path + [ruling for ruling in logged if (ruling.plugin, ruling.target) not in known]


def _named_rules(project: Project, typed: str) -> list[Ruling]:
    """The rules that ask about a command only with some text in it, named by that command alone."""
    found = rules.every(project, project.registry.guard_rels("command"))
    own = tuple(r for r in found if r.terms.matching and (r.address, r.verdict) == (typed, "ask"))
    return [Ruling(project, typed, "ask", own, command=True)] if own else []


def _logged_asks(project: Project, path: str, command: str) -> Iterator[Ruling]:
    """What plugins lately asked about here. One may have gone by a text that only the hook saw."""
    since, asks = text.timestamp(-ASK_LIFETIME), approvals.LOGGED_AS["ask"]
    events = [entry for tree in project.trees("private") for entry in tree.events.find(kind=asks)]
    for rule, target in {(e.payload["rule"], e.payload["path"]) for e in events if e.at > since}:
        source, _, plugin = rule.partition(":")
        fits = target == command or paths.covers(paths.split(path), paths.split(target))
        if source == "plugin" and fits:
            yield Ruling(project, target, "ask", plugin=plugin)
