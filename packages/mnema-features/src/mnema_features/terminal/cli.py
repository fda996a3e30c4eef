"""`mnema help`, which also answers `mnema --help`."""

from collections.abc import Iterator

import click

from mnema.sdk import cli, text

EVERYDAY = {
    "init": "Start a record in this folder",
    "status": "Show the record at a glance",
    "decision record": "Record what was decided and why",
    "decision accept": "Put proposed decisions in force",
    "decision list": "List the decisions",
    "show": "Read a decision or a note in full",
    "review": "Go through what waits for a person",
    "rules": "List every rule",
    "why": "Explain the verdict on a path, a command or a commit",
    "search": "Search the record",
    "memory": "Note something worth knowing again",
    "doctor": "Check that mnema is really on",
}
MORE = {
    "mnema tour": "See it work, in a throwaway folder",
    "mnema help COMMAND": "A command's options and subcommands",
    "mnema help --all": "Every command, with what it does",
    "mnema --version": "The version",
}


@click.command("help")
@click.argument("words", metavar="[COMMAND]...", nargs=-1)
@click.option("--all", "every", is_flag=True, help="List every command, with what it does.")
def help_command(words: tuple[str, ...], every: bool) -> None:
    """Show the everyday commands, or help for one."""
    context = click.get_current_context().find_root()
    for word in words:
        if isinstance(context.command, click.Group):
            name, command, _ = context.command.resolve_command(context, [word])
            assert command
            context = click.Context(command, context, name, **command.context_settings)
    cli.say(*(context.get_help().split("\n") if words or every else _overview(context)), page=True)


def _overview(root: click.Context) -> Iterator[str]:
    assert isinstance(root.command, click.Group)
    declared = cli.registry().commands
    everyday = [row for row in EVERYDAY.items() if row[0].split()[0] in declared]
    yield from (root.command.help or "", "", "Usage: mnema COMMAND [ARGS]...", "")
    yield from (cli.Heading("Everyday commands"), *cli.table(everyday, "  "))
    sections: dict[str, list[str]] = {}
    added = []
    for name in root.command.list_commands(root):
        if not declared[name].target.startswith(("mnema.", "mnema_")):
            added.append((name, _summary(root, root.command, name)))
        elif name not in EVERYDAY:
            sections.setdefault(declared[name].section, []).append(name)
    rows = [(section, ", ".join(names)) for section, names in sections.items()]
    yield from ("", cli.Heading("Other commands"), *cli.table(rows, "  "))
    if added:
        yield from ("", cli.Heading("From plugins"), *cli.table(added, "  "))
    yield from ("", cli.Heading("Learn more"), *cli.table(MORE.items(), "  "))


def _summary(root: click.Context, group: click.Group, name: str) -> str:
    try:
        command = group.get_command(root, name)
    except Exception as error:
        return f"(broken: {text.fault(error)})"
    return command.get_short_help_str(64) if command else ""
