"""Stacks to install, as a publisher would write them."""

import hashlib
import io
import json
import shutil
import tarfile
from pathlib import Path

EXAMPLES = Path(__file__).parents[2] / "stacks"
SKILL, NOTES = "skills/review/SKILL.md", "skills/review/notes/style.md"
CLAUDE_SKILL, CLAUDE_NOTES = f".claude/{SKILL}", f".claude/{NOTES}"
RECEIPT, COPY = ".mnema/stacks/kit.json", ".mnema/stacks/kit.stack"
HOOK = {"name": "lint", "event": "after-edit", "file": "hooks/lint.sh", "description": "Lints."}


def manifest(**fields):
    usual = {"name": "kit", "version": "1.0.0", "description": "A kit.", "license": "MIT"}
    return json.dumps(usual | {"author": {"name": "A publisher"}} | fields)


def skill(name="review", more="", body="Read the diff.\n"):
    return f"---\nname: {name}\ndescription: Reviews a change.\n{more}---\n{body}"


def decision(title, target, rel="refuses-a-write"):
    return (
        f"---\ntitle: {title}\nguards:\n  - rel: {rel}\n    target: {target}\n---\nIt broke once.\n"
    )


FILES = {
    "stack.json": manifest(),
    "LICENSE": "MIT\n",
    SKILL: skill(more="allowed-tools: Read Grep\n"),
    NOTES: "Short lines.\n",
    "agents/critic.md": "---\nname: critic\ndescription: Finds faults.\ntools: Read\n---\n",
}
WITH_HOOK = {"stack.json": manifest(hooks=[HOOK]), "hooks/lint.sh": "echo linted\n"}


def files(changes=None):
    """The usual stack's files as bytes, with some changed. None takes a file out."""
    merged = (FILES | (changes or {})).items()
    return {
        path: data.encode() if isinstance(data, str) else data
        for path, data in merged
        if data is not None
    }


def digest(held):
    rows = (f"{path}\0{hashlib.sha256(held[path]).hexdigest()}\n" for path in held)
    listed = sorted(row.encode() for row in rows if not row.startswith("stack.sigstore.json"))
    return hashlib.sha256(b"".join(listed)).hexdigest()


def tar(held, *more, mode="w", prefix=""):
    """An archive of some files, and of `more` headers that have no content."""
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode=mode) as archive:
        for path, data in held.items():
            archive.addfile(header(prefix + path, size=len(data)), io.BytesIO(data))
        for one in more:
            archive.addfile(one)
    return packed.getvalue()


def header(name, **fields):
    made = tarfile.TarInfo(name)
    for field, value in fields.items():
        setattr(made, field, value)
    return made


class Published:
    """A stack in a folder. `agreed` are the arguments that install it unasked."""

    def __init__(self, folder, changes=None):
        shutil.rmtree(folder, ignore_errors=True)
        self.folder, self.files = folder, files(changes)
        for path, data in self.files.items():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_bytes(data)
        self.digest = digest(self.files)
        self.agreed = folder, "--expect", self.digest


def snapshot(folder):
    """Every file and folder under one, but for git's own."""
    found = (path for path in folder.rglob("*") if ".git" not in path.relative_to(folder).parts)
    return {path: path.read_bytes() if path.is_file() else None for path in found}


def states(clone):
    return {one["adr"]: one["state"] for one in clone.json("decision", "list")["decisions"]}


def events(clone):
    """The stack events, as the public tree stores them."""
    lines = (line for file in clone.segments() for line in file.read_bytes().splitlines())
    found = sorted((json.loads(line)["event"] for line in lines), key=lambda event: event["at"])
    return [
        (e["kind"], e["subject"], e["payload"]) for e in found if e["kind"].startswith("stack.")
    ]
