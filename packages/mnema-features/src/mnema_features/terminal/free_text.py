"""Keeps a command that takes free text from recording a word that was meant as a subcommand."""

import click

LISTING = ("list", "ls", "all", "status")
MEANT = {
    "show": ("show", "view", "get"),
    "search": ("search", "find"),
    "help": ("help",),
    "add": ("add", "new", "create"),
    "remove": ("delete", "remove", "rm", "edit"),
}


def takes_text(listing: str, **others: str) -> type[click.Command]:
    """The class of a command whose first argument is recorded, unless it reads as a subcommand.

    `listing` is the command that lists what this one records. `others` gives, by a key of `MEANT`,
    the command that was probably meant, where that is not the usual one.
    """

    class TakesText(click.Command):
        def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
            before = args[: args.index("--")] if "--" in args else args
            if not ctx.resilient_parsing and {*before}.isdisjoint(ctx.help_option_names):
                given = self.make_parser(ctx).parse_args(list(before))[0]
                first = next(one for one in self.params if isinstance(one, click.Argument))
                _refuse_subcommand(ctx, str(given.get(first.name or "")), listing, others)
            return super().parse_args(ctx, args)

    return TakesText


def _refuse_subcommand(ctx: click.Context, word: str, listing: str, others: dict[str, str]) -> None:
    own = ctx.command_path.partition(" ")[2]
    usual = {"show": "show ID", "search": "search WORDS", "help": f"{own} --help"}
    commands = usual | {"add": f'{own} "TEXT"', "remove": listing} | others
    meant = {one: commands[key] for key, words in MEANT.items() for one in words}
    if command := (meant | dict.fromkeys(LISTING, listing)).get(word):
        ctx.fail(
            f"{word!r} is no subcommand, and was not recorded. Did you mean `mnema {command}`? "
            f"To record that word, put it last, after two dashes: mnema {own} -- {word}"
        )
