"""Draws docs/guides/site.png from an invented project. In tests/: `python -m browser.picture`."""

import os
import shutil
import tempfile
from pathlib import Path

from browser import chromium
from browser.stories import decide
from forge import BEN, Record
from mnema.sdk import Terms, installed_plugins
from mnema_features.site import contents, render, snapshot

INBOX = """\
The provider retries for **three days**, and sends events out of order. So a handler:

1. stores the event in `webhook_inbox`, keyed by its id;
2. answers at once, and leaves the rest to a worker.

Amounts stay in cents, as ADR-2 asks."""


def on(day):
    return {"at": f"2026-{day}T10:00:00.000Z"}


def invented(record):
    tail = record.tail(BEN)

    def accepted(id, title, why, days, note, *links, **options):
        decide(tail, id, title, why, accept=False, links=links, **on(days[0]), **options)
        tail.move(id, "accept", change={"fields": {"note": note}}, **on(days[1]))

    def replaced(id, by, day, reason):
        change = {"by": by, "fields": {"reason": reason}}
        tail.move(id, "supersede", "accepted", change=change, **on(day))

    accepted("1", "Poll for payment status", "It is simple.", ("02-27", "03-02"), "Agreed.")
    floats = "refuses-content", Terms(r"float\(", within=("src/billing",)).dumps()
    money = ("rule", "Keep every amount as integer cents."), ("refuses-a-write", "src/billing")
    accepted("2", "Keep money as cents", "Sums drift.", ("03-20", "04-03"), "Yes.", *money, floats)
    accepted("3", "Take payments by webhook", "Polling lags.", ("05-04", "05-22"), "Agreed.")
    replaced("1", "3", "05-22", "It lagged by minutes.")
    decide(tail, "4", "Cache prices in each worker", accept=False, **on("06-12"))
    tail.move("4", "reject", **on("07-10"))
    guards = ("asks-for-a-person", "db/migrations"), ("refuses-a-command", "alembic downgrade")
    accepted("5", "A person reviews every migration", "Why", ("07-28", "08-04"), "Yes.", *guards)
    decide(tail, "6", "Retry captures with one key", accept=False, which="codex", **on("09-15"))
    rule = "rule", "Store each webhook before acting on it, and apply it exactly once."
    sides = ("governs", "src/webhooks"), ("changes-with", "docs/webhooks.md")
    title, note = "Queue webhooks in an inbox table", "Replayed a month with no duplicate."
    accepted("7", title, INBOX, ("10-24", "11-05"), note, rule, *sides, which="claude")
    replaced("3", "7", "11-05", "Events came twice.")
    tail.note("staging", "Staging resets nightly.", **on("11-09"))
    tail.link("staging", "deploy/staging", "recall-at")


def draw(folder, picture):
    invented(Record(folder / ".mnema"))
    record = snapshot.take(str(folder / ".mnema"))
    shown = contents.fold(record.entries, installed_plugins())
    (folder / "index.html").write_text(render.page("checkout-service", record, shown, {}), "utf-8")
    env = os.environ | {"HOME": str(folder)}
    with chromium.launched(shutil.which("chromium"), env) as tab, tab.device((1200, 1420)):
        tab.verified(folder / "index.html").settle()
        picture.write_bytes(tab.screenshot())


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        draw(Path(temporary), Path(__file__).parents[2] / "docs/guides/site.png")
