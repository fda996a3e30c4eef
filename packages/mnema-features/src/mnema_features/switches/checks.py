"""The doctor's check that the channels which guard are on."""

from collections.abc import Iterator

from mnema.sdk import Project
from mnema.sdk.checks import Finding


def guarding_channels(project: Project) -> Iterator[Finding]:
    """Warn of each channel that is off and that only a person may switch."""
    for name, switch in project.registry.switches.items():
        if project.exists and not switch.agent_may and not project.channel_enabled(name):
            off_in = [tree.scope for tree in project.trees() if tree.switches().get(name) is False]
            scopes = ["" if scope == "public" else f" --scope {scope}" for scope in off_in]
            fix = " && ".join(f"mnema switch on {name}{scope}" for scope in scopes or [""])
            yield Finding("warn", f"{name} is off", fix, code="switch", about="record")
