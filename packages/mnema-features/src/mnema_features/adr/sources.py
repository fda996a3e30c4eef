"""Finds the files to import and reads them. Nothing here writes."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from mnema.sdk import Item, MnemaError, Project, content, decode, errors, optional
from mnema.sdk.addresses import in_own_checkout
from mnema_features.adr import reading, rule_files
from mnema_features.adr.document import Document, NotADecisionError

MARKDOWN = (".md", ".markdown", ".mdx", ".mdown", ".mdc")
OTHER_MARKUP = (".adoc", ".asciidoc", ".rst")
MAX_FILE_BYTES = 2 << 20
MAX_FOLDER_DEPTH = 64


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
    markdown: str = ""

    def fail(self, why: object) -> None:
        self.action = "failed"
        self.notes.append(f"Not imported: {why}.")


def read(project: Project, paths: Sequence[str], cwd: str, as_rules: bool = False) -> list[Source]:
    """The sources in the given files and folders. A file that is reached twice is read once.

    With `as_rules`, each file is read as instructions for agents, whatever its name.
    """
    found: dict[str, str] = {}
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
        name = _relative_to(in_own_checkout(project, real), root) or os.path.basename(real)
        sources += _read_file(path, real, shown(real, cwd), name, as_rules)
    return sources


def shown(path: str, cwd: str) -> str:
    """A path as the user sees it: relative if it is below the working folder."""
    return _relative_to(path, os.path.realpath(cwd)) or path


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
            wanted = name.lower().endswith(MARKDOWN + OTHER_MARKUP) and not name.startswith(".")
            if wanted and _relative_to(os.path.realpath(path), start):
                yield path


def _read_file(path: str, real: str, shown: str, name: str, as_rules: bool) -> list[Source]:
    source = Source(real, shown, name)
    try:
        if real.lower().endswith(OTHER_MARKUP):
            raise NotADecisionError("only Markdown is read")
        markdown = decode.decode(_read_bytes(real), "it", guess=True)
        if as_rules or rule_files.is_rule_file(path.replace(os.sep, "/")):
            documents = rule_files.read(markdown, name)
        else:
            documents = [reading.read(markdown, real)]
    except NotADecisionError as why:
        source.notes.append(f"Not a decision: {why}.")
    except MnemaError as error:
        source.fail(error)
    except OSError as error:
        source.fail(error.strerror)
    else:
        return [_screened(Source(real, shown, name, markdown=markdown), one) for one in documents]
    return [source]


def _read_bytes(path: str) -> bytes:
    if not os.path.isfile(path):
        raise MnemaError("it is not a regular file")
    with open(path, "rb") as file:
        data = file.read(MAX_FILE_BYTES + 1)
    if len(data) > MAX_FILE_BYTES:
        raise errors.LimitError("it is over the limit of 64 KiB a text field; shorten it")
    return data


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
    return source
