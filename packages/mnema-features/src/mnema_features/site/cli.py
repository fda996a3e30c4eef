"""`mnema site`."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from mnema.sdk import cli, text

if TYPE_CHECKING:
    from mnema_features.site.site import Site


@click.command()
@click.option("--out", metavar="DIR", help="Where to write index.html, if not .mnema/site.")
@cli.as_json
def site(out: str | None, as_json: bool) -> None:
    """Write the public tree as a page that verifies itself."""
    # `mnema --help` imports this module, and should not pay for Jinja.
    from mnema_features.site.site import build

    cli.emit(build(cli.project(), out), as_json, _built)


def _built(result: "Site") -> Iterator[str]:
    counts = {"decision": result.decisions, "rule": result.rules, "note": result.notes}
    yield f"Wrote {result.path}"
    listed = ", ".join(text.count(count, noun) for noun, count in counts.items())
    yield f"  {listed}; {result.level}"
    if result.unsigned:
        yield f"  Left out of the lists: {text.count(result.unsigned, 'unsigned event')}."
    yield "  The page embeds the whole public tree, retracted notes included."
