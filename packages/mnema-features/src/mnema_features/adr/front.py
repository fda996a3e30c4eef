"""Front matter, read as flat text. Nothing is constructed and no alias is followed."""

import re

import yaml

BLOCK = re.compile(
    r"\A\s*(?P<fence>---|\+\+\+)[ \t]*\n(?P<matter>(?:.*\n)*?)(?:\1|\.\.\.)[ \t]*(?:\n|\Z)"
)
PAIR = re.compile(r"^(\w[\w -]{0,40})[:=](.*(?:\n[ \t]*- .*)*)$", re.MULTILINE)
MAX_DEPTH = 8


def split(markdown: str) -> tuple[dict[str, str], str]:
    """The top-level fields of the front matter, and the text after it."""
    block = BLOCK.match(markdown)
    # A document may also open with a rule, and have another further down.
    if not block or (block["matter"].strip() and not PAIR.search(block["matter"])):
        return {}, markdown
    fields = _yaml_fields(block["matter"]) if block["fence"] == "---" else None
    if fields is None:
        pairs = PAIR.findall(block["matter"])
        fields = {key.strip(): _joined(value) for key, value in pairs}
    return fields, markdown[block.end() :]


def _joined(value: str) -> str:
    """A value and the items that are listed below it. A glob such as `*.py` is not valid YAML."""
    parts = (part.strip().strip("\"'") for part in re.split(r"\n[ \t]*- ", value))
    return ", ".join(filter(None, parts))


def _yaml_fields(matter: str) -> dict[str, str] | None:
    """Each top-level key with its scalars joined by commas, or None for unfit YAML."""
    nodes: list[list[str]] = []
    depth = 0
    try:
        for event in yaml.parse(matter, yaml.BaseLoader):
            if depth == 1 and isinstance(event, yaml.NodeEvent):
                nodes.append([])
            if depth and isinstance(event, yaml.ScalarEvent):
                if event.style or event.value not in ("null", "~"):
                    nodes[-1].append(event.value)
            elif isinstance(event, yaml.CollectionStartEvent):
                depth += 1
            elif isinstance(event, yaml.CollectionEndEvent):
                depth -= 1
            if depth > MAX_DEPTH:
                return None
    except (yaml.YAMLError, ValueError, OverflowError):
        return None
    texts = [", ".join(scalars) for scalars in nodes]
    keys, values = texts[::2], texts[1::2]
    return dict(zip(keys, values, strict=False)) or None
