"""The MADR that mnema writes. Markers fence each text, so any Markdown in it reads back exactly."""

import re

import yaml

from mnema.sdk import Item, rels, text
from mnema_features.adr import outline, words
from mnema_features.adr.document import Document
from mnema_features.decisions import drafts

ID = "mnema-id"
FENCED = ("rationale", "alternatives")
CONTEXT = "## Context and Problem Statement"
OPTIONS = "## Considered Options"
OUTCOME = "## Decision Outcome"


def write(item: Item, date: str, successor: str | None) -> str:
    """A decision as a MADR 4 file. `successor` names what replaces it, such as "ADR-0002"."""
    status = f"superseded by {successor}" if successor else item.state
    matter = {"status": status, "date": date, ID: item.id}
    matter |= {rels.VALID_FROM: item.valid_from or "", rels.VALID_UNTIL: item.valid_until or ""}
    matter[rels.RULE] = drafts.stated_rule(item) or ""
    for name, exact in _texts(item).items():
        if exact != _displayed(name, exact):
            matter[f"mnema-{name}"] = exact
    head = "".join(_yaml_line(key, value) for key, value in matter.items() if value)
    return f"---\n{head}---\n\n{_body(item, item.title)}\n"


def is_unedited(body: str, versions: list[Item]) -> bool:
    """Whether the text after the front matter holds nothing but some version of a decision."""
    # A title that was edited in the file, and imported, is still the old one further down.
    titles = {version.title for version in versions}
    bodies = [_body(version, title) for version in versions for title in titles]
    bodies += map(_outcome_first_body, versions)
    return any(body.split() == written.split() for written in bodies)


def read(matter: dict[str, str], body: str) -> Document | None:
    """The decision in an export. None for any other file, or if a needed part of it is gone."""
    title = re.match(r"\s*# (.+)", body) if ID in matter else None
    opener = re.search(r"^<!-- mnema:rationale(?P<padding>\+*) -->$", body, re.MULTILINE)
    if not (title and opener):
        return None
    texts = {"title": title[1]}
    for name in FENCED:
        marker = f"mnema:{name}{opener['padding']}"
        _, _, rest = body.partition(f"\n<!-- {marker} -->\n")
        texts[name], closer, _ = rest.partition(f"\n<!-- /{marker} -->")
        if texts[name] and not closer:
            return None
    for name, shown in texts.items():
        # The exact text counts only while it is what a reader of the page sees.
        if _displayed(name, exact := matter.get(f"mnema-{name}", "")) == shown:
            texts[name] = exact
    if not (texts["title"].strip() and texts["rationale"].strip()):
        return None
    valid = matter.get(rels.VALID_FROM), matter.get(rels.VALID_UNTIL)
    alternatives = texts["alternatives"] or None
    return Document(
        texts["title"], texts["rationale"], alternatives, origin=matter[ID], valid=valid
    )


def _body(item: Item, chosen: str) -> str:
    """MADR's three sections, unless the rationale was imported with sections of its own."""
    rationale, alternatives = _fenced(item)
    lines = outline.lines(_displayed("rationale", item.body))
    headings = [words.bare(line.text) for line in lines if line.level]
    if any(map(words.DECISION.match, headings)):
        parts = [rationale]
        if alternatives:
            parts += ["## More Information", "### Options turned down", alternatives]
    else:
        has_context = any(heading.startswith("context") for heading in headings)
        parts = [rationale] if has_context else [CONTEXT, rationale]
        parts += [OPTIONS, f"* {text.line(chosen)}", alternatives]
        parts += [OUTCOME, f'Chosen option: "{text.line(chosen)}", for the reasons above.']
    return "\n\n".join([f"# {text.line(item.title)}", *filter(None, parts)])


def _outcome_first_body(item: Item) -> str:
    """The layout of 0.1.0, whose files an export may replace."""
    rationale, alternatives = _fenced(item)
    outcome = OUTCOME if rationale and not item.body.startswith("## ") else ""
    options = OPTIONS if alternatives else ""
    return "\n".join([f"# {text.line(item.title)}", outcome, rationale, options, alternatives])


def _fenced(item: Item) -> list[str]:
    """The rationale and the alternatives, each between its markers unless it is empty."""
    shown = {name: _displayed(name, exact) for name, exact in _texts(item).items()}
    # The markers are longer than any that the texts hold themselves.
    paddings = re.findall(r"mnema:\w+(\+*) -->", "\n".join(shown.values()))
    padding = max(paddings, key=len) + "+" if paddings else ""
    marked = ((f"mnema:{name}{padding}", shown[name]) for name in FENCED)
    return [said and f"<!-- {marker} -->\n{said}\n<!-- /{marker} -->" for marker, said in marked]


def _texts(item: Item) -> dict[str, str]:
    return {"title": item.title, "rationale": item.body, "alternatives": item.alternatives or ""}


def _displayed(name: str, exact: str) -> str:
    return text.line(exact) if name == "title" else text.visible(exact)


def _yaml_line(key: str, value: str) -> str:
    if re.fullmatch(r"\w[\w ()\[\].-]*", value, re.ASCII) and value == value.strip():
        return f"{key}: {value}\n"
    return f"{key}: " + yaml.safe_dump(value, default_style='"', width=1 << 30)
