"""`mnema`: the command line. Each command parses, calls one operation and prints."""

import gc
import io
import os
import sys
from importlib import import_module
from typing import NoReturn

import click

from mnema import __version__, text
from mnema.errors import MnemaError

# Each section's commands, with the module that defines them. Only the one that runs is imported.
SECTIONS = {
    "Start": {"tour": "start", "init": "start", "status": "start", "completion": "start"},
    "Hosts": {
        "host": "hosts",
        "doctor": "doctor",
        "approve": "rules",
        "instructions": "hosts",
        "rules-file": "hosts",
        "mcp": "serving",
    },
    "Record": {
        "decision": "decisions",
        "link": "links",
        "unlink": "links",
        "switch": "switches",
        "export": "adr",
    },
    "Remember": {
        "memory": "notes",
        "observe": "notes",
        "notes": "notes",
        "retract": "notes",
        "forget": "notes",
        "review": "review",
        "promote": "review",
        "private-names": "notes",
    },
    "Learn": {
        "correct": "learning",
        "premortem": "learning",
        "dream": "skills",
        "skill": "skills",
        "canary": "skills",
        "suppress": "skills",
        "ruminate": "learning",
        "replay": "learning",
        "stats": "learning",
    },
    "Work": {"task": "tasks", "run": "tasks", "resume": "tasks", "refs": "audit", "audit": "audit"},
    "Read": {
        "search": "finding",
        "recall": "finding",
        "show": "reading",
        "timeline": "reading",
        "why": "rules",
        "rules": "rules",
        "brief": "reading",
    },
    "Share": {"inherit": "sharing", "trailer": "sharing", "commits": "sharing"},
    "Keys": {"key": "keys", "backup": "backup"},
    "Check": {"verify": "checking", "tail": "checking", "ci": "ci", "site": "site"},
}
MODULES = {name: module for commands in SECTIONS.values() for name, module in commands.items()}


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(MODULES)

    def get_command(self, ctx: click.Context, name: str) -> click.Command | None:
        if name not in MODULES:
            return None
        defined = vars(import_module(f"mnema.cli.{MODULES[name]}")).values()
        return next(
            each for each in defined if isinstance(each, click.Command) and each.name == name
        )

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] not in MODULES and not ctx.resilient_parsing:
            from difflib import get_close_matches

            close = "".join(f" Did you mean {e!r}?" for e in get_close_matches(args[0], MODULES, 1))
            ctx.fail(f"No such command {args[0]!r}.{close}")
        return super().resolve_command(ctx, args)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for section, names in SECTIONS.items():
            commands = filter(None, (self.get_command(ctx, name) for name in names))
            with formatter.section(section):
                formatter.write_dl(
                    [(f"{each.name:13}", each.get_short_help_str(64)) for each in commands]
                )


@click.group(
    "mnema",
    cls=Commands,
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(__version__, message="mnema %(version)s")
@click.pass_context
def cli(ctx: click.Context) -> None:
    """The memory and decision record for coding agents."""
    if not ctx.invoked_subcommand:
        from mnema_features.setup.cli import welcome

        welcome()


def run(args: list[str]) -> int:
    """0 when done, 1 when refused, 70 on a fault."""
    try:
        return cli.main(args, "mnema", standalone_mode=False, windows_expand_args=False) or 0
    except click.ClickException as error:
        error.show(shown := io.StringIO())
        click.echo(text.visible(shown.getvalue()), nl=False, err=True)
    except click.Abort:
        click.echo("mnema: stopped", err=True)
    except MnemaError as error:
        click.echo(f"mnema: {text.visible(str(error))}", err=True)
    except Exception as error:
        if isinstance(error, OSError) and error.filename:
            said = text.visible(f"{error.filename}: {error.strerror}")
            click.echo(f"mnema: {said}; mend that and try again", err=True)
            return 1
        if os.environ.get("MNEMA_DEBUG"):
            raise
        said = text.visible(f"{type(error).__name__}: {error}")
        click.echo(
            f"mnema: a fault: {said}\nSet MNEMA_DEBUG=1 to see where, and please report it.",
            err=True,
        )
        return 70
    return 1


def main() -> NoReturn:
    if sys.getfilesystemencoding() != "utf-8":
        # Arguments and paths are UTF-8 whatever the locale, and only a new interpreter can be told.
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])
    # Indexing and verifying make millions of objects that all stay alive, in no cycle.
    gc.set_threshold(200_000, 50, 1000)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    sys.exit(run(sys.argv[1:]))
