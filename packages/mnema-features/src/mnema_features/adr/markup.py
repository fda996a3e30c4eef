"""The markup languages that are read. Each becomes Markdown with front matter."""

import re

from mnema.sdk import errors, text_checks
from mnema_features.adr import asciidoc, front
from mnema_features.adr.document import Page

MARKDOWN = (".md", ".markdown", ".mdx", ".mdown", ".mdc")
ASCIIDOC, RST = (".adoc", ".asciidoc"), (".rst", ".rest")
READ = MARKDOWN + ASCIIDOC + RST
# A record in one of these is reported, so that it is not missed.
NOT_READ = (".txt", ".org", ".textile", ".wiki", ".html", ".pdf", ".doc", ".docx", ".odt")
EMBEDDED = re.compile(r"\bdata:[\w.+-]{1,40}/[\w.+-]{1,80}(?:;[\w=-]{1,40}){0,3};base64,[\w+/=%-]+")


def page(source: str, path: str) -> Page:
    """A file's fields and text, by the language that its name says. Raises MnemaError."""
    source, embedded = without_embedded(source), EMBEDDED.search(source)
    if path.lower().endswith(ASCIIDOC + RST):
        require_short(source)
    matter, body = front.split(source) if not path.lower().endswith(RST) else ({}, source)
    found = Page({}, body, [])
    if path.lower().endswith(ASCIIDOC):
        found = asciidoc.page(body)
    elif path.lower().endswith(RST):
        from mnema_features.adr import rst

        found = rst.page(body)
    left_out = ["The bytes of an embedded image or file are left out."] if embedded else []
    return Page(matter | found.matter, found.body, found.notes + left_out)


def as_markdown(source: str, path: str) -> str:
    """A file's text, with its front matter if it is Markdown already."""
    is_other = path.lower().endswith(ASCIIDOC + RST)
    return page(source, path).body if is_other else without_embedded(source)


def without_embedded(source: str) -> str:
    """A text without the bytes of the images in it."""
    return EMBEDDED.sub("embedded", source)


def require_short(body: str) -> None:
    """Raise for a text that is too long to record, before time is spent on parsing it."""
    if len(body) > 2 * text_checks.MAX_TEXT:
        raise errors.LimitError("it is over the limit of 64 KiB a text field; shorten it")
