"""Lets a person write a decision's texts in their own editor, as one Markdown file."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from typing import TYPE_CHECKING, NamedTuple

import click

from mnema.sdk import MnemaError, cli

if TYPE_CHECKING:
    from pathlib import Path

HINTS = {
    "title": "what was decided, in a line",
    "rule": "what to do, in a sentence or two; optional",
    "rationale": "why, in Markdown",
    "alternatives": "what was turned down; optional",
}
INSTRUCTIONS = (
    "<!-- Write under each heading, and keep the headings' lines. Save and close to go on.\n"
    "     To stop, close without saving. -->"
)


class Texts(NamedTuple):
    """A decision's texts. One that it lacks is empty."""

    title: str = ""
    rule: str = ""
    rationale: str = ""
    alternatives: str = ""


@contextmanager
def editing(texts: Texts) -> Iterator[Texts]:
    """A decision's texts as the person leaves them. One that they did not change is as given."""
    mark = _unused_mark(texts)
    with editing_text(_document(texts, mark)) as typed:
        yield _parse(typed, mark, texts)


def blank_draft(instructions: str) -> str:
    """A file for a new decision's texts, under a comment that says what to do with it."""
    return _document(Texts(), _unused_mark(Texts()), instructions)


def read_draft(typed: str) -> Texts:
    """The texts in a blank draft that was filled in. Raises MnemaError if it was spoilt."""
    return _parse(typed, _unused_mark(Texts()), Texts())


@contextmanager
def editing_text(text: str) -> Iterator[str]:
    """A text as the person leaves it in $VISUAL or $EDITOR.

    If the block raises, what was typed stays in a file that the error names.
    """
    import tempfile
    from pathlib import Path

    offered = text.encode()
    handle, name = tempfile.mkstemp(prefix="mnema-draft-", suffix=".md")
    os.close(handle)
    draft, kept = Path(name), False
    try:
        yield _typed(draft, offered)
    except BaseException as error:
        typed = draft.read_bytes() if draft.exists() else b""
        kept = typed != offered and bool(typed.strip())
        if kept and isinstance(error, MnemaError):
            error.args = (f"{error}\nWhat you typed is kept in {draft}",)
        elif kept:
            click.echo(f"What you typed is kept in {draft}", err=True)
        raise
    finally:
        if not kept:
            draft.unlink(missing_ok=True)


def _unused_mark(texts: Texts) -> str:
    """The word that tells our headings from any in the texts."""
    marks = (f"mnema{number or ''}" for number in count())
    said = "\n".join(texts).casefold()
    return next(mark for mark in marks if f"<!-- {mark}:" not in said)


def _document(texts: Texts, mark: str, instructions: str = INSTRUCTIONS) -> str:
    sections = (
        f"# {field.capitalize()} <!-- {mark}: {HINTS[field]} -->\n\n{_tidy(text)}\n"
        for field, text in texts._asdict().items()
    )
    return "\n".join([f"{instructions}\n", *sections])


def _typed(draft: "Path", offered: bytes) -> str:
    draft.write_bytes(offered)
    # Dated back, so that a save shows on a file system with coarse times too.
    earlier = draft.stat().st_mtime - 10
    os.utime(draft, (earlier, earlier))
    before = draft.stat().st_mtime_ns
    try:
        click.edit(filename=str(draft))
    except (click.ClickException, ValueError) as error:
        raise MnemaError(
            f"the editor failed ({error}), so nothing was written; "
            "$VISUAL or $EDITOR names the one to use"
        ) from None
    if draft.exists() and draft.stat().st_mtime_ns == before:
        raise MnemaError(
            "the file was not saved, so nothing was written; "
            "an editor with a window must be told to wait, as in EDITOR='code --wait'"
        )
    return cli.read_text(str(draft)) if draft.exists() and draft.stat().st_size else ""


def _parse(typed: str, mark: str, given: Texts) -> Texts:
    heading = rf"(?im)^#+ *({'|'.join(Texts._fields)}) *<!-- {mark}:.*?-->"
    above, *parts = re.split(heading, typed)
    fields = [field.lower() for field in parts[::2]]
    stray = re.sub(r"(?s)<!--.*?-->", "", above).strip()
    if not stray and not "".join(parts[1::2]).strip():
        raise MnemaError("the file was left empty, so nothing was written")
    for field in Texts._fields:
        # Were a lost heading allowed, its text would silently join the one above.
        if fields.count(field) != 1:
            raise MnemaError(
                f"the line `# {field.capitalize()} <!-- {mark}: ... -->` must be there once, "
                "so nothing was written; keep the headings' lines as they are"
            )
    if stray:
        raise MnemaError("there is text above the first heading, so nothing was written")
    found = dict(zip(fields, map(_tidy, parts[1::2]), strict=True))
    changed = {field: new for field, new in found.items() if new != _tidy(getattr(given, field))}
    for field in changed.keys() & {"title", "rule"}:
        changed[field] = " ".join(changed[field].split())
    return given._replace(**changed)


def _tidy(text: str) -> str:
    """The text with LF ends and no blank lines around it. Its first line keeps its indent."""
    return re.sub(r"\A\s*\n", "", re.sub(r"\r\n?", "\n", text)).rstrip()
