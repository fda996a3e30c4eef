"""`mnema memory`, `observe`, `notes`, `retract`, `forget`, `promote` and `private-names`."""

import os
from collections.abc import Iterator
from typing import Any

import click

from mnema import text
from mnema.cli import door
from mnema.features.notes import listing, writing
from mnema.features.notes.cues import Cues

replacing = click.option("--replaces", metavar="ID", help="The note that this one replaces.")


def cued(command: door.Command) -> door.Command:
    """The options that `cues` reads."""
    for option in (
        click.option("--tag", "tags", metavar="TAG", multiple=True, help="A tag."),
        click.option(
            "--before", metavar="COMMAND", multiple=True, help="Recall it before this command."
        ),
        click.option(
            "--at", metavar="PATH", multiple=True, help="Recall it when this path is written."
        ),
        click.option(
            "--recall",
            metavar="WORD",
            multiple=True,
            help="Recall it when a prompt has this word or phrase.",
        ),
    ):
        command = option(command)
    return command


@click.command()
@click.argument("content", metavar="[TEXT]", required=False)
@cued
@click.option("--type", help="What sort of note it is.")
@replacing
@door.dated
@click.option("--sealed", is_flag=True, help="Encrypt it, so that it can be forgotten.")
@door.long_text
@door.scope(None, "The tree to write to; private by default.")
@door.writes
def memory(
    content: str | None,
    replaces: str | None,
    sealed: bool,
    stdin: bool,
    body_file: str | None,
    scope: str | None,
    which: str | None,
    as_json: bool,
    **cues: Any,
) -> None:
    """Note something worth knowing again."""
    cues["type"] = cues["type"] or ("page" if body_file else None)
    said = door.body(content, stdin, body_file)
    result = writing.memory(
        door.project(),
        door.actor(which),
        said,
        Cues(**cues),
        scope=scope,
        replaces=replaces,
        sealed=sealed,
        cwd=os.getcwd(),
    )
    door.emit(result, as_json, door.written)


@click.command()
@click.argument("about")
@click.option("--topic", required=True, help="A short label.")
@click.option("--text", "said", metavar="TEXT", help="What was observed.")
@replacing
@door.dated
@cued
@door.long_text
@door.scope(None, "The tree to write to; private by default.")
@door.writes
def observe(
    about: str,
    topic: str,
    said: str | None,
    replaces: str | None,
    stdin: bool,
    body_file: str | None,
    scope: str | None,
    which: str | None,
    as_json: bool,
    **cues: Any,
) -> None:
    """Note something about an entry, a path or a thing."""
    body = door.body(said, stdin, body_file)
    result = writing.observe(
        door.project(),
        door.actor(which),
        about,
        topic,
        body,
        Cues(**cues),
        scope=scope,
        replaces=replaces,
        cwd=os.getcwd(),
    )
    door.emit(result, as_json, door.written)


@click.group(invoke_without_command=True)
@click.option("--tag", help="Only notes with this tag.")
@click.option("--type", help="Only notes of this type.")
@click.option(
    "--limit", type=click.IntRange(1, 10**9), default=100, show_default=True, help="How many."
)
@door.scope(None, "Only this tree.")
@door.as_json
def notes(tag: str | None, type: str | None, limit: int, scope: str | None, as_json: bool) -> None:
    """List the notes."""
    if not click.get_current_context().invoked_subcommand:
        door.emit(listing.notes(door.project(), scope, tag, type, limit), as_json, _notes)


@notes.command("import")
@click.argument("file", metavar="FILE|-")
@door.writes
def bring_in(file: str, which: str | None, as_json: bool) -> None:
    """Copy a host's memory file into the private tree, sealed."""
    from mnema.features.notes import mirror

    said = door.body(None, False, file) or ""
    door.emit(mirror.bring_in(door.project(), door.actor(which), said), as_json, door.written)


@click.command()
@click.argument("id")
@click.option("--reason", required=True, help="Why.")
@door.writes
def retract(id: str, reason: str, which: str | None, as_json: bool) -> None:
    """Withdraw a note of your own."""
    door.emit(writing.retract(door.project(), door.actor(which), id, reason), as_json, door.written)


@click.command()
@click.argument("id")
@door.writes
def forget(id: str, which: str | None, as_json: bool) -> None:
    """Destroy a sealed note's key, and its words with it."""
    door.emit(writing.forget(door.project(), door.actor(which), id), as_json, door.written)


@click.command("private-names")
@click.option("--add", metavar="NAME", multiple=True, help="Add a name.")
@click.option("--remove", metavar="NAME", multiple=True, help="Remove a name.")
@door.as_json
def private_names(add: tuple[str, ...], remove: tuple[str, ...], as_json: bool) -> None:
    """List the names that no note and nothing public may hold."""
    from mnema.features.notes.names import edit

    door.emit(edit(door.actor(), add, remove), as_json, lambda found: found.names or ["No names."])


def _notes(found: listing.Notes) -> Iterator[str]:
    for note in found.notes:
        yield door.Heading(f"{text.line(note.label)}  {note.at[:10]}  {note.standing}")
        yield f"    {text.line(note.text, 300)}"
        cues = {"recall": note.recall, "at": note.paths, "before": note.commands, "tags": note.tags}
        if said := "; ".join(f"{name}: {', '.join(each)}" for name, each in cues.items() if each):
            yield f"    {text.line(said)}"
    if not found.notes:
        yield 'No notes. To add one: mnema memory "TEXT" --recall WORD'
