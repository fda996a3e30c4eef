"""Where a skill came from, and adopted skills as Agent Skills folders."""

import json
import os
import re
import unicodedata
from collections.abc import Sequence
from typing import Any, NamedTuple

from mnema.sdk import Item, MnemaError, Project, files, rels, text, visibility, wording
from mnema_features.history import history
from mnema_features.hosts.file_edit import FileEdit
from mnema_features.recall import CUES
from mnema_features.skills import skills
from mnema_features.skills.finding import find
from mnema_features.skills.skills import Skill

FOLDER = ".agents/skills"


class Exported(NamedTuple):
    files: list[str]
    removed: list[str]


class Provenance(NamedTuple):
    skill: Skill
    sources: list[Item]
    revises: list[Skill]
    reports: list[Any]
    history: list[history.Event]


def provenance(project: Project, name: str) -> Provenance:
    item = find(project, name)
    links = project.links(item.id)
    sources = [project.item(link.target, item.scope) for link in links if link.rel == rels.DERIVED]
    reports = [_report(link.target) for link in links if link.rel == rels.EVALUATED]
    older = [Skill.of(each) for each in skills.earlier(project, item)]
    return Provenance(
        Skill.of(item),
        [*filter(None, sources)],
        older,
        reports,
        history.timeline(project, item.id).events,
    )


def export(project: Project, names: Sequence[str] = (), out: str | None = None) -> Exported:
    """Write each adopted skill's folder, and take away those of ours that are adopted no more."""
    out = os.path.abspath(out or os.path.join(project.require().root, FOLDER))
    adopted = [e for tree in project.trees() for e in tree.items(kind="skill", in_force=True)]
    chosen = [find(project, name) for name in names] or [*filter(visibility.recalled, adopted)]
    if unfit := [each for each in chosen if not visibility.recalled(each)]:
        raise MnemaError(
            f"{wording.named(unfit[0])} is {wording.standing(unfit[0])}; only an adopted skill is exported"
        )
    ours = {name: id for name in files.names(out) if (id := _exported_id(os.path.join(out, name)))}
    stale = [name for name, id in ours.items() if (old := project.item(id)) and not old.in_force]
    for name in stale:
        for file in (".gitignore", "SKILL.md"):
            FileEdit(os.path.join(out, name, file), None, None).apply()
    written = []
    for item in chosen:
        name = _slug(item.title)
        if (
            os.path.lexists(os.path.join(out, name))
            and _exported_id(os.path.join(out, name)) != item.id
        ):
            name = f"{name[:55].rstrip('-')}-{_slug(item.label)}"
        if item.scope != "public":
            # Exporting must not be a way for a private skill to be committed.
            files.replace(os.path.join(out, name, ".gitignore"), b"*\n")
        written.append(os.path.join(out, name, "SKILL.md"))
        files.replace(written[-1], _document(project, item, name).encode())
    return Exported(
        written,
        [path for name in stale if (path := os.path.join(out, name, "SKILL.md")) not in written],
    )


def _document(project: Project, item: Item, name: str) -> str:
    cues = [link.target for link in project.links(item.id) if link.rel in CUES]
    about = f"{item.title}. Use for: {', '.join(cues)}." if cues else f"{item.title}. {item.body}"
    quoted = [
        json.dumps(each, ensure_ascii=False)
        for each in (text.line(about, 1000), item.id, wording.standing(item))
    ]
    front = "---\nname: {}\ndescription: {}\nmetadata:\n  mnema-id: {}\n  mnema-standing: {}\n---"
    return f"{front.format(name, *quoted)}\n\n{text.visible(item.body)}\n"


def _exported_id(folder: str) -> str | None:
    found = re.search(rb'\n  mnema-id: "(.*)"', files.read(os.path.join(folder, "SKILL.md")) or b"")
    return found[1].decode("utf-8", "replace") if found and not os.path.islink(folder) else None


def _slug(name: str) -> str:
    plain = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode().lower()
    return "-".join(re.findall("[a-z0-9]+", plain))[:64].rstrip("-") or "skill"


def _report(stored: str) -> Any:
    try:
        return json.loads(stored)
    except (ValueError, RecursionError):
        return stored
