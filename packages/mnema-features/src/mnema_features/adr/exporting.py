"""Exports one tree's decisions. Nothing from another tree goes with them."""

import os
import re
from collections import Counter, defaultdict

from attrs import field, frozen

from mnema.sdk import WITHHELD, Item, MnemaError, Project, files, lookup, short, text_checks
from mnema.sdk.results import INLINE
from mnema_features.adr import CLAIMS_DATE, front, madr, sources, words

FOLDER = "docs/decisions"


@frozen
class ExportedLink:
    """A link from a decision, whoever made it."""

    rel: str
    target: str


@frozen
class ExportedDecision:
    """A decision and its links. Its JSON has the decision's own fields at the top."""

    item: Item = field(metadata=INLINE)
    links: list[ExportedLink]


@frozen
class ExportedTree:
    """One tree's decisions, by number."""

    scope: str
    decisions: list[ExportedDecision]


@frozen
class ExportedFiles:
    """The MADR files that were written."""

    folder: str
    files: list[str]


def as_data(project: Project, scope: str) -> ExportedTree:
    """A tree's decisions, for `--format json`."""
    items, links = _decisions(project, scope), defaultdict(list)
    for link in project.tree(scope).links():
        links[link.subject].append(ExportedLink(link.rel, link.target))
    listed = [ExportedDecision(item, list(dict.fromkeys(links[item.id]))) for item in items]
    return ExportedTree(scope, listed)


def as_madr(project: Project, out: str | None, scope: str, cwd: str) -> ExportedFiles:
    """Write a file for each decision. Only an earlier export of the same one is overwritten."""
    if scope != "public" and not out:
        raise MnemaError(f"git would share {FOLDER}; name a folder for these with --out")
    out = out or FOLDER
    items = _decisions(project, scope)
    dates = {link.subject: link.target for link in project.tree(scope).links(rel=CLAIMS_DATE)}
    folder, names = os.path.realpath(os.path.join(cwd, out)), _file_names(items)
    paths = {item: os.path.join(folder, names[item.id]) for item in items}
    try:
        for item, path in paths.items():
            if os.path.lexists(path) and not _is_export_of(path, item):
                raise MnemaError(
                    f"{sources.shown(path, cwd)} is not an unedited export of {item.label}; "
                    "nothing was written, so delete it or name another folder with --out"
                )
        for item, path in paths.items():
            date, successor = dates.get(item.id, item.at[:10]), names.get(item.superseded_by or "")
            files.replace(path, madr.write(item, date, successor).encode())
    except OSError as error:
        raise MnemaError(f"cannot write to {out}: {error.strerror}; name another --out") from None
    written = [sources.shown(path, cwd) for path in paths.values()]
    return ExportedFiles(sources.shown(folder, cwd), written)


def _decisions(project: Project, scope: str) -> list[Item]:
    if problems := (project if scope == "global" else project.require()).problems(scope):
        raise MnemaError(problems[0])
    return project.tree(scope).items(kind="decision", order="number")


def _file_names(items: list[Item]) -> dict[str, str]:
    """Each decision's file name, by its id. Two that would share one get their short ids too."""
    stems = {}
    for item in items:
        label = lookup.LABEL.fullmatch(item.adr or "")
        stems[item.id] = f"{int(label[2]) if label else 0:04}-{_slug(item.title) or 'untitled'}"
    times = Counter(stems.values())
    return {
        id: f"{stem}-{_slug(short(id))}.md" if times[stem] > 1 else f"{stem}.md"
        for id, stem in stems.items()
    }


def _slug(title: str) -> str:
    return "-".join(re.findall("[a-z0-9]+", words.fold(title[:200])))[:60].strip("-")


def _is_export_of(path: str, item: Item) -> bool:
    if os.path.islink(path) or not os.path.isfile(path):
        return False
    with open(path, "rb") as file:
        held = file.read(16 * text_checks.MAX_TEXT).decode("utf-8", "replace").replace("\r\n", "\n")
    # A decision's text never changes, so below the front matter every export says the same.
    matter, body = front.split(held)
    fresh = front.split(madr.write(item, "", None))[1]
    return matter.get(madr.ID) == item.id and (body.split() == fresh.split() or WITHHELD in body)
