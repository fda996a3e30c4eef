"""Sets mnema's server up in Antigravity CLI. Documented, not measured."""

from collections.abc import Callable, Mapping
from typing import Any

from mnema.plugin import Host, Setting, Site, hookimpl, server_entry

FILES = {"project": ".agents/mcp_config.json", "user": ".gemini/config/mcp_config.json"}


class Antigravity(Host):
    """Antigravity CLI, which gets the server and no hooks."""

    name = "antigravity"
    title = "Antigravity CLI"
    program = "agy"
    client = "antigravity"
    loads: Mapping[str, Any] = {"files": ("AGENTS.md",)}
    skill_folders = (".agents/skills", ".gemini/antigravity-cli/skills")
    channels = ("server", "skills")

    def settings(self, site: Site) -> list[Setting]:
        return [Setting(FILES[site.scope], ("mcpServers", "mnema"), server_entry(site))]


@hookimpl
def mnema_register_hosts(register: Callable[[Host], None]) -> None:
    register(Antigravity())
