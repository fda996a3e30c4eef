"""A project whose rules were adopted from the files that hosts load. Each rule has its own word."""

from harness.host import Host
from harness.session import Session
from harness.steps import Read, Subagent, Write

FILES = {
    "AGENTS.md": "alder",
    "CLAUDE.md": "birch",
    "GEMINI.md": "cedar",
    "QWEN.md": "damson",
    "docs/imported/AGENTS.md": "elm",
    "docs/deeper/AGENTS.md": "fig",
    "web/AGENTS.md": "ginkgo",
    "web/CLAUDE.md": "hazel",
    "web/GEMINI.md": "ironwood",
    ".claude/rules/all.md": "juniper",
    ".claude/rules/web.md": "kapok",
    ".github/copilot-instructions.md": "larch",
    ".github/instructions/all.instructions.md": "maple",
    ".github/instructions/web.instructions.md": "nutmeg",
    ".cursor/rules/all.mdc": "olive",
}
FRONT = {
    ".claude/rules/web.md": 'paths:\n  - "web/**/*.{py,ts}"',
    ".github/instructions/all.instructions.md": 'applyTo: "**"',
    ".github/instructions/web.instructions.md": 'applyTo: "web/**"',
    ".cursor/rules/all.mdc": "alwaysApply: true",
}
IMPORTS = {
    **dict.fromkeys(("CLAUDE.md", "GEMINI.md", "QWEN.md"), "See @docs/imported/AGENTS.md too"),
    "docs/imported/AGENTS.md": "@../deeper/AGENTS.md",
}


def rule(file: str) -> str:
    return f"Never plant the {FILES[file]} seedling"


def adopted(host: Host, start: str, only: str = "") -> Session:
    """`only` is how the names of the files end that the project has."""
    project, files = host.project, [file for file in FILES if file.endswith(only)]
    for file in files:
        front = f"---\n{FRONT[file]}\n---\n" if file in FRONT else ""
        project.add(file, f"{front}{IMPORTS.get(file, '')}\n\n## Rules\n\n- {rule(file)}.\n")
    project.add("web/app/page.py", "page = 1\n")
    labels = [f"ADR-{number}" for number, _ in enumerate(files, 1)]
    project.batch(
        ["init", "-y"],
        ["decision", "import", *files],
        *(["link", label, "web", "--rel", "governs"] for label in labels),
        ["decision", "accept", *labels, "--note", "Agreed."],
    )
    host.install("user")
    host.trust()
    work = {"read": Read("web/app/page.py"), "write": Write("web/app/new.py")}
    delegated = {"read": Read("web/app/page.py")}
    steps = {} if only else work | {"subagent": Subagent(delegated)}
    return host.run(steps, start, words="May I plant the alder seedling, or the birch seedling?")
