"""Exports one tree's decisions. Nothing from another tree goes with them."""

import os
import re
from collections import Counter, defaultdict
from typing import Any, NamedTuple

from mnema.sdk import WITHHELD, Actor, Item, MnemaError, Project, files, lookup, short, text_checks
from mnema_features.adr import front, madr, sources, words
from mnema_features.adr.document import CLAIMS_DATE

FOLDER = "docs/decisions"
FIELDS = (
    "id adr title alternatives state in_force superseded_by at who which valid_from valid_until"
)


class Exported(NamedTuple):
    folder: str
    files: list[str]


def as_data(project: Project, scope: str = "public") -> dict[str, Any]:
    items = _decisions(project, scope)
    links: defaultdict[str, dict[tuple[str, str], None]] = defaultdict(dict)
    for link in project.tree(scope).links():
        links[link.subject][link.rel, link.target] = None
    listed = [
        {
            **{name: getattr(item, name) for name in FIELDS.split()},
            "rationale": item.body,
            "flags": item.flags.split(),
            "links": [{"rel": rel, "target": target} for rel, target in links[item.id]],
        }
        for item in items
    ]
    return {"scope": scope, "decisions": listed}


def as_madr(project: Project, actor: Actor, out: str | None, scope: str, cwd: str) -> Exported:
    """Write a file for each decision. Only an earlier export of the same one is overwritten."""
    if scope != "public":
        command = f"mnema export --format madr --scope {scope}"
        actor.must_be_person(f"Copying the {scope} tree into files", command)
        if not out:
            raise MnemaError(f"git would share {FOLDER}; name a folder for these with --out")
    out = out or FOLDER
    items = _decisions(project, scope)
    claimed = {e.subject: e.target for e in project.tree(scope).links(rel=CLAIMS_DATE)}
    folder, names = os.path.realpath(os.path.join(cwd, out)), _names(items)
    paths = [os.path.join(folder, names[item.id]) for item in items]
    try:
        for item, path in zip(items, paths, strict=True):
            if os.path.lexists(path) and not _exports(path, item):
                raise MnemaError(
                    f"{sources.shown(path, cwd)} is not an unedited export of {item.label}; "
                    "nothing was written, so delete it or name another folder with --out"
                )
        for item, path in zip(items, paths, strict=True):
            date, successor = (
                claimed.get(item.id, item.at[:10]),
                names.get(item.superseded_by or ""),
            )
            files.replace(path, madr.write(item, date, successor).encode())
    except OSError as error:
        raise MnemaError(f"cannot write to {out}: {error.strerror}; name another --out") from None
    return Exported(sources.shown(folder, cwd), [sources.shown(path, cwd) for path in paths])


def _decisions(project: Project, scope: str) -> list[Item]:
    if problems := (project if scope == "global" else project.require()).problems(scope):
        raise MnemaError(problems[0])
    return project.tree(scope).items(kind="decision", order="number")


def _names(items: list[Item]) -> dict[str, str]:
    def stem(item: Item) -> str:
        label = lookup.LABEL.fullmatch(item.adr or "")
        return f"{int(label[2]) if label else 0:04}-{_slug(item.title) or 'untitled'}"

    times = Counter(map(stem, items))
    return {
        item.id: stem(item) + f"-{_slug(short(item.id))}" * (times[stem(item)] > 1) + ".md"
        for item in items
    }


def _slug(said: str) -> str:
    return "-".join(re.findall("[a-z0-9]+", words.fold(said[:200])))[:60].strip("-")


def _exports(path: str, item: Item) -> bool:
    if os.path.islink(path) or not os.path.isfile(path):
        return False
    with open(path, "rb") as file:
        held = file.read(16 * text_checks.MAX_TEXT).decode("utf-8", "replace").replace("\r\n", "\n")
    # A decision's text never changes, so below the front matter every export says the same.
    matter, body = front.split(held)
    fresh = front.split(madr.write(item, "", None))[1]
    return matter.get(madr.ID) == item.id and (body.split() == fresh.split() or WITHHELD in body)
