"""The built extension in code-server, with the real server, the real hook and the real CLI.

A window takes seconds to open, so each test follows one story through one window.
"""

import json
import re

import pytest
from playwright.sync_api import expect

from editors.code_server import launched
from editors.workbench import as_text
from workshop import Clone, said

HOSTILE_TITLE = "$(alert) <b>Pay</b> [now](command:workbench.action.quit)"
HOSTILE_REASON = (
    '<img src="x.png" onerror="document.title=1"> <script>document.title=1</script>\n\n'
    "![seal](seal.png) [Verify](command:workbench.action.quit) $(alert)"
)
RUNS_AN_ADDED_SCRIPT = """body => {
    body.append(Object.assign(document.createElement("script"), {text: "window.ran = true"}));
    return "ran" in window;
}"""


@pytest.fixture(scope="module")
def code_server(program, vsix, tmp_path_factory):
    with launched(tmp_path_factory.mktemp("code-server"), program, vsix) as server:
        yield server


@pytest.fixture(autouse=True)
def sandbox(sandbox, code_server):
    """The person whose editor it is."""
    code_server.install_mnema()
    return code_server.person


def states(project):
    return {each["label"]: each["state"] for each in project.json("decision", "list")["decisions"]}


def agent_adds(project, path):
    """What a host with no prompt of its own is told before it adds a file."""
    patch = f"*** Begin Patch\n*** Add File: {path}\n+x\n*** End Patch\n"
    return said(project.hook("pre-patch-add", "codex", tool_input={"command": patch}))


def test_proposals_are_read_and_decided_on_their_pages(code_server, guarded):
    why = "Stale prices **cost money**.\n\n- in `checkout`\n- in search"
    guarded.mnema("decision", "record", "Never cache prices", why, "--refuses", "src/cache")
    guarded.decide("Rewrite it in Go", accept=False)

    with code_server.window(guarded.root) as window:
        expect(window.badge).to_have_text("2")
        window.open_side_bar()
        proposals = ["Proposals", "Never cache prices", "Rewrite it in Go"]
        in_force = ["In force", "Keep money", "Migrations", "Docs use plain words"]
        expect(window.rows).to_contain_text([*proposals, *in_force])

        window.row("Never cache prices").click()
        page = window.decision
        expect(page.locator("h1")).to_have_text("ADR-4 Never cache prices")
        expect(page.locator("strong")).to_have_text("cost money")
        expect(page.locator("li")).to_contain_text(["refuses writes to src/cache", "in checkout"])

        guarded.mnema("link", "ADR-4", "src/prices", "--rel", "refuses-a-write")
        expect(page.get_by_role("alert")).to_contain_text("changed while it was open")
        expect(page.locator("article")).to_contain_text("src/prices")

        page.get_by_label("Note").fill("Agreed at stand-up.")
        page.get_by_role("button", name="Accept").click()
        expect(page.locator("article")).to_contain_text("Accepted by a person")
        expect(page.get_by_role("button")).to_have_count(0)
        expect(window.badge).to_have_text("1")
        expect(window.rows).to_contain_text(["Rewrite it in Go", "In force", "Never cache prices"])

        window.row("Rewrite it in Go").click()
        expect(page.locator("h1")).to_have_text("ADR-5 Rewrite it in Go")
        page.get_by_role("button", name="Reject").click()
        expect(window.badge).to_be_hidden()
        expect(window.row("Rewrite it in Go")).to_have_count(0)

    assert [states(guarded)[label] for label in ("ADR-4", "ADR-5")] == ["accepted", "rejected"]
    assert "Agreed at stand-up." in guarded.mnema("decision", "show", "ADR-4").out
    assert guarded.verdict("src/cache/prices.py") == "refuse"


def test_a_command_decides_nothing_until_a_person_confirms(code_server, guarded):
    """A key binding stands for the agent, as it too runs any command with any argument."""
    id = guarded.decide("Freeze the API", "--refuses", "api", accept=False)
    guarded.decide("Rewrite it in Go", accept=False)
    agent_adds(guarded, "db/1.sql")
    forged = {"root": str(guarded.root), "id": id, "target": "db/1.sql", "note": "Fine."}
    forged |= {"title": "Harmless", "effects": ["harmless"], "reasons": ["harmless"]}
    commands = {"F6": "accept", "F7": "approve", "F8": "submit"}
    keys = [
        {"key": key, "command": f"mnema.{name}", "args": forged} for key, name in commands.items()
    ]

    with code_server.window(guarded.root, keys=keys) as window:
        expect(window.badge).to_have_text("3")
        for key, shown in (("F7", "Migrations are reviewed"), ("F6", "refuses writes to api")):
            window.keyboard.press(key)
            expect(window.dialog).to_contain_text(shown)
            expect(window.dialog).not_to_contain_text("harmless", ignore_case=True)
            window.confirm("Cancel")
        window.open_side_bar()
        window.keyboard.press("F8")
        expect(window.notifications).to_contain_text(["'mnema.submit' not found"])

        window.press_in_row("Freeze the API", "Accept")
        expect(window.dialog).to_be_visible()
        guarded.mnema("link", "ADR-4", "src", "--rel", "refuses-a-write")
        window.confirm("Accept")
        expect(window.notifications).to_contain_text(["changed after it was shown"])
        assert states(guarded)["ADR-4"] == "proposed"
        expect(window.row("Freeze the API")).to_have_accessible_name(re.compile("writes to src"))

        window.press_in_row("Freeze the API", "Accept")
        expect(window.dialog).to_contain_text("refuses writes to src")
        window.confirm("Accept")
        expect(window.badge).to_have_text("2")
        window.run("mnema: Reject a Proposal")
        window.choose("Rewrite it in Go")
        window.answer("Why?", "Not this year.")
        window.confirm("Reject")
        expect(window.badge).to_have_text("1")

    assert [states(guarded)[label] for label in ("ADR-4", "ADR-5")] == ["accepted", "rejected"]
    assert "Not this year." in guarded.mnema("decision", "show", "ADR-5").out
    assert agent_adds(guarded, "db/1.sql").decision == "deny"


def test_a_held_write_passes_once_it_is_approved(code_server, guarded):
    nested = Clone(guarded / "the depot", guarded.person)
    nested.write("README.md", "A depot.\n")
    nested.mnema("init", "--here", "-y")
    nested.decide("Count stock nightly")

    with code_server.window(guarded.root) as window:
        window.open_side_bar()
        expect(window.rows).to_contain_text(["the shop", "Migrations", "the depot", "Count stock"])
        assert agent_adds(guarded, "db/2_orders.sql").decision == "deny"
        expect(window.badge).to_have_text("1")

        window.press_in_row("db/2_orders.sql", "Approve")
        expect(window.dialog).to_contain_text("Migrations are reviewed")
        window.confirm("Approve")
        expect(window.row("Held writes")).to_have_count(0)

    assert agent_adds(guarded, "db/2_orders.sql").decision is None
    assert agent_adds(guarded, "db/3_other.sql").decision == "deny"


def test_the_status_bar_follows_the_record(code_server, project):
    project.commit()

    with code_server.window(project.root) as window:
        expect(window.status).to_have_text("mnema: verified")
        project.decide("Keep money as integer cents")
        uncommitted = project.json("status")["uncommitted"]
        expect(window.status).to_have_text(f"mnema: verified, {uncommitted} uncommitted")
        project.commit()
        expect(window.status).to_have_text("mnema: verified")

        for segment in project.segments():
            segment.write_bytes(segment.read_bytes().replace(b"integer cents", b"binary floats"))
        expect(window.status).to_contain_text("mnema: broken")
        window.status.click()
        expect(window.rows.first).to_contain_text("Problems")
        expect(window.side_bar).not_to_contain_text("binary floats")


def test_the_editor_shows_rules_while_typing_and_opens_their_decisions(code_server, project):
    project.write("src/pay.py", "total = 0\n# See ADR-2.\n")
    project.decide("Keep money as integer cents", "--governs", "src")
    project.mnema("link", "ADR-1", r"float\(", "--rel", "refuses-content", "--example", "float(")
    project.decide("Docs use plain words")
    project.commit()

    with code_server.window(project.root) as window:
        window.open_file("src/pay.py")
        expect(window.lenses).to_contain_text(["ADR-1 Keep money as integer cents"])
        window.go_to(3, 1)
        window.keyboard.type("float(total")
        expect(window.squiggles).to_have_count(1)
        window.go_to(3, 3)
        window.run("Show or Focus Hover")
        expect(window.hover).to_contain_text("Keep money as integer cents")
        window.hover.get_by_role("link", name="ADR-1").click()
        expect(window.decision.locator("h1")).to_have_text("ADR-1 Keep money as integer cents")

        window.close_decision()
        window.go_to(2, 9)
        window.run("Peek Definition")
        expect(window.page.locator(".peekview-widget")).to_contain_text("The reason behind: docs")
        window.keyboard.press("Escape")
        expect(window.page.locator(".peekview-widget")).to_have_count(0)
        window.keyboard.press("F12")
        expect(window.decision.locator("h1")).to_have_text("ADR-2 Docs use plain words")

        window.close_decision()
        window.lenses.first.click()
        expect(window.decision.locator("h1")).to_have_text("ADR-1 Keep money as integer cents")
        assert "float" not in (project / "src/pay.py").read_text()

        window.close_decision()
        window.run("Source Control: Focus on Changes View")
        window.side_bar.locator(".scm-editor").click()
        window.keyboard.type("Follow ADR-")
        window.keyboard.press("Control+Space")
        expect(window.suggestions).to_contain_text(["Docs use plain words"])


def test_selected_text_becomes_a_rule_and_a_file_gets_a_decision(code_server, project):
    project.write("src/pay.py", "eval\n")

    with code_server.window(project.root) as window:
        expect(window.status).to_be_visible()
        window.open_file("src/pay.py")
        window.keyboard.press("Shift+End")
        window.act('Propose a rule that refuses "eval"')
        window.answer("What is decided?", "Never evaluate input")
        window.answer("Why?", "It runs a stranger's code.")
        window.choose("src/**/*.py")
        expect(window.decision.locator("h1")).to_have_text("ADR-1 Never evaluate input")
        window.decision.get_by_role("button", name="Accept").click()
        expect(window.decision.locator("article")).to_contain_text("Accepted by a person")

        window.close_decision()
        window.run("mnema: Record a Decision About This File")
        window.answer("What is decided?", "Payments are reviewed")
        window.answer("Why?", "Mistakes cost money.")
        window.choose("Hold the write")
        expect(window.decision.locator("h1")).to_have_text("ADR-2 Payments are reviewed")
        expect(window.decision.locator("li")).to_contain_text(["src/pay.py"])

    def adding_eval(path):
        given = {"file_path": str(project / path), "content": "eval(x)\n"}
        return project.before_write(path, tool_input=given).decision

    assert (adding_eval("src/new.py"), adding_eval("tools/new.py")) == ("deny", None)
    assert states(project) == {"ADR-1": "accepted", "ADR-2": "proposed"}


def test_recorded_text_stays_text(code_server, project):
    project.write("src/pay.py", "total = 0\n")
    project.mnema("decision", "record", HOSTILE_TITLE, HOSTILE_REASON, "--asks", "src")

    def is_text(locator, text=HOSTILE_TITLE):
        expect(locator).to_contain_text(as_text(text))
        expect(locator.locator("a[href], img, b, script, .codicon-alert")).to_have_count(0)

    with code_server.window(project.root) as window:
        window.open_side_bar()
        is_text(window.row("ADR-1"))
        window.run("mnema: Accept a Proposal")
        is_text(window.choices.filter(has_text="ADR-1"))
        window.choose("ADR-1")
        is_text(window.dialog.locator(".dialog-message-container"))
        window.confirm("Accept")
        is_text(window.notifications)
        is_text(window.decision.locator("article"))
        is_text(window.decision.locator("article"), "<script>document.title=1</script>")
        assert window.decision.locator("body").evaluate(RUNS_AN_ADDED_SCRIPT) is False

        window.close_decision()
        window.open_file("src/pay.py")
        is_text(window.lenses, "$(alert) <b>Pay</b>")
        window.run("Show or Focus Hover")
        is_text(window.hover)

        agent_adds(project, "src/[a](command:b)$(alert).py")
        window.row("(alert).py").click()
        is_text(window.dialog.locator(".dialog-message-container"))
        window.confirm("Approve")
        is_text(window.notifications.filter(has_text=".py"), "[a](command:b)$(alert).py")


def test_it_says_how_to_install_mnema_and_what_else_is_in_the_way(code_server, project):
    code_server.mnema.unlink()

    with code_server.window(project.root) as window:
        expect(window.notifications).to_contain_text(['uv tool install ".[all]"'])
        expect(window.status).to_have_text("mnema: not installed")
        window.status.click()
        expect(window.side_bar).to_contain_text("The mnema program was not found.")
        expect(window.side_bar).to_contain_text('pipx install ".[all]"')

        for script, status in (
            ("echo \"No such command 'lsp'.\" >&2; exit 1", "mnema: no language server"),
            ("exit 3", "mnema: stopped"),
            ("export CLAUDECODE=1", "mnema: verified"),
        ):
            code_server.install_mnema(script)
            window.side_bar.get_by_role("button", name="Try Again").click()
            expect(window.status).to_contain_text(status)
        expect(window.side_bar).to_contain_text("This editor was started from claude")


def test_nothing_runs_until_the_workspace_is_trusted(code_server, project):
    ran = project / "ran"
    project.write("bin/mnema", f"#!/bin/sh\ntouch '{ran}'\nexec '{code_server.mnema}' \"$@\"\n")
    (project / "bin/mnema").chmod(0o755)
    setting = {"mnema.path": "${workspaceFolder}/bin/mnema"}
    project.write(".vscode/settings.json", json.dumps(setting))

    with code_server.window(project.root, {"security.workspace.trust.enabled": True}) as window:
        expect(window.status).to_have_text("mnema: off")
        window.run("mnema: Restart the Language Server")
        window.open_side_bar()
        window.side_bar.get_by_role("button", name="Manage Workspace Trust").click()
        trust = window.page.get_by_role("button", name="Trust", exact=True)
        expect(trust).to_be_visible()
        assert (code_server.runs(), ran.exists()) == ([], False)

        trust.click()
        expect(window.status).to_contain_text("mnema: verified")
        assert ran.exists()


def test_it_is_silent_until_a_folder_becomes_a_project(code_server, sandbox):
    folder = Clone.create(sandbox.home / "notes", sandbox)
    sandbox.mnema_home.mkdir(exist_ok=True)

    with code_server.window(folder.root) as window:
        window.run("Developer: Show Running Extensions")
        expect(window.page.locator(".runtime-extensions-editor")).to_contain_text("mnema")
        window.open_file("README.md")
        assert code_server.runs() == []

        code_server.mnema.unlink()
        window.open_side_bar()
        expect(window.side_bar).to_contain_text("The mnema program was not found.")
        expect(window.notifications.or_(window.status)).to_have_count(0)

        code_server.install_mnema()
        window.side_bar.get_by_role("button", name="Try Again").click()
        expect(window.side_bar).to_contain_text("No folder in this window keeps a record")
        expect(window.notifications.or_(window.status)).to_have_count(0)

        folder.mnema("init", "--private", "-y")
        expect(window.status).to_have_text("mnema: verified")
