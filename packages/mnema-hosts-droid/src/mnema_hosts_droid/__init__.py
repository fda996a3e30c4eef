"""Sets mnema's server up in Factory Droid. Documented, not measured."""

from collections.abc import Callable, Mapping
from typing import Any

from mnema.plugin import Host, Setting, Site, hookimpl, server_entry


class Droid(Host):
    """Factory Droid, which gets the server and no hooks."""

    name = "droid"
    title = "Factory Droid"
    program = "droid"
    client = "factory"
    loads: Mapping[str, Any] = {"files": ("AGENTS.md",)}
    skill_folders = (".factory/skills", ".factory/skills")
    channels = ("server", "skills")

    def settings(self, site: Site) -> list[Setting]:
        return [Setting(".factory/mcp.json", ("mcpServers", "mnema"), server_entry(site))]


@hookimpl
def mnema_register_hosts(register: Callable[[Host], None]) -> None:
    register(Droid())
