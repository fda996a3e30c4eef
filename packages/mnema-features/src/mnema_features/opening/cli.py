"""`mnema brief`."""

import click

from mnema.sdk import cli


@click.command()
@cli.as_of
@cli.as_json
def brief(as_of: str | None, as_json: bool) -> None:
    """Print the opening that a session receives."""
    from mnema_features.opening.brief import brief

    cli.emit(
        brief(cli.project().as_of(as_of)),
        as_json,
        lambda found: [found.text or "The opening is switched off."],
    )
