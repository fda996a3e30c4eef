"""What the core's command line calls: `show` at a terminal, and `suggest` for a mistyped name."""

import os
import shutil
from collections.abc import Sequence

import click

from mnema.sdk import cli, text
from mnema_features.terminal.suggestions import suggest

__all__ = ["show", "suggest"]


def show(lines: Sequence[str], may_page: bool) -> None:
    """Print lines at a terminal. Plain ones, such as a key to copy, are printed as they are."""
    width, height = shutil.get_terminal_size()
    if any(isinstance(line, cli.Line) for line in lines):
        from mnema_features.terminal.drawing import draw

        shown = draw(lines, width, colour=not os.environ.get("NO_COLOR"))
    else:
        shown = "".join(f"{text.visible(line)}\n" for line in lines)
    rows = sum(-(-len(line) // width) or 1 for line in click.unstyle(shown).splitlines())
    if not (may_page and rows >= height and _page(shown)):
        click.echo(shown, nl=False)


def _page(shown: str) -> bool:
    """Hand text to $PAGER, or else to less. False if that is set to nothing, or cannot start."""
    if not os.environ.get("PAGER", "less").strip():
        return False
    # Without -R less shows colours as codes, and without -X the text is gone once it ends.
    os.environ["LESS"] = f"-R {os.environ.get('LESS', '-FX')}"
    try:
        click.echo_via_pager(shown.removesuffix("\n"), color=True)
    except (OSError, ValueError):
        return False
    return True
