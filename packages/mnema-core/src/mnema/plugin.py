"""The public API for plugins: host adapters, rules, commands and tools. See docs/plugins.md."""

from mnema.declarations import Check, Command, Relation, Switch, Tool, hookimpl
from mnema.environment import environment
from mnema.hosts.adapter_helpers import (
    dig,
    hook_groups,
    nested_reply,
    newest_lines,
    patch_paths,
    patch_write,
    server_entry,
    tool_write,
)
from mnema.hosts.host import Call, Host, Payload, Setting, Site
from mnema.policy.change import Change
from mnema.policy.context import Context
from mnema.session.answers import Answer, InsistentAnswer, Reply, Snippet
from mnema.session.moments import (
    AfterCommand,
    AfterWrite,
    BeforeCommand,
    BeforeWrite,
    Edit,
    MemoryWritten,
    Moment,
    PromptSubmitted,
    QuestionAnswered,
    Session,
    SessionOpen,
    SubagentDispatched,
    SubagentStart,
    SubagentStop,
    TurnEnd,
)

__all__ = [
    "AfterCommand",
    "AfterWrite",
    "Answer",
    "BeforeCommand",
    "BeforeWrite",
    "Call",
    "Change",
    "Check",
    "Command",
    "Context",
    "Edit",
    "Host",
    "InsistentAnswer",
    "MemoryWritten",
    "Moment",
    "Payload",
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
    "Switch",
    "Tool",
    "TurnEnd",
    "dig",
    "environment",
    "hook_groups",
    "hookimpl",
    "nested_reply",
    "newest_lines",
    "patch_paths",
    "patch_write",
    "server_entry",
    "tool_write",
]
