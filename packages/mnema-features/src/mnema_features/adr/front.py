"""Front matter, read as flat text. Nothing is constructed and no alias is followed."""

import re

import yaml

BLOCK = re.compile(
    r"\A\s*(---|\+\+\+)[ \t]*\n((?:.*\n)*?)(?:\1|\.\.\.)[ \t]*(?:\n|\Z)",
)
PAIR = re.compile(r"^(\w[\w -]{0,40})[:=](.*)$", re.MULTILINE)
DEEPEST = 8


def split(said: str) -> tuple[dict[str, str], str]:
    """The top-level fields, and the text after them."""
    block = BLOCK.match(said)
    # A document may also open with a rule, and have another further down.
    if not block or (block[2].strip() and not PAIR.search(block[2])):
        return {}, said
    fields = _yaml(block[2]) if block[1] == "---" else None
    if fields is None:
        pairs = PAIR.findall(block[2])
        fields = {key.strip(): value.strip().strip("\"'") for key, value in pairs}
    return fields, said[block.end() :]


def _yaml(said: str) -> dict[str, str] | None:
    cells: list[list[str]] = []
    depth = 0
    try:
        for event in yaml.parse(said, yaml.BaseLoader):
            if depth == 1 and isinstance(event, yaml.NodeEvent):
                cells.append([])
            if depth and isinstance(event, yaml.ScalarEvent):
                if event.style or event.value not in ("null", "~"):
                    cells[-1].append(event.value)
            elif isinstance(event, yaml.CollectionStartEvent):
                depth += 1
            elif isinstance(event, yaml.CollectionEndEvent):
                depth -= 1
            if depth > DEEPEST:
                return None
    except (yaml.YAMLError, ValueError, OverflowError):
        return None
    texts = [", ".join(cell) for cell in cells]
    return dict(zip(texts[::2], texts[1::2], strict=False)) or None
