"""`mnema why`, `rules` and `approve`."""

import os
from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from mnema.sdk import cli, rels, text, wording
from mnema_features.rules import commits
from mnema_features.rules import why as asking

if TYPE_CHECKING:
    from mnema_features.rules.rule_tests import Outcomes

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
@cli.as_of
@cli.as_json
def why(path: str, command: bool, commit: bool, as_of: str | None, as_json: bool) -> None:
    """Explain the verdict on a path, or the decisions behind a commit."""
    project = cli.project().as_of(as_of)
    if commit or (not command and commits.names_a_commit(project, path, os.getcwd())):
        cli.emit(commits.explain(project, path), as_json, _commit)
        return
    explain = asking.why_command if command else asking.why
    cli.emit(explain(project, path, os.getcwd()), as_json, _why)


@click.command()
@click.argument("path", metavar="PATH|test")
@click.argument("cases", required=False)
@cli.as_json
def rules(path: str, cases: str | None, as_json: bool) -> None:
    """List the rules over a path, or test a file of expected verdicts."""
    if cases is None and path == "test" and not os.path.lexists(path):
        raise click.UsageError("Give the file of cases, or `./test` for a path of that name.")
    if cases is None:
        cli.emit(asking.why(cli.project(), path, os.getcwd()), as_json, _rules)
    elif path == "test":
        from mnema_features.rules.rule_tests import run

        result = run(cli.project(), cli.read_text(cases), cases)
        cli.emit(result, as_json, _outcomes)
        cli.end(result.ok)
    else:
        raise click.UsageError("Give one path, or `test CASES`.")


@click.command()
@click.argument("path")
@cli.writes
@cli.person_only("Approving a held write")
def approve(path: str, which: str | None, as_json: bool) -> None:
    """Let an agent's held write or command through, for 15 minutes."""
    from mnema_features.rules.approve import approve

    cli.emit(approve(cli.project(), cli.actor(which), path, os.getcwd()), as_json, cli.written)


def _why(found: asking.Why) -> Iterator[str]:
    yield cli.Heading(f"{text.line(found.path)}: {found.verdict} ({MEANING[found.verdict]})")
    if found.cause and not any(said.reason == found.cause for said in found.plugins):
        yield f"  Because {found.cause}."
    for said in found.plugins:
        yield f"  The plugin {said.plugin} says {said.verdict}: {text.line(said.reason)}"
    yield from (f"  {note}" for note in found.notes)
    for rule in found.rules:
        yield from ("", text.line(f"{rule.label} {rule.title} ({rule.standing})"))
        yield f"  {cli.registry().effect(rule.rel, rule.address)}"
        if rule.verdict == "governs" and rels.is_guard(rule.rel):
            yield "  Its channel is switched off, so it only governs; see `mnema switch`."
        if not rule.signed:
            yield "  This rests on unsigned lines; see `mnema verify`."
        yield from cli.block(rule.rationale)
        if rule.alternatives:
            yield from cli.block(f"Turned down: {rule.alternatives}")


def _commit(found: commits.Explained) -> Iterator[str]:
    yield cli.Heading(f"{found.commit[:12]} {text.line(found.subject)}")
    for item in found.decisions:
        yield from (f"cites {wording.cite(item)}", *cli.block(item.body))
    yield from (f"cites {text.line(each)}, which is not in the record" for each in found.unknown)
    if not found.decisions and not found.unknown:
        yield "It cites no decision; `mnema trailer ADR-N` prints the line that would."
    for rule in found.rules:
        yield text.line(
            f"changes a path where {rule.label} {cli.registry().effect(rule.rel, rule.address)}"
        )


def _rules(found: asking.Why) -> list[str]:
    if found.cause or found.plugins:
        return list(_why(found))
    rows = [(each.label, each.rel, each.address, each.title) for each in found.rules]
    return cli.table(rows) or [f"No rule covers {text.line(found.path)}."]


def _outcomes(result: "Outcomes") -> Iterator[str]:
    failed = [each for each in result.cases if not each.ok]
    for each in failed:
        wanted = f"{each.expect} by {each.rule}" if each.rule else each.expect
        got = f"{each.verdict} by {', '.join(each.rules)}" if each.rules else each.verdict
        yield text.line(f"FAILED {each.path or each.command}: expected {wanted}, got {got}")
    yield f"{len(result.cases) - len(failed)} of {text.count(len(result.cases), 'case')} hold"


@click.command()
@click.argument("id")
@click.option("--id", "by_id", is_flag=True, help="Cite the id rather than the label.")
@cli.as_json
def trailer(id: str, by_id: bool, as_json: bool) -> None:
    """Print the commit trailer that cites a decision."""
    cli.emit(
        commits.trailer(cli.project(), id, by_id), as_json, lambda found: [text.line(found.trailer)]
    )


@click.command("commits")
@click.argument("id")
@cli.as_json
def citing_commits(id: str, as_json: bool) -> None:
    """List the commits that cite a decision."""
    found = commits.commits(cli.project(), id)
    rows = [(each.commit[:12], each.date, each.subject) for each in found.commits]
    cli.emit(found, as_json, lambda _: cli.table(rows) or ["No commit cites it."])
