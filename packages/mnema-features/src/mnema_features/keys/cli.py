"""`mnema key`."""

from collections.abc import Iterator
from functools import partial

import click

from mnema.sdk import cli, text
from mnema_features.keys import locking, members, recovery, requests
from mnema_features.terminal.free_text import takes_text

agent = click.option("--agent", metavar="NAME", help="The key is this agent's own.")
checker = click.option("--checker", is_flag=True, help="The key signs only check results.")
key_file = click.option("--key", "file", metavar="FILE", help="Use this private key.")


@click.group()
def key() -> None:
    """Enrol, revoke and protect signing keys, and say whose they are."""


@key.command("list")
@cli.as_json
def listing(as_json: bool) -> None:
    """List this project's identities and their keys."""
    cli.emit(members.listed(cli.project()), as_json, _listed)


@key.command(cls=takes_text("key list", show="key list", search="key list"))
@click.argument("name")
@cli.writes
@cli.person_only("Naming an identity")
def name(name: str, which: str | None, as_json: bool) -> None:
    """Declare the name that is shown beside your id."""
    cli.emit(members.name(cli.project(), cli.actor(which), name), as_json, cli.written)


@key.command()
@click.option("--anchor", metavar="ID", required=True, help="The identity to join.")
@agent
@checker
@key_file
@click.option("--withdraw", is_flag=True, help="Stop waiting to be enrolled.")
@cli.writes
@cli.person_only("Asking for a key to be enrolled")
def request(
    anchor: str,
    agent: str | None,
    checker: bool,
    file: str | None,
    withdraw: bool,
    which: str | None,
    as_json: bool,
) -> None:
    """Print the line with which a key asks to join an identity."""
    if withdraw:
        cli.emit(requests.withdraw(cli.project(), anchor), as_json, cli.written)
        return
    asked = requests.request(cli.project(), anchor, requests.role_of(agent, checker), file)
    cli.emit(asked, as_json, lambda found: [found.line])
    if not as_json:
        click.echo(text.visible(f"The key is {asked.file}.\n{asked.next}"), err=True)


@key.command()
@click.argument("line")
@agent
@checker
@cli.writes
@cli.person_only("Enrolling a key")
def enroll(line: str, agent: str | None, checker: bool, which: str | None, as_json: bool) -> None:
    """Add the key of a request to your identity."""
    role = requests.role_of(agent, checker)
    cli.emit(members.enroll(cli.project(), cli.actor(which), line, role), as_json, cli.written)


@key.command()
@click.argument("fp")
@click.option("--reason", required=True, help="Why.")
@click.option("--agent", is_flag=True, help="The key is an agent's.")
@checker
@cli.writes
@cli.person_only("Revoking a key")
def revoke(
    fp: str, reason: str, agent: bool, checker: bool, which: str | None, as_json: bool
) -> None:
    """Stop a key from signing in this project."""
    done = members.revoke(cli.project(), cli.actor(which), fp, reason, agent, checker)
    cli.emit(done, as_json, cli.written)


@key.command()
@key_file
@cli.writes
@cli.person_only("Making a backup key")
def backup(file: str | None, which: str | None, as_json: bool) -> None:
    """Enrol a second key, to keep for when this machine is lost."""
    cli.emit(recovery.backup(cli.project(), cli.actor(which), file), as_json, cli.written)


@key.command()
@click.argument("file", required=False)
@click.option("--replace", is_flag=True, help="Set aside a key that is in use.")
@cli.writes
@cli.person_only("Restoring a key")
def restore(file: str | None, replace: bool, which: str | None, as_json: bool) -> None:
    """Make a backup key this machine's own."""
    cli.emit(recovery.restore(cli.project(), file, replace), as_json, cli.written)


@key.command()
@cli.writes
@cli.person_only("Protecting a key")
def protect(which: str | None, as_json: bool) -> None:
    """Put your keys under a passphrase."""
    choose = partial(cli.passphrase, "key", "MNEMA_KEY_PASSPHRASE", new=True)
    cli.emit(locking.protect(choose), as_json, _changed)


@key.command()
@cli.writes
@cli.person_only("Taking the passphrase off a key")
def unprotect(which: str | None, as_json: bool) -> None:
    """Take the passphrase off your keys."""
    cli.emit(locking.unprotect(), as_json, _changed)


def _listed(found: members.Listed) -> Iterator[str]:
    for identity in found.identities:
        you = "(you)" if identity.anchor == found.anchor else None
        yield cli.Heading(" ".join(filter(None, (identity.name, identity.anchor, you))))
        headers = "Key", "Role", "State", "When", "Where"
        yield from cli.table(map(_row, identity.keys), "    ", headers)
        yield from (f"    {text.line(account, 300)}" for account in _accounts(identity))
    if found.key and not found.anchor:
        yield f"This machine's key, {found.key[:12]}, is not enrolled here."
    if any(identity.name for identity in found.identities):
        yield "Names are declared, or taken from git; only ids are proved."
    if any(any(_accounts(identity)) for identity in found.identities):
        yield "Accounts and SSH keys are shown as claimed. Options of `mnema verify` check them."


def _accounts(identity: members.Identity) -> Iterator[str]:
    if identity.github:
        yield f"GitHub account: {identity.github}"
    yield from (f"Sigstore identity: {account}" for account in identity.sigstore)
    for own in identity.keys:
        yield from (f"SSH key of {own.fingerprint[:12]}: {fingerprint}" for fingerprint in own.ssh)


def _row(key: members.Key) -> tuple[str, ...]:
    role, here = f"{key.role} {key.agent or ''}", "this machine" if key.this_machine else ""
    return key.fingerprint[:12], role, key.state, f"since {key.since[:10]}", here


def _changed(done: locking.Changed) -> Iterator[str]:
    verb = "Protected" if done.protected else "Unprotected"
    yield from [f"{verb} {path}" for path in done.files] or [f"Already {verb.lower()}."]
    if done.protected and done.files:
        yield "  Hooks and the server never prompt: they write only with MNEMA_KEY_PASSPHRASE set."
