"""Repairing a project's trees. Whatever is replaced is first copied to the mnema home."""

import os
from collections.abc import Iterator

from attrs import Factory, frozen

from mnema.record import hashes, keyring, layout
from mnema.record.append import TailWriter
from mnema.record.tail import is_tail
from mnema.record.verify import Verification
from mnema.sdk import Actor, Item, Project, places, queries, rules, wording, writers_lock
from mnema_features.integrity import left_behind, lost, relink, stranded
from mnema_features.integrity.closing import Consent, GapCloser, saved_folder
from mnema_features.integrity.mender import Mender, tail_of
from mnema_features.integrity.reissue import entries_in
from mnema_features.integrity.sources import Sources
from mnema_features.pages import mending

STUCK = (
    "nothing in git mends it; `mnema tail repair --set-aside` moves what cannot be vouched for "
    "out of the record, into a saved copy"
)
NEEDS_SIGNING = (
    "nothing in git mends it; the key's owner, or any person who agrees to reissue the tail, can "
    "with `mnema tail repair`"
)
REASON = "its key, its founding or its record was missing"


@frozen
class Repaired:
    """What a repair did. `saved` is the folder that holds the files as they were.

    `decisions` are those that a restored tail bears on, as they now stand. `returned` cites them.
    The events of the `reissued` tails were signed anew. `lifted` are the guards that bind no more.
    `withheld` says what was not brought back, as it was pruned or other events would come too.
    """

    ok: bool
    mended: list[str]
    saved: str | None
    problems: list[str]
    returned: list[str]
    decisions: list[Item]
    reissued: list[str] = Factory(list)
    lifted: list[str] = Factory(list)
    withheld: list[str] = Factory(list)


def repair(project: Project, actor: Actor, set_aside: bool, consent: Consent) -> Repaired:
    """Mend every tree. With `set_aside`, lines that nothing vouches for leave the record.

    `consent` is asked before any tail is reissued. An agent only puts files back.
    """
    project.expect(project.main_scope)
    project.refresh(thorough=True)
    if not (project.problems() or project.warnings()):
        actor.must_be_person("Changing a record that verifies", "mnema tail repair")
    saved, guards = saved_folder(), _guards(project)
    try:
        signer = keyring.agent() or keyring.held()
    except keyring.LockedKeyError:
        signer = None  # The next write undoes a half-written act.
    with writers_lock():
        taken_in = [] if actor.which else left_behind.take_in(project)
        project.refresh(thorough=True)
        scopes = dict.fromkeys([project.main_scope, *project.scopes()])
        trees = [TreeRepair(project, scope, saved, set_aside, consent) for scope in scopes]
        for tree in trees:
            if signer:
                head = places.head(project.git) if project.git and tree.scope == "public" else ""
                TailWriter(tree.path, signer, head).recover()
            tree.run(may_sign=not actor.which)
    project.refresh(thorough=True)
    brought_back = set(map(tail_of, trees[0].mender.made)) - {""}
    has_pages = trees[0].mended and not project.is_private
    pages = mending.after_repair(project, actor, brought_back) if has_pages else []
    decisions = _decisions(project, brought_back)
    problems = [problem for tree in trees for problem in tree.problems]
    restored = [file for tree in project.trees() for file in tree.restored]
    left = _guards(project)
    withheld = [_withheld(trees[0].past, tail) for tail in trees[0].mender.withheld]
    for found in () if problems else stranded.in_project(project).values():
        withheld.append(f"this branch acts on an entry that it lacks: {found.cause}; {found.fix}")
    return Repaired(
        ok=not problems,
        mended=[*taken_in, *restored, *(file for tree in trees for file in tree.mended), *pages],
        saved=saved if os.path.isdir(saved) else None,
        problems=problems,
        returned=list(map(wording.cite, decisions)),
        decisions=[decision.safe() for decision in decisions],
        reissued=[tail for tree in trees for tail in tree.closer.reissued],
        lifted=[] if project.problems() else [guards[key] for key in guards if key not in left],
        withheld=withheld,
    )


class TreeRepair:
    """The repair of one tree. Each way is tried only on what the gentler ones left."""

    def __init__(
        self, project: Project, scope: str, saved: str, set_aside: bool, consent: Consent
    ) -> None:
        self.project, self.scope, self.path = project, scope, project.paths[scope]
        self.past, self.set_aside = Sources(project, scope), set_aside
        self.mender = Mender(self.path, self.past, os.path.join(saved, scope), set_aside)
        self.closer = GapCloser(self.path, os.path.join(saved, scope), consent, REASON)
        self.mended: list[str] = []
        self.problems: list[str] = []

    def run(self, may_sign: bool) -> None:
        orphans = lost.orphaned_guards(self.project) if self.scope == "public" else []
        gone = [tail.id for tail in lost.find(self.project)] if self.scope == "public" else []
        linked = {link.subject for link in orphans}
        found = self.mender.run(linked, lost.dismissed(self.project), gone)
        advice = None
        before = self._tails()
        if found.breaks and may_sign:
            found = Verification(self.path) if self.closer.found_again(found) else found
        if any(fault.code != "two-records" for fault in found.breaks) and not self.set_aside:
            advice = self.past.out_of_reach
        if found.breaks and may_sign and not advice:
            found = self._sign_or_drop(found)
        self.past.stage(self.mender.made)
        added = [f"tails/{tail}" for tail in sorted(self._tails() - before)]
        self.mended += [os.path.join(self.path, file) for file in self.mender.mended + added]
        self.problems = [f"{self.path}/{fault}" for fault in _still_wrong(found, advice)]

    def _sign_or_drop(self, found: Verification) -> Verification:
        if self.scope != "public" and not found.gaps and not self.set_aside:
            # No git history stands behind these trees, so edited lines are all that there is.
            damaged = sorted(filter(is_tail, {tail_of(fault.file) for fault in found.breaks}))
            names = [queries.record_name(self.project.tree(self.scope))]
            names += [end.name for end in found.ends.values()]
            self.closer.reissue(damaged, next(filter(None, names), hashes.record_name(self.path)))
            found = Verification(self.path)
        while self.set_aside and (unfit := _unfit(found)):
            self.mender.drop(unfit)
            found = Verification(self.path)
        if found.gaps:
            again = relink.join(found, self.closer).signed_again
            self.mended += [os.path.join(self.path, "tails", tail) for tail in again]
            self.closer.close(Verification(self.path))
            found = Verification(self.path)
        return found

    def _tails(self) -> set[str]:
        return set(layout.names(os.path.join(self.path, "tails")))


def _unfit(found: Verification) -> set[str]:
    """The tails that lack a key or an enrolment, or hold a bad relink."""
    return {tail_of(fault.file) for fault in found.breaks if fault.code != "two-records"} & {
        *found.gaps
    }


def _still_wrong(found: Verification, advice: str | None) -> Iterator[str]:
    signable = {found.gaps[tail] for tail in GapCloser.reissuable(found, found.gaps)}
    for fault in found.breaks + [note for note in found.notes if note.code == "unsigned"]:
        stuck = advice or (NEEDS_SIGNING if fault in signable else STUCK)
        yield str(fault._replace(fix=stuck) if "tail repair" in fault.fix else fault)


def _withheld(past: Sources, tail: str) -> str:
    lines = b"\n".join(data for name, data in past.versions_of(tail) if layout.is_segment(name))
    titles = ", ".join(dict.fromkeys(lost.titles(entries_in(tail, lines)))) or "other entries"
    return (
        f"this branch acts on an entry that it lacks, whose tail holds {titles}; to bring all of "
        f"that: `{past.restore_command(tail)}`"
    )


def _guards(project: Project) -> dict[object, str]:
    """The guards that bind, in words. For a broken public tree, those of its last good index."""
    with Project(project.root, project.registry) as source:
        if source.problems("public"):
            source.close()
            source.freeze()
        found = rules.every(source, project.registry.guard_rels(), unsigned=True)
    return {rule.key: f"{wording.named(rule.item)} {rule.effect}" for rule in found}


def _decisions(project: Project, tails: set[str]) -> list[Item]:
    decisions = []
    for tree in project.trees("public"):
        for tail in sorted(tails):
            entries = tree.events.find(tail=tail, unsigned=True)
            for id in dict.fromkeys(entry.subject for entry in entries):
                decisions += tree.items(id=id, kind="decision")
    return decisions
