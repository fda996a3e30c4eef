"""What the commands share: options, the project and actor, and printing."""

import os
import sys
from collections.abc import Callable, Iterable
from functools import cache
from typing import TypeVar

import click

from mnema import text
from mnema.errors import LimitError, MnemaError
from mnema.plugins import cache
from mnema.project.actor import Actor
from mnema.project.project import SCOPES, Project
from mnema.project.text_checks import MAX_TEXT
from mnema.record import keyring
from mnema.sdk.results import WriteResult

Command = TypeVar("Command", bound=Callable[..., object])
Result = TypeVar("Result")

as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
as_of = click.option("--as-of", metavar="DATE", help="Answer with what the record held then.")
which = click.option("--which", metavar="AGENT", help="Act as this agent.")


def writes(command: Command) -> Command:
    return which(as_json(command))


def scope(default: str | None, help: str = "The tree to write to.") -> Callable[[Command], Command]:
    return click.option(
        "--scope", type=click.Choice(SCOPES), default=default, show_default=True, help=help
    )


def dated(command: Command) -> Command:
    start = click.option("--valid-from", metavar="DATE", help="Not served before this date.")
    end = click.option("--valid-until", metavar="DATE", help="Not served after this date.")
    return start(end(command))


def long_text(command: Command) -> Command:
    stdin = click.option("--stdin", is_flag=True, help="Read the text from standard input.")
    file = click.option("--body-file", metavar="FILE", help="Read the text from a file.")
    return stdin(file(command))


def body(typed: str | None, stdin: bool, file: str | None) -> str | None:
    if (typed is not None) + stdin + (file is not None) > 1:
        raise MnemaError("give the text one way: as an argument, by --stdin or by --body-file")
    if not stdin and file is None:
        return typed
    from mnema.decode import decode

    # UTF-16 with CRLF can take four bytes for one that is stored.
    return decode(read(file or "-", 4 * MAX_TEXT, "64 KiB a text field"), file or "standard input")


def document(file: str) -> str:
    from mnema.decode import decode

    return decode(read(file, 16 << 20, "16 MiB a file"), file)


def read(file: str, limit: int, named: str) -> bytes:
    name = "standard input" if file == "-" else file
    try:
        with click.open_file(file, "rb") as source:
            data: bytes = source.read(limit + 1)
    except OSError as error:
        raise MnemaError(f"cannot read {name}: {error.strerror}") from None
    if len(data) > limit:
        raise LimitError(f"{name} is over the limit of {named}; shorten it")
    return data


def project() -> Project:
    context = click.get_current_context()
    agent = Actor(context.params.get("which") or cache.shell_agent()).which
    return context.with_resource(Project.find(os.getcwd(), raw=not agent))


def actor(which: str | None = None) -> Actor:
    if which is not None and not which.strip():
        raise MnemaError("--which is empty; give the agent's name")
    agent = which or cache.shell_agent()
    made = Actor(agent, cache.run_of(agent))
    if not agent and _can_prompt():
        keyring.ask = cache(lambda: passphrase("key"))
        click.get_current_context().call_on_close(lambda: setattr(keyring, "ask", None))

    @click.get_current_context().call_on_close
    def warn() -> None:
        for warning in made.warnings:
            click.echo(f"Warning: {warning}", err=True)

    return made


def passphrase(of: str, *variables: str, new: bool = False) -> str:
    """From the first variable that is set, or else from a prompt."""
    if given := next(filter(None, map(os.environ.get, variables)), None):
        return given
    if not _can_prompt():
        raise MnemaError(
            f"the {of} needs a passphrase; set {' or '.join(variables)}, or use a terminal"
        )
    asked = f"{'New passphrase' if new else 'Passphrase'} for the {of}"
    return str(click.prompt(asked, hide_input=True, confirmation_prompt=new, err=True))


def _can_prompt() -> bool:
    return sys.stdin is not None and sys.stdin.isatty() and sys.stderr.isatty()


def at_terminal() -> bool:
    return sys.stdin is not None and sys.stdin.isatty() and sys.stdout.isatty()


def emit(result: Result, as_json: bool, render: Callable[[Result], Iterable[str]]) -> None:
    """Print a result. Every line is escaped here, so no command can forget to."""
    if as_json:
        click.echo(text.to_json(result, indent=2))
    else:
        say(*render(result))


def say(*lines: str) -> None:
    for line in lines:
        click.echo(
            click.style(text.visible(line), bold=True)
            if isinstance(line, Heading)
            else text.visible(line)
        )


class Heading(str):
    """A line that stands out at a terminal."""


def written(result: WriteResult) -> list[str]:
    return [result.summary, *(f"  {note}" for note in result.notes)]


def table(rows: Iterable[Iterable[str]], indent: str = "") -> list[str]:
    cells = [[text.line(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return [(indent + "  ".join(map(str.ljust, row, widths))).rstrip() for row in cells]


def block(words: str) -> list[str]:
    """Recorded text, indented so that none of its lines can pass for ours."""
    return [f"    {line}".rstrip() for line in words.split("\n")]


def end(ok: bool) -> None:
    """Exit 1 after a check that failed."""
    if not ok:
        raise click.exceptions.Exit(1)
