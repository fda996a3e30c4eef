"""Turns the bytes of a person's text file into text."""

from mnema.errors import MnemaError

UNICODE = ["utf_8", "utf_16", "utf_32"]
# How the byte order mark of a damaged Unicode file reads in Windows-1252.
GARBLED_MARKS = ("ï»¿", "ÿþ", "þÿ")


def decode(data: bytes, name: str, guess: bool = False) -> str:
    """The text of a file in UTF-8, UTF-16, or UTF-32 with a byte order mark, with LF ends.

    `guess` allows Windows-1252 too, which nearly any bytes pass for. `name` is for the error.
    """
    from charset_normalizer import from_bytes

    encodings = [*UNICODE, "cp1252"] if guess else UNICODE
    if data.count(0) > len(data) // 4:
        # Only UTF-16 and UTF-32 text holds NUL bytes. The library would take them for UTF-8.
        unmarked = "utf_16_le" if data[1::2].count(0) > data[::2].count(0) else "utf_16_be"
        encodings = ["utf_16", "utf_32", unmarked]
    # An empty sample turns off the scoring of how much the text looks like prose, by which short
    # or symbol-heavy UTF-8 loses to other encodings. A charset that the text names is ignored.
    match = from_bytes(
        data, cp_isolation=encodings, steps=1, chunk_size=0, preemptive_behaviour=False
    ).best()
    text = str(match)
    if not match or "\0" in text or (match.encoding == "cp1252" and text.startswith(GARBLED_MARKS)):
        raise MnemaError(f"{name} is not UTF-8 or UTF-16 text; save it as UTF-8 and try again")
    return text.replace("\r\n", "\n").replace("\r", "\n")
