"""Says why an imported text is quarantined, by the lines of its file."""

from functools import lru_cache

from mnema.sdk import ENDED, Item, Project, lint
from mnema_features.adr.sources import Source
from mnema_features.quarantine import causes
from mnema_features.quarantine.causes import Cause

MAX_LISTED = 20


def in_file(project: Project, source: Source) -> list[Cause]:
    """The first causes of the quarantine that a source's decision is in, or would be."""
    item, document = source.item, source.document
    if not document or source.action == "failed" or (item and item.state in ENDED):
        return []
    if item and (stored := project.tree(item.scope).items(id=item.id, raw=True)):
        if "quarantined" not in stored[0].flags:
            return []
        item = stored[0]
    else:
        item = Item("", "decision", "proposed", False, document.title, document.rationale, "", "")
        item = item._replace(alternatives=document.alternatives, rule=document.rule)
    texts, placed = causes.parts(item), list[Cause]()
    for cause in causes.of_item(item)[:MAX_LISTED]:
        line = texts.get(cause.part, item.text).split("\n")[cause.line - 1 :][:1]
        placed.append(_placed(cause, "".join(line), source.markdown))
    return sorted(set(placed), key=lambda cause: (cause.line, cause.found))


def _placed(cause: Cause, line: str, markdown: str) -> Cause:
    """The same cause in the file. Of several, it is the one on the line that is most alike."""
    lines, words = markdown.split("\n"), set(lint.plain(line).split())

    def likeness(other: Cause) -> float:
        theirs = set(lint.plain(lines[other.line - 1]).split())
        return len(words & theirs) / (len(words | theirs) or 1)

    same = (other for other in _of_file(markdown) if other.found == cause.found)
    return max(same, key=likeness, default=cause)


@lru_cache(maxsize=1)
def _of_file(markdown: str) -> list[Cause]:
    """Kept, since each rule of an instructions file asks about the same text."""
    return causes.in_text(markdown, "file")
