"""Acts that the page's tests forge, and ways to read and alter the page."""

import re

from forge import time
from mnema.model.moves import birth, stand_in


def decide(tail, id, title="A title", why="Why", label=None, accept=True, links=(), **options):
    """Record a decision in one act with its links, which are (rel, target)."""
    act = {"at": time(next(tail.record.clock)), "signed": False, **options}
    text = {"title": title, "rationale": why, "adr": label or f"ADR-{id}"}
    tail.add("decision.recorded", id, text, **act)
    tail.add("decision.transitioned", id, birth("decision"), **act)
    for rel, target in links:
        tail.link(id, target, rel, **act)
    if accept:
        tail.move(id, "accept", **act)
    tail.sign()


def imported(tail, id, file, date, why="Why", **options):
    links = [("imported-from", f"docs/adr/{file}"), ("claims-date", date)]
    decide(tail, id, f"Imported {id}", why, links=links, **options)


def retire(tail, id, source="accepted", **options):
    tail.decide(stand_in(id), "Retired")
    tail.move(stand_in(id), "reject")
    tail.move(id, "supersede", source, change={"by": stand_in(id)}, **options)


def unlink_for_all(tail, id, target, **options):
    act = {"at": time(next(tail.record.clock)), **options}
    tail.unlink(id, target, **act)
    tail.link(id, "refuses-a-write", "retracted-for-all", **act)


def doctor(page, old, new):
    """Replace the first match of a pattern in the page's body, which must have one."""
    head, body = page.read_bytes().decode().split("</head>")
    body, count = re.subn(old, new, body, count=1, flags=re.S)
    assert count
    page.write_bytes(f"{head}</head>{body}".encode())
    return page


def before_the_policy(page, script):
    """Have the page run a test's script first."""
    marker = b'<meta charset="utf-8">'
    page.write_bytes(page.read_bytes().replace(marker, marker + b"<script>%s</script>" % script))
    return page


def shown(tab):
    return tab.visible(".decision h3 a")
