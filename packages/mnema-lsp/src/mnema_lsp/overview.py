"""A project's record as an editor's side bar shows it, and as a page for editors with none."""

import os
from pathlib import Path
from typing import Any

from mnema.sdk import Item, Project, rels, text
from mnema_lsp import governing, markdown, operations, own_files, pages
from mnema_lsp.own_files import About

Data = dict[str, Any]


def of_project(project: Project) -> Data:
    """The verdict on a record, its decisions, and the writes that wait for a person."""
    status = operations.status(project)
    verdict = "broken" if project.problems() else "incomplete" if status.problems else "verified"
    return {
        "root": project.root,
        "name": text.line(os.path.basename(project.root)),
        "verdict": verdict,
        "problems": [text.line(problem) for problem in status.problems],
        "events": status.events,
        "uncommitted": status.uncommitted,
        "private": status.private,
        "inForce": [of_decision(project, item) for item in in_force(project)],
        "proposed": [of_decision(project, item) for item in proposed(project)],
        "held": held(project),
    }


def of_decision(project: Project, item: Item) -> Data:
    return {
        "id": item.id,
        "label": text.line(item.label),
        "title": text.line(item.title),
        "state": item.state,
        "standing": text.line(pages.standing(project, item)),
        "effects": operations.rules_in_words(project, item),
        "guards": any(rels.is_guard(link.rel) for link in project.links(item.id)),
    }


def with_page(project: Project, item: Item) -> Data:
    """A decision with its page. `seen` stands for that page when the decision is accepted."""
    page = pages.page(project, item)
    return of_decision(project, item) | {
        "root": project.root,
        "markdown": page,
        "seen": pages.digest(page),
        "uri": pages.write(project, item),
        "decidable": pages.is_decidable(item),
    }


def held(project: Project, only: str = "") -> list[Data]:
    """The held writes, or `only` one path's. `seen` stands for what approving would let pass."""
    return [
        {
            "target": write.target,
            "agent": text.line(write.agent, 40),
            "at": write.at,
            "reasons": list(dict.fromkeys(text.line(grant.said) for grant in write.grants)),
            "seen": pages.digest(str(sorted(grant.id for grant in write.grants))),
        }
        for write in operations.held_writes(project, only)
    ]


def held_in_words(write: Data) -> str:
    return text.line(f"{write['target']}, held by {'; '.join(write['reasons'])}")


def in_force(project: Project, path: str = "") -> list[Item]:
    """The project's decisions in force: all, or those over a path."""
    if path:
        over = governing.decisions_over(project, path)
        return [item for root, item in over if root == project.root]
    trees = project.trees() + project.inherited()
    listed = (tree.items(kind="decision", in_force=True, order="number") for tree in trees)
    return [item for items in listed for item in items if item.in_force]


def proposed(project: Project) -> list[Item]:
    trees = project.trees("public", "private")
    listed = (tree.items(kind="decision", state="proposed", order="number") for tree in trees)
    return [item for items in listed for item in items]


def write_list(project: Project, path: str = "") -> str:
    """Write the page that lists the decisions, or those over a path, and return its URI."""
    waiting = (f"- {markdown.line(held_in_words(write))}" for write in held(project))
    sections = {
        "Held writes": [] if path else list(waiting),
        "Proposed": [] if path else [row(project, item) for item in proposed(project)],
        "In force": [row(project, item) for item in in_force(project, path)],
    }
    parts = [f"# Decisions {'over' if path else 'of'} {markdown.line(path or project.root)}"]
    parts += [markdown.line(f"Nothing is shown, as {why}") for why in project.problems("public")]
    parts.append("Go to a label's definition to read it. Code actions accept, reject and approve.")
    for name, rows in sections.items():
        if rows:
            parts += [f"## {name}", "\n".join(rows)]
    about = About("list", project.root, id=path, path=path)
    return Path(own_files.write(about, "decisions.md", "\n\n".join(parts) + "\n")).as_uri()


def row(project: Project, item: Item) -> str:
    """A decision's line in the list."""
    parts = [f"{item.label} {item.title}", *operations.rules_in_words(project, item)]
    return f"- {' · '.join(map(markdown.line, parts))}"
