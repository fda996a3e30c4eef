"""The learning loop's part of the opening: the adopted skills, and whether a pass is due."""

from contextlib import suppress

from mnema import files, places, text
from mnema.index.tree import Tree
from mnema.plugins.cache import hookimpl
from mnema.policy.context import Context
from mnema.project import wording
from mnema.session.answers import Answer, Snippet

OFFERED = 20
HEADING = "Adopted skills (the skills tool gives each in full):"
DUE = (
    "Some corrections repeat, so a consolidation pass is due: suggest `mnema dream` to the person."
)


@hookimpl
def mnema_subagent_start(context: Context) -> Answer | None:
    if not context.project.channel_enabled("brief-document"):
        return None
    where = "kind = 'skill' AND in_force AND flags NOT LIKE '%quarantined%'"
    skills = [
        each for tree in context.project.trees() for each in tree.items(where, order="at DESC, id")
    ]
    lines = [f"- {wording.cite(each)}" for each in skills[:OFFERED]]
    return Answer(
        snippets=[Snippet(line, "", HEADING, rank=12) for line in lines],
        omitted=len(skills[OFFERED:]),
    )


@hookimpl
def mnema_session_open(context: Context) -> Answer | None:
    answer = mnema_subagent_start(context)
    if answer and any(map(_due, context.project.trees())):
        return answer._replace(snippets=[*answer.snippets, Snippet(DUE, rank=16)])
    return answer


def _due(tree: Tree) -> bool:
    """Planning is too slow for every opening, so its result is kept until what it reads changes."""
    if (
        len(tree.rows("SELECT 1 FROM items WHERE kind = 'correction' AND state = 'active' LIMIT 3"))
        < 3
    ):
        return False
    # A row is written anew whenever its item changes, so new row numbers show every change.
    state = tree.rows(
        "SELECT kind, state, count(*), total(row), max(at) FROM items "
        "WHERE kind IN ('correction', 'skill') GROUP BY 1, 2"
    )
    file, key = places.cache("due", files.slug(tree.tree)), files.checksum(text.to_json(state))
    with suppress(OSError):
        if (held := files.read(file) or b"").startswith(key.encode()):
            return held.endswith(b"True")
    from mnema_features.skills.grouping import plan

    due = any(not group.held for group in plan(tree))
    with suppress(OSError):
        files.write(file, f"{key} {due}".encode(), sync=False, mode=0o600)
    return due
