"""`mnema memory`, `observe`, `notes`, `retract`, `forget` and `private-names`."""

import os
from collections.abc import Iterator
from typing import Any

import click

from mnema.sdk import cli, text
from mnema_features.notes import notes
from mnema_features.notes.listing import Notes, list_notes
from mnema_features.notes.private_names import edit_names
from mnema_features.recall.cues import Cues
from mnema_features.recall.options import cued, replacing
from mnema_features.terminal.free_text import takes_text


@click.command(cls=takes_text("notes", remove="retract ID --reason WHY"))
@click.argument("content", metavar="[TEXT]", required=False)
@cued
@click.option("--type", help="What sort of note it is.")
@replacing
@cli.dated
@click.option("--sealed", is_flag=True, help="Encrypt it, so that it can be forgotten.")
@cli.long_text
@cli.scope(None, "The tree to write to; private by default.")
@cli.writes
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
    said = cli.body(content, stdin, body_file)
    project, actor, cwd = cli.project(), cli.actor(which), os.getcwd()
    result = notes.add_memory(project, actor, said, Cues(**cues), cwd, scope, replaces, sealed)
    cli.emit(result, as_json, cli.written)


@click.command()
@click.argument("about")
@click.option("--topic", required=True, help="A short label.")
@click.option("--text", "said", metavar="TEXT", help="What was observed.")
@replacing
@cli.dated
@cued
@cli.long_text
@cli.scope(None, "The tree to write to; private by default.")
@cli.writes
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
    body = cli.body(said, stdin, body_file)
    project, actor, cwd = cli.project(), cli.actor(which), os.getcwd()
    result = notes.add_observation(
        project, actor, about, topic, body, Cues(**cues), cwd, scope, replaces
    )
    cli.emit(result, as_json, cli.written)


@click.group("notes", invoke_without_command=True)
@click.option("--tag", help="Only notes with this tag.")
@click.option("--type", help="Only notes of this type.")
@click.option(
    "--limit", type=click.IntRange(1, 10**9), default=100, show_default=True, help="How many."
)
@cli.scope(None, "Only this tree.")
@cli.as_json
def notes_group(
    tag: str | None, type: str | None, limit: int, scope: str | None, as_json: bool
) -> None:
    """List the notes."""
    if not click.get_current_context().invoked_subcommand:
        cli.emit(list_notes(cli.project(), scope, tag, type, limit), as_json, _lines)


@notes_group.command("import")
@click.argument("file", metavar="FILE|-")
@cli.writes
def import_memory(file: str, which: str | None, as_json: bool) -> None:
    """Copy a host's memory file into the private tree, sealed."""
    said = cli.body(None, False, file) or ""
    cli.emit(notes.import_memory(cli.project(), cli.actor(which), said), as_json, cli.written)


@click.command()
@click.argument("id")
@click.option("--reason", required=True, help="Why.")
@cli.writes
def retract(id: str, reason: str, which: str | None, as_json: bool) -> None:
    """Withdraw a note of your own."""
    cli.emit(notes.retract(cli.project(), cli.actor(which), id, reason), as_json, cli.written)


@click.command()
@click.argument("id")
@cli.writes
def forget(id: str, which: str | None, as_json: bool) -> None:
    """Destroy a sealed note's key, and its words with it."""
    cli.emit(notes.forget(cli.project(), cli.actor(which), id), as_json, cli.written)


@click.command("private-names")
@click.option("--add", metavar="NAME", multiple=True, help="Add a name.")
@click.option("--remove", metavar="NAME", multiple=True, help="Remove a name.")
@cli.as_json
@cli.person_only("Reading or changing the private list")
def private_names(add: tuple[str, ...], remove: tuple[str, ...], as_json: bool) -> None:
    """List the names that no note and nothing public may hold."""
    cli.emit(edit_names(add, remove), as_json, lambda found: found.names or ["No names."])


def _lines(found: Notes) -> Iterator[str]:
    for note in found.notes:
        yield cli.Heading(f"{text.line(note.label)}  {note.at[:10]}  {note.standing}")
        yield from cli.block(text.line(note.text, 300))
        cues = {"recall": note.recall, "at": note.paths, "before": note.commands, "tags": note.tags}
        if said := [f"{name}: {', '.join(values)}" for name, values in cues.items() if values]:
            yield f"    {text.line('; '.join(said))}"
        if note.situations:
            yield f"    situations: {text.line('; '.join(note.situations))}"
    if not found.notes:
        yield 'No notes. To add one: mnema memory "TEXT" --situation "A REQUEST"'
