"""Whatever people do with git, the index equals a rebuild, merging commutes and work goes on."""

import os
import re
import shutil
import tempfile
from contextlib import closing
from pathlib import Path
from unittest import mock

from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from faults import SOAK
from forge import Record, contents
from mnema.plugin import BeforeWrite
from mnema.sdk import Project, installed_plugins
from mnema_features.integrity.checks import lost_events
from workshop import Clone, Person

picks = st.integers(0, 11)
paths = st.sampled_from(["src", "src/billing", "docs/*.md"])
rels = st.sampled_from(["governs", "refuses-a-write", "asks-for-a-person"])


def pick(among, number):
    return among[number % len(among)]


def view(clone):
    """What the kept index holds, having checked it against a rebuild."""
    record = Record(clone / ".mnema")
    with (
        mock.patch.dict(os.environ, clone.person.env),
        closing(record.index()) as kept,
        closing(record.index(rebuilt=True)) as rebuilt,
    ):
        assert kept.problem is None
        assert kept.file != rebuilt.file
        found = contents(kept)
        assert found == contents(rebuilt)
    return found


class Team(RuleBasedStateMachine):
    def __init__(self, folder):
        super().__init__()
        self.folder = Path(tempfile.mkdtemp(dir=folder))
        self.here = first = Clone.create(self.folder / "first", Person(self.folder / "ana"))
        first.mnema("init", "-y")
        self.decisions = [first.decide(title, accept=False) for title in ("One", "Two")]
        first.commit()
        self.clones = [first, first.clone("second", Person(self.folder / "ben"))]
        self.acknowledged, self.serial = set(self.decisions), 0

    def name(self, stem):
        self.serial += 1
        return f"{stem}{self.serial}"

    def attempt(self, *args):
        """A branch may lack the subject, or hold it in a state that rules the act out."""
        done = self.here.mnema(*args, code=None)
        assert done.code in (0, 1), done
        assert "verify" not in done.err, done

    def branches(self):
        listing = "for-each-ref", "--format=%(refname:short)", "refs/heads"
        return [(each, name) for each in self.clones for name in each.git(*listing).split()]

    @rule(path=paths, accept=st.booleans())
    def decide(self, path, accept):
        self.decisions.append(self.here.decide(self.name("Rule"), "--refuses", path, accept=accept))
        self.acknowledged.add(self.decisions[-1])

    @rule(which=picks, by=picks, action=st.sampled_from(["accept", "reject", "supersede"]))
    def move(self, which, by, action):
        id, other = pick(self.decisions, which), pick(self.decisions, by)
        if action == "supersede":
            self.attempt("decision", "supersede", id, other, "--reason", "Why.")
        else:
            self.attempt("decision", "move", action, id, "--note", "Why.")

    @rule(which=picks, path=paths, rel=rels, retract=st.booleans())
    def link(self, which, path, rel, retract):
        link = pick(self.decisions, which), path, "--rel", rel
        self.attempt("link", *link)
        if retract:
            view(self.here)
            self.attempt("unlink", *link, "--reason", "Why.")

    @rule(path=paths, cue=st.sampled_from(["refunds", "rounding errors"]))
    def note(self, path, cue):
        cues = "--recall", cue, "--at", path, "--scope", "public"
        self.acknowledged.add(self.here.json("memory", self.name("Note "), *cues)["id"])

    @rule(state=st.sampled_from(["on", "off"]))
    def switch(self, state):
        self.attempt("switch", state, "edit-rules-push", "--reason", "Why.")

    @rule(which=picks)
    def change_desk(self, which):
        self.here = pick([each for each in self.clones if each is not self.here], which)

    @rule(which=picks, new=st.booleans())
    def branch(self, which, new):
        self.here.commit()
        ours = [name for clone, name in self.branches() if clone is self.here]
        self.here.git("switch", "-q", *(("-c", self.name("topic")) if new else [pick(ours, which)]))

    @rule(which=picks, how=st.sampled_from(["merge", "rebase"]))
    def take(self, which, how):
        source, branch = pick(self.branches(), which)
        for each in {source, self.here}:
            each.commit()
        self.here.git("fetch", "-q", source.root, branch)
        self.here.git(how, "-q", "FETCH_HEAD")

    @precondition(lambda self: len(self.clones) < 4)
    @rule()
    def copy(self):
        """A copy with uncommitted events can conflict; test_repair.py holds how that is mended."""
        self.here.commit()
        root = shutil.copytree(self.here.root, self.folder / self.name("copy"))
        self.clones.append(Clone(root, self.here.person))

    @rule()
    def delete_cache(self):
        shutil.rmtree(self.here.person.mnema_home / "cache", ignore_errors=True)

    @invariant()
    def index_equals_a_rebuild(self):
        view(self.here)

    def teardown(self):
        for each in self.clones:
            each.commit()
        branches, views = self.branches(), []
        for order in (branches, branches[::-1]):
            merged = order[0][0].clone(self.name("merged"), None, "-b", order[0][1])
            for source, branch in order:
                merged.git("pull", "-q", "--no-rebase", "--no-edit", source.root, branch)
                found = view(merged)
            views.append(found)
        assert views[0] == views[1]
        assert self.acknowledged <= {entry.subject for _, entry in views[0][0]}
        assert merged.json("verify")["level"] == "fully-signed"
        shutil.rmtree(self.folder, ignore_errors=True)


class RoughTeam(Team):
    """The same team, which also carries one commit without another, and throws homes away.

    Each rule of `guard` has a path to itself and is never ended, so the files show what must bind.
    """

    def __init__(self, folder):
        super().__init__(folder)
        self.here.git("branch", "before-init", "HEAD~")
        # The guards that each clone's branches have had committed.
        self.seen = {}
        for _ in range(2):
            self.guard(throwaway=True, commit=True)
            self.guard(throwaway=False, commit=True)

    def written_guards(self, *revision):
        pattern = '"rel":"refuses-a-write","target":"kept/[0-9]*"'
        where = revision or ["--no-index"]
        listing = self.here.git("grep", "-oh", "-e", pattern, *where, "--", ".mnema", check=False)
        return set(re.findall(r"kept/\d+", listing))

    def some_commit(self, number, *revisions):
        return pick(
            self.here.git("rev-list", "--topo-order", "--no-merges", *revisions).split(), number
        )

    def try_git(self, command, *args):
        """Run a command that may conflict, and give it up if it does."""
        if self.here.run("git", command, *args).code:
            self.here.git(command, "--abort", check=False)

    def has_record(self):
        return any(self.here.root.glob(".mnema/tails/*"))

    def start_record(self):
        if not self.has_record():
            self.here.mnema("init", "-y")

    def attempt(self, *args):
        self.start_record()
        done = self.here.mnema(*args, code=None)
        assert done.code in (0, 1), done
        assert "does not verify" not in done.err, done

    @rule(throwaway=st.booleans(), commit=st.booleans())
    def guard(self, throwaway, commit):
        if throwaway:
            shutil.rmtree(self.here.person.mnema_home, ignore_errors=True)
        self.start_record()
        self.here.decide(self.name("Kept"), "--refuses", f"kept/{self.serial}")
        if commit:
            self.here.commit()

    @rule(path=paths, accept=st.booleans())
    def decide(self, path, accept):
        self.start_record()
        super().decide(path, accept)

    @rule(path=paths, cue=st.just("refunds"))
    def note(self, path, cue):
        self.attempt("memory", self.name("Note "), "--recall", cue, "--at", path)

    @rule(which=picks, how=st.sampled_from(["merge", "rebase"]))
    def take(self, which, how):
        source, branch = pick(self.branches(), which)
        for each in {source, self.here}:
            each.commit()
        self.here.git("fetch", "-q", source.root, branch)
        self.try_git(how, "-q", "FETCH_HEAD")

    @rule(start=picks, which=picks)
    def cherry_pick(self, start, which):
        self.here.commit()
        picked = self.some_commit(which, "--all")
        self.here.git("switch", "-qc", self.name("release"), self.some_commit(start, picked))
        self.try_git("cherry-pick", picked)

    @rule(which=picks, how=st.sampled_from(["revert", "drop"]))
    def undo(self, which, how):
        self.here.commit()
        self.note_what_is_committed()
        commit = self.some_commit(which, "HEAD")
        if how == "revert":
            self.try_git("revert", "--no-edit", commit)
        else:
            self.try_git("rebase", "-q", "--onto", f"{commit}~", commit)

    @rule(which=picks)
    def go_back_with_an_uncommitted_event(self, which):
        self.here.commit()
        self.guard(throwaway=False, commit=False)
        self.here.run("git", "switch", "-qc", self.name("old"), self.some_commit(which, "HEAD"))

    @rule()
    def merge_another_init(self):
        self.here.commit()
        branch = self.here.git("branch", "--show-current")
        self.here.git("switch", "-qc", self.name("init"), self.some_commit(-1, "HEAD"))
        self.guard(throwaway=True, commit=True)
        self.here.git("switch", "-q", branch)
        self.try_git("merge", "--no-edit", "@{-1}")

    @rule()
    def keep_only_this_branch(self):
        self.here.commit()
        self.here = self.here.clone(self.name("alone"), None, "--no-local", "--single-branch")
        self.clones.append(self.here)

    @rule()
    def mend(self):
        """The command that mnema names gets back to a verified record, with the same guards."""
        if not self.has_record() or self.here.json("verify", code=None)["ok"]:
            return
        warning = self.here.ask(BeforeWrite(("free.py",)), self.name("session")).warning
        (command,) = re.findall(r"`mnema ([^`]+)`", warning)
        guards = self.written_guards()
        blocked = self.blocked_switches()
        self.here.mnema(*command.split())

        assert self.here.json("verify")["level"] == "fully-signed"
        assert self.written_guards() == guards
        assert {self.here.verdict(path) for path in guards} <= {"refuse"}
        for branch, said in self.blocked_switches().items():
            # Joining two records signs some tails again, and git guards a changed file.
            signed_again = re.search("tailproof|checkpoints", said) and "Untracked" not in said
            assert branch in blocked or signed_again, said

    def blocked_switches(self):
        """What git says of each branch that it would not switch to."""
        self.here.git("status")
        ours = (name for clone, name in self.branches() if clone is self.here)
        tried = {name: self.here.run("git", "read-tree", "-nmu", "HEAD", name) for name in ours}
        return {name: done.err for name, done in tried.items() if done.code}

    def note_what_is_committed(self):
        branch = self.here.root, self.here.git("branch", "--show-current")
        self.seen[branch] = self.seen.get(branch, set()) | self.written_guards("HEAD")
        return self.seen[branch]

    @invariant()
    def index_equals_a_rebuild(self):
        if self.has_record():
            view(self.here)

    @invariant()
    def work_goes_on_and_no_guard_is_lost_in_silence(self):
        guards, once_held = self.written_guards(), self.note_what_is_committed()
        if self.has_record():
            assert self.here.ask(BeforeWrite(("free.py",))).verdict is None
            assert {self.here.verdict(path) for path in guards} <= {"refuse"}
            if once_held - guards:
                with (
                    mock.patch.dict(os.environ, self.here.person.env),
                    Project(str(self.here.root), installed_plugins()) as project,
                ):
                    assert [finding.code for finding in lost_events(project)] == ["lost"]

    def teardown(self):
        try:
            self.mend()
        finally:
            shutil.rmtree(self.folder, ignore_errors=True)


def run(machine, folder, examples, steps):
    chosen = settings(
        max_examples=40 if SOAK else examples,
        stateful_step_count=40 if SOAK else steps,
        derandomize=not SOAK,
        suppress_health_check=list(HealthCheck),
        # Shrinking would replay hundreds of histories through real git.
        phases=[Phase.generate],
    )
    run_state_machine_as_test(lambda: machine(folder), settings=chosen)


def test_index_equals_a_rebuild_and_merging_commutes(tmp_path):
    run(Team, tmp_path, examples=5, steps=20)


def test_work_goes_on_and_one_command_mends_the_record(tmp_path):
    run(RoughTeam, tmp_path, examples=6, steps=15)
