"""Finds the files to import and reads them. Nothing here writes."""

import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from mnema.sdk import Item, MnemaError, Project, content, decode, errors, optional, rels
from mnema.sdk.addresses import in_own_checkout
from mnema_features.adr import markup, naming, reading, rule_files, rule_words
from mnema_features.adr.document import Document, NotADecisionError

# Embedded images make a file far larger than its text.
MAX_FILE_BYTES = 16 << 20
MAX_FOLDER_DEPTH = 64


@dataclass(eq=False)
class Source:
    """A file, or one rule of it. `shown` is its name to the user, and `name` to the record.

    `markdown` is the file's text, and `globs` its scope as it is written. Where the record has
    its decision already, `recorded_as` is that one's file, and `changes` are its new texts.
    """

    path: str
    shown: str
    name: str
    document: Document | None = None
    action: str = "skipped"
    item: Item | None = None
    notes: list[str] = field(default_factory=list)
    related: dict[str, "Source"] = field(default_factory=dict)
    markdown: str = ""
    is_outside: bool = False
    has_rules: bool = False
    globs: tuple[str, ...] = ()
    recorded_as: str | None = None
    has_moved: bool = False
    changes: dict[str, str] = field(default_factory=dict)

    @property
    def is_its_file(self) -> bool:
        """Whether its decision was imported from this file before, and not from a copy."""
        return self.has_moved or self.recorded_as == self.name

    def fail(self, why: object) -> None:
        self.action = "failed"
        self.notes.append(f"Not imported: {why}.")


def read(project: Project, paths: Sequence[str], cwd: str, as_rules: bool = False) -> list[Source]:
    """The sources in the given files and folders. A file that is reached twice is read once.

    With `as_rules`, each file is read as instructions for agents, whatever its name.
    """
    found: dict[str, str] = {}
    named = {os.path.realpath(os.path.join(cwd, typed)) for typed in paths}
    for typed in paths:
        start = os.path.join(cwd, typed)
        if not os.path.exists(start):
            raise MnemaError(f"there is no file or folder {typed}; nothing was imported")
        for path in _walk(os.path.realpath(start)) if os.path.isdir(start) else [start]:
            found.setdefault(os.path.realpath(path), path)
    if not found:
        raise MnemaError(f"there is no Markdown file in {', '.join(paths)}; name an ADR folder")
    root = project.root if project.exists or as_rules else None
    sources = []
    for real, path in found.items():
        name = _relative_to(in_own_checkout(project, real), root)
        file = Source(real, shown(real, cwd), name or os.path.basename(real), is_outside=not name)
        has_rules = as_rules or rule_files.is_rule_file(path.replace(os.sep, "/"))
        has_rules = has_rules or bool(name and _was_read_as_rules(project, name))
        sources += of_file(file, partial(read_bytes, real), has_rules, real in named)
    return sources


def shown(path: str, cwd: str) -> str:
    """A path as the user sees it: relative if it is below the working folder."""
    return _relative_to(path, os.path.realpath(cwd)) or path


def _was_read_as_rules(project: Project, name: str) -> bool:
    links = [
        link for tree in project.trees() for link in tree.links(rel=rels.IMPORTED, target=name)
    ]
    items = project.tree(links[0].scope).items(id=links[0].subject, raw=True) if links else []
    return any(rule_words(item.body) for item in items)


def _relative_to(path: str, folder: str | None) -> str | None:
    inside = folder and path.startswith(os.path.join(folder, ""))
    return os.path.relpath(path, folder).replace(os.sep, "/") if inside else None


def _walk(start: str) -> Iterator[str]:
    """The markup files below a folder.

    Links to folders are not followed, nor links to files elsewhere, which may be private.
    """

    def refuse(error: OSError) -> None:
        raise MnemaError(f"cannot read {error.filename}: {error.strerror}; nothing was imported")

    for folder, folders, names in os.walk(start, onerror=refuse):
        kept = [name for name in folders if not name.startswith(".") and name != "node_modules"]
        depth = folder.count(os.sep) - start.count(os.sep)
        folders[:] = sorted(kept) if depth < MAX_FOLDER_DEPTH else []
        for name in sorted(names):
            path = os.path.join(folder, name)
            is_unread = name.lower().endswith(markup.NOT_READ) and naming.read("", name).marked
            wanted = name.lower().endswith(markup.READ) or is_unread
            if wanted and not name.startswith(".") and _relative_to(os.path.realpath(path), start):
                yield path


def of_file(source: Source, load: Callable[[], bytes], as_rules: bool, named: bool) -> list[Source]:
    """A source for each document in a file. If it has none, `source` itself, with the reason."""
    source.has_rules = as_rules
    try:
        is_text = named and source.path.lower().endswith(".txt")
        if source.path.lower().endswith(markup.NOT_READ) and not (as_rules or is_text):
            raise NotADecisionError("only Markdown, reStructuredText and AsciiDoc are read")
        if len(data := load()) > MAX_FILE_BYTES:
            raise errors.LimitError("it is over the limit of 64 KiB a text field; shorten it")
        source.markdown = decode.decode(data, "it", guess=True)
        if as_rules:
            documents = rule_files.read(
                markup.as_markdown(source.markdown, source.path), source.name
            )
        else:
            documents = [reading.read(source.markdown, source.path, named)]
    except NotADecisionError as why:
        source.notes.append(f"Not a decision: {why}.")
    except MnemaError as error:
        source.fail(error)
    except OSError as error:
        source.fail(error.strerror)
    else:
        return [_screened(replace(source, notes=[], related={}), one) for one in documents]
    return [source]


def read_bytes(path: str) -> bytes:
    """A file's bytes, up to one more than the limit."""
    if not os.path.isfile(path):
        raise MnemaError("it is not a regular file")
    with open(path, "rb") as file:
        return file.read(MAX_FILE_BYTES + 1)


def _screened(source: Source, document: Document) -> Source:
    """The source with its document, or failed if the text cannot be recorded.

    Such text is not reported either, since it may hold a credential.
    """
    try:
        source.document = document._replace(
            title=content("title", document.title),
            rationale=content("rationale", document.rationale),
            alternatives=optional("alternatives", document.alternatives),
            notes=[content("metadata", note) for note in document.notes],
        )
    except MnemaError as error:
        source.fail(error)
    else:
        source.action, source.notes = "new", list(document.notes)
        source.globs = tuple(document.governs)
    return source
