"""What a session would be told, for a person or a tool to read."""

from typing import NamedTuple

from mnema.hooks.dispatch import converse
from mnema.hosts.host import Call, Host, Payload
from mnema.plugins import cache
from mnema.policy.context import Context
from mnema.policy.writes import Guard
from mnema.project.project import Project
from mnema.project.text_checks import content
from mnema.sdk.addresses import locate
from mnema.session.answers import Reply
from mnema.session.moments import BeforeWrite, Moment, Session, SessionOpen

DECISIONS = {"refuse": "deny", "ask": "ask"}


class Brief(NamedTuple):
    text: str


def brief(project: Project) -> Brief:
    return Brief(rehearse(project.require(), SessionOpen()).text)


def before_an_edit(project: Project, path: str, cwd: str) -> Payload:
    """The hook's reply to a write: in the shape that the TypeScript mnema's tool gives it."""
    whole = locate(project, content("path", path), cwd)
    reply = rehearse(project, BeforeWrite((whole,))) if project.exists else Reply()
    if not any(reply):
        return {}
    decision = {
        "permissionDecision": reply.verdict and DECISIONS[reply.verdict],
        "permissionDecisionReason": reply.reason,
    }
    said = {"hookEventName": "PreToolUse", **decision, "additionalContext": reply.text}
    return {"hookSpecificOutput": {key: each for key, each in said.items() if each}}


def rehearse(project: Project, moment: Moment) -> Reply:
    context = rehearsal(project)
    return converse(context, Call(context.session, [moment]), Host.ceiling)


def rehearsal(project: Project) -> Context:
    """A session with no id, which remembers and records nothing."""
    session, guard = Session("", project.root, can_ask=True), Guard.over(project)
    return Context("mnema", session, project, guard, cache.plan(), rehearsal=True)
