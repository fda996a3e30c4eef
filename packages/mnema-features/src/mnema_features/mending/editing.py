"""Amends a decision in the person's editor."""

import os
from collections.abc import Mapping

from mnema.sdk import Actor, MnemaError, Project, cli, lookup, wording
from mnema.sdk.results import WriteResult, write_result
from mnema_features.decisions import editor
from mnema_features.mending import amending


def is_possible(actor: Actor) -> bool:
    """Whether a person is at a terminal, or has named an editor, which may need none."""
    named = os.environ.get("VISUAL") or os.environ.get("EDITOR")
    return not actor.which and (cli.at_terminal() or bool(named))


def amend(
    project: Project,
    actor: Actor,
    name: str,
    start: Mapping[str, str] | None = None,
    reason: str | None = None,
) -> WriteResult:
    """Amend the texts that the person changes. The editor opens with those in `start` put in."""
    item = lookup.find(project, name, "decision")
    if item.origin:
        raise MnemaError(f"{wording.named(item)} is inherited; amend it at its origin")
    held = amending.texts(project, item)
    with editor.editing(editor.Texts(**{**held, **(start or {})})) as edited:
        # Only what changed is written, so a teammate's amendment in the meantime stays.
        if changed := {field: new for field, new in edited._asdict().items() if new != held[field]}:
            return amending.amend(project, actor, item.id, changed, reason)
    return write_result(project, item, f"Unchanged: {wording.named(item)}", created=False)
