"""What a session would be told, for a person or a tool to read."""

from typing import NamedTuple

from mnema.features.addresses import locate
from mnema.hooks import plugins
from mnema.hooks.answers import Reply
from mnema.hooks.context import Context
from mnema.hooks.dispatch import converse
from mnema.hooks.host import Call, Host, Payload
from mnema.hooks.moments import BeforeWrite, Moment, Session, SessionOpen
from mnema.project.guard import Guard
from mnema.project.screen import content
from mnema.project.trees import Project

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
    return Context("mnema", session, project, guard, plugins.plan(), rehearsal=True)
