"""Shows where a skill came from."""

import json
from typing import Any

from attrs import frozen

from mnema.sdk import Item, Project, rels
from mnema_features.history import history
from mnema_features.skills.drafts import earlier_versions
from mnema_features.skills.finding import find_skill
from mnema_features.skills.skills import Skill


@frozen
class Provenance:
    """A skill with its corrections, its earlier versions and the evaluation gate's reports."""

    skill: Skill
    sources: list[Item]
    revises: list[Skill]
    reports: list[Any]
    history: list[history.Event]


def provenance_of(project: Project, name: str) -> Provenance:
    """The provenance of the skill with an id or a name."""
    item = find_skill(project, name)
    links = project.links(item.id)
    sources = [project.item(link.target, item.scope) for link in links if link.rel == rels.DERIVED]
    return Provenance(
        skill=Skill.of(item),
        sources=[source for source in sources if source],
        revises=[Skill.of(version) for version in earlier_versions(project, item)],
        reports=[_report(link.target) for link in links if link.rel == rels.EVALUATED],
        history=history.timeline(project, item.id).events,
    )


def _report(stored: str) -> Any:
    try:
        return json.loads(stored)
    except (ValueError, RecursionError):
        return stored
