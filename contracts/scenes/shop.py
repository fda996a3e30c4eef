"""The project that every scene is set in."""

import json
from typing import NamedTuple

from harness.project import Project, decision


class Rule(NamedTuple):
    label: str
    title: str
    why: str

    def cited_in(self, text: str) -> bool:
        return all(part in text for part in self)


CENTS = Rule("ADR-1", "Count prices in whole cents", "Fractions get lost.")
MIGRATIONS = Rule("ADR-2", "Migrations are reviewed", "They cannot be undone.")
WORDS = Rule("ADR-3", "Docs use plain words", "Readers are in a hurry.")
SUPERSEDED, SUCCESSOR = "Deploy on Fridays", "Deploy on Tuesdays"

OLD, NEW, WRITTEN = "total = 100", "total = 200", "written\n"
CELL = {"id": "first", "cell_type": "markdown", "metadata": {}, "source": OLD}
NOTEBOOK = json.dumps({"cells": [CELL], "metadata": {}, "nbformat": 4, "nbformat_minor": 5})


def found(project: Project) -> None:
    """CENTS refuses src/billing, MIGRATIONS asks about db, WORDS governs docs."""
    for folder in ("src/billing", "src/search", "db", "docs"):
        project.add(f"{folder}/old.py", f"{OLD}\n")
        project.add(f"{folder}/old.ipynb", NOTEBOOK)
    project.batch(
        ["init", "-y"],
        decision(CENTS.title, CENTS.why, "--refuses", "src/billing"),
        decision(MIGRATIONS.title, MIGRATIONS.why, "--asks", "db"),
        decision(WORDS.title, WORDS.why, "--governs", "docs"),
        decision(SUPERSEDED, "The week's work is done."),
        decision(SUCCESSOR, "Someone is there the next day."),
        ["decision", "supersede", "ADR-4", "ADR-5", "--reason", "A weekend was lost."],
    )
