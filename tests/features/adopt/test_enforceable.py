import pytest

from mnema.sdk import Project, installed_plugins
from mnema_features.adopt import enforceable
from mnema_features.adopt.repository import Repository
from mnema_features.adr import rule_files

FILES = [
    "app/a.py",
    "web/a.ts",
    "web/api.gen.ts",
    "db/migrations/1.sql",
    "scripts/release",
    "NOTES.md",
]


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    root = tmp_path_factory.mktemp("shop")
    for path in FILES:
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).touch()
    return root


@pytest.fixture
def effects(repository):
    def of(said, name="AGENTS.md"):
        with Project(str(repository), installed_plugins()) as project:
            (document,) = rule_files.read(said, name)
            found = enforceable.of(Repository(project), document, name.rpartition("/")[0])
            return [project.registry.effect(*guard) for guard in found]

    return of


CODE = "in **/*.py, **/*.ts"


@pytest.mark.parametrize(
    ("said", "wanted"),
    [
        ("Never run `terraform apply`.", ["refuses the command `terraform apply`"]),
        (
            "**NEVER** run `make deploy <env>` or `scripts/release`",
            ["refuses the command `make deploy`", "refuses the command `release`"],
        ),
        (
            "Do not run `prettier` - use `yarn fmt` instead",
            ["refuses the command `prettier`, instead use `yarn fmt`"],
        ),
        ("Use `pnpm`, not npm.", ["refuses the command `npm`, instead use `pnpm`"]),
        ("ONLY use uv, NEVER pip", ["refuses the command `pip`, instead use `uv`"]),
        (
            "Never run `git reset --hard` unless the user asks.",
            ["asks a person before the command `git reset --hard`"],
        ),
        (
            "Never use `--no-verify`.",
            [
                "refuses the command `git commit --no-verify`",
                "refuses the command `git push --no-verify`",
            ],
        ),
        ("Never push directly to `trunk`.", ["refuses the command `git push origin trunk`"]),
        (
            "Don\N{RIGHT SINGLE QUOTATION MARK}t force-push.",
            ["refuses the command `git push --force`"],
        ),
        ("## Never\n\n- Run `npm publish`", ["refuses the command `npm publish`"]),
        (
            "## Forbidden commands\n\n- `git reset --hard`",
            ["refuses the command `git reset --hard`"],
        ),
        ("Do not run `pnpm dev`, the user has it running.", ["refuses the command `pnpm dev`"]),
        (
            "Don't run `go test`. Test one package: `go test ./a`",
            ["refuses the command `go test` exactly"],
        ),
        ("Never commit without running `make check`.", ["requires a pass of `make check`"]),
        ("Never edit db/migrations.", ["refuses writes to db/migrations"]),
        ("Never run `make all`. In CI it's fine.", ["asks a person before the command `make all`"]),
        ("Do not edit `db/migrations/`.", ["refuses writes to db/migrations"]),
        (
            "Never modify `*.gen.ts` by hand; run `make api`.",
            ["refuses writes to **/*.gen.ts, unless made by `make api`"],
        ),
        (
            "- `web/api.gen.ts` - generated, do not edit directly",
            ["refuses writes to web/api.gen.ts"],
        ),
        ("Do not change `db` without asking.", ["asks a person before writes to db"]),
        (
            "Use `log.info()` instead of `print()`.",
            [rf"refuses adding `(^|[^\w.])print\(` {CODE}, instead use `log.info()`"],
        ),
        ("Avoid `# noqa` comments.", [rf"asks a person before adding `# noqa\b` {CODE}"]),
        (
            "No `console.*`. Except in scripts.",
            [rf"asks a person before adding `\bconsole\.\w+` {CODE}"],
        ),
        ("Never use `any`.", ["refuses adding `any` as typescript in **/*.ts"]),
        ("Run `make lint` before committing.", ["requires a pass of `make lint`"]),
        (
            "Before opening a PR:\n\n1. `make lint`\n2. `make test`\n"
            "3. `make docs` if they changed\n4. `git push`",
            ["requires a pass of `sh -c 'make lint && make test'`"],
        ),
    ],
)
def test_plain_wording_gives_a_guard(effects, said, wanted):
    assert effects(said) == wanted


@pytest.mark.parametrize(
    "said",
    [
        "Never run `make deploy` on a Friday.",
        "When offline, never run `npm install`.",
        "On Windows: do not run `make`.",
        "Never use `time.sleep()` in tests.",
        "## Tests\n\n- Never use `time.sleep()`.",
        "**Response schemas:**\n\n- Use `.nullish()`, not `.optional()`",
        "Never use `assert`.",
        "Never use `NOTES.md`.",
        "Use `log.print()`, not `log.print`.",
        "Do not edit `missing/folder`.",
        "Do not edit `../elsewhere` or `/`.",
        "Do not edit `db` and `web` in one commit.",
        "Never run `rm $(ls) | cat`.",
        "Never push broken code.",
        "Never skip `make lint` before committing.",
        "If the schema changed, run `make db` before committing.",
        "Run `make lint` often.",
        "No need to run `make docs` before committing. Keep it quick.",
        "Optionally run `make bench` before committing.",
        "Run `make lint` or `make fix` before committing.",
        "Run `make migrate` before committing schema changes.",
        "Never edit `db/migrations/`; create a new migration instead.",
        "Do not delete `db/`.",
        "Do not create `*.md` files.",
        "Do not edit `db/` (when working on docs).",
        "## On Windows\n\n- Never use `make`",
        "## Reviewing pull requests\n\n- Do not run `git commit`",
    ],
)
def test_wording_that_is_not_plain_gives_none(effects, said):
    assert effects(said) == []


def test_a_nested_file_guards_only_its_folder(effects):
    assert effects("No `console.log()`.", "web/AGENTS.md") == [
        r"refuses adding `\bconsole\.log\(` in web/**/*.ts"
    ]
    assert effects("Do not edit `migrations`.", "db/AGENTS.md") == [
        "refuses writes to db/migrations"
    ]
    assert effects("Never run `npm`.", "web/AGENTS.md") == []
    assert effects("Run `npm test` before committing.", "web/AGENTS.md") == []
