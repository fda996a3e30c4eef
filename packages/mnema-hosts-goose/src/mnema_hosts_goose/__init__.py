"""Sets mnema's server up in Goose. Documented, not measured."""

from collections.abc import Callable, Mapping
from typing import Any

from mnema.plugin import Host, Setting, Site, hookimpl


class Goose(Host):
    """Goose, which gets the server and no hooks, and only at user scope."""

    name = "goose"
    title = "Goose"
    program = "goose"
    client = "goose"
    scope = "user"
    loads: Mapping[str, Any] = {"files": ("AGENTS.md",)}
    skill_folders = ("", ".config/agents/skills")
    channels = ("server", "skills")

    def settings(self, site: Site) -> list[Setting]:
        if site.scope == "project":
            return []
        command = {"cmd": site.server[0], "args": list(site.server[1:])}
        server = {"name": "mnema", "type": "stdio", **command, "enabled": True, "timeout": 300}
        return [Setting(".config/goose/config.yaml", ("extensions", "mnema"), server)]


@hookimpl
def mnema_register_hosts(register: Callable[[Host], None]) -> None:
    register(Goose())
