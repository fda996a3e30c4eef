"""Writes and commands at the very edge of a guard, and what the model is told of them."""

import json
import shutil
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace

import pytest

from forge import Record, extend
from mnema import files, places, text
from mnema.hooks import gate
from mnema.model import paths
from mnema.model.terms import NARROWED, Terms
from mnema.plugin import BeforeWrite, Change
from mnema.policy import clones, git_discard, listing, rules
from mnema.policy.change import Violation
from mnema.policy.context import Context
from mnema.policy.revision import Revision
from mnema.policy.writes import OWN_FILES, Projects
from mnema.project.project import Project
from mnema.registry import REFUSING
from mnema.sdk import approvals, installed_plugins, judge
from mnema.session.moments import Session
from workshop import Clone, Person

ASKS, REFUSES_COMMAND = "asks-for-a-person", "refuses-a-command"
ASKS_COMMAND = "asks-before-a-command"


def rule(tail, id, target, rel="refuses-a-write", **options):
    tail.decide(id, **options)
    tail.move(id, "accept", **options)
    tail.link(id, target, rel, **options)


def start(folder):
    """ADR-1 refuses src/billing, ADR-2 asks about db, ADR-3 governs src."""
    tail = Record(folder / ".mnema").tail()
    rule(tail, "1", "src/billing")
    rule(tail, "2", "db", ASKS)
    rule(tail, "3", "src", "governs")
    return tail


def switch(tail, on, channel=REFUSING, **options):
    tail.add("channel.switched", channel, {"on": on}, **options)


def private(shop):
    return Record(shop / ".mnema/private").tail()


@pytest.fixture
def shop(tmp_path):
    """A folder outside git, which `ana` makes a project."""
    return Clone(tmp_path / "work/shop", Person(tmp_path / "author"))


@pytest.fixture
def ana(shop):
    return start(shop.root)


def command_rulings(project, command, cwd):
    return judge(Change(command=command, cwd=cwd), Context(project))


def judged(root, path, frozen=False):
    """Each ruling on a write, for a session in `root`."""
    with closing(Projects(installed_plugins(), frozen=frozen)) as projects:
        return judge(Change(str(path)), Context(projects.project(str(root)), projects))


def verdicts(root, path):
    return [each.verdict for each in judged(root, path)]


def commanded(clone, command):
    """What holds a command back: a verdict, and the path or pattern that it is about."""
    with Project(str(clone.root), installed_plugins()) as project:
        held = approvals.binding(command_rulings(project, command, str(clone.root)))
    return [(each.verdict, each.target) for each in held]


def told(shop, *targets, can_ask=True, dry_run=True):
    with Project(str(shop.root), installed_plugins()) as project:
        context = Context(project, None, "claude", Session("", project.root, can_ask=can_ask))
        context.dry_run = dry_run
        with closing(context.projects):
            return gate.gate(BeforeWrite(targets), context, {}).reason.splitlines() or None


def cited(id, effect):
    return f'ADR-{id} "A title" (accepted by a person) {effect}. Why: "Why"'


def own(path):
    return f"mnema refused the write to {path}: {OWN_FILES}."


REFUSED = ["mnema refused the write to src/billing.", cited(1, "refuses writes to src/billing")]
HELD = [
    "mnema holds the write to db until a person agrees.",
    cited(2, "asks a person before writes to db"),
]
APPROVE = (
    "Ask the person to run `mnema approve db` in a terminal of their own, then try again. "
    "You cannot approve it yourself."
)
OWN = [f".mnema/{name}" for name in "abcdef"]


@pytest.mark.parametrize(
    ("targets", "can_ask", "lines"),
    [
        (["src/a"], False, None),
        (["db"], True, HELD),
        (["db"], False, [*HELD, APPROVE]),
        (["db", "src/billing"], False, [*REFUSED, f"{gate.ADVICE} {gate.LIFTING}"]),
        (OWN[:5], True, [*map(own, OWN[:5])]),
        (OWN, True, [*map(own, OWN[:5]), "The same goes for 1 more paths."]),
    ],
)
def test_the_model_is_given_the_way_out_that_exists(shop, ana, targets, can_ask, lines):
    assert told(shop, *targets, can_ask=can_ask) == lines


def test_rules_past_the_fourth_are_counted(shop, ana):
    for id in "456":
        rule(ana, id, "db", ASKS)
    four = told(shop, "db")
    rule(ana, "7", "db", ASKS)
    assert (len(four), told(shop, "db")) == (5, [*four, "1 more rules say the same."])


def test_an_approval_of_a_path_is_not_spelt_as_an_option():
    assert approvals.command_for("-x") == "mnema approve ./-x"


def test_each_project_logs_its_own_refusals_and_no_dry_run(shop, ana):
    def logged(root):
        events = Clone(root, shop.person).json("timeline")["events"]
        return [each["payload"] for each in events if each["kind"] == "channel.refused"]

    start(other := shop.root.parent / "other")
    told(shop, "src/billing")
    told(shop, ".mnema/a", "../other/src/billing", dry_run=False)
    assert logged(shop.root) == [{"rule": "mnema", "path": ".mnema/a"}]
    assert logged(other) == [{"rule": "1", "path": "src/billing"}]


@pytest.mark.parametrize(
    ("address", "path", "covered"),
    [
        ("a*b*c", "abc", True),
        ("a*b*c", "axc", False),
        ("a*a", "a", False),
        ("a*", "ba", False),
        ("a/**/b", "b", False),
        ("a", "A", False),
    ],
)
def test_a_glob_needs_each_of_its_parts(address, path, covered):
    assert paths.covers(paths.split(address), paths.split(path)) == covered


@pytest.mark.parametrize(
    ("address", "path", "verdict"),
    [
        ("{}/lib", "lib/a", "refuse"),
        ("../shop/lib", "lib/a", "refuse"),
        ("../lib", "lib/a", "none"),
        (".", ".", "refuse"),
        (".", ".git/config", "refuse"),
        (".git/hooks", ".git/hooks/a", "refuse"),
        ("**/*.lock", ".git/index.lock", "none"),
    ],
)
def test_an_address_counts_from_the_root(shop, ana, address, path, verdict):
    rule(ana, "4", address.format(shop.root))
    assert verdicts(shop.root, path) == [verdict]


def test_an_address_outside_the_project_makes_no_rule(shop, ana):
    ana.link("1", "../lib")
    with Project(str(shop.root), installed_plugins()) as project:
        assert [each.address for each in rules.every(project)] == ["src/billing", "db", "src"]


def test_the_longest_address_comes_first(shop, ana):
    rule(ana, "4", ".", "governs")
    rule(ana, "5", "src/a", "governs")
    rule(ana, "6", "*", "governs")
    (ruling,) = judged(shop.root, "src/a")
    assert [each.address for each in ruling.rules] == ["src/a", "src", "*", "."]


def test_a_second_folder_in_capitals_shows_that_case_counts(shop, ana):
    if (shop / ".MNEMA").exists():
        pytest.skip("this disk ignores case")
    (shop / ".MNEMA").mkdir()
    assert verdicts(shop.root, "DB") == ["none"]


LIB = "refuses writes to lib", True
HOPED = "refuses writes to lib", False
GOVERNED = "governs lib", True
# What covers lib for the gate, and for a reader of signed lines alone.
STORIES = {
    "unsigned rule": (lambda a, _: rule(a, "4", "lib", signed=False), [HOPED], []),
    "unsigned link": (lambda a, _: a.link("1", "lib", signed=False), [HOPED], []),
    "unsigned acceptance": (
        lambda a, _: (
            a.decide("4"),
            a.link("4", "lib"),
            a.link("4", "lib", "governs"),
            a.move("4", "accept", signed=False),
        ),
        [HOPED],
        [],
    ),
    "unsigned command rule": (lambda a, _: a.link("1", "lib", ASKS_COMMAND, signed=False), [], []),
    "off": (lambda a, _: (a.link("1", "lib"), switch(a, False)), [GOVERNED], [GOVERNED]),
    "on again unsigned": (
        lambda a, _: (a.link("1", "lib"), switch(a, False), switch(a, True, signed=False)),
        [LIB],
        [GOVERNED],
    ),
    "on again unsigned beside a private tree": (
        lambda a, s: (private(s).link("1", "lib"), switch(a, False), switch(a, True, signed=False)),
        [LIB],
        [GOVERNED],
    ),
    "private": (lambda _, s: rule(private(s), "4", "lib"), [LIB], [LIB]),
    "private rules off": (
        lambda a, s: (rule(private(s), "4", "lib"), switch(a, False, "private-rules")),
        [],
        [],
    ),
}


@pytest.mark.parametrize("story", STORIES)
def test_only_the_gate_heeds_unsigned_lines(shop, ana, story):
    play, *expected = STORIES[story]
    play(ana, shop)
    with Project(str(shop.root), installed_plugins()) as project:
        for unsigned, effects in zip((True, False), expected, strict=True):
            every = [e for e in rules.every(project, unsigned=unsigned) if e.address == "lib"]
            assert [(each.effect, each.signed) for each in every] == effects
            assert rules.covering(project, "lib", unsigned) == every


def test_a_guard_from_unsigned_lines_says_so(shop, ana):
    ana.link("1", "lib", signed=False)
    effect = "refuses writes to lib (by unsigned or unverified lines in the record)"
    assert told(shop, "lib")[1] == cited(1, effect)


def test_a_frozen_guard_knows_only_what_was_indexed(shop, ana):
    def frozen():
        return [(each.verdict, each.cause[:29]) for each in judged(shop.root, "lib", frozen=True)]

    assert frozen() == [("refuse", "the record is not indexed yet")]
    assert verdicts(shop.root, "lib") == ["none"]
    ana.link("1", "lib")
    assert (frozen(), verdicts(shop.root, "lib")) == ([("none", "")], ["refuse"])


def test_own_files_are_guarded_through_symlinks(shop, ana, tmp_path):
    home = shop.person.mnema_home
    home.mkdir()
    (home / "out").symlink_to(tmp_path / "elsewhere")
    (tmp_path / "in").symlink_to(home)
    targets = home / "out/a", tmp_path / "in/a", tmp_path / "elsewhere/a"
    assert [verdicts(shop.root, each) for each in targets] == [["refuse"], ["refuse"], []]


def test_outside_a_project_nothing_is_judged(tmp_path):
    person = Person(tmp_path / "author")
    nowhere = Project(str(tmp_path), installed_plugins(), exists=False)
    assert judge(Change(str(person.mnema_home / "a")), Context(nowhere)) == []


def test_a_private_tree_in_gits_folder_is_refused_once(repo):
    start(repo.root)
    assert told(repo, ".git/mnema/a") == [own(".git/mnema/a")]
    assert commanded(repo, "rm -rf .git") == [("refuse", str(repo / ".git"))]


def test_a_nested_project_answers_to_an_outer_one_in_the_same_repository(repo):
    start(repo.root)
    start(repo / "db")
    assert verdicts(repo.root, "db/a") == ["ask", "none"]
    repo.git("init", "-q", "db")
    assert verdicts(repo.root, "db/a") == ["none"]


@pytest.mark.parametrize("main", ["plain", "under a project", "bare"])
def test_a_worktree_borrows_only_from_its_main_checkout(repo, shop, ana, tmp_path, main):
    source = {"plain": tmp_path / "main", "under a project": shop / "db", "bare": shop / "a.git"}
    repo.git("clone", "-q", *["--bare"] * (main == "bare"), ".", source[main])
    repo.git("-C", source[main], "worktree", "add", "-q", "--detach", tmp_path / "tree")
    assert verdicts(shop.root, tmp_path / "tree/db/a") == []


@pytest.mark.parametrize("place", ["../tree", "inside/tree"])
def test_a_worktree_from_before_the_record_answers_to_it(repo, place):
    start(repo.root)
    repo.git("worktree", "add", "-q", "--detach", place)
    assert verdicts(repo.root, f"{place}/db/a")[0] == "ask"


def test_a_worktree_with_a_record_answers_to_that_alone(repo):
    start(repo.root)
    repo.git("worktree", "add", "-q", "--detach", "../tree")
    Record(repo / "../tree/.mnema").tail()
    assert verdicts(repo.root, "../tree/db/a") == ["none"]


BILLING = [("refuse", "src/billing")]


@pytest.mark.parametrize(
    ("command", "held"),
    [
        ("touch src", []),
        ("rm -r src", BILLING),
        ("rm -r shortcut", []),
        ("rm -r shortcut/", BILLING),
        ("ln -sfn docs shortcut", []),
        ("rm -r shortcut/billing", BILLING),
        ("rsync -a --delete ../new/ shortcut", BILLING),
        ("rm file", []),
        ("echo > file", [("refuse", "src/billing/a")]),
        ("rm -r ../elsewhere", []),
        ("rm -r lib", [("refuse", "lib/absent")]),
        ("rm -r web", [("ask", "web/a.lock")]),
        ("rm -r .mnema", [("refuse", ".mnema")]),
        ("git restore .mnema", [("refuse", ".mnema")]),
    ],
)
def test_a_command_is_held_for_what_it_reaches(shop, ana, command, held):
    ana.link("1", "lib/absent")
    ana.link("2", "**/*.lock", ASKS)
    for path in "src/billing/a", "lib/a", "web/a.lock", "../new/a", "../elsewhere/a":
        shop.write(path)
    (shop / "shortcut").symlink_to("src")
    (shop / "file").symlink_to("src/billing/a")
    assert commanded(shop, command) == held


def test_a_folder_that_holds_a_record_or_the_keys_may_not_go(shop, ana):
    everything = {("refuse", "src/billing"), ("ask", "db"), ("refuse", ".mnema")}
    assert set(commanded(shop, f"rm -r {shop.root.parent.as_posix()}")) == everything
    home = shop.person.home
    assert commanded(shop, f"rm -r {home.as_posix()}") == [("refuse", str(home))]


@pytest.mark.parametrize(
    "harm",
    [lambda a: a.note(signed=False), lambda a: shutil.rmtree(a.folder.parent)],
    ids=["unsigned", "no tails"],
)
def test_a_record_that_falls_short_may_only_be_restored(shop, ana, harm):
    ana.link("1", ".")
    harm(ana)
    assert commanded(shop, "git restore .mnema") == []
    assert commanded(shop, "rm .mnema/a") == [("refuse", ".mnema/a")]


def test_a_broken_record_excuses_no_other_restore_and_no_command(shop, ana):
    start(other := shop.root.parent / "other").link("1", "make", REFUSES_COMMAND)
    assert verdicts(other, "a") == ["none"]
    extend(Clone(other, shop.person).segments()[0], b"junk\n")
    command = "cd ../other; git restore .mnema a; make"
    assert commanded(shop, command) == [("refuse", "a"), ("refuse", "make")]


@pytest.mark.parametrize(
    ("command", "held"),
    [
        ("npm publish; make", [("refuse", "make"), ("ask", "npm publish")]),
        ("cd $SOMEWHERE; make", [("refuse", "make")]),
        ("cd ../other; tox", [("refuse", "tox")]),
        ("tox; cd ../other; ls", []),
    ],
)
def test_a_command_answers_to_the_session_and_to_where_it_runs(shop, ana, command, held):
    ana.link("1", "make", REFUSES_COMMAND)
    ana.link("2", "npm publish", ASKS_COMMAND)
    start(shop.root.parent / "other").link("1", "tox", REFUSES_COMMAND)
    assert commanded(shop, command) == held


def test_a_command_is_not_a_path(shop, ana):
    for pattern in "./run a", "./run a/b":
        ana.link("2", pattern, ASKS_COMMAND)
    shop.mnema("approve", "./run a")
    assert commanded(shop, "./run a; ./run a/b") == [("ask", "./run a/b")]
    with Project(str(shop.root), installed_plugins()) as project:
        (ruling,) = command_rulings(project, "./run a/b", project.root)
    assert ruling.explain().startswith("mnema holds the command `./run a/b` until")


SWEEPS = {
    "git clean -fd": True,
    "git clean -f .mnema": True,
    "git clean -fd .mnema/tails/*": True,
    "git clean -fd -e .mnema": False,
    "git clean -fd src": False,
    "git clean -f": False,
    "git clean -nd": False,
    "git -C src clean -fd": False,
    "git -C src stash -u": True,
    "git stash -u -- .mnema": True,
    "git stash -u -- src": False,
    "git stash push -u src": False,
    "git stash save -u src": True,
    "git stash show -u": False,
    "git stash": False,
    "git add -u -- stash .mnema": False,
    "git branch -d clean .mnema": False,
    "git -C clean": False,
    "echo clean -fd": False,
}


def test_git_may_not_sweep_events_away(repo):
    start(repo.root)
    repo.write("src/a")
    with Project(str(repo.root), installed_plugins()) as project:
        found = {each: command_rulings(project, each, project.root) for each in SWEEPS}
    assert {c: git_discard.CAUSE in [e.cause for e in each] for c, each in found.items()} == SWEEPS


def test_ignored_events_go_only_with_the_ignored_files(repo):
    start(repo.root)
    repo.write(".gitignore", ".mnema\n")
    held = [commanded(repo, f"git clean {flags}") for flags in ("-fd", "-fdx", "-fX")]
    assert held == [[], *[[("refuse", "git clean")]] * 2]


def test_git_files_are_spared_by_globs_and_no_others_are(shop, ana):
    ana.link("1", "**/*.lock")
    locks = ".a/a.lock", ".git/a.lock", ".github/a.lock", "lib/a.lock"
    assert [verdicts(shop.root, each)[0] for each in locks] == ["refuse", "none", *["refuse"] * 2]


def test_an_address_that_sorts_oddly_keeps_its_depth(shop, ana):
    for id, address in ("4", "."), ("5", "src/a/b"), ("6", "*"), ("7", "*/a"):
        rule(ana, id, address, "governs")
    (ruling,) = judged(shop.root, "src/a/b")
    assert [each.address for each in ruling.rules] == ["src/a/b", "*/a", "src", "*", "."]


def test_an_unsigned_narrowed_guard_holds_a_folder_and_a_commit(shop, ana):
    terms = Terms("lib", excepted=("lib/free",))
    ana.link("1", terms.dumps(), f"refuses-a-write{NARROWED}", signed=False)
    shop.write("lib/free")
    shop.write("lib/held")
    assert ("refuse", "lib/held") in commanded(shop, "rm -r lib")
    with Project(str(shop.root), installed_plugins()) as project:
        revisions = Revision(project), Revision.near(project, ["lib/held"])
        found = [each.rulings(str(shop / "lib/held"), project)[0] for each in revisions]
    assert [each.verdict for each in found] == ["refuse", "refuse"]


def test_the_first_paths_are_judged_even_where_no_guard_reaches(shop, ana):
    with Project(str(shop.root), installed_plugins()) as project:
        found = command_rulings(project, "touch src/{1..30}", project.root)
    assert [each.target for each in found] == [f"src/{number}" for number in range(1, 21)]


def test_only_an_empty_folder_of_our_own_is_litter(shop, ana):
    (shop / "lib").mkdir()
    (shop / ".mnema/empty").mkdir()
    assert commanded(shop, "rmdir .mnema/empty") == []
    extend(ana.segment, b"junk\n")
    assert commanded(shop, "rmdir lib") == [("refuse", "lib")]


def test_an_approval_lifts_an_ask_and_never_a_refusal(shop, ana):
    rule(ana, "4", "db/old")
    tail = private(shop)
    for id in "24":
        tail.link(approvals.subject(id, "nonce"), "db", "approves", at=text.timestamp())
    assert commanded(shop, "touch db/new db/old") == [("refuse", "db/old")]


@pytest.mark.parametrize(
    ("target", "bash", "powershell"),
    [("a", "a", "a"), ("a b", "'a b'", "'a b'"), ("a'b", "'a'\"'\"'b'", "'a''b'")],
)
def test_the_command_to_approve_is_quoted_for_its_shell(target, bash, powershell):
    assert approvals.command_for(target) == f"mnema approve {bash}"
    assert approvals.command_for(target, powershell=True) == f"mnema approve {powershell}"


def test_violations_past_the_fifth_are_counted(shop, ana):
    (ruling,) = judged(shop.root, "db")

    def last_line(count):
        found = (Violation(ruling.rules[0], line, "a", "a", "") for line in range(1, count + 1))
        return ruling._replace(violations=tuple(found)).explain().splitlines()[-2:]

    assert last_line(5) == ["- line 4 adds `a`", "- line 5 adds `a`"]
    assert last_line(6) == ["- line 5 adds `a`", "- and 1 more"]
    assert last_line(12) == ["- line 5 adds `a`", "- and 7 more"]


@pytest.mark.parametrize(
    ("state", "binds", "stays_marked"),
    [(None, True, True), ("accept", False, True), ("reject", False, False)],
)
def test_a_shared_decision_binds_while_its_copy_is_absent(shop, ana, state, binds, stays_marked):
    private(shop).decide("4")
    shop.write(mark := f".mnema/private/{places.SHARED}/{files.slug('4')}", "5\n")
    if state:
        ana.decide("5")
        ana.move("5", state)
    with Project(str(shop.root), installed_plugins()) as project:
        assert rules.stands_in(project, project.item("4")) == binds
    assert (shop / mark).exists() == stays_marked


def test_rules_are_in_order_of_depth_and_then_of_age(shop, ana):
    for id, address in ("4", "."), ("5", "*"), ("6", "src/a"):
        rule(ana, id, address, "governs")
    rule(ana, "7", ".", "governs")
    (ruling,) = judged(shop.root, "src/a")
    assert [each.item.id for each in ruling.rules] == [*"63547"]


def test_unsigned_lines_count_only_where_they_are_asked_for(shop, ana):
    rule(ana, "4", "lib", signed=False)
    with Project(str(shop.root), installed_plugins()) as project:
        assert rules.covering(project, "lib") == []
        assert "lib" not in [each.address for each in rules.every(project)]
    assert commanded(shop, "rm -r lib") == [("refuse", "lib")]


def test_a_guard_that_is_accepted_unsigned_holds_its_folder(shop, ana):
    ana.decide("4")
    ana.link("4", "lib/a")
    ana.move("4", "accept", signed=False)
    shop.write("lib/a")
    assert commanded(shop, "rm -r lib") == [("refuse", "lib/a")]


def test_a_revision_near_some_paths_rules_on_them_as_the_whole_does(shop, ana):
    ana.link("1", "lib/deep/a")
    ana.link("2", "**/*.lock", ASKS)
    ana.decide("4")
    ana.link("4", "z")
    switch(ana, False)
    switch(ana, True, signed=False)
    changed = {"src/billing/a": "refuse", "lib/deep": "refuse", "lib/b": "none", "a": "none"}
    changed |= {"db": "ask", "z/a": "none", "src": "refuse"}
    with Project(str(shop.root), installed_plugins()) as project:
        for path, verdict in (changed | {"web/a.lock": "ask"}).items():
            for revision in Revision(project), Revision.near(project, [path]):
                assert revision.rulings(str(shop / path), project)[0].verdict == verdict, path


def test_a_rule_on_new_files_spares_those_that_exist(shop, ana):
    ana.link("1", Terms("lib", new_files=True).dumps(), f"refuses-a-write{NARROWED}")
    shop.write("lib/old")
    assert [verdicts(shop.root, each) for each in ("lib/old", "lib/new")] == [["none"], ["refuse"]]


def test_a_narrowed_guard_on_a_link_is_not_one_on_its_target(shop, ana):
    ana.link("1", Terms("**/*.pem", excepted=("a",)).dumps(), f"refuses-a-write{NARROWED}")
    shop.write("keys/a.pem")
    (shop / "lib").mkdir()
    (shop / "lib/link").symlink_to("../keys/a.pem")
    assert commanded(shop, "rm -r lib") == []


def test_a_run_answers_only_to_the_project_that_it_is_in(shop, ana):
    start(shop.root.parent / "other").link("1", "tox", REFUSES_COMMAND)
    for folder in "a", "z":
        assert commanded(shop, f"cd ../other; ls; cd ../{folder}; tox") == []


def test_a_persons_act_is_refused_as_a_commands_only_run(shop, ana):
    assert commanded(shop, "mnema approve db") == [("refuse", "mnema approve")]
    assert commanded(shop, "env -i mnema search --help") == []
    assert commanded(shop, "env -i mnema search --help a") == [("refuse", "mnema search")]


def test_before_a_first_index_only_reading_goes_ahead(shop, ana):
    with closing(Projects(installed_plugins(), frozen=True)) as projects:
        context = Context(projects.project(str(shop.root)), projects)
        found = [judge(Change(command=each), context) for each in ("ls", "make")]
    assert [len(each) for each in found] == [0, 1]


def test_an_approval_ends_after_its_minutes(shop, ana):
    tail = private(shop)
    for path, seconds in ("old", -910), ("recent", -850), ("early", 60):
        tail.link(
            approvals.subject("2", path), f"db/{path}", "approves", at=text.timestamp(seconds)
        )
    assert commanded(shop, "touch db/old db/recent db/early") == [
        ("ask", "db/old"),
        ("ask", "db/early"),
    ]


def test_a_shared_decision_with_no_copy_here_guards_in_its_place(shop, ana):
    tail = private(shop)
    for owner, id in (tail, "4"), (ana, "6"):
        owner.decide(id)
        owner.link(id, f"lib{id}")
        shop.write(f".mnema/private/{places.SHARED}/{files.slug(id)}", "5\n")
    assert [verdicts(shop.root, each) for each in ("lib4", "lib6")] == [["refuse"], ["none"]]


HOOKS = {"matcher": "Write", "hooks": [{"command": "mnema-hook claude"}]}


@pytest.mark.parametrize(
    ("old", "new", "refused"),
    [
        ({}, {"model": "a"}, False),
        ({}, {"hooks": {"Stop": [HOOKS | {"matcher": "Read"}]}}, True),
        ({}, {"hooks": {"Stop": [HOOKS], "Other": []}}, False),
        ({}, {"disableAllHooks": True}, True),
        ({"disableAllHooks": True}, {}, False),
    ],
)
def test_settings_may_change_but_for_our_hooks(shop, ana, old, new, refused):
    old, new = (json.dumps({"hooks": {"Stop": [HOOKS]}} | each) for each in (old, new))
    shop.write(".claude/settings.json", old)
    with Project(str(shop.root), installed_plugins()) as project:
        found = judge(Change(".claude/settings.json", old, new), Context(project))
    assert (found[0].verdict == "refuse") == refused


def test_an_approval_names_a_plugin_whole():
    link = SimpleNamespace(subject=approvals.subject("plugin:pins", "nonce"))
    assert approvals.rule_of(link) == "plugin:pins"


def test_a_link_out_of_our_folder_answers_for_both_ends(shop, ana):
    (shop / ".mnema/link").symlink_to("../db")
    assert verdicts(shop.root, ".mnema/link/a") == ["refuse", "ask"]


def test_a_move_adds_content_only_where_the_rule_did_not_reach(shop, ana):
    ana.link("1", Terms("secret", within=("lib",)).dumps(), "refuses-content")
    with Project(str(shop.root), installed_plugins()) as project:
        for source, verdict in ("lib/a", "none"), ("LIB/a", "refuse"), ("web/a", "refuse"):
            change = Change("lib/b", "secret", "secret", moved_from=str(shop / source))
            for projects in None, Revision.near(project, ["lib/b"]):
                assert judge(change, Context(project, projects))[0].verdict == verdict, source


def test_a_revision_near_a_top_folder_heeds_a_guard_accepted_unsigned(shop, ana):
    ana.decide("4")
    ana.link("4", "lib/a")
    ana.move("4", "accept", signed=False)
    with Project(str(shop.root), installed_plugins()) as project:
        (ruling,) = Revision.near(project, ["lib"]).rulings(str(shop / "lib"), project)
    assert ruling.verdict == "refuse"


def test_private_rules_switched_on_unsigned_are_linked_for_the_gate_alone(shop, ana):
    rule(private(shop), "4", "lib")
    switch(ana, False, "private-rules")
    switch(ana, True, "private-rules", signed=False)
    with Project(str(shop.root), installed_plugins()) as project:
        links = rules.linked(project, ["refuses-a-write"])
        assert [each.target for each in links] == ["src/billing"]
        assert [len(rules.sources(project)), len(rules.sources(project, True))] == [1, 2]


def test_a_glob_lists_the_files_that_it_covers(shop, ana):
    for path in "lib/a.lock", "lib/b":
        shop.write(path)
    with Project(str(shop.root), installed_plugins()) as project:
        assert [*listing.matching(project, "lib/*.lock")] == ["lib/a.lock"]


def test_what_another_clone_would_lose(repo, shop, ana):
    def lost():
        with Project(str(repo.root), installed_plugins()) as other:
            return clones.would_lose(other, Project(str(shop.root), other.registry))

    start(repo.root)
    repo.git("update-ref", "refs/remotes/origin/main", repo.commit())
    repo.write(".cache")
    with Project(str(repo.root), installed_plugins()) as project:
        tail = Record(Path(project.paths["private"])).tail()
    tail.add("run.started", "run", {"agent": "claude"})
    assert lost() == ""
    repo.git("checkout", "-q", "--orphan", "unborn")
    assert lost() == "changes that git cannot list"
    tail.note()
    assert lost() == "its private notes"
