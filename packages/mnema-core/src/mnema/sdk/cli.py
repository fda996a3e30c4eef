"""What commands share: options, the project and the actor, and printing."""

import os
import shlex
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, wraps
from typing import Any, NamedTuple, Self, TypeVar, cast

import click

from mnema import grammar, text
from mnema.decode import decode
from mnema.environment import applied, environment
from mnema.errors import LimitError, MnemaError
from mnema.plugins.cache import installed_plugins
from mnema.project.actor import Actor
from mnema.project.project import SCOPES, Project
from mnema.project.text_checks import MAX_TEXT
from mnema.registry import Registry
from mnema.sdk import results

Command = TypeVar("Command", bound=Callable[..., object])
Result = TypeVar("Result")

as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
as_of = click.option("--as-of", metavar="DATE", help="Answer with what the record held then.")
which = click.option("--which", metavar="AGENT", help="Act as this agent.")


def writes(command: Command) -> Command:
    """The options of every command that writes: `--which` and `--json`."""
    return which(as_json(command))


def scope(default: str | None, help: str = "The tree to write to.") -> Callable[[Command], Command]:
    """The option `--scope`. A default of "public" stands for the project's main tree."""

    def settled(context: click.Context, _: object, value: str | None) -> str | None:
        is_unsaid = context.get_parameter_source("scope") is click.core.ParameterSource.DEFAULT
        if is_unsaid and value == "public":
            return Project.find(os.getcwd(), registry()).main_scope
        return value

    usual: dict[str, Any] = {"default": default, "show_default": True, "help": help}
    return click.option("--scope", type=click.Choice(SCOPES), callback=settled, **usual)


def dated(command: Command) -> Command:
    start = click.option("--valid-from", metavar="DATE", help="Not served before this date.")
    end = click.option("--valid-until", metavar="DATE", help="Not served after this date.")
    return start(end(command))


def long_text(command: Command) -> Command:
    """The options that `body` reads."""
    stdin = click.option("--stdin", is_flag=True, help="Read the text from standard input.")
    file = click.option("--body-file", metavar="FILE", help="Read the text from a file.")
    return stdin(file(command))


def person_only(
    rule: str | Callable[[Project, Actor, Mapping[str, Any]], None],
) -> Callable[[Command], Command]:
    """Declare a command to be a person's alone, for the command line and the shell gate alike.

    `rule` says what it does, such as "Enrolling a key". Where only some uses are a person's, it is
    a module's function of the project, the actor and the parameters given, which calls
    `actor.must_be_person` for those. A hook may import that module, so keep it light.
    """

    def declare(command: Command) -> Command:
        @wraps(command)
        def checked(*args: Any, **params: Any) -> object:
            acting = actor(params.get("which"))
            if isinstance(rule, str):
                acting.must_be_person(rule, _as_typed(click.get_current_context()))
            elif acting.which:
                rule(project(), acting, params)
            return command(*args, **params)

        named = grammar.ALWAYS if isinstance(rule, str) else f"{rule.__module__}:{rule.__name__}"
        setattr(checked, grammar.PERSON_ONLY, named)
        return cast("Command", checked)

    return declare


def refused_by_the_gate(command: Command) -> Command:
    """Have the shell gate refuse a command to an agent, while it still starts in any shell."""
    setattr(command, grammar.PERSON_ONLY, grammar.ALWAYS)
    return command


def registry() -> Registry:
    """The installed plugins, read once for each run of `mnema`."""
    meta = click.get_current_context().meta
    if "mnema.registry" not in meta:
        meta["mnema.registry"] = installed_plugins()
    return cast("Registry", meta["mnema.registry"])


def project(warn: bool = True) -> Project:
    """The project at or above the working folder, open until the command ends.

    Its warnings are then printed, unless the command reports them itself and passes `warn=False`.
    """
    context = click.get_current_context()
    if "mnema.project" not in context.meta:
        agent = Actor(context.params.get("which") or registry().shell_agent()).which
        found = Project.find(os.getcwd(), registry(), raw=not agent)
        context.meta["mnema.project"] = context.find_root().with_resource(found)

        @context.call_on_close
        def print_warnings() -> None:
            for warning in found.warnings(opened=True) if warn else ():
                click.echo(f"Warning: {text.visible(warning)}", err=True)

    return cast("Project", context.meta["mnema.project"])


def actor(which: str | None = None) -> Actor:
    """Who runs the command: the agent named, the one whose shell this is, or else the person."""
    if which is not None and not which.strip():
        raise MnemaError("--which is empty; give the agent's name")
    context, agent = click.get_current_context(), which or registry().shell_agent()
    acting = Actor(agent, registry().run_of(agent))
    if not agent and _can_prompt() and not environment().ask_passphrase:
        ask = cache(lambda: passphrase("key"))
        context.with_resource(applied(environment()._replace(ask_passphrase=ask)))

    @context.call_on_close
    def warn() -> None:
        for warning in acting.warnings:
            click.echo(f"Warning: {warning}", err=True)

    return acting


def body(typed: str | None, stdin: bool, file: str | None) -> str | None:
    """A text that was given as an argument, by `--stdin` or by `--body-file`."""
    if [typed is not None, stdin, file is not None].count(True) > 1:
        raise MnemaError("give the text one way: as an argument, by --stdin or by --body-file")
    if not stdin and file is None:
        return typed
    # UTF-16 with CRLF can take four bytes for one that is stored.
    return read_text(file or "-", 4 * MAX_TEXT, "64 KiB a text field")


def read_text(file: str, limit: int = 16 << 20, limit_in_words: str = "16 MiB a file") -> str:
    """The text of a file, or of standard input for "-"."""
    name = "standard input" if file == "-" else file
    try:
        with click.open_file(file, "rb") as source:
            data = source.read(limit + 1)
    except OSError as error:
        raise MnemaError(f"cannot read {name}: {error.strerror}") from None
    if len(data) > limit:
        raise LimitError(f"{name} is over the limit of {limit_in_words}; shorten it")
    return decode(data, name)


def passphrase(of: str, *variables: str, new: bool = False) -> str:
    """A passphrase from the first variable that is set, or else from a prompt."""
    if given := next(filter(None, map(os.environ.get, variables)), None):
        return given
    if not _can_prompt():
        raise MnemaError(
            f"the {of} needs a passphrase; set {' or '.join(variables)}, or use a terminal"
        )
    asked = f"{'New passphrase' if new else 'Passphrase'} for the {of}"
    return str(click.prompt(asked, hide_input=True, confirmation_prompt=new, err=True))


def at_terminal() -> bool:
    return sys.stdin is not None and sys.stdin.isatty() and sys.stdout.isatty()


def emit(result: Result, as_json: bool, render: Callable[[Result], Iterable[str]]) -> None:
    """Print a result, as JSON or as the lines that `render` gives."""
    if as_json:
        click.echo(results.to_json(result, indent=2))
    else:
        say(*render(result), page=True)


def say(*lines: str, page: bool = False) -> None:
    """Print lines. Each is escaped, so no command can forget to. With `page`, many are paged."""
    # A host may give its agent's shell a terminal, where a pager would wait for ever.
    plain = not sys.stdout.isatty() or os.environ.get("TERM") == "dumb" or registry().shell_agent()
    if plain or not terminals():
        click.echo("".join(f"{text.visible(line)}\n" for line in lines), nl=False)
    else:
        terminals()[0].show(lines, page)


@cache
def terminals() -> list[Any]:
    """The installed modules that draw lines at a terminal and suggest commands."""
    from importlib.metadata import entry_points

    return [point.load() for point in entry_points(group="mnema.terminal")]


class Table(NamedTuple):
    """What the rows of a table share. Only a terminal shows the `headers`."""

    rows: list[list[str]]
    indent: str
    headers: Sequence[str]


@dataclass(eq=False)
class Quoted:
    """The recorded text that the lines of a block share."""

    words: str
    markdown: bool


class Line(str):
    """A line as it is piped, with what a terminal draws it from. `state` is a word to colour."""

    table: Table | None = None
    cells: Sequence[str] = ()
    quoted: Quoted | None = None
    state: slice | None = None

    def __new__(cls, line: str, **drawn_from: object) -> Self:
        vars(self := super().__new__(cls, line)).update(drawn_from)
        return self


class Heading(Line):
    """A line that stands out at a terminal."""


def written(result: results.WriteResult) -> list[str]:
    """The lines that report a write."""
    return [result.summary, *(f"  {note}" for note in result.notes)]


def table(
    rows: Iterable[Iterable[str]], indent: str = "", headers: Sequence[str] = ()
) -> list[str]:
    """Rows as lines with their columns aligned."""
    whole = Table([[text.line(cell) for cell in row] for row in rows], indent, headers)
    widths = [max(map(len, column)) for column in zip(*whole.rows, strict=True)]
    return [
        Line((indent + "  ".join(map(str.ljust, row, widths))).rstrip(), table=whole, cells=row)
        for row in whole.rows
    ]


def block(words: str, markdown: bool = False) -> list[str]:
    """Recorded text, indented so that none of its lines can pass for ours."""
    quoted = Quoted(words, markdown)
    return [Line(f"    {line}".rstrip(), quoted=quoted) for line in words.split("\n")]


def end(ok: bool) -> None:
    """Exit 1 after a check that failed."""
    if not ok:
        raise click.exceptions.Exit(1)


def _can_prompt() -> bool:
    return sys.stdin is not None and sys.stdin.isatty() and sys.stderr.isatty()


def _as_typed(context: click.Context) -> str:
    """The running command with its arguments and required options, for a person to repeat."""
    words = context.command_path.split()
    for param in context.command.params:
        if isinstance(value := context.params.get(param.name or ""), str):
            if isinstance(param, click.Argument):
                words.append(f"./{value}" if value.startswith("-") else value)
            elif param.required:
                words += [param.opts[0], value]
    return text.line(shlex.join(words))
