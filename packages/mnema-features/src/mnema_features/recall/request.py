"""Takes a prompt, or a failed command's output, apart for matching."""

from mnema.sdk import words

# Of a long prompt, such as a pasted log, only the two ends are the person's own words.
MAX_END_CHARS = 4000
MAX_SENTENCES, MAX_SENTENCE_CHARS = 24, 600
MAX_FAILURE_LINES = 6
MESSAGE_MARKS = ("error:", "error ", "error[", "err!", "err_", "exception:", "fatal:", "panic")
FAILURE_WORDS = (
    "err", "fail", "fatal", "exception", "panic", "cannot", "can't", "could not", "unable",
    "not found", "no such", "denied", "refused", "invalid", "timed out", "missing",
)  # fmt: skip


def clipped(prompt: str) -> str:
    """A prompt without the middle, if it is very long."""
    if len(prompt) <= 2 * MAX_END_CHARS:
        return prompt
    return f"{prompt[:MAX_END_CHARS]}\n{prompt[-MAX_END_CHARS:]}"


def sentences(prompt: str) -> list[str]:
    """The distinct sentences and lines that hold a telling word, as each is scored by itself."""
    for end in (". ", "? ", "! ", "。"):
        prompt = prompt.replace(end, f"{end}\n")
    lines = (line.strip() for line in prompt.splitlines())
    parts = (part for line in lines for part in _pieces(line))
    return ends([part for part in dict.fromkeys(parts) if words.terms(part)], MAX_SENTENCES)


def ids(prompt: str) -> list[str]:
    """The first words of a prompt that are shaped like a document's id, as "SEC-002" is."""
    import re

    found = re.findall(r"(?a)(?<![\w-])[A-Za-z][\w-]{1,60}-\d{1,5}\b", prompt)
    return list(dict.fromkeys(found))[:20]


def labels(prompt: str) -> list[str]:
    """The ADR labels in a prompt, as in "ADR-7", "adr 007" or "private:ADR7"."""
    if "adr" not in prompt.lower():
        return []
    import re

    found = re.findall(r"(?ai)\b((?:private|global|inherited):)?adr[-_ #]?(\d{1,9})\b", prompt)
    return list(dict.fromkeys(f"{scope.lower()}ADR-{int(number)}" for scope, number in found))


def failure(output: str) -> str:
    """The lines of a command's output that best tell why it failed, and its last ones."""
    kept = output if len(output) < 200_000 else f"{output[:100_000]}\n{output[-100_000:]}"
    lines = (line[:MAX_SENTENCE_CHARS] for line in map(_uncoloured, kept.splitlines()) if line)
    signs = {line: _signs_of_failure(line) for line in lines}
    telling: list[str] = []
    for strength in (2, 1):
        own = [line for line, found in signs.items() if found == strength]
        telling += ends(own, MAX_FAILURE_LINES)[: MAX_FAILURE_LINES - len(telling)]
    return "\n".join(dict.fromkeys(telling + list(signs)[-3:]))


def _signs_of_failure(line: str) -> int:
    """2 for an error's own message, 1 for a line that speaks of one, else 0. Paths do not count."""
    said = " ".join(word for word in line.lower().split() if "/" not in word and "::" not in word)
    if any(mark in f"{said} " for mark in MESSAGE_MARKS):
        return 2
    return int(any(word in said for word in FAILURE_WORDS))


def ends(parts: list[str], limit: int) -> list[str]:
    """Some parts or, of too many, the first and the last."""
    return parts if len(parts) <= limit else parts[: limit // 2] + parts[-(limit // 2) :]


def _pieces(line: str) -> list[str]:
    """A line in pieces that are short enough. Each overlaps the next, so that no word is lost."""
    if len(line) <= MAX_SENTENCE_CHARS:
        return [line]
    starts = range(0, len(line), MAX_SENTENCE_CHARS - 100)
    return [line[start : start + MAX_SENTENCE_CHARS] for start in starts]


def _uncoloured(line: str) -> str:
    first, *coloured = line.split("\x1b[")
    return "".join([first, *(part.lstrip("0123456789;")[1:] for part in coloured)]).strip()
