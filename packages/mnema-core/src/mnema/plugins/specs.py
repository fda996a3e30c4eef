"""The hooks that a plugin may implement. An implementation takes only the arguments it needs.

The `mnema_register_` hooks run when the installed plugins change, and what they offer is cached.
They must not read the record. If one raises, or offers a name that is taken, the plugin is named
and skipped.

Any other hook runs only inside a mnema project, and returns an `Answer` or None. If it raises,
the person is warned and the other plugins still run; a write is then refused where the last good
index guards its path, and goes ahead elsewhere.
"""

from collections.abc import Callable, Mapping, Sequence

from pluggy import HookspecMarker

from mnema.declarations import Check, Command, Relation, Switch, Tool
from mnema.hosts.host import Host
from mnema.policy.change import Change
from mnema.policy.context import Context
from mnema.project.project import Project
from mnema.session import moments
from mnema.session.answers import Answer

hookspec = HookspecMarker("mnema")


@hookspec
def mnema_register_hosts(register: Callable[[Host], None]) -> None:
    """Offer the agent hosts that this plugin supports."""


@hookspec
def mnema_register_commands(register: Callable[[Command], None]) -> None:
    """Offer commands for the command line."""


@hookspec
def mnema_register_tools(register: Callable[[Tool], None]) -> None:
    """Offer tools for the MCP server."""


@hookspec
def mnema_register_relations(register: Callable[[Relation], None]) -> None:
    """Offer relations, and with them kinds of rule that the record can hold."""


@hookspec
def mnema_register_switches(register: Callable[[Switch], None]) -> None:
    """Offer channels for `mnema switch`. Read one with `project.channel_enabled(name)`."""


@hookspec
def mnema_register_checks(register: Callable[[Check], None]) -> None:
    """Offer checks for `mnema doctor`, `mnema ci` and `mnema verify`."""


@hookspec
def mnema_judge(change: Change, context: Context) -> Answer | None:
    """Rule on a write or a command, by a rule that is not in the record. Only the verdict counts.

    It is asked by the hooks, for each file that a command writes, and by `why`, `approve`,
    `rules test` and `ci`. So it must change nothing, and must go by `change` rather than the disk.
    """


@hookspec
def mnema_closeness(texts: Sequence[str], project: Project) -> Sequence[Mapping[str, float]] | None:
    """Say, for each text, which recorded items are closest in meaning: a cosine for each one's id.

    The first answer counts. With none, or if it raises, recall and search go by words alone.
    """


@hookspec
def mnema_tail_written(project: Project, tail: str) -> None:
    """An act has begun or extended a public tail, which `project` now reads. Start no other act.

    It runs under the writers' lock. If it raises, the act stands and its writer is warned.
    """


@hookspec
def mnema_session_open(moment: moments.SessionOpen, context: Context) -> Answer | None:
    """A session starts, resumes or is compacted. Snippets become its opening."""


@hookspec
def mnema_fit_opening(
    moment: moments.Opening, offered: Answer, room: int, context: Context
) -> Answer | None:
    """Choose what an opening holds, of all that was `offered`, in at most `room` bytes.

    The first answer's snippets replace the offered ones. `offered.warning` is sent in any case.
    """


@hookspec
def mnema_prompt_submitted(moment: moments.PromptSubmitted, context: Context) -> Answer | None:
    """The person sent a prompt. Snippets arrive with it; a verdict is ignored."""


@hookspec
def mnema_before_write(moment: moments.BeforeWrite, context: Context) -> Answer | None:
    """A tool is about to write. A verdict refuses the write or asks the person.

    Unless it is marked `advisory`, the judge also asks it wherever it asks `mnema_judge`.
    """


@hookspec
def mnema_after_write(moment: moments.AfterWrite, context: Context) -> Answer | None:
    """A tool wrote. Snippets arrive with its result."""


@hookspec
def mnema_after_read(moment: moments.AfterRead, context: Context) -> Answer | None:
    """The agent read files, with a tool or a plain shell command. Snippets arrive with them."""


@hookspec
def mnema_before_command(moment: moments.BeforeCommand, context: Context) -> Answer | None:
    """A shell command is about to run. A verdict refuses it or asks the person.

    Unless it is marked `advisory`, the judge also asks it wherever it asks `mnema_judge`.
    """


@hookspec
def mnema_after_command(moment: moments.AfterCommand, context: Context) -> Answer | None:
    """A shell command ended. Snippets arrive with its result."""


@hookspec
def mnema_command_failed(moment: moments.CommandFailed, context: Context) -> Answer | None:
    """A shell command failed. Snippets arrive with its output."""


@hookspec
def mnema_question_answered(moment: moments.QuestionAnswered, context: Context) -> Answer | None:
    """The person answered the agent's question. Snippets arrive with the answer."""


@hookspec
def mnema_memory_written(moment: moments.MemoryWritten, context: Context) -> Answer | None:
    """The agent wrote a note into the host's own memory."""


@hookspec
def mnema_subagent_dispatched(
    moment: moments.SubagentDispatched, context: Context
) -> Answer | None:
    """The agent is handing work to a subagent."""


@hookspec
def mnema_subagent_tasked(moment: moments.SubagentTasked, context: Context) -> Answer | None:
    """A subagent is given its task, mostly in its parent's session. Do not store the task."""


@hookspec
def mnema_subagent_start(moment: moments.SubagentStart, context: Context) -> Answer | None:
    """A subagent starts. Snippets become its opening."""


@hookspec
def mnema_subagent_stop(moment: moments.SubagentStop, context: Context) -> Answer | None:
    """A subagent hands its result back. A verdict is ignored."""


@hookspec
def mnema_turn_end(moment: moments.TurnEnd, context: Context) -> Answer | None:
    """The agent is about to stop. "refuse" sends it back with the reason.

    That happens at most once a turn, but for an `InsistentAnswer`.
    """
