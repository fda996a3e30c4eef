"""`mnema lsp`."""

import click

from mnema.sdk import cli


@click.command()
# Some editors add it to every server's command.
@click.option("--stdio", is_flag=True, hidden=True, expose_value=False)
@cli.refused_by_the_gate
def lsp() -> None:
    """Run the language server for an editor, on standard input and output."""
    from mnema_lsp.main import serve

    serve(cli.registry())
