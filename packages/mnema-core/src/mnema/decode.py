"""People's text files, as their editors save them."""

import codecs

from mnema.errors import MnemaError

MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)


def decode(data: bytes, name: str, guess: bool = False) -> str:
    """Text with LF line ends, from UTF-8 or UTF-16; with `guess`, from Windows-1252 too."""
    marked = [encoding for mark, encoding in MARKS if data.startswith(mark)][:1]
    if not marked and data.count(0) > len(data) // 4:
        marked = ["utf-16-le" if data[1::2].count(0) > data[::2].count(0) else "utf-16-be"]
    for encoding in marked or ["utf-8", *["cp1252"] * guess]:
        try:
            said = data.decode(encoding)
        except UnicodeDecodeError:
            continue
        if "\0" not in said:
            return said.replace("\r\n", "\n").replace("\r", "\n")
    raise MnemaError(f"{name} is not UTF-8 or UTF-16 text; save it as UTF-8 and try again")
