import pytest

ENV = ("process\\.env", "--rel", "refuses-content", "--example", "process.env.TOKEN")
LOG = ("console.log($$$)", "--rel", "asks-about-content", "--example", "console.log(a)")


@pytest.fixture
def shop(project):
    """ADR-1 refuses process.env in src, ADR-2 asks about console.log, ADR-3 requires a licence."""
    for title in ("Read settings in one place", "Use the logger", "Files carry a licence"):
        project.decide(title)
    project.write("src/old.ts", "const a = process.env.OLD;\nconsole.log(a);\nexport { a };\n")
    project.write("tool.py", "# SPDX-License-Identifier: MIT\nx = 1\n")
    project.write("bare.py", "x = 1\n")
    project.mnema("link", "ADR-1", *ENV, "--in", "src/**", "--except", "src/config.ts")
    project.mnema("link", "ADR-2", *LOG, "--syntax", "typescript")
    project.mnema("link", "ADR-3", "SPDX-License", "--rel", "requires-content", "--in", "**/*.py")
    project.commit()
    return project
