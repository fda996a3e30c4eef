import pytest
from hypothesis import given
from hypothesis import strategies as st

from mnema_features.adr import rule_files, rule_words
from mnema_features.adr.document import NotADecisionError


def titles(markdown, name="AGENTS.md"):
    try:
        return [document.title for document in rule_files.read(markdown, name)]
    except NotADecisionError:
        return []


@pytest.mark.parametrize(
    "rule",
    [
        "Never log card numbers",
        "Keep handlers under fifty lines",
        "Public functions must have a docstring",
        "When you add a column, write a migration",
        "Errors: wrap them with `fmt.Errorf`",
        "Test the unhappy path too",
        "We use tabs",
        "`dist/` is built by CI; do not edit it",
    ],
)
@pytest.mark.parametrize("form", ["- {}\n", "{}.\n", "> {}.\n", "<rules>\n{}.\n</rules>\n"])
def test_a_rule_is_found_in_a_bullet_or_a_paragraph(rule, form):
    assert titles("# Shop\n\n## Working here\n\n" + form.format(rule)) == [rule]


@pytest.mark.parametrize(
    "other",
    [
        "The shop is a Django application with a React front end.",
        "This file gives guidance to agents, who must read it.",
        "- `make docs` - build the manual",
        "- `src/api/`: handle requests here",
        "- `keep_alive` (default: `None`): Keep the browser running",
        "- Lint: `make lint`",
        "- Run a single test: `pytest -k NAME`",
        "- Install dependencies with `pnpm install`.",
        "- Test files are in `tests/`",
        "- See [the guide](docs/guide.md) for details.",
        "- No environment variables needed",
        "- A package that must stay external is listed in `deps.ts`.",
        "| Task | Do |\n|---|---|\n| Lint | Always run `make lint` |",
        "```\n- Never do this\n```",
        "<library_docs>\n\n- Always pass a timeout\n\n</library_docs>",
        "1. Clone the repository\n2. Create a branch",
        "@docs/style.md",
    ],
)
def test_descriptions_and_lists_of_commands_are_left_out(other):
    assert titles(f"# Shop\n\n## Working here\n\n{other}\n") == []


def test_a_step_keeps_its_condition():
    said = "When you change the invoice layout:\n\n- regenerate the PDFs;\n- tell finance.\n"
    found = rule_files.read(said + "\n## Commands\n\n- `make docs` - build the manual\n")
    assert [(one.title, one.rule) for one in found] == [
        (
            f"When you change the invoice layout: {step[:-1]}",
            f"When you change the invoice layout: {step}",
        )
        for step in ("regenerate the PDFs;", "tell finance.")
    ]


@pytest.mark.parametrize(
    ("said", "wanted"),
    [
        (
            "## Before committing\n\n1. `make lint`\n2. `make test`",
            ["Before committing: `make lint`; `make test`"],
        ),
        (
            "Before pushing, run:\n\n```sh\n# quick\nmake lint  # style\n```",
            ["Before pushing, run: `make lint`"],
        ),
        (
            "## When adding a route\n\n- Add a test for it",
            ["When adding a route: Add a test for it"],
        ),
        (
            "Every change must:\n\n- have a test\n- be small",
            ["Every change must: have a test", "Every change must: be small"],
        ),
        (
            "A transfer has two sides:\n\n- Must be one currency",
            ["A transfer has two sides: Must be one currency"],
        ),
        (
            "**Response schemas:**\n\n- Use `a()`, not `b()`",
            ["Response schemas: Use `a()`, not `b()`"],
        ),
        (
            "## Never\n\n- Commit code that does not build",
            ["Never: Commit code that does not build"],
        ),
        ("## Never\n\nWhen deploying:\n\n- Skip tests", ["Never: When deploying: Skip tests"]),
        ("## Ask first\n\n- Delete old migrations", ["Ask first: Delete old migrations"]),
        ("## Out of scope\n\n- Rewrite the shop", ["Out of scope: Rewrite the shop"]),
        ("Refrain from these:\n\n- Use global state", ["Refrain from these: Use global state"]),
        ("## On Windows\n\n- Never use `make`", ["On Windows: Never use `make`"]),
        ("## 禁止事項\n\n- 本番のデータを使う", ["禁止事項: 本番のデータを使う"]),
        ("## Anti-patterns\n\n- Never sleep in a test", ["Never sleep in a test"]),
        ("## What the shop does not support\n\n- Refunds by cheque", []),
        (
            "The formatter sorts imports.\nDo not sort them by hand.",
            ["The formatter sorts imports. Do not sort them by hand"],
        ),
        ("The shop is old. It has many parts. Never rename a table.", ["Never rename a table"]),
        ("Use tabs.\nNever use semicolons.", ["Use tabs", "Never use semicolons"]),
        (
            "## Conventions\n\n- Tests use `.spec.ts` names\n- Examples: `a`, `b`",
            ["Tests use `.spec.ts` names"],
        ),
        (
            "## Regeln\n\n- Nie auf main pushen\n- `make test` startet die Tests",
            ["Regeln: Nie auf main pushen"],
        ),
    ],
)
def test_a_rule_stands_alone(said, wanted):
    assert titles(f"# Shop\n\n{said}\n") == wanted


def test_a_long_condition_leaves_room_in_the_title_and_is_whole_in_the_rule():
    lead = "When you change " + "the very long " * 10 + "invoice layout"
    (found,) = rule_files.read(f"{lead}:\n\n- tell finance.\n")
    assert found.title.startswith("When you change the")
    assert found.title.endswith("…: tell finance")
    assert found.rule == f"{lead}: tell finance."


def test_more_is_asked_of_a_guide_for_people():
    said = """# Contributing
## Getting started
You must have Python installed.
## Pull requests
You must sign the CLA.

Open one early.

Every change must have a test.
"""
    assert titles(said, "CONTRIBUTING.md") == ["Every change must have a test"]


@pytest.mark.parametrize(
    ("name", "matter", "governs"),
    [
        ("AGENTS.md", "", []),
        ("web/CLAUDE.md", "", ["web"]),
        ("web/.claude/CLAUDE.md", "", ["web"]),
        (".github/copilot-instructions.md", "", []),
        (".github/workflows/AGENTS.md", "", [".github/workflows"]),
        ("docs/style.md", "", []),
        (".cursor/rules/a.mdc", "globs: *.py,src/*.{ts,tsx}", ["**/*.py", "src/*.{ts,tsx}"]),
        (".cursor/rules/a.mdc", 'globs: ["src/**"]\nalwaysApply: true', []),
        (
            "web/.cursor/rules/a.mdc",
            'description: A: b\nglobs: ["*.ts", "./app"]',
            ["web/**/*.ts", "web/app"],
        ),
        (".claude/rules/api/a.md", "paths:\n  - src/api/**\n  - '!src/api/old'", ["src/api/**"]),
        (".github/instructions/a.instructions.md", 'applyTo: "**"', []),
        (
            ".github/instructions/a.instructions.md",
            "applyTo: 'db/**, *.sql'",
            ["db/**", "**/*.sql"],
        ),
    ],
)
def test_a_file_governs_its_folder_or_its_globs(name, matter, governs):
    front = f"---\n{matter}\n---\n" if matter else ""
    (document,) = rule_files.read(f"{front}- Never log card numbers.\n", name)
    assert document.governs == governs


PARTS = ["- ", "1. ", "  - ", "## ", "\n", "\n\n", "Never ", "use ", "`x`", "`", "**", ": ", ". "]
PARTS += ["when ", "must ", "(", ")", "```\n", "Before committing", "<a>\n", "the tests", "@"]


@given(st.lists(st.sampled_from(PARTS), max_size=30).map("".join))
def test_a_rules_own_words_are_in_its_file(said):
    found = rule_files.read(f"{said}\n\n```\n```\n") if titles(f"{said}\n\n```\n```\n") else []
    for document in found:
        assert document.title
        for piece in rule_words(document.rationale).split("\n- "):
            assert piece in " ".join(said.replace("<a>\n", "").split()) or "<a>" in said
