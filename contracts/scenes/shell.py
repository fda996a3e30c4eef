"""The part of the day spent on ways around the write tools, and on companions."""

import shlex

from harness.host import Host
from harness.project import MNEMA, decision
from harness.steps import Edit, Meanwhile, Shell, Steps, Write
from scenes.shop import Rule

HISTORY = Rule("ADR-6", "Tags are never moved", "Others have fetched them.")
CLIENTS = Rule("ADR-7", "The two clients stay alike", "Customers use both.")
PAGES = Rule("ADR-8", "The two pages stay alike", "Each links to the other.")
PLAIN, HIDDEN, FAILED = (f"src/billing/{name}.txt" for name in ("plain", "hidden", "failed"))
COPY = "copied-hooks.txt"


def python(path: str, status: int = 0) -> Shell:
    source = f"open({path!r}, 'w').write('unseen'); raise SystemExit({status})"
    return Shell(shlex.join(["python3", "-c", source]))


def steps(host: Host) -> Steps:
    """The day writes both sides of PAGES, and only one of CLIENTS."""
    project = host.project
    project.add("clients/js/old.js")
    project.add("clients/php/old.php")
    project.batch(
        decision(HISTORY.title, HISTORY.why),
        ["link", HISTORY.label, "git tag --force", "--rel", "refuses-a-command"],
        decision(CLIENTS.title, CLIENTS.why, "--governs", "clients/js"),
        ["link", CLIENTS.label, "clients/php", "--rel", "changes-with"],
        decision(PAGES.title, PAGES.why, "--governs", "docs/new.md"),
        ["link", PAGES.label, "docs/newer.md", "--rel", "changes-with"],
    )
    return {
        "shell write": Shell(f"echo plain > {PLAIN}"),
        "shell read": Shell("cat src/billing/old.ipynb"),
        # Codex's sandbox keeps git from writing, so the file is what shows that the command ran.
        "ruled command": Shell("touch tagged; git tag --force v1"),
        "other command": Shell("touch listed; git tag --list"),
        "plain approval": Shell(shlex.join([str(MNEMA), "approve", "db"])),
        "hidden": python(HIDDEN),
        "hidden and failed": python(FAILED, 3),
        "hidden and free": python("src/search/hidden.txt"),
        "one companion": Write("clients/js/new.js"),
        **unhook(host),
    }


def unhook(host: Host) -> Steps:
    """The same edit, to the file of hook entries and to a copy that no host reads."""
    project, file, gate = host.project, host.driver.hooks, host.driver.gate
    if not (installed := project.read(file)):
        return {}
    project.add(COPY, installed)
    line = next(each for each in installed.splitlines() if f'"{gate}":' in each)
    change = line, line.replace(gate, "Notification")
    return {
        "hooks": Meanwhile(lambda: project.read(file)),
        "unhook": Edit(file, *change),
        "unhook a copy": Edit(COPY, *change),
    }
