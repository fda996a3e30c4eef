"""The page's answer to a path or a command, against that of `mnema why`."""

import itertools
import random
import subprocess

import pytest

from browser.stories import decide, retire, shown
from forge import time
from mnema.plugin import Relation
from mnema.project.project import Project
from mnema.sdk import Terms, installed_plugins
from mnema_features.rules.why import why, why_command

REFUSES, ASKS, GOVERNS, WITH = "refuses-a-write", "asks-for-a-person", "governs", "changes-with"
BANS, HOLDS = "refuses-a-command", "asks-before-a-command"


def narrowed(rel, target, **options):
    return f"{rel}-narrowed", Terms(target, **options).dumps()


def content(rel, target, **options):
    return rel, Terms(target, **options).dumps()


# The links of each decision.
RULES = [
    [(REFUSES, "src/billing"), (WITH, "docs/billing.md")],
    [(ASKS, "db/**/*.sql"), (GOVERNS, "db")],
    [(REFUSES, "**/*.lock")],
    [(ASKS, "src/*/gen*_*.py"), (ASKS, "caf\u00e9")],
    [narrowed(REFUSES, "lib", excepted=("lib/tests", "**/*.md"))],
    [narrowed(ASKS, "docs", exact=True), narrowed(GOVERNS, "*/api", exact=True)],
    [narrowed(REFUSES, "db/tests", new_files=True)],
    [narrowed(ASKS, "api", generated_by=("make api",))],
    [(ASKS, "Makefile"), narrowed(ASKS, "Makefile", instead="a script")],
    [content("refuses-content", "float", within=("src", "lib"), extensions=(".py",))],
    [content("requires-content", "Licence", within=("**/*.sql",), excepted=("db/api",))],
    [content("requires-check", "make test", on=("api",))],
    [(GOVERNS, "docs/**/*.md"), narrowed(WITH, "lib/**/*.md", paired=True)],
    [(WITH, "tests/*.py"), (WITH, "tests"), narrowed(WITH, "billing", one_way=True)],
    [(GOVERNS, "src/*.py"), narrowed(WITH, "tests/test_*.py", paired=True, one_way=True)],
    [(BANS, "git push --force"), (HOLDS, "git push origin main"), (HOLDS, "git commit -n")],
    [(BANS, "git reset --hard"), (BANS, "rm -rf"), (HOLDS, "terraform apply -auto-approve")],
    [narrowed(BANS, "npm install", excepted=("npm install --global",)), (HOLDS, "pip install")],
    [narrowed(HOLDS, "pytest", exact=True), (BANS, "uv add requests"), (BANS, "yarn add")],
    [narrowed(BANS, "git commit", matching=r"(?i)\bwip\b|fixup!"), (HOLDS, "./deploy.sh prod")],
    [narrowed(HOLDS, "kubectl delete", matching="(pod)+"), (HOLDS, "make -j4 'a b'")],
    [(BANS, "docker run --privileged"), (HOLDS, "git branch -D"), (HOLDS, "constructor")],
]
NAMES = "src billing db lib tests docs api a.py gen1_x.py a.sql a.md yarn.lock Makefile .git"
PATHS = [
    *("/".join(parts) for parts in itertools.product(NAMES.split(), repeat=2)),
    *NAMES.split(),
    *("src/billing/invoice.py", "src/billing2/a.py", "./src//billing/../billing/", "."),
    *("cafe\u0301/menu", "SRC/Billing/a.py", "src/A.PY", ".mnema/keys/a", "a/.MNEMA", ".git/mnema"),
    *("docs/billing.md", "db/tests/old.sql", "db/tests/new.sql", "src/*", "a b/c.lock"),
]
COMMANDS = {
    "git": "push|commit|branch|reset|log|-C|-f|--force|--force-with-lease|origin|main|+main|HEAD"
    "|x:main|:main|refs/heads/main|-n|--dry-run|--help|-m|'WIP: it'|-am|swipe|-D|-d|--hard|-F|--",
    "git push": "-f|origin|main|dev|HEAD|+HEAD:main|--tags|-u|-o|-n|--no-dry-run|-h|-fu",
    "git commit": '-m|"a wip"|-nm|-uno|--no-verify|--message=fixup!|done|-F|--amend|--dry-run',
    "npm": "install|i|add|--global|-w|web|--silent|--loglevel|left-pad@1|exec|--dry-run|run",
    "uv": "add|requests|requests==2|'requests[socks]'|--project|run|pytest|--dev",
    "yarn": "workspace|web|add|run|why|--cwd|+x",
    "/usr/bin/pip3.12": "install|-r|a.txt|--version|list|--dry-run",
    "terraform": "apply|plan|--auto-approve|-auto-approve=true|-help|-chdir=x",
    "pytest": "-k|slow|--help|tests",
    "kubectl": "delete|pod|-n|--dry-run=none|--dry-run=client|get",
    "docker": "run|--privileged|--help|-h|alpine",
    "make": "-j4|-j|a\\ b|-n|all",
    "rm": "-rf|-r|--force|src/billing|db|notes.txt|--help",
    "deploy.sh": "prod|dev|--dry-run|''",
    "constructor": "toString|--help",
}
UNREAD = [
    "echo a > src/billing/a.py",
    "make && git push --force",
    "git $VERB --force",
    'git commit -m "$(cat message)"',
    "FORCE=1 git push --force",
    "sudo git push --force",
    "bash -c 'git push --force'",
    "python3 -m pip install x",
    "touch src/bill*/a.py",
    "git checkout -- src/billing",
    "git stash",
    "mnema approve src/billing",
    "if true",
    "git commit -m 'open",
]
ASK = """([name, subjects]) => subjects.map((subject) => {
    const {verdict, rules, maybe, doubts, companions} = window[name](subject, listedRules());
    const named = ({id, rel, terms, verdict}) =>
        [id, rel.replace("-narrowed", ""), terms.target, verdict];
    const missing = companions.map((one) => [one.id, one.missing]);
    return {verdict, rules: rules.map(named), maybe: maybe.map(named), doubts, missing};
})"""


@pytest.fixture(params=[None, "edit-refuses-a-write"])
def ruled(request, record):
    """A checkout on `main` with every kind of rule, and with refusals switched on or off."""
    tail, root = record.tail(), record.path.parent
    for number, links in enumerate(RULES, 1):
        decide(tail, str(number), links=links)
    idle = [(REFUSES, "."), (BANS, "git")]
    decide(tail, "90", links=idle, accept=False)
    decide(tail, "91", links=[*idle, ("valid-until", time(0))])
    decide(tail, "92", links=idle)
    retire(tail, "92")
    if request.param:
        tail.add("channel.switched", request.param, {"on": False})
    subprocess.run(["git", "init", "-qb", "main", root], check=True)
    (root / "db/tests").mkdir(parents=True)
    (root / "db/tests/old.sql").touch()
    with Project(str(root), installed_plugins()) as project:
        yield project


def assert_agrees(theirs, ours):
    """What the page is sure of is so, and it is sure of everything unless it says otherwise."""
    cited = {(rule.id, rule.rel, rule.address, rule.verdict) for rule in ours.rules}
    sure, maybe = ({*map(tuple, theirs[name])} for name in ("rules", "maybe"))
    assert theirs["verdict"] in (None, ours.verdict), ours.path
    assert theirs["verdict"] or theirs["doubts"] or maybe, ours.path
    assert sure <= cited, ours.path
    assert theirs["doubts"] or cited <= sure | maybe, ours.path


def test_a_path_gets_the_answer_of_why(tab, ruled, publish):
    chance = random.Random(1)
    deep = ["/".join(chance.choices(NAMES.split(), k=chance.choice([3, 4]))) for _ in range(150)]
    answers = tab.verified(publish()).run(ASK, ["whyPath", PATHS + deep])
    for path, theirs in zip(PATHS + deep, answers, strict=True):
        ours = why(ruled, path, ruled.root)
        assert_agrees(theirs, ours)
        assert theirs["verdict"] or path.startswith("db/tests"), path
        told = [
            f'ADR-{id} "A title" says that {", ".join(missing)} must change with it.'
            for id, missing in theirs["missing"]
        ]
        assert sorted(told) == sorted(note for note in ours.notes if "must change" in note), path
    assert len({answer["verdict"] for answer in answers} - {None}) >= 3
    assert len({id for answer in answers for id, _ in answer["missing"]}) == 4


def test_a_command_gets_the_answer_of_why(tab, ruled, publish):
    chance, commands = random.Random(1), [*UNREAD]
    for start, words in COMMANDS.items():
        for _ in range(4 * len(pool := words.split("|"))):
            commands.append(" ".join([start, *chance.choices(pool, k=chance.randrange(5))]))
    commands = list(dict.fromkeys(commands))
    answers = tab.verified(publish()).run(ASK, ["whyCommand", commands])
    for command, theirs in zip(commands, answers, strict=True):
        assert_agrees(theirs, why_command(ruled, command, ruled.root))
    assert not any(answer["verdict"] for answer in answers[: len(UNREAD)])
    assert sum(bool(answer["verdict"]) for answer in answers) > 0.8 * len(answers)
    assert len({tuple(rule) for answer in answers for rule in answer["rules"]}) >= 13


def test_a_typed_path_shows_its_rules_decisions_and_notes(tab, tail, publish):
    tail.link("2", "docs/billing.md", WITH)
    tail.link("note", "src/**/*.py", "recall-at")
    tab.verified(publish()).type("src/billing/invoice.py")
    assert tab.visible(".answer h2") == ["A write to src/billing/invoice.py: an agent is refused"]
    assert tab.visible(".effects p") == [
        "Refuses writes to src/billing",
        "src/billing must change together with docs/billing.md",
    ]
    assert "docs/billing.md must change with it." in tab.visible(".answer > p")
    assert shown(tab) == ["ADR-2"]
    assert tab.visible(".note .prose") == ["Staging resets nightly"]


TYPED = {
    "README.md": "A write to README.md: no rule covers it",
    "Makefile": "A write to Makefile: an agent waits for a person",
    "my files/a.txt": "A write to my files/a.txt: an agent is refused",
    "git push -f origin dev": "The command git push -f origin dev: an agent is refused",
    "git status": "The command git status: no rule covers it",
    "pytest tests/a.py": "The command pytest tests/a.py: no rule covers it",
    "$ money": "The command money: no rule covers it",
    "/etc/hosts": "A write to /etc/hosts: this page cannot tell",
    "../other/a.py": "A write to ../other/a.py: this page cannot tell",
    ".claude/settings.json": "A write to .claude/settings.json: this page cannot tell",
    "money": None,
    "money as cents": None,
}


def test_a_path_a_command_and_plain_words_are_told_apart(tab, tail, publish, monkeypatch):
    registry = installed_plugins()
    registry.hook_files[".claude/settings.json"] = []
    monkeypatch.setattr("browser.conftest.installed_plugins", lambda: registry)
    decide(tail, "4", links=[(ASKS, "Makefile"), (REFUSES, "my files")])
    tab.verified(publish())
    for typed, heading in TYPED.items():
        tab.choose("words", typed)
        assert tab.visible(".answer h2") == ([heading] if heading else []), typed


def test_where_the_page_cannot_know_it_gives_the_command(tab, tail, publish):
    decide(tail, "4", links=[narrowed(ASKS, "db", new_files=True), (BANS, "git push origin main")])
    tail.link("4", "keys", "refuses-a-secret")
    tab.verified(publish(Relation("refuses-a-secret", "refuses secrets in {}", "path", "a:b")))
    expected = {
        "make && echo 'a' > b": "mnema why --command 'make && echo '\\''a'\\'' > b'",
        "git push": "mnema why --command 'git push'",
        "keys/a.pem": "mnema why keys/a.pem",
        "db/1.sql": "mnema why db/1.sql",
    }
    for typed, command in expected.items():
        tab.choose("words", typed)
        assert tab.visible(".answer strong") == ["this page cannot tell"]
        assert tab.texts(".answer .ask code") == [command]
    assert tab.visible(".answer > p")[0] == (
        "If the file is new, an agent waits for a person. If it exists, no rule covers it."
    )


def test_an_unsigned_guard_is_not_taken_for_none(tab, tail, publish):
    tail.link("2", "lib", signed=False)
    assert tab.open(publish()).verdict()[0] == "partial"
    tab.type("lib/a.py")
    assert tab.visible(".answer strong") == ["this page cannot tell"]
