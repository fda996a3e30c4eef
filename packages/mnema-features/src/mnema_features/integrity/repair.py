"""Repairing a project's trees. Whatever is replaced is first copied to the mnema home."""

import os
import time

from attrs import frozen

from mnema.record import keyring, layout
from mnema.record.append import TailWriter
from mnema.sdk import Actor, Item, Project, places, wording, writers_lock
from mnema_features.integrity.mender import GitHistory, Mender


@frozen
class Repaired:
    """What a repair did. `saved` is the folder that holds the files as they were.

    `decisions` are those that a restored tail bears on, as they now stand. `returned` cites them.
    """

    ok: bool
    mended: list[str]
    saved: str | None
    problems: list[str]
    returned: list[str]
    decisions: list[Item]


def repair(project: Project, actor: Actor, set_aside: bool = False) -> Repaired:
    """Mend every tree. With `set_aside`, lines that nothing vouches for leave the record."""
    project.expect("public")
    if not project.problems():
        actor.must_be_person("Changing a record that verifies", "mnema tail repair")
    saved = places.home("repairs", time.strftime("%Y%m%d-%H%M%S-") + os.urandom(2).hex())
    mended, problems, before = [], [], _tails(project)
    try:
        signer = keyring.agent() or keyring.held()
    except keyring.LockedKeyError:
        signer = None  # Mending signs nothing; the next write undoes a half-written act.
    with writers_lock():
        for scope in dict.fromkeys(["public", *project.scopes()]):
            tree, checkout = project.paths[scope], project.git if scope == "public" else None
            if signer:
                TailWriter(tree, signer, places.head(checkout) if checkout else "").recover()
            past = GitHistory(project.root if checkout else None)
            mender = Mender(tree, past, os.path.join(saved, scope), set_aside)
            problems += [f"{tree}/{fault}" for fault in mender.run(project.registry.rule_rels())]
            mended += [os.path.join(tree, file) for file in mender.mended]
    decisions = _decisions(project, _tails(project) - before)
    return Repaired(
        ok=not problems,
        mended=mended,
        saved=saved if os.path.isdir(saved) else None,
        problems=problems,
        returned=list(map(wording.cite, decisions)),
        decisions=[decision.safe() for decision in decisions],
    )


def _tails(project: Project) -> set[str]:
    return set(layout.names(os.path.join(project.paths["public"], "tails")))


def _decisions(project: Project, tails: set[str]) -> list[Item]:
    project.refresh()
    decisions = []
    for tree in project.trees("public"):
        for tail in sorted(tails):
            entries = tree.events.find(tail=tail, unsigned=True)
            for id in dict.fromkeys(entry.subject for entry in entries):
                decisions += tree.items(id=id, kind="decision")
    return decisions
