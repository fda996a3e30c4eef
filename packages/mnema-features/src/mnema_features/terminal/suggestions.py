"""Finds the commands that a person may have meant by a name that is none."""

from contextlib import suppress
from difflib import get_close_matches

import click

from mnema_features.hosts.origin import install_command

MOST = 3
# The commands that only an extra brings.
EXTRAS = {"lsp": "lsp", "stack": "stacks", "witness": "witness"}
# What other tools call our commands.
SYNONYMS = {
    "list": "ls",
    "show": "view get cat info",
    "record": "add new create propose",
    "create": "add new",
    "amend": "edit update change rename",
    "retire": "delete remove rm deprecate",
    "restore": "undo reopen",
    "accept": "approve",
    "reject": "deny decline",
    "supersede": "replace",
    "search": "find grep query",
    "timeline": "log history",
    "decision": "adr adrs",
    "memory": "note remember",
    "notes": "memories",
    "diagram": "graph mermaid",
}


def suggest(context: click.Context, typed: str) -> str:
    """A question that offers commands for a name which the context's group lacks, or nothing."""
    here, typed = tuple(context.command_path.split()[1:]), typed.lower()
    paths = _paths(context.find_root())
    if not here and typed in EXTRAS and (typed,) not in paths:
        return f"It comes with the {EXTRAS[typed]} extra: {install_command(EXTRAS[typed])}"
    near = [path for path in paths if path[:-1] == here]
    # Most uses of a bare verb are about decisions.
    far = sorted((p for p in paths if p not in near), key=lambda path: path[0] != "decision")
    lists_itself = here and getattr(context.command, "invoke_without_command", False)
    if lists_itself and typed in ("list", "ls", "show", "status"):
        meant = [here]
    else:
        meant = (
            _called(typed, near)
            or _alike(typed, near, 0.8)
            or _called(typed, far)
            or _alike(typed, near, 0.7)
            or _alike(typed, far, 0.75)
            or _alike(typed, near, 0.6)
        )
    names = [repr(path[-1] if path in near else " ".join(["mnema", *path])) for path in meant]
    return f"Did you mean {' or '.join(names[:MOST])}?" if names else ""


def _paths(root: click.Context) -> list[tuple[str, ...]]:
    """The words of every command and subcommand."""
    assert isinstance(root.command, click.Group)
    paths: list[tuple[str, ...]] = []
    for name in root.command.list_commands(root):
        paths.append((name,))
        # A broken plugin must not hide the other commands.
        with suppress(Exception):
            command = root.command.get_command(root, name)
            paths += [(name, subcommand) for subcommand in getattr(command, "commands", ())]
    return paths


def _called(typed: str, paths: list[tuple[str, ...]]) -> list[tuple[str, ...]]:
    return [path for path in paths if typed in (path[-1], *SYNONYMS.get(path[-1], "").split())]


def _alike(typed: str, paths: list[tuple[str, ...]], cutoff: float) -> list[tuple[str, ...]]:
    closest = get_close_matches(typed[:100], [path[-1] for path in paths], 1, cutoff)
    return [path for path in paths if path[-1] in closest]
