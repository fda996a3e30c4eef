"""Splits text into words the same way for the index and for a query."""

import re

STOP_WORDS = frozenset(
    """a about above after again all also am an and any are as at be because been before being
    between both but by can could d did do does doing don down during each few for from further had
    has have having he her here hers him his how i if in into is it its just ll m me more most my no
    nor not now of off on once only or other our ours out over own re s same she should so some such
    t than that the their them then there these they this those through to too under until up us ve
    very was we were what when where which while who whom why will with would you your""".split()  # noqa: SIM905
)
# Words that any request to a coding agent might hold, however rare they are in a small record.
EVERYDAY = frozenset(
    """add adding always back change check code create file files find first fix get give go good
    help keep know let like look make makes must need needs never new next ok okay one please put
    right run running runs see set show something still sure take tell thanks thing think try two
    update use used uses using want way work working works write yes""".split()  # noqa: SIM905
)
ARTICLES = ("a", "an", "the", "my", "our", "this", "that")
# Scripts written without spaces: Thai, kana, CJK ideographs and Hangul.
UNSPACED = "[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff]+"
# A boundary between the words of a camelCase name.
HUMP = r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})"
# Letters that carry a stroke rather than an accent, which SQLite's tokenizer leaves alone.
STROKED = str.maketrans({"ß": "ss", "ø": "o", "Ø": "O", "ł": "l", "Ł": "L", "đ": "d", "Đ": "D"})
TO_SPACES = {code: " " for code in range(128) if not chr(code).isalnum()}


def sequence(text: str, humps: bool = False) -> list[str]:
    """The words in order, for matching phrases. With `humps`, camelCase comes apart."""
    text = _normalised(text)
    if humps and _is_camel(text):
        text = re.sub(HUMP, " ", text)
    if not text.isascii():
        text = re.sub(UNSPACED, lambda run: f" {' '.join(run[0])} ", text)
    return _split(text)


def indexed(text: str) -> str:
    """The text for the index: as it is, with the parts of its compounds added."""
    text = _normalised(text)
    if _is_camel(text):
        compounds = (word for word in text.translate(TO_SPACES).split() if _is_camel(word))
        text += " " + re.sub(HUMP, " ", " ".join(compounds))
    if not text.isascii():
        text = re.sub(UNSPACED, lambda run: _bigrams(run[0], singles=True), text)
    return text


def terms(query: str) -> list[str]:
    """The distinct words of a query, without stop words."""
    text = _normalised(query)
    if _is_camel(text):
        text += " " + re.sub(HUMP, " ", text)
    if not text.isascii():
        text = re.sub(UNSPACED, lambda run: _bigrams(run[0], singles=False), text)
    return [word for word in dict.fromkeys(_split(text)) if word not in STOP_WORDS]


def _normalised(text: str) -> str:
    if "++" in text or "#" in text:
        text = re.sub(
            r"(?i)\b([cfg])(\+\+|#)",
            lambda match: match[1] + ("sharp" if match[2] == "#" else "plusplus"),
            text,
        )
    if text.isascii():
        return text
    import unicodedata

    return unicodedata.normalize("NFKC", text).translate(STROKED)


def _is_camel(text: str) -> bool:
    return not text.islower() and bool(re.search("[a-z0-9][A-Z]|[A-Z][A-Z][a-z]{2}", text))


def _bigrams(run: str, singles: bool) -> str:
    pairs = [run[at : at + 2] for at in range(len(run) - 1)]
    return f" {' '.join([*pairs, *run] if singles or not pairs else pairs)} "


def _split(text: str) -> list[str]:
    lower = text.lower()
    return lower.translate(TO_SPACES).split() if lower.isascii() else re.findall(r"[^\W_]+", lower)
