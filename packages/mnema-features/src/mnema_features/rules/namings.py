"""The events that gave public decisions their labels, in the record or at a revision of git's."""

import json
from contextlib import suppress
from typing import NamedTuple

from mnema.sdk import Fold, Project, git, lookup, places, queries, rels

AMENDS_LABEL, RECORDED = rels.AMENDS["adr"], "decision.recorded"
SECONDS = 20
PLAINLY = "--no-color", "--no-line-number", "--no-column", "--no-heading", "--no-break"


class Naming(NamedTuple):
    """The decision `id` took a number, by the event with the hash `event` in `tail`."""

    id: str
    number: int
    event: str
    tail: str
    at: str


def number_of(label: object) -> int:
    """A public label's number. 0 for anything else."""
    found = lookup.LABEL.fullmatch(label) if isinstance(label, str) else None
    return int(found[2]) if found and found[1] in (None, "public") else 0


def in_record(project: Project) -> list[Naming]:
    """The namings that count, in merged order."""
    found = []
    for tree in project.trees("public"):
        for event in queries.labelling_events(tree):
            if event.kind != RECORDED and event.which:
                counted = Fold(tree.events.of(event.subject), tree.events).amendments
                if event not in counted:
                    continue
            number = number_of(event.payload.get("adr" if event.kind == RECORDED else "target"))
            found.append(Naming(event.subject, number, event.hash, event.tail, event.at))
    return found


def at_revision(project: Project, revision: str) -> list[Naming]:
    """The namings in a commit's tails, oldest first. Nothing has verified them."""
    wanted = "-F", "-e", f'"{RECORDED}"', "-e", f'"{AMENDS_LABEL}"'
    where = revision, "--", f"{places.FOLDER}/tails"
    try:
        printed = git.run(project.root, "grep", "-az", *PLAINLY, *wanted, *where, timeout=SECONDS)
    except git.GitError:  # Also where nothing matches.
        return []
    found = []
    for path, _, line in (row.partition(b"\0") for row in printed.split(b"\n")):
        with suppress(ValueError, LookupError, TypeError, AttributeError, RecursionError):
            stored = json.loads(line)
            event, tail = stored["event"], path.decode().split("/")[-2]
            said = event["payload"]
            if event["kind"] == RECORDED or (
                event["kind"] == "knowledge.linked" and said["rel"] == AMENDS_LABEL
            ):
                number = number_of(said.get("adr" if event["kind"] == RECORDED else "target"))
                id, hash, at = map(str, (event["subject"], stored["link"]["hash"], event["at"]))
                found.append(Naming(id, number, hash, tail, at))
    return sorted(found, key=lambda naming: naming.at)
