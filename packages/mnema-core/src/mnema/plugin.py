"""The public API for host adapters, rules, commands and tools. See docs/guides/plugins.md."""

from typing import TYPE_CHECKING

from mnema.declarations import Check, Command, Relation, Switch, Tool, hookimpl
from mnema.environment import environment
from mnema.hosts.adapter_helpers import (
    dig,
    hook_groups,
    is_within,
    native_command,
    nested_reply,
    newest_lines,
    patch_paths,
    patch_write,
    script_plugin,
    server_entry,
    tool_matcher,
    tool_write,
    typed_prompt,
)
from mnema.hosts.host import Call, Host, Payload, Setting, Site
from mnema.policy.context import Context
from mnema.session.answers import Answer, InsistentAnswer, Reply, Snippet
from mnema.session.moments import (
    AfterCommand,
    AfterRead,
    AfterWrite,
    BeforeCommand,
    BeforeWrite,
    CommandFailed,
    Edit,
    MemoryWritten,
    Moment,
    PowerShellCommand,
    PromptSubmitted,
    QuestionAnswered,
    Session,
    SessionOpen,
    SubagentDispatched,
    SubagentStart,
    SubagentStop,
    SubagentTasked,
    TurnEnd,
)

if TYPE_CHECKING:
    from mnema.policy.change import Change
else:

    def __getattr__(name: str) -> object:
        # It brings the rules with it, which a prompt's hook has no use for.
        if name != "Change":
            raise AttributeError(f"module 'mnema.plugin' has no attribute {name!r}")
        from mnema.policy.change import Change

        return Change


def hook_line(host: str, cmd: bool = False, **variables: str) -> str:
    """The line that runs a host's hook in sh and PowerShell, and with `cmd` in cmd too.

    `variables` are plain words to set for the hook.
    """
    from mnema.hosts import launcher

    return launcher.hook(host, cmd, **variables)


def mcp_moments(tool: str, given: Payload, before: bool, cwd: str) -> list[Moment]:
    """The moments before or after a call of another MCP server, started in `cwd`. A read has none.

    `tool` is its name, with or without its server's.
    """
    from mnema.hosts.mcp_tools import moments_of

    return [*moments_of(tool, given, before, cwd)]


__all__ = [
    "AfterCommand",
    "AfterRead",
    "AfterWrite",
    "Answer",
    "BeforeCommand",
    "BeforeWrite",
    "Call",
    "Change",
    "Check",
    "Command",
    "CommandFailed",
    "Context",
    "Edit",
    "Host",
    "InsistentAnswer",
    "MemoryWritten",
    "Moment",
    "Payload",
    "PowerShellCommand",
    "PromptSubmitted",
    "QuestionAnswered",
    "Relation",
    "Reply",
    "Session",
    "SessionOpen",
    "Setting",
    "Site",
    "Snippet",
    "SubagentDispatched",
    "SubagentStart",
    "SubagentStop",
    "SubagentTasked",
    "Switch",
    "Tool",
    "TurnEnd",
    "dig",
    "environment",
    "hook_groups",
    "hook_line",
    "hookimpl",
    "is_within",
    "mcp_moments",
    "native_command",
    "nested_reply",
    "newest_lines",
    "patch_paths",
    "patch_write",
    "script_plugin",
    "server_entry",
    "tool_matcher",
    "tool_write",
    "typed_prompt",
]
