import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mnema.decode import decode
from mnema.errors import MnemaError
from mnema.project import privacy

WESTERN = [
    "",
    "é",
    "Zoë\n",
    "Größe zählt.",
    "Décision : « coût » élevé, 5 €",
    "¿Por qué? ¡Sí, señor!",
    "Päätös on hyväksytty, ääkköset.\n" * 200,
    "“Quoted” — ±5° ½ ™…",
    "#!$%^&*()+~`@",
    "\x1b[1mBold\x1b[0m\x07\x08\x0c",
    "# coding: cp1252\nGröße",
]
OTHER = ["理由", "🎉🚀✅❌", "┌──┬──┐\n│a │b │\n└──┴──┘", "|✓|✗|\n|→|≤|\n" * 300, "Решение", "ÿþ"]


@pytest.mark.parametrize("guess", [False, True])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
def test_unicode_with_a_byte_order_mark(encoding, guess):
    for text in WESTERN + OTHER:
        assert decode(f"\ufeff{text}".encode(encoding), "it", guess) == text


@pytest.mark.parametrize("guess", [False, True])
@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_mostly_latin_utf16_needs_no_byte_order_mark(encoding, guess):
    for text in [*WESTERN, "Ø", "The reason: 理由 🎉"]:
        assert decode(text.encode(encoding), "it", guess) == text


@pytest.mark.parametrize("guess", [False, True])
def test_utf8_need_not_look_like_prose(guess):
    for text in WESTERN + OTHER:
        assert decode(text.encode(), "it", guess) == text


@given(st.text(st.characters(codec="utf-8", exclude_characters="\0\r\ufeff")), st.booleans())
def test_any_utf8_reads_back(text, guess):
    assert decode(text.encode(), "it", guess) == text


def test_windows_1252_is_read_only_on_request():
    for text in WESTERN:
        assert decode(text.encode("cp1252"), "it", guess=True) == text
    with pytest.raises(MnemaError, match="save it as UTF-8"):
        decode(b"caf\xe9", "it")


def test_line_ends_become_lf():
    assert decode(b"a\r\nb\rc\n", "it") == "a\nb\nc\n"


@pytest.mark.parametrize(
    "data",
    [
        b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR",
        b"\x81\x8d\xff\xfa",
        b"a stray\0",
        b"\xef\xbb\xbfcaf\xe9",
        b"\xff\xfe\x06t1",
        "Why not.".encode("utf-32-le"),
        "Why\0not.".encode("utf-16-le"),
        bytes(64),
    ],
    ids=[
        "image",
        "junk",
        "NUL",
        "bad UTF-8",
        "cut UTF-16",
        "bare UTF-32",
        "NUL in UTF-16",
        "zeros",
    ],
)
def test_other_bytes_are_refused(data):
    with pytest.raises(MnemaError, match=r"^a\.md is not UTF-8 or UTF-16 text; save it as UTF-8"):
        decode(data, "a.md", guess=True)


def test_no_list_of_private_names_loads_no_decoder(repo):
    script = (
        f"import sys, {privacy.__name__} as privacy; "
        "print(privacy.names(), 'charset_normalizer' in sys.modules)"
    )
    assert repo.run(sys.executable, "-c", script).out.strip() == "[] False"
