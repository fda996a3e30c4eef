"""A pattern is checked when it is recorded, and is then a guard like any other."""

import json

import pytest

from mnema.plugin import BeforeCommand, BeforeWrite, SessionOpen
from mnema.sdk import Actor, Project, Terms, Transaction, installed_plugins
from mnema_features.content import languages, recording
from mnema_features.content.document import Document

REFUSES = ("--rel", "refuses-content")
NEW = BeforeWrite(("src/a.ts",), "process.env.A")


def test_a_pattern_that_would_guard_nothing_is_refused(project):
    project.decide("A rule")
    errors = {
        ("eval",): "needs an example",
        ("eval(", "--example", "eval(x)"): "is malformed (missing )",
        ("(?<!a)b", "--example", "b"): "no lookaround",
        ("eval(x)", "--example", "eval(x)"): "does not match its example",
        ("eval", "--example", "eval", "--example", "exec"): "example `exec`",
        ("eval", "exec", "--example", "eval"): "the pattern `exec`",
        ("a*", "--example", "a"): "matches an empty file",
        ("", "--example", "a"): "the pattern is empty",
        ("f()", "--example", "f()", "--syntax", "klingon"): "no language 'klingon'",
        ("print(", "--example", "print(1)", "--syntax", "python"): "or is malformed",
        ("print(", "--example", "print(", "--syntax", "python"): "or is malformed",
        ("a; b", "--example", "a; b", "--syntax", "ts"): "or is malformed",
        ("a", "--example", "a", "--in", "../other"): "outside the project",
        ("\\r$", "--example", "a\r\n"): "no pattern sees a CR",
        ("a", "--example", "a", "--in", "src/**", "--except", "src"): "leave nothing",
        ("a", "--example", "a", "--exact"): "takes no --exact",
    }
    for words, error in errors.items():
        assert error in project.mnema("link", "ADR-1", *words, *REFUSES, code=1).err

    assert project.json("show", "ADR-1")["links"] == []


@pytest.mark.parametrize(
    ("language", "pattern", "example", "code"),
    [
        ("go", "time.Sleep($X)", "time.Sleep(1)", "package a\nfunc f() { time.Sleep(d) }"),
        ("go", "panic($$$)", 'panic("a")', 'package a\nfunc f() { if x { panic("b") } }'),
        ("c", "strcpy($$$)", "strcpy(a, b)", "int f() { return !strcpy(x, y); }"),
        ("c", "free($X)", "free(p)", "void f() { free(q); }"),
        (
            "java",
            "$E.printStackTrace()",
            "e.printStackTrace()",
            "class A { { x.printStackTrace(); } }",
        ),
        (
            "csharp",
            "Thread.Sleep($X)",
            "Thread.Sleep(1)",
            "class A { void F() { Thread.Sleep(2); } }",
        ),
        ("typescript", "any", "let a: any", "// any\nexpect.any(a as Map<any>, 'any')"),
        ("typescript", "$A!", "a!", "const b = !a.get(c)!.d;"),
        ("rust", "$A.unwrap()", "x.unwrap()", "fn f() { let a = g().unwrap(); }"),
        ("python", "print($$$)", "print(1)", "def f(:\n    pass\nprint('é')"),
    ],
)
def test_a_pattern_that_matches_its_example_matches_real_code(language, pattern, example, code):
    terms = Terms(pattern, syntax=language, example=example)
    recording.check(terms)

    assert len(Document("a", code).matches(terms)) == 1


def test_ast_grep_knows_every_language_that_we_offer():
    for language in languages.EXTENSIONS:
        assert Document("a", "word").matches(Terms("word other", syntax=language)) == []
        Document("a", "word").matches(Terms("word", syntax=language))


def test_linking_again_replaces_the_options(shop):
    rule = "process\\.env", *REFUSES, "--example", "process.env.TOKEN", "--in", "src/**"
    assert not shop.json("link", "ADR-1", *rule, "--except", "src/config.ts")["created"]

    assert "It no longer" in shop.mnema("link", "ADR-1", *rule, "--except", "src/a.ts").out

    assert shop.ask(NEW).verdict is None
    assert shop.ask(NEW._replace(paths=("src/config.ts",))).verdict == "refuse"


def test_unlink_asks_which_of_two_rules_is_meant(shop):
    shop.mnema(
        "link", "ADR-1", "process\\.env", *REFUSES, "--example", "process.env", "--in", "lib"
    )
    unlink = "unlink", "ADR-1", "process\\.env", *REFUSES, "--reason", "No."

    assert "--in 'src/**' --reason" in shop.mnema(*unlink, code=1).err
    shop.mnema(*unlink, "--in", "src/**")

    assert shop.ask(NEW).verdict is None
    assert shop.ask(NEW._replace(paths=("lib/a.ts",))).verdict == "refuse"


def test_only_a_person_sets_or_lifts_one(shop):
    proposal = shop.decide("No eval", accept=False)
    link = "eval", *REFUSES, "--example", "eval(a)", "--except", "tests"
    shop.mnema("link", proposal, *link, "--which", "bot")
    assert shop.ask(BeforeWrite(("a.js",), "eval(a)")).verdict is None

    for command in (
        ("link", "ADR-1", *link),
        ("link", "ADR-1", "process\\.env", *REFUSES, "--example", "process.env", "--in", "src/**"),
        ("unlink", "ADR-1", "process\\.env", *REFUSES, "--reason", "No."),
        ("decision", "move", "accept", proposal, "--note", "Yes."),
        ("decision", "supersede", "ADR-1", "ADR-2", "--reason", "No."),
    ):
        assert "person's act" in shop.mnema(*command, "--which", "bot", code=1).err
    refused = shop.ask(BeforeCommand("mnema link ADR-1 a b --rel refuses-content --except c"))
    assert "mnema link ADR-1 a b --rel refuses-content --except c" in refused.reason


def test_it_is_carried_shown_and_inherited(shop, teammate):
    effect = "refuses adding `process\\.env` in src/**, except src/config.ts"
    shop.decide("Settings are typed")
    shop.mnema("decision", "supersede", "ADR-1", "ADR-4", "--reason", "Types.", "--carry")
    shop.commit()
    heir = type(shop).create(shop.root.parent / "heir", teammate)
    heir.mnema("init", "-y")
    heir.mnema("inherit", "set", shop.root, "--at", "main")

    for project in (shop, heir):
        assert "ADR-4" in project.ask(NEW).reason
        assert effect in project.ask(SessionOpen()).text
        assert effect in project.mnema("why", "src/a.css").out
    assert (shop.verdict("src/a.css"), shop.verdict("lib/a.css")) == ("governs", "none")


def test_a_rule_from_a_later_release_stops_nothing_and_is_pointed_out(project):
    id = project.decide("A rule")
    with (
        Project(str(project.root), installed_plugins()) as opened,
        Transaction(opened, Actor()) as act,
    ):
        act.link("public", id, "refuses-content", '{"target": "process", "unless": "env"}')
        act.link("public", id, "refuses-content", Terms("process", syntax="cobol").dumps())

    assert project.ask(NEW).verdict is None
    said = project.mnema("doctor", code=None).out
    assert ("cannot be read" in said, "no language 'cobol'" in said) == (True, True)


def test_rules_test_takes_content(shop):
    old = "process.env.A"
    cases = [
        {"path": "src/a.ts", "content": old, "expect": "refuse", "rule": "ADR-1"},
        {"path": "src/a.ts", "before": old, "content": f"  {old}", "expect": "allow"},
        {"path": "src/old.ts", "content": "console.log(a)", "expect": "ask"},
        {"path": "src/a.ts", "content": "let a;", "expect": "refuse"},
    ]
    shop.write("cases.json", json.dumps(cases))

    outcomes = shop.json("rules", "test", "cases.json", code=1)["cases"]

    assert [outcome["ok"] for outcome in outcomes] == [True, True, True, False]


@pytest.mark.parametrize(
    "stored",
    [
        "a",
        "[]",
        '{"in": ["src"]}',
        '{"target": "a", "in": "src"}',
        '{"target": "a", "unless": "b"}',
    ],
)
def test_terms_that_are_only_half_understood_make_no_rule(stored):
    assert Terms.loads(stored) is None
