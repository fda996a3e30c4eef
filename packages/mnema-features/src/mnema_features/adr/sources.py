"""Finds the files to import and reads them. Nothing here writes."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from mnema.decode import decode
from mnema.errors import LimitError, MnemaError
from mnema.model.items import Item
from mnema.project.project import Project
from mnema.project.text_checks import content, optional
from mnema_features.adr import bullets, reading
from mnema_features.adr.document import Document, NotADecisionError

MARKDOWN = (".md", ".markdown", ".mdx", ".mdown")
OTHER_MARKUP = (".adoc", ".asciidoc", ".rst")
MAX_FILE = 2 << 20


@dataclass(eq=False)
class Source:
    """A file, or one rule of it. `shown` is its name to the user, and `name` to the record."""

    path: str
    shown: str
    name: str
    document: Document | None = None
    action: str = "skipped"
    item: Item | None = None
    notes: list[str] = field(default_factory=list)
    related: dict[str, "Source"] = field(default_factory=dict)

    def fail(self, why: object) -> None:
        self.action = "failed"
        self.notes.append(f"Not imported: {why}.")


def read(project: Project, paths: Sequence[str], cwd: str) -> list[Source]:
    found: dict[str, str] = {}
    for typed in paths:
        start = os.path.join(cwd, typed)
        if not os.path.exists(start):
            raise MnemaError(f"there is no file or folder {typed}; nothing was imported")
        for path in _walk(os.path.realpath(start)) if os.path.isdir(start) else [start]:
            found.setdefault(os.path.realpath(path), path)
    if not found:
        raise MnemaError(f"there is no Markdown file in {', '.join(paths)}; name an ADR folder")
    root = project.root if project.exists else None
    return [
        each
        for real, path in found.items()
        for each in _read(
            path, real, shown(real, cwd), _under(real, root) or os.path.basename(real)
        )
    ]


def shown(path: str, cwd: str) -> str:
    return _under(path, os.path.realpath(cwd)) or path


def _under(path: str, folder: str | None) -> str | None:
    inside = folder and path.startswith(os.path.join(folder, ""))
    return os.path.relpath(path, folder).replace(os.sep, "/") if inside else None


def _walk(start: str) -> Iterator[str]:
    """Links to folders are not followed, nor links to files elsewhere, which may be private."""

    def refuse(error: OSError) -> None:
        raise MnemaError(f"cannot read {error.filename}: {error.strerror}; nothing was imported")

    for folder, folders, names in os.walk(start, onerror=refuse):
        kept = sorted(each for each in folders if each[0] != "." and each != "node_modules")
        folders[:] = kept if folder.count(os.sep) - start.count(os.sep) < 64 else []
        for name in sorted(names):
            path = os.path.join(folder, name)
            wanted = name.lower().endswith(MARKDOWN + OTHER_MARKUP) and name[0] != "."
            if wanted and _under(os.path.realpath(path), start):
                yield path


def _read(path: str, real: str, shown: str, name: str) -> list[Source]:
    source = Source(real, shown, name)
    try:
        if real.lower().endswith(OTHER_MARKUP):
            raise NotADecisionError("only Markdown is read")
        said = decode(_bytes(real), "it", guess=True)
        rules = bullets.NAMES.fullmatch(os.path.basename(path))
        documents = bullets.read(said) if rules else [reading.read(said, real)]
    except NotADecisionError as why:
        source.notes.append(f"Not a decision: {why}.")
    except MnemaError as error:
        source.fail(error)
    except OSError as error:
        source.fail(error.strerror)
    else:
        return [_screened(Source(real, shown, name), each) for each in documents]
    return [source]


def _bytes(path: str) -> bytes:
    if not os.path.isfile(path):
        raise MnemaError("it is not a regular file")
    with open(path, "rb") as file:
        data = file.read(MAX_FILE + 1)
    if len(data) > MAX_FILE:
        raise LimitError("it is over the limit of 64 KiB a text field; shorten it")
    return data


def _screened(source: Source, document: Document) -> Source:
    """Text that cannot be recorded is not reported either, since it may hold a credential."""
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
    return source
