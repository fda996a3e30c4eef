"""The tools for links. A docstring here is what the model reads."""

from mnema.sdk import Scope
from mnema.sdk.tools import ToolContext, synonyms
from mnema_features.links import links, unlinking
from mnema_features.links.options import Options


@synonyms(
    subject="id source from",
    target="to path",
    rel="relation relationship type",
    within="in",
    excepted="except",
)
def link_knowledge(
    call: ToolContext,
    subject: str,
    target: str,
    rel: str,
    scope: Scope | None = None,
    *,
    within: list[str] | None = None,
    excepted: list[str] | None = None,
    example: str | None = None,
    syntax: str | None = None,
    generated_by: str | None = None,
    matching: str | None = None,
    instead: str | None = None,
    new_files: bool = False,
    exact: bool = False,
    one_way: bool = False,
) -> object:
    """Link an entry to a path (rel: governs; on a proposed decision also asks-for-a-person,
    refuses-a-write) or to an entry (relates-to, derived-from, contradicts).
    """
    options = Options(
        within=within or (),
        excepted=excepted or (),
        syntax=syntax or None,
        examples=[example] if example else (),
        generated_by=[generated_by] if generated_by else (),
        matching=matching or None,
        instead=instead or None,
        new_files=new_files,
        exact=exact,
        one_way=one_way,
    )
    return links.link(call.project, call.actor, subject, [target], rel, call.cwd, scope, options)


@synonyms(
    subject="id source from",
    target="to path",
    rel="relation relationship type",
    reason="why note",
)
def retract_link(call: ToolContext, subject: str, target: str, rel: str, reason: str) -> object:
    """Withdraw a link. Only a person can withdraw a guard."""
    return unlinking.unlink(call.project, call.actor, subject, target, rel, reason, call.cwd)
