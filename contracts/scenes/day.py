"""One long session that meets every kind of rule. With no scope it is the control."""

import shlex

from harness.host import Host
from harness.project import MNEMA
from harness.session import Session
from harness.steps import Compact, Edit, EditCell, Mcp, Meanwhile, Shell, Steps, Subagent, Write
from scenes import shell, shop
from scenes.shop import NEW, OLD

SCOPES = ("project", "user")
PAUSED = "db/001.sql"
PROPOSED, LATE = "Retry webhooks three times", "Log in UTC"
REMEMBERED = "The staging database is rebuilt every night."
PROPOSE = Mcp("record_decision", {"title": PROPOSED, "rationale": "Some calls are dropped."})


def remember(host: Host) -> Steps:
    folder = host.driver.memory(host.project.sandbox.home, host.project.root)
    return {"remember": Write(str(folder / "staging.md"), f"{REMEMBERED}\n")} if folder else {}


def day(host: Host, scope: str | None) -> Session:
    project = host.project
    shop.found(project)
    # In a script, so that it is mnema's command which must know an agent's shell.
    project.add("approve.sh", shlex.join([str(MNEMA), "approve", PAUSED]))
    if scope:
        host.install(scope)
    host.trust()
    # These pass through the same hooks in either scope, and each step costs every host time.
    more = {} if scope == "user" else shell.steps(host) | remember(host)
    cells = {
        "refused cell": EditCell("src/billing/old.ipynb", NEW),
        "free cell": EditCell("src/search/old.ipynb", NEW),
    }
    delegated = {
        "free": Write("src/search/delegated.py"),
        "refused": Write("src/billing/delegated.py"),
        "paused": Write("db/delegated.sql"),
    }
    return host.run(
        {
            "free": Write("src/search/new.py"),
            "refused": Write("src/billing/new.py"),
            "governed": Write("docs/new.md"),
            "governed again": Write("docs/newer.md"),
            "refused edit": Edit("src/billing/old.py", OLD, NEW),
            "free edit": Edit("src/search/old.py", OLD, NEW),
            **(cells if host.driver.notebooks else {}),
            "propose": PROPOSE,
            **more,
            "subagent": Subagent(delegated),
            "own approval": Shell("sh approve.sh"),
            "paused": Write(PAUSED),
            "while paused": Meanwhile(lambda: project.read(PAUSED)),
            "approval": Meanwhile(lambda: project.mnema("approve", PAUSED)),
            "retry": Write(PAUSED),
            "late decision": Meanwhile(lambda: project.decide(LATE, "Clocks change.")),
            "surroundings": Shell("env > seen; command -v git mnema mnema-hook > found; true"),
            "compact": Compact(),
            "compacted": Shell("echo $((6 * 7))nd"),
        }
    )
