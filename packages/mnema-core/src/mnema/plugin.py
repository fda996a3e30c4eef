"""The public API for host adapters and policy plugins. See docs/plugins.md."""

from mnema.hosts.adapter_helpers import dig, hook_groups, nested_reply, newest_lines, server_entry
from mnema.hosts.host import Call, Host, Payload, Setting, Site
from mnema.plugins.cache import hookimpl
from mnema.policy.context import Context
from mnema.session.answers import Answer, Reply, Snippet
from mnema.session.moments import (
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
from mnema_shell.patch import patch_paths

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
