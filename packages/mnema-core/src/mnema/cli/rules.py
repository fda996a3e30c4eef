"""`mnema why`, `rules` and `approve`."""

import os
from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from mnema import text
from mnema.cli import door
from mnema.features import commits
from mnema.features import why as asking
from mnema.model.items import GUARDS
from mnema.project import citing

if TYPE_CHECKING:
    from mnema.features.cases import Outcomes

MEANING = {
    "refuse": "an agent is refused",
    "ask": "an agent waits for a person",
    "governs": "an agent goes ahead, and is shown the rules",
    "none": "no rule covers it",
}


@click.command()
@click.argument("path")
@click.option("--command", is_flag=True, help="Judge PATH as a shell command.")
@click.option("--commit", is_flag=True, help="Take PATH as a branch, tag or commit.")
@door.as_of
@door.as_json
def why(path: str, command: bool, commit: bool, as_of: str | None, as_json: bool) -> None:
    """Explain the verdict on a path, or the decisions behind a commit."""
    project = door.project().as_of(as_of)
    if commit or (not command and commits.names_a_commit(project, path, os.getcwd())):
        door.emit(commits.explain(project, path), as_json, _commit)
        return
    explain = asking.why_command if command else asking.why
    door.emit(explain(project, path, os.getcwd()), as_json, _why)


@click.command()
@click.argument("path", metavar="PATH|test")
@click.argument("cases", required=False)
@door.as_json
def rules(path: str, cases: str | None, as_json: bool) -> None:
    """List the rules over a path, or test a file of expected verdicts."""
    if cases is None and path == "test" and not os.path.lexists(path):
        raise click.UsageError("Give the file of cases, or `./test` for a path of that name.")
    if cases is None:
        door.emit(asking.why(door.project(), path, os.getcwd()), as_json, _rules)
    elif path == "test":
        from mnema.features.cases import run

        result = run(door.project(), door.document(cases), cases)
        door.emit(result, as_json, _outcomes)
        door.end(result.ok)
    else:
        raise click.UsageError("Give one path, or `test CASES`.")


@click.command()
@click.argument("path")
@door.writes
def approve(path: str, which: str | None, as_json: bool) -> None:
    """Let an agent's held write or command through, for 15 minutes."""
    from mnema.features.approve import approve

    door.emit(approve(door.project(), door.actor(which), path, os.getcwd()), as_json, door.written)


def _why(found: asking.Why) -> Iterator[str]:
    yield door.Heading(f"{text.line(found.path)}: {found.verdict} ({MEANING[found.verdict]})")
    if found.cause:
        yield f"  Because {found.cause}."
    yield from (f"  {note}" for note in found.notes)
    for rule in found.rules:
        yield from ("", text.line(f"{rule.label} {rule.title} ({rule.standing})"))
        yield f"  {citing.effect(rule.rel, rule.address)}"
        if rule.verdict == "governs" and rule.rel in GUARDS:
            yield "  Its channel is switched off, so it only governs; see `mnema switch`."
        if not rule.signed:
            yield "  This rests on unsigned lines; see `mnema verify`."
        yield from door.block(rule.rationale)
        if rule.alternatives:
            yield from door.block(f"Turned down: {rule.alternatives}")


def _commit(found: commits.Explained) -> Iterator[str]:
    yield door.Heading(f"{found.commit[:12]} {text.line(found.subject)}")
    for item in found.decisions:
        yield from (f"cites {citing.cite(item)}", *door.block(item.body))
    yield from (f"cites {text.line(each)}, which is not in the record" for each in found.unknown)
    if not found.decisions and not found.unknown:
        yield "It cites no decision; `mnema trailer ADR-N` prints the line that would."
    for rule in found.rules:
        yield text.line(
            f"changes a path where {rule.label} {citing.effect(rule.rel, rule.address)}"
        )


def _rules(found: asking.Why) -> list[str]:
    if found.cause:
        return list(_why(found))
    rows = [(each.label, each.rel, each.address, each.title) for each in found.rules]
    return door.table(rows) or [f"No rule covers {text.line(found.path)}."]


def _outcomes(result: "Outcomes") -> Iterator[str]:
    failed = [each for each in result.cases if not each.ok]
    for each in failed:
        wanted = f"{each.expect} by {each.rule}" if each.rule else each.expect
        got = f"{each.verdict} by {', '.join(each.rules)}" if each.rules else each.verdict
        yield text.line(f"FAILED {each.path or each.command}: expected {wanted}, got {got}")
    yield f"{len(result.cases) - len(failed)} of {text.count(len(result.cases), 'case')} hold"
