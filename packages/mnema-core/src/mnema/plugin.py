"""The public API for host adapters and policy plugins. See docs/plugins.md."""

from mnema.hooks.answers import Answer, Reply, Snippet
from mnema.hooks.context import Context
from mnema.hooks.host import Call, Host, Payload, Setting, Site
from mnema.hooks.moments import (
    AfterCommand,
    AfterWrite,
    BeforeCommand,
    BeforeWrite,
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
from mnema.hooks.plugins import hookimpl
from mnema.hooks.translating import (
    dig,
    hook_groups,
    nested_reply,
    newest_lines,
    server_entry,
)
from mnema.patch import patch_paths

__all__ = [
    "AfterCommand",
    "AfterWrite",
    "Answer",
    "BeforeCommand",
    "BeforeWrite",
    "Call",
    "Context",
    "Host",
    "MemoryWritten",
    "Moment",
    "Payload",
    "PromptSubmitted",
    "QuestionAnswered",
    "Reply",
    "Session",
    "SessionOpen",
    "Setting",
    "Site",
    "Snippet",
    "SubagentDispatched",
    "SubagentStart",
    "SubagentStop",
    "TurnEnd",
    "dig",
    "hook_groups",
    "hookimpl",
    "nested_reply",
    "newest_lines",
    "patch_paths",
    "server_entry",
]
