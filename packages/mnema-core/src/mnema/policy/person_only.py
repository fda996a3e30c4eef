"""Finds the `mnema` commands in a shell command that an agent may not run.

Each command refuses an agent by itself, but knows one only by its shell's variables, which a
command can unset. This reads the command instead, and asks the same declaration.
"""

from collections.abc import Iterator, Sequence

from mnema import grammar
from mnema.errors import MnemaError, PersonOnlyError
from mnema.policy.context import Context
from mnema.policy.plugin_calls import note_fault
from mnema.project.project import Project
from mnema.registry import load
from mnema.shell import Run

CAUSE = "it is a person's act, so ask the person to run it themselves"
DISGUISED = "it hides that an agent is acting; run mnema with the shell's environment as it is"
HELP = {"--help", "-h"}


def refused_runs(context: Context, command: str, runs: Sequence[Run]) -> Iterator[tuple[str, str]]:
    """Each refused `mnema` run, named without its text, and why."""
    for run in (run for run in runs if run.program == "mnema"):
        words, cause = list(run.words[:1]), None
        try:
            if parsed := grammar.parse(context.project.registry, run.words):
                words, cause = parsed.words, _why_person_only(context, parsed, run.cwd)
        except Exception as error:
            note_fault(context, f"command {run.words[0]}", error)
        # A run that cannot be read, such as `mnema $VERB`, may be any command.
        if not cause and HELP.isdisjoint(run.words[-1:]) and _is_disguised(context, command, runs):
            cause = DISGUISED
        if cause:
            yield " ".join(["mnema", *words]), cause


def _why_person_only(context: Context, parsed: grammar.Invocation, cwd: str) -> str | None:
    if parsed.person_only == grammar.ALWAYS:
        return CAUSE
    if parsed.person_only:
        with Project.find(cwd or context.root, context.project.registry) as project:
            try:
                load(parsed.person_only)(project, context.actor, parsed.params)
            except PersonOnlyError as error:
                return str(error)
            except MnemaError:
                return None  # The command will fail by itself, and say why.
    return None


def _is_disguised(context: Context, command: str, runs: Sequence[Run]) -> bool:
    hosts = context.project.registry.hosts.values()
    marks = ("MNEMA_DISABLE_PLUGINS", *(name for host in hosts for name in host.shell_variables))
    words = (w for run in runs if run.program in ("env", "unset", "export") for w in run.words)
    unsets = any(w in ("-i", "-", "--ignore-environment") or w.endswith(marks) for w in words)
    return unsets or any(f"{name}=" in command for name in marks)
