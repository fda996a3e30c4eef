"""`mnema prove`."""

import sys
from collections.abc import Iterator

import click

from mnema.sdk import MnemaError, cli, text, wording
from mnema_features.proof import file, permissions, proving
from mnema_features.proof.report import Act, Proof

MAX_TITLES_SHOWN = 20


@click.command()
@click.argument("decision", required=False)
@click.option("--out", metavar="FILE", help="The new file to write.  [default: standard output]")
@click.option("--private", is_flag=True, help="Allow a decision of the private or global tree.")
@click.option("--check", metavar="FILE", help="Check a proof instead. It needs no project.")
@cli.as_json
@cli.person_only(permissions.prove_command)
def prove(
    decision: str | None, out: str | None, private: bool, check: str | None, as_json: bool
) -> None:
    """Prove one decision to an outsider, or check such a proof."""
    if check is not None:
        if decision is not None or out is not None or private:
            raise click.UsageError("--check takes the file alone.")
        name = "standard input" if check == "-" else check
        cli.emit(proving.check(_read(check), name, cli.actor()), as_json, _checked)
        return
    if decision is None:
        raise click.UsageError("Name a decision to prove, or a proof to check with --check FILE.")
    out = None if out == "-" else out
    if out is None and not as_json and sys.stdout.isatty():
        raise MnemaError("a proof is a file, and not for a terminal; name one with --out FILE")
    proof = proving.prove(cli.project(), cli.actor(), decision, out, private)
    if as_json or proof.content is None:
        cli.emit(proof, as_json, _written)
    else:
        click.echo(proof.content, nl=False)
        click.echo("\n".join(map(text.visible, _written(proof))), err=True)


def _read(path: str) -> bytes:
    try:
        with click.open_file(path, "rb") as source:
            return bytes(source.read(file.MAX_BYTES + 1))
    except OSError as error:
        raise MnemaError(f"cannot read {path}: {error.strerror}") from None


def _written(proof: Proof) -> Iterator[str]:
    where = f" {text.line(proof.file)}," if proof.file else ""
    yield f"Wrote{where} the proof of {_named(proof)} ({text.count(proof.size, 'byte')})."
    yield from (f"  {note}" for note in proof.notes)
    yield from _limits(proof)
    yield "Anyone can check it with: mnema prove --check FILE"


def _checked(proof: Proof) -> Iterator[str]:
    yield cli.Heading(f"The proof holds: {_named(proof)}")
    yield from (f"  {note}" for note in proof.notes)
    yield f"  id: {text.line(proof.id, 100)}"
    yield f"  record: {proof.record or 'unnamed'}"
    if proof.superseded_by:
        yield f"  superseded by: {text.line(proof.superseded_by, 100)}"
    for heading, words in (("Rationale", proof.rationale), ("Alternatives", proof.alternatives)):
        if words:
            yield cli.Heading(f"{heading}:")
            yield from cli.block(words)
    yield cli.Heading("Signed acts:")
    yield from cli.table(map(_act, proof.acts), "  ", ("Time", "Act", "By", "Said"))
    yield cli.Heading("Keys:")
    for key, who in dict.fromkeys((act.key, act.who) for act in proof.acts):
        yield f"  {key}  of {text.line(who[:17])}"
    yield from _limits(proof)


def _named(proof: Proof) -> str:
    return f"{text.line(proof.label, 40)} {wording.quote(proof.title, 200)}, {proof.state}"


def _act(act: Act) -> tuple[str, ...]:
    signer = f"key {act.key[:12]}"
    if act.which:
        signer += f", {'attested' if act.attested else 'declared'} agent {text.line(act.which, 40)}"
    return act.at, act.action, signer, wording.quote(act.said, 100) if act.said else ""


def _limits(proof: Proof) -> Iterator[str]:
    events = text.count(len(proof.neighbours), "neighbouring event")
    yield cli.Heading(f"The file also discloses {events}, whole (--json lists them):")
    yield from cli.table(((f"{count:,}", kind) for kind, count in proof.disclosed.items()), "  ")
    if titles := proof.other_decisions:
        yield "  The other decisions among them:"
        yield from (f"    {text.line(title, 120)}" for title in titles[:MAX_TITLES_SHOWN])
        if len(titles) > MAX_TITLES_SHOWN:
            yield f"    and {len(titles) - MAX_TITLES_SHOWN:,} more"
    yield cli.Heading("A proof does not show:")
    yield from (f"  - {limit}" for limit in proof.not_shown)
    yield f"SHA-256 of the file: {proof.sha256}"
