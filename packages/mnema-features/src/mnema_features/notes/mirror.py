"""Copies what an agent puts in its host's own memory into the private tree, sealed.

The hook uses only what it is handed. It never opens a host's files.
"""

import os
import re

from mnema.plugin import Answer, Context, MemoryWritten
from mnema.sdk import Actor, MnemaError, Project, content, credentials, rels
from mnema.sdk.results import WriteResult
from mnema_features.notes import writing
from mnema_features.recall.similarity import same

MIRRORS = "mirrors"
FRONT_MATTER = r"(?s)\A---[ \t]*\n(.*?)\n---[ \t]*(?:\n|\Z)"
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


def copy(project: Project, actor: Actor, said: str, source: str | None) -> WriteResult | None:
    """None for an index of other notes, or a note about the person.

    A later text from the same source replaces the earlier one.
    """
    said = said.removeprefix("\ufeff").replace("\r\n", "\n")
    front = re.match(FRONT_MATTER, said)
    body = said[front.end() :] if front else said
    if front and re.search(ABOUT_THE_PERSON, front[1]):
        return None
    if all(re.fullmatch(INDEX_LINE, line) for line in body.split("\n")):
        return None
    about = front and re.search(r"(?m)^description:[ \t]*(\S.*)", front[1])
    title = f"{about[1].strip(chr(34))}\n" if about and about[1] not in body else ""
    note = writing.blank("memory", content("note", credentials.mask(title + body.strip())))
    held = [e for tree in project.trees("private") for e in tree.links(target=source, rel=MIRRORS)]
    standing = [
        item
        for e in held
        if (item := project.item(e.subject, "private")) and item.state == "active"
    ]
    twin = same(project, note._replace(scope="private"), sealed=True)
    old = standing[-1].id if standing and standing[-1] != twin else None
    origin = (MIRRORS, source) if source else (rels.IMPORTED, "a file")
    return writing.add(project, actor, note, [origin], "private", old, sealed=True)


def bring_in(project: Project, actor: Actor, said: str) -> WriteResult:
    """The manual move, for a file that a person points at."""
    if not (copied := copy(project.require(), actor, said, None)):
        raise MnemaError("nothing was imported: the text is empty, an index, or about the person")
    return copied
