"""Whatever people do with git, the index equals a rebuild and merging commutes."""

import os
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


def test_index_equals_a_rebuild_and_merging_commutes(tmp_path):
    chosen = settings(
        max_examples=40 if SOAK else 5,
        stateful_step_count=40 if SOAK else 20,
        derandomize=not SOAK,
        suppress_health_check=list(HealthCheck),
        # Shrinking would replay hundreds of histories through real git.
        phases=[Phase.generate],
    )
    run_state_machine_as_test(lambda: Team(tmp_path), settings=chosen)
