"""`mnema key github`, `mnema key sigstore` and `mnema key ssh`."""

import click

from mnema.sdk import cli
from mnema_features.accounts import linking


@click.command()
@click.argument("name")
@cli.writes
@cli.person_only("Linking a GitHub account")
def github(name: str, which: str | None, as_json: bool) -> None:
    """Say which GitHub account is yours."""
    cli.emit(linking.link_github(cli.project(), cli.actor(which), name), as_json, cli.written)


@click.command()
@click.argument("identity")
@cli.writes
@cli.person_only("Linking a Sigstore identity")
def sigstore(identity: str, which: str | None, as_json: bool) -> None:
    """Say which e-mail address or workflow signs for you at Sigstore."""
    cli.emit(linking.link_sigstore(cli.project(), cli.actor(which), identity), as_json, cli.written)


@click.command()
@click.argument("keyfile", required=False)
@cli.writes
@cli.person_only("Tying a key to an SSH key")
def ssh(keyfile: str | None, which: str | None, as_json: bool) -> None:
    """Tie this machine's key to your SSH key.

    Without KEYFILE, that is the key that git signs your commits with.
    """
    cli.emit(linking.tie_ssh(cli.project(), cli.actor(which), keyfile), as_json, cli.written)
