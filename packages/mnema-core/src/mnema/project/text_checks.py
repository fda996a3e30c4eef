"""What may be signed. The log is for good, so every text is screened before it is written."""

import unicodedata
from collections.abc import Iterator

from mnema import text
from mnema.errors import LimitError, MnemaError
from mnema.project import credentials

MAX_TEXT = 65_536
OUR_WORDS = ("from", "to", "action", "rel", "adr")


def screen(name: str, value: object) -> None:
    """Raises MnemaError for text that must not be recorded, without repeating the text."""
    for field, said in _texts(name, value):
        _screen_text(field, said)


def screen_note(value: object) -> None:
    """Screen a note, more strictly than other text: it is written unasked and may be promoted."""
    from mnema.project import privacy

    screen("note", value)
    _screen_names(value)
    if any(privacy.has_address(said) for _, said in _texts("", value)):
        raise MnemaError(
            "the note holds a live network address; nothing was written, so name the machine by "
            "its role, or put `version` before a version number"
        )


def screen_public(payload: object) -> list[str]:
    """Screen text for the public tree: a private name raises MnemaError. Returns warnings."""
    from mnema.project import privacy

    _screen_names(payload)
    if any(privacy.has_email(said) for _, said in _texts("", payload)):
        return ["The text holds an e-mail address, and the public record is shared for good."]
    return []


def screen_remark(payload: object) -> None:
    """Screen an agent's words on another entry, which quarantine could not hide alone."""
    from mnema.model import lint

    if tripped := next(
        filter(None, (lint.injection_reason(said) for _, said in _texts("", payload))), None
    ):
        raise MnemaError(f"that holds {tripped}; nothing was written, so say it another way")


def content(name: str, value: str | None) -> str:
    """A text as it will be stored: trimmed, in NFC, with LF. Raises MnemaError if it is empty."""
    screen(name, value)
    said = unicodedata.normalize("NFC", value or "").replace("\r\n", "\n").strip()
    if all(char.isspace() or text.hidden(char) for char in said):
        raise MnemaError(f"the {name} is empty; give it some text")
    return said


def optional(name: str, value: str | None) -> str | None:
    """As `content`, but None for an empty text."""
    return content(name, value) if value and value.strip() else None


def _screen_text(name: str, value: str) -> None:
    if len(value) > MAX_TEXT or len(value.encode("utf-8", "replace")) > MAX_TEXT:
        raise LimitError(f"the {name} is over the limit of 64 KiB a text field; shorten it")
    for char in () if value.isascii() else set(value):
        category = unicodedata.category(char)
        if category == "Cs":
            raise MnemaError(f"the {name} is not valid UTF-8; convert it and try again")
        # Another reader's Unicode tables might normalise it, and then refuse the line.
        if category == "Cn" and not text.is_emoji(char):
            raise MnemaError(
                f"the {name} holds U+{ord(char):04X}, which Unicode {unicodedata.unidata_version} "
                "leaves unassigned; remove it"
            )
    if found := credentials.find(value):
        raise MnemaError(
            f"the {name} holds what looks like {found}, and the record is permanent; "
            "nothing was written, so take it out and try again"
        )


def _screen_names(value: object) -> None:
    from mnema.project import privacy

    private = privacy.names()
    typed = (said for field, said in _texts("", value) if field not in OUR_WORDS)
    if private and any(privacy.names_any(said, private) for said in typed):
        raise MnemaError(
            "the text holds a name on your private list; nothing was written, so take it out, or "
            "see `mnema private-names`"
        )


def _texts(name: str, value: object) -> Iterator[tuple[str, str]]:
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from _texts(key, inner)
    elif isinstance(value, list | tuple):
        for inner in value:
            yield from _texts(name, inner)
    elif isinstance(value, str):
        yield name, value
