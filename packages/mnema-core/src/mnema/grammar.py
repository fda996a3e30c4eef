"""The grammar of `mnema` commands, so that the gate reads one as click will.

It is derived from the click commands on first need and kept in a file, since a hook cannot afford
to import them.
"""

import json
import sys
from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any, NamedTuple, TypedDict, cast

from mnema import files, places
from mnema.registry import Registry, load

if TYPE_CHECKING:
    import click

# The attribute of a command's function that `mnema.sdk.cli.person_only` sets.
PERSON_ONLY = "mnema_person_only"
ALWAYS = "always"
# What an option takes from the words after it. A flag takes none, and sets True or False.
ONE, MANY, OPTIONAL = "one", "many", "optional"
EITHER = {"--note": "--reason", "--reason": "--note"}


class Grammar(TypedDict):
    """One command. `person_only` is empty, ALWAYS, or the function that tells."""

    options: dict[str, tuple[str, str | bool]]
    arguments: list[tuple[str, int]]
    commands: dict[str, "Grammar"]
    person_only: str


class Invocation(NamedTuple):
    """A command line as parsed. `params` holds only what was given, by click's names."""

    words: list[str]
    params: dict[str, Any]
    person_only: str


def load_command(registry: Registry, name: str) -> "click.Command":
    """Import a registered command, with the subcommands that other plugins add to it."""
    import copy

    command: Any = copy.copy(load(registry.commands[name].target))
    for declared in registry.commands.values():
        group, _, subcommand = declared.name.partition(" ")
        if subcommand and group == name:
            command.commands = {**command.commands, subcommand: load(declared.target)}
    _share_spellings(command)
    return cast("click.Command", command)


def _share_spellings(command: Any) -> None:
    """Where a command has only one of `--note` and `--reason`, accept the other for it."""
    has = [(param, flag) for param in command.params for flag in param.opts if flag in EITHER]
    if len(has) == 1:
        has[0][0].opts.append(EITHER[has[0][1]])
    for subcommand in getattr(command, "commands", {}).values():
        _share_spellings(subcommand)


def parse(registry: Registry, words: Sequence[str]) -> Invocation | None:
    """Parse the words after `mnema`. None if they name no plugin's command, or ask for help."""
    rest = list(words[1:] if words and words[0] == "--" else words)
    if not rest or not rest[0] or rest[0] not in registry.commands:
        return None
    path = [rest.pop(0)]
    grammar, operands, params = _cached(registry, path[0]), list[str](), dict[str, Any]()
    only_operands = False
    while rest:
        word = rest.pop(0)
        if not operands and word in grammar["commands"]:
            grammar, params, only_operands = grammar["commands"][word], {}, False
            path.append(word)
        elif only_operands or word == "-" or not word.startswith("-"):
            operands.append(word)
        elif word == "--":
            only_operands = True
        elif word in ("--help", "-h"):
            return None
        else:
            _read_option(grammar, word, rest, params)
    for number, (name, count) in enumerate(grammar["arguments"], 1):
        if count == -1:
            count = max(0, len(operands) - len(grammar["arguments"][number:]))
            params[name] = operands[:count]
        elif operands:
            params[name] = operands[0]
        del operands[:count]
    return Invocation(path, params, grammar["person_only"])


def _read_option(grammar: Grammar, word: str, rest: list[str], params: dict[str, Any]) -> None:
    flag, equals, value = word.partition("=")
    if flag not in grammar["options"]:
        return
    name, takes = grammar["options"][flag]
    if isinstance(takes, bool):
        params[name] = takes
        return
    if (
        not equals
        and rest
        and not (takes == OPTIONAL and rest[0].startswith("-") and rest[0] != "-")
    ):
        value = rest.pop(0)
    params[name] = [*params.get(name, ()), value] if takes == MANY else value


def _cached(registry: Registry, name: str) -> Grammar:
    path = places.cache("registry", files.slug(str([name, sys.path[1:]])))
    with suppress(OSError, ValueError, TypeError):
        installation, stamps, held = json.loads(files.read(path) or b"")
        if installation == registry.stamp and stamps == files.stamps(stamps):
            return cast("Grammar", held)
    sources: set[str] = set()
    grammar = _derive(load_command(registry, name), sources)
    stored = json.dumps([registry.stamp, files.stamps(sources), grammar])
    with suppress(OSError):
        files.write(path, stored.encode(), sync=False, mode=0o600)
    return grammar


def _derive(command: Any, sources: set[str]) -> Grammar:
    """The grammar of a click command. The files that define it are added to `sources`."""
    if command.callback:
        sources.add(sys.modules[command.callback.__module__].__file__ or "")
    commands = getattr(command, "commands", {})
    grammar = Grammar(
        options={},
        arguments=[],
        commands={name: _derive(subcommand, sources) for name, subcommand in commands.items()},
        person_only=getattr(command.callback, PERSON_ONLY, ""),
    )
    for param in command.params:
        if param.param_type_name == "argument":
            grammar["arguments"].append((param.name, param.nargs))
            continue
        takes = MANY if param.multiple else OPTIONAL if param._flag_needs_value else ONE
        grammar["options"] |= dict.fromkeys(param.opts, (param.name, param.is_flag or takes))
        grammar["options"] |= dict.fromkeys(param.secondary_opts, (param.name, False))
    return grammar
