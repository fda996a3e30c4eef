"""Copies what an agent puts in its host's own memory into the private tree, sealed.

The hook uses only what it is handed. It never opens a host's files.
"""

import os
import re

from mnema.plugin import Answer, Context, MemoryWritten
from mnema.sdk import Actor, Item, MnemaError, Project, content, credentials, rels
from mnema_features.notes.storing import Stored, new_note, same_note, store

MIRRORS = "mirrors"
FRONT_MATTER = r"(?s)\A---[ \t]*\n(.*?)\n---[ \t]*(?:\n|\Z)"
DESCRIPTION = r"(?m)^description:[ \t]*(\S.*)"
ABOUT_THE_PERSON = r"""(?m)^\s*type:\s*["']?user["']?\s*$"""
INDEX_LINE = r"\s*(?:#.*|[-*]\s*\[[^\]]*\]\([^)]*\).*)?"


def mirror(moment: MemoryWritten, context: Context) -> Answer | None:
    """Copy a memory that an agent has just written, and warn if it cannot be."""
    try:
        source = f"{context.host}/{os.path.basename(moment.path)}"
        copy(context.project, context.actor, moment.content, source)
    except MnemaError as error:
        return Answer(warning=f"mnema did not copy that memory: {error}")
    return None


def copy(project: Project, actor: Actor, said: str, source: str | None) -> Stored | None:
    """Store a memory file's text, in place of an earlier text from the same source."""
    if not (said := _worth_copying(said)):
        return None
    note = new_note("memory", content("note", credentials.mask(said)))._replace(scope="private")
    earlier = _last_copy(project, source)
    replaces = earlier.id if earlier and earlier != same_note(project, note, sealed=True) else None
    origin = (MIRRORS, source) if source else (rels.IMPORTED, "a file")
    return store(project, actor, note, [origin], "private", replaces, sealed=True)


def _worth_copying(said: str) -> str:
    """A file's description and body. Nothing for an index, or a note about the person."""
    said = said.removeprefix("\ufeff").replace("\r\n", "\n")
    found = re.match(FRONT_MATTER, said)
    front, body = (found[1], said[found.end() :]) if found else ("", said)
    is_index = all(re.fullmatch(INDEX_LINE, line) for line in body.split("\n"))
    if is_index or re.search(ABOUT_THE_PERSON, front):
        return ""
    description = re.search(DESCRIPTION, front)
    if description and description[1] not in body:
        return description[1].strip('"') + "\n" + body.strip()
    return body.strip()


def _last_copy(project: Project, source: str | None) -> Item | None:
    trees = project.trees("private") if source else []
    links = [link for tree in trees for link in tree.links(target=source, rel=MIRRORS)]
    copies = (project.item(link.subject, "private") for link in reversed(links))
    return next((note for note in copies if note and note.state == "active"), None)
