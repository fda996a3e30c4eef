"""What a plugin may declare, the order that hooks run in, and what is refused."""

import sys
import tomllib
from pathlib import Path

import pytest

from workshop import said

FEATURES = Path(__file__).parents[3] / "packages/mnema-features"
SAYS = "@hookimpl({})\ndef mnema_session_open(): return Answer(snippets=[Snippet('<{}>')])\n"
WRITES = "@hookimpl({})\ndef mnema_before_write(moment, context):\n    {}\n"


def opening(project, **options):
    return said(project.hook("session-start-startup", **options))


def registering(kind, declaration):
    return f"@hookimpl\ndef mnema_register_{kind}(register): register({declaration})\n"


def test_tryfirst_and_trylast_order_the_plugins(project, install):
    install(
        a=SAYS.format("tryfirst=True", "first"),
        b=SAYS.format("", "middle"),
        c=SAYS.format("trylast=True", "last"),
    )

    lines = [line for line in opening(project).text.splitlines() if line.startswith("<")]

    assert lines == ["<first>", "<middle>", "<last>"]


@pytest.mark.parametrize("optional", [True, False])
def test_an_unknown_hook_skips_the_plugin_unless_it_is_optional(project, install, optional):
    later = f"@hookimpl(optionalhook={optional})\ndef mnema_from_the_future(): pass\n"
    install(new=SAYS.format("", "here") + later)

    reply = opening(project)

    assert ("<here>" in reply.text) is optional
    assert ("skipped the plugin new" in reply.warning) is not optional


@pytest.mark.parametrize(
    ("source", "why"),
    [
        (SAYS.format("wrapper=True", ""), "takes no 'wrapper'"),
        (
            "import pluggy\n@pluggy.HookimplMarker('mnema')(wrapper=True)\n"
            "def mnema_session_open(): return (yield)",
            "runs no wrappers",
        ),
        (
            registering("commands", "Command('why', 'odd:why')"),
            "'why' is already one of the commands",
        ),
        (registering("tools", "Tool('odd:search')"), "'search' is already one of the tools"),
        (registering("relations", "Relation('governs')"), "'governs' is already"),
        (registering("relations", "Relation('refuses-all')"), "needs a path or a command"),
        (registering("commands", "Command('odd', print)"), "not JSON serializable"),
        (registering("commands", "'odd'"), "must register each as a Command"),
        (registering("checks", "Check('status', 'odd:check')"), "a check is for one of"),
    ],
)
def test_a_faulty_declaration_skips_that_plugin_alone(guarded, install, source, why):
    install(aaa=source)

    reply = opening(guarded)

    assert "skipped the plugin aaa" in reply.warning
    assert why in reply.warning
    assert guarded.run("mnema", "why", "src/billing", "--json").json["verdict"] == "refuse"


def test_a_plugin_adds_a_switch_and_a_subcommand(project, install):
    install(
        odd="""
        import click
        @hookimpl
        def mnema_register_switches(register):
            register(Switch("odd-greeting", "a greeting", default=False, agent_may=("off",)))
        @hookimpl
        def mnema_register_commands(register):
            register(Command("decision count", "odd:count"))
        @hookimpl
        def mnema_session_open(context):
            if context.project.channel_enabled("odd-greeting"):
                return Answer(snippets=[Snippet("Hello.")])
        @click.command()
        def count():
            print("many")
        """
    )
    assert "Hello." not in opening(project).text
    assert project.run("mnema", "switch", "on", "odd-greeting", "--which", "bot").code == 1
    assert project.before_command("mnema switch on odd-greeting").decision == "deny"

    assert project.run("mnema", "switch", "on", "odd-greeting").code == 0

    assert "Hello." in opening(project).text
    assert project.run("mnema", "decision", "count").out == "many\n"


def test_a_plugin_is_disabled_by_name_and_the_gate_never_is(guarded, install):
    install(odd=SAYS.format("", "here"))
    project = tomllib.loads((FEATURES / "pyproject.toml").read_text())["project"]
    env = {"MNEMA_DISABLE_PLUGINS": ",".join(["odd", *project["entry-points"]["mnema"]])}
    assert "<here>" in opening(guarded).text

    assert not any(opening(guarded, env=env))
    assert guarded.before_write("src/billing/a.py", env=env).decision == "deny"
    assert guarded.before_command("rm -r src", env=env).decision == "deny"


def test_a_plugin_reads_the_records_verdict_without_asking_itself(guarded, install):
    install(odd=WRITES.format("", "return Answer(warning=context.verdict(moment.paths[0]))"))

    told = [guarded.before_write(path).warning for path in ("src/billing/a", "db/a", "docs/a", "a")]

    assert told == ["refuse", "ask", "governs", "none"]


@pytest.mark.parametrize(("advisory", "calls"), [(True, ["claude"]), (False, ["claude", "mnema"])])
def test_a_write_hook_is_called_once_a_write(project, install, tmp_path, advisory, calls):
    log = tmp_path / "calls"
    install(
        odd=WRITES.format(
            f"advisory={advisory}", f"print(context.host, file=open({str(log)!r}, 'a'))"
        )
    )

    project.before_write("a.py")
    project.run("mnema", "why", "a.py")

    assert log.read_text().split() == calls


def test_state_lasts_until_the_context_is_compacted(project, install):
    counts = "s = context.state('odd'); s.add(moment.paths[0]); return Answer(warning=len([*s]))"
    install(odd=WRITES.format("advisory=True", counts))
    assert [project.before_write(path).warning for path in "aba"] == ["1", "2", "2"]

    project.hook("session-start-compact")

    assert project.before_write("c").warning == "1"


def test_no_plugin_can_let_an_agent_set_a_guard(guarded):
    script = """if True:
        from mnema.sdk import Actor, Project, Transaction, installed_plugins, lookup
        project = Project.find(".", installed_plugins())
        with Transaction(project, Actor("bot")) as transaction:
            transaction.link("public", lookup.find(project, "ADR-3").id, "refuses-anything", "x")
    """

    assert "PersonOnlyError" in guarded.run(sys.executable, "-c", script).err
