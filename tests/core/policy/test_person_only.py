"""The shell gate reads a `mnema` command by the command line's own grammar and declarations."""

import click
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import plugin_site
from mnema import grammar
from mnema.plugin import Change, Context
from mnema.sdk import Project, installed_plugins, judge

PLUGIN = """
    import click
    from mnema.sdk import cli
    @hookimpl
    def mnema_register_commands(register):
        register(Command("launch", "odd:launch"))
    @click.command()
    @cli.writes
    @cli.person_only("Launching")
    def launch(which, as_json):
        print("launched")
"""


def refused(clone, command):
    with Project(str(clone.root), installed_plugins()) as project:
        context = Context(project)
        rulings = judge(Change(command=command), context)
    assert context.faults == []
    return any(ruling.verdict == "refuse" for ruling in rulings)


def leaves(command, words):
    if not isinstance(command, click.Group):
        yield words, command
    for name, subcommand in getattr(command, "commands", {}).items():
        yield from leaves(subcommand, [*words, name])


def every_command():
    registry = installed_plugins()
    names = [name for name in registry.commands if name and " " not in name]
    return [leaf for name in names for leaf in leaves(grammar.load_command(registry, name), [name])]


@pytest.mark.parametrize(
    ("command", "persons"),
    [
        ("mnema init --all-hosts --accepts yes", True),
        ("mnema init -y --accepts=yes", True),
        ("mnema init --hosts --accepts yes", False),
        ("mnema init --all-hosts --accepts no", False),
        ("mnema inherit --json set ../other --at main", True),
        ("mnema inherit fetch", False),
        ("mnema key --help", False),
        ("mnema approve -- --help", True),
        ("mnema approve db --which --help", True),
        ("mnema review --json", False),
        ("mnema search --include-raw x", True),
        ("mnema link --rel=refuses-a-write ADR-3 lib", True),
        ("mnema link ADR-3 lib --rel requires-anything", True),
        ("mnema link ADR-3 lib --rel governs", False),
        ("mnema decision supersede --no-carry ADR-1 ADR-3", True),
        ("mnema decision supersede ADR-3 ADR-1 --reason Why", False),
        ("mnema link ADR-99 lib --rel refuses-a-write", False),
        ("MNEMA_DISABLE_PLUGINS=companions mnema status", True),
        ("mnema no-such-command", False),
        ('env -u CLAUDECODE mnema "$VERB" db', True),
        ("echo approve db | env -i xargs mnema", True),
        ("env -u CLAUDECODE mnema approve --help", False),
    ],
)
def test_a_command_is_refused_whatever_its_other_flags(guarded, command, persons):
    assert refused(guarded, command) is persons


def test_each_command_that_is_always_a_persons_is_refused_at_both_doors(project):
    always = [
        (words, command)
        for words, command in every_command()
        if getattr(command.callback, grammar.PERSON_ONLY, "") == grammar.ALWAYS
    ]
    assert len(always) >= 19
    for words, command in always:
        needed = [param for param in command.params if param.required]
        given = [
            w
            for p in needed
            for w in (["x"] if isinstance(p, click.Argument) else [p.opts[0], "x"])
        ]
        assert refused(project, " ".join(["mnema", *words, *given])), words
        if [*words] == ["lsp"]:
            continue  # It starts in any shell, and refuses each act; tests/lsp has that.
        error = project.json(*words, *given, code=1, env={"CLAUDECODE": "1"})["error"]
        assert error["code"] == "person-only", words


def test_a_plugins_command_is_declared_once_for_both_doors(project, tmp_path):
    env = plugin_site.install(tmp_path / "site", odd=PLUGIN)

    assert project.before_command("mnema launch", env=env).decision == "deny"
    assert "run `mnema launch`" in project.run("mnema", "launch", "--which", "bot", env=env).err
    assert project.run("mnema", "launch", env=env).out == "launched\n"


def test_the_gate_parses_any_command_line_as_click_does():
    registry, commands = installed_plugins(), every_command()

    @settings(max_examples=400, suppress_health_check=list(HealthCheck))
    @given(st.data())
    def check(data):
        words, command = data.draw(st.sampled_from(commands))
        options = [param for param in command.params if isinstance(param, click.Option)]
        flags = [flag for option in options for flag in (*option.opts, *option.secondary_opts)]
        word = st.sampled_from([*flags, *(f"{flag}=v" for flag in flags), "a", "b", "-", "--"])
        args = data.draw(st.lists(word, max_size=6))
        try:
            expected, _, _ = command.make_parser(click.Context(command)).parse_args(list(args))
        except click.UsageError:
            return
        parsed = grammar.parse(registry, [*words, *args])
        assert parsed.words == words
        for name, value in expected.items():
            if isinstance(value, str | bool | list) or (isinstance(value, tuple) and value):
                assert parsed.params[name] == (list(value) if isinstance(value, tuple) else value)

    check()
