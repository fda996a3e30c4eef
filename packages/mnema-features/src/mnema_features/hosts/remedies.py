"""What `doctor --fix` does about the findings on hosts. Each returns the files that it changed."""

import os

from mnema.sdk import MnemaError, Project
from mnema_features.hosts import agent_skills, installs, instructions, receipts
from mnema_features.hosts.scripts import link_scripts

INSTALL, SKILLS = f"{__name__}:install", f"{__name__}:skills"
BLOCKS, LINKS = f"{__name__}:blocks", f"{__name__}:links"


def install(project: Project, host: str, scope: str) -> list[str]:
    """Install again where the host has mnema already."""
    return installs.refresh(project, host, scope).files


def skills(project: Project, name: str, scope: str) -> list[str]:
    """Write the skills that are missing or outdated, and leave the settings as they are."""
    if scope == "project" and project.is_private:
        raise MnemaError("this project is private, and git would see the skills")
    host = installs.find(project, name)
    edits = agent_skills.put(host, installs.site_of(project, host, scope))
    for edit in edits:
        receipts.apply(name, edit)
    return [edit.path for edit in edits]


def blocks(project: Project, state: str) -> list[str]:
    """Renew the stale blocks, and for the state "missing" add those of project installs too."""
    found = instructions.update(project, stale_only=state == "stale", scopes=["project"]).files
    return [os.path.join(project.root, file.path) for file in found if file.changed]


def links(project: Project) -> list[str]:
    """Make the links through which hosts find mnema."""
    return link_scripts()
