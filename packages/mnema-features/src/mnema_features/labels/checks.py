"""What `mnema doctor` and `mnema ci` say of a label that several decisions share."""

import shlex
from collections.abc import Iterator
from itertools import count

from mnema.sdk import Item, Project, lookup, queries, short, text, wording
from mnema.sdk.checks import Finding
from mnema_features.labels import clashes

MAX_LISTED, MAX_NAMED = 20, 4


def shared_labels(project: Project) -> Iterator[Finding]:
    """Warn of each shared label."""
    for label in clashes.shared_labels(project)[:MAX_LISTED]:
        message = f"{label} names {_described(lookup.matches(project, label))}"
        yield Finding("warn", message, clashes.command(label), code="label", about="record")


def shared_once_merged(base: Project, head: Project, merged: Project) -> Iterator[Finding]:
    """Warn of each label that is shared once a change is merged.

    The advice can be taken on the branch as it is: the number is free there and in the base.
    """
    free = count(max(map(_last_number, (base, head, merged))) + 1)
    for label in clashes.shared_labels(merged)[:MAX_LISTED]:
        items = lookup.matches(merged, label)
        settled = {item.id for item in lookup.matches(base, label)}
        # The branch's own give way, and else the newer.
        _, *moving = sorted(items, key=lambda item: item.id not in settled)
        commands = " and ".join(
            f"`{clashes.command(shlex.quote(short(item.id)))} --to {next(free)}`" for item in moving
        )
        when = "" if len(lookup.matches(head, label)) == len(items) else "once merged, "
        first = "" if all(head.item(item.id) for item in moving) else "merge the base, then "
        message = f"{when}{label} names {_described(items)}"
        yield Finding("warn", message, f"{first}run {commands}", code="label", item=moving[0])


def _last_number(project: Project) -> int:
    trees = project.trees("public")
    return max((number for tree in trees for number in queries.decision_numbers(tree)), default=0)


def _described(items: list[Item]) -> str:
    named = (f"{text.line(short(item.id))} {wording.quote(item.title, 80)}" for item in items)
    return f"{len(items)} decisions: {', '.join(list(named)[:MAX_NAMED])}"
