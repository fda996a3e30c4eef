"""The MADR that mnema writes. Markers fence each text, so any Markdown in it reads back exactly."""

import re

import yaml

from mnema import text
from mnema.model import rels
from mnema.model.items import Item
from mnema_features.adr.document import Document

ID = "mnema-id"


def write(item: Item, date: str, successor: str | None) -> str:
    """`successor` is a file name."""
    state = f"superseded by [{successor[:-3]}]({successor})" if successor else item.state
    matter = {"status": state, "date": date, ID: item.id}
    matter |= {rels.VALID_FROM: item.valid_from or "", rels.VALID_UNTIL: item.valid_until or ""}
    texts = {"title": item.title, "rationale": item.body, "alternatives": item.alternatives or ""}
    shown = {name: _shown(name, said) for name, said in texts.items()}
    matter |= {f"mnema-{name}": said for name, said in texts.items() if said != shown[name]}
    taken = re.findall(r"mnema:\w+(\+*) -->", "\n".join(shown.values()))
    padding = "+" * (max(map(len, taken), default=-1) + 1)
    parts = [f"# {shown['title']}"]
    for name, heading in (
        ("rationale", "Decision Outcome"),
        ("alternatives", "Considered Options"),
    ):
        if shown[name]:
            parts += [f"## {heading}"] * (name != "rationale" or not shown[name].startswith("## "))
            mark = f"mnema:{name}{padding}"
            parts.append(f"<!-- {mark} -->\n{shown[name]}\n<!-- /{mark} -->")
    head = "".join(_field(key, value) for key, value in matter.items() if value)
    return f"---\n{head}---\n\n" + "\n\n".join(parts) + "\n"


def read(matter: dict[str, str], body: str) -> Document | None:
    """None unless the file is an export that still has its title and markers."""
    if ID not in matter:
        return None
    title = re.match(r"\s*# (.+)", body)
    opener = re.search(r"^<!-- mnema:rationale(\+*) -->$", body, re.MULTILINE)
    if not (title and opener):
        return None
    texts = {"title": title[1]}
    for name in ("rationale", "alternatives"):
        mark = f"mnema:{name}{opener[1]}"
        texts[name], closed, _ = body.partition(f"\n<!-- {mark} -->\n")[2].partition(
            f"\n<!-- /{mark} -->"
        )
        if texts[name] and not closed:
            return None
    for name, said in texts.items():
        # The exact text counts only while it is what a reader of the page sees.
        if _shown(name, exact := matter.get(f"mnema-{name}", "")) == said:
            texts[name] = exact
    valid = matter.get(rels.VALID_FROM), matter.get(rels.VALID_UNTIL)
    alternatives = texts["alternatives"] or None
    return Document(
        texts["title"], texts["rationale"], alternatives, origin=matter[ID], valid=valid
    )


def _shown(name: str, said: str) -> str:
    return text.line(said) if name == "title" else text.visible(said)


def _field(key: str, value: str) -> str:
    if re.fullmatch(r"\w[\w ()\[\].-]*", value, re.ASCII) and value == value.strip():
        return f"{key}: {value}\n"
    return f"{key}: " + yaml.safe_dump(value, default_style='"', width=1 << 30)
