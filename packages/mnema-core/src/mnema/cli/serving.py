"""`mnema mcp`."""

import os

import click


@click.command()
@click.option("--project", type=click.Path(exists=True, file_okay=False), help="Serve this folder.")
def mcp(project: str | None) -> None:
    """Serve the record over MCP, on standard input and output."""
    from mnema.server import serve

    serve(os.path.abspath(project or "."))
