"""Canonical JSON, the one way to write each value: RFC 8785 over strings in NFC."""

import json
import unicodedata
from typing import Any, NoReturn

MAX_DEPTH = 64
MAX_LINE = 1 << 20
SAFE_INTEGER = 2**53 - 1


class NotCanonicalError(ValueError):
    """The bytes are JSON, but not in canonical form."""


def dumps(value: Any) -> bytes:
    """A value's canonical bytes. Raises ValueError if it has none."""
    import rfc8785

    return rfc8785.dumps(_normal(value, MAX_DEPTH))


def loads(raw: bytes) -> Any:
    """Parse stored bytes. Raises ValueError, saying why, unless they are canonical."""
    try:
        text = raw.decode()
    except UnicodeDecodeError:
        raise ValueError("not UTF-8") from None
    if (value := _plainly_canonical(text)) is not None:
        return value
    values = loose(raw)
    if len(values) != 1:
        raise ValueError("not one JSON value")
    if dumps(values[0]) != raw:
        raise NotCanonicalError("not in canonical form")
    return values[0]


def loose(raw: bytes) -> list[Any]:
    """Every JSON value in the bytes, however they are spaced, ordered or broken into lines."""
    text, values, at = raw.decode("utf-8-sig"), list[Any](), 0
    try:
        while True:
            while text[at : at + 1] in (" ", "\t", "\r", "\n"):
                at += 1
            if at == len(text):
                return values
            value, at = _EXACT.raw_decode(text, at)
            values.append(value)
    except json.JSONDecodeError:
        raise ValueError("not JSON") from None
    except RecursionError:
        raise ValueError(f"nested more than {MAX_DEPTH} deep") from None


def _plainly_canonical(text: str) -> Any:
    """The value, where the json module alone can show the text canonical; else None.

    It agrees with RFC 8785, at a tenth of the cost, on small integers and below U+E000, where
    code points and UTF-16 units sort alike.
    """
    if text.count("{") + text.count("[") > MAX_DEPTH:
        return None
    if not text.isascii() and (max(text) >= "\ue000" or not unicodedata.is_normalized("NFC", text)):
        return None
    try:
        value = _PLAIN.raw_decode(text)[0]
    except ValueError:
        return None
    return value if _encode(value) == text else None


def _normal(value: Any, room: int) -> Any:
    if isinstance(value, str):
        return unicodedata.normalize("NFC", value)
    if not isinstance(value, dict | list | tuple):
        return value
    if not room:
        raise ValueError(f"nested more than {MAX_DEPTH} deep")
    if isinstance(value, dict):
        return _object([(_normal(key, 0), _normal(item, room - 1)) for key, item in value.items()])
    return [_normal(item, room - 1) for item in value]


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    made = dict(pairs)
    if len(made) != len(pairs):
        raise ValueError("an object with a repeated key")
    return made


def _integer(digits: str) -> int | float:
    number = float(digits)
    return int(number) if abs(number) <= SAFE_INTEGER else number


def _small_integer(digits: str) -> int:
    return int(digits) if len(digits) < 16 else _refuse(digits)


def _refuse(_: str) -> NoReturn:
    raise ValueError("not JSON")


_EXACT = json.JSONDecoder(object_pairs_hook=_object, parse_int=_integer, parse_constant=_refuse)
_PLAIN = json.JSONDecoder(parse_int=_small_integer, parse_float=_refuse, parse_constant=_refuse)
_encode = json.JSONEncoder(
    ensure_ascii=False, check_circular=False, sort_keys=True, separators=(",", ":")
).encode
