"""Which `mnema` commands an agent may not run.

Each operation refuses an agent by itself, but knows one only by its shell's variables, which a
command can unset. This reads the command instead.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from mnema.errors import MnemaError
from mnema.model import rels
from mnema.model.channels import GUARDING
from mnema.model.items import Item
from mnema.policy.context import Context
from mnema.project.project import Project
from mnema.sdk import lookup
from mnema.shell import Run

PERSONS = (
    ("approve",),
    ("promote",),
    ("review",),
    ("inherit", "set"),
    ("inherit", "update"),
    ("inherit", "remove"),
    ("canary", "remove"),
    ("private-names",),
    ("host", "remove"),
    ("tail", "relink"),
    ("backup", "create"),
    ("backup", "restore"),
    *(("key", verb) for verb in ("request", "enroll", "revoke", "name")),
    *(("key", verb) for verb in ("backup", "restore", "protect", "unprotect")),
)
SWITCHES = (
    "--json",
    "--carry",
    "--no-carry",
    "--stdin",
    "--yes",
    "--dry-run",
    "--here",
    "--set-aside",
)
CAUSE = "setting or loosening a guard is a person's act, so ask the person to run it themselves"
DISGUISED = "it hides that an agent is acting; run mnema with the shell's environment as it is"


def loosened(context: Context, command: str, runs: Sequence[Run]) -> Iterator[tuple[str, str]]:
    """Each refused `mnema` run, named without its text, and why."""
    marks = [name for _, names, *_ in context.plan["hosts"].values() for name in names]
    unsetting = [run.words for run in runs if run.program in ("env", "unset", "export")]
    disguised = any(f"{name}=" in command for name in marks) or any(
        word in ("-i", "-", "--ignore-environment") or word.endswith(tuple(marks))
        for words in unsetting
        for word in words
    )
    for run in runs:
        if run.program == "mnema" and not {"--help", "-h"} & set(run.words[-1:]):
            words, options = _split(run.words)
            with Project.find(run.cwd or context.root) as project:
                if _loosens(project, words, options):
                    yield " ".join(["mnema", *words[:2]]), CAUSE
                elif disguised:
                    yield " ".join(["mnema", *words[:1]]), DISGUISED


def _loosens(project: Project, words: list[str], options: dict[str, str]) -> bool:
    if words == ["review"] and "--json" in options:
        return False
    if any(tuple(words[: len(each)]) == each for each in PERSONS):
        return True
    match words:
        case ["tail", "repair"]:
            return "--set-aside" in options
        case ["init"]:
            return options.get("--accepts") == "yes"
        case ["switch", state, channel]:
            return channel in GUARDING or (state, channel) == ("on", "agent-accepts")
        case ["link" | "unlink", name, _] if options.get("--rel") in rels.GUARDS:
            return any(item.state not in ("proposed", "reviewed") for item in _items(project, name))
        case ["decision", "record", *_]:
            return "--accept" in options and bool({"--asks", "--refuses"} & options.keys())
        case ["decision", "move", "accept", *names]:
            return any(_guards(project, item) for name in names for item in _items(project, name))
        case ["skill", "move", "adopt" | "deprecate", name]:
            return any(_guards(project, item) for item in _items(project, name))
        case ["decision", "supersede", name, _]:
            return any(item.in_force and _guards(project, item) for item in _items(project, name))
    return False


def _split(arguments: Sequence[str]) -> tuple[list[str], dict[str, str]]:
    words, options, taken = [], {}, False
    for word, following in pairwise([*arguments, ""]):
        if taken:
            taken = False
        elif word.startswith("--") and word != "--":
            name, given, value = word.partition("=")
            taken = not given and name not in SWITCHES
            options[name] = following if taken else value
        elif not word.startswith("-"):
            words.append(word)
    return words, options


def _items(project: Project, name: str) -> list[Item]:
    try:
        return [lookup.find(project, name)]
    except MnemaError:
        return []


def _guards(project: Project, item: Item) -> bool:
    return any(link.rel in rels.GUARDS for link in project.links(item.id))
