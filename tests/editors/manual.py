"""The settings that docs/guides/editors.md tells people to paste, and a project to try them on."""

import re
from pathlib import Path

PAGE = Path(__file__).parents[2] / "docs/guides/editors.md"


def settings(language):
    blocks = re.findall(rf"^```{language}\n(.*?)^```", PAGE.read_text("utf-8"), re.M | re.S)
    return "".join(blocks)


def furnish(project):
    """ADR-1 refuses `print(` in src, where app.py has an old one. ADR-2 is an agent's proposal."""
    why = "Prints are lost in production."
    options = "--alternatives", "A wrapper around print", "--accept", "Agreed."
    project.mnema("decision", "record", "Log, never print", why, *options)
    rule = "--rel=refuses-content", "--in=src", "--example=print(1)"
    project.mnema("link", "ADR-1", r"\bprint\(", *rule)
    project.decide("Freeze the README", "--refuses=README.md", "--which=claude", accept=False)
    project.write("src/app.py", "import os\nprint('old')\n# See ADR-1\n")
    project.commit()
    return project
