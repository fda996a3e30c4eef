"""Starting a record."""

import os
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from mnema.sdk import Actor, MnemaError, Project, Transaction, files, git, installed_plugins, places
from mnema_features.hosts import hosts, instructions
from mnema_features.hosts.file_edit import FileEdit, add_lines
from mnema_features.hosts.hosts import Installed
from mnema_features.switches import switches

README = """\
# .mnema

This folder is the project's decision record, kept by mnema: a signed, append-only log of what was
decided and why. Coding agents are handed the decisions that apply, and a rule can stop a write.

- `keys/` holds the public key of everyone who has written. No secret is ever kept here.
- `tails/` holds the log, one folder for each run of writes. A new folder is normal.

Commit it with the code. Never edit, format or delete its files: their bytes are signed.

    mnema decision list    what was decided
    mnema why PATH         the rules over a path
    mnema verify           check that nothing was altered
    mnema tail repair      mend it from git history, if something was

You need no mnema to work on this project.
"""
EDITORCONFIG = """\
root = true

[*]
end_of_line = lf
trim_trailing_whitespace = false
"""
# Prettier formats only files that ask for it, but looks for that request in no JSON file.
PRETTIER = """\
requirePragma: true
overrides:
  - files: "*.json"
    options:
      parser: markdown
"""
OWN = {"README.md": README, ".editorconfig": EDITORCONFIG, ".prettierrc.yaml": PRETTIER}
LINES = {
    ".gitattributes": ["* -text"],
    ".gitignore": [
        *("/locks/", "/private/", "/keys/*.key", "/keys/*.inst", "/keys/*.anchor"),
        # A project may well ignore `*.jsonl` or `keys/`.
        *("!/.gitignore", "!/.gitattributes", "!/inherit.json", "!/keys/", "!/keys/*.pub"),
        *("!/tails/", "!/tails/*/", "!/tails/*/[0-9c]*.jsonl", "!/tails/*/tailproof.json"),
    ],
}


class Started(NamedTuple):
    root: str
    created: bool
    files: list[str]
    hosts: list[Installed]
    notes: list[str]


def target(cwd: str, here: bool = False) -> str:
    """The root that `init` acts on: the checkout's existing project, or else this folder."""
    cwd = os.path.realpath(cwd)
    root = next(places.roots(cwd), None)
    if root and not here and places.checkout(root) == places.checkout(cwd):
        return root
    record = os.path.join(cwd, places.FOLDER)
    if cwd == os.path.realpath(os.path.expanduser("~")) or record == os.path.realpath(
        places.home()
    ):
        raise MnemaError(f"{cwd} is the home folder; run `mnema init` in a project's folder")
    if os.path.lexists(record) and not places.may_be_record(record):
        raise MnemaError(f"{record} exists and is not a record; move it away first")
    if absent := _absent(cwd, here):
        raise MnemaError(
            f"git tracks a record in {absent}, and it is not on disk; bring it back with "
            f"`git sparse-checkout add {places.FOLDER}` in a sparse checkout, else with "
            f"`git restore {places.FOLDER}`. To start afresh: `git rm -r {places.FOLDER}`"
        )
    return cwd


def _absent(cwd: str, here: bool) -> str | None:
    """A record that a second one would clash with, once it is checked out again."""
    checkout = places.checkout(cwd)
    for folder in places.upward(cwd) if checkout else ():
        tails = os.path.join(folder, places.FOLDER, "tails")
        with suppress(git.GitError):
            if not files.names(tails) and git.run(cwd, "ls-files", "--", tails):
                return os.path.dirname(tails)
        if here or (checkout and folder == checkout.top):
            break
    return None


def _ignored(root: str) -> list[str]:
    try:
        git.run(root, "--no-literal-pathspecs", "check-ignore", "-q", places.FOLDER)
    except git.GitError:
        return []
    return [f"git ignores {places.FOLDER}, so the record is not shared; see .gitignore"]


def plan(root: str) -> list[FileEdit]:
    """The files that explain the folder and shield it from git's and formatters' rewriting."""
    folder = os.path.join(root, places.FOLDER)
    changes = [
        FileEdit(path, None, content.encode())
        for name, content in OWN.items()
        if not os.path.lexists(path := os.path.join(folder, name))
    ]
    changes += [add_lines(os.path.join(folder, name), lines) for name, lines in LINES.items()]
    ignore = os.path.join(root, ".prettierignore")
    uses_prettier = any(name.startswith((".prettier", "prettier.")) for name in files.names(root))
    if uses_prettier and not os.path.islink(ignore):
        changes.append(add_lines(ignore, [f"{places.FOLDER}/"]))
    return [change for change in changes if change.before != change.after]


def init(
    root: str,
    actor: Actor,
    names: Sequence[str] = (),
    accepts: bool | None = None,
    dry_run: bool = False,
) -> Started:
    """Start a record, install the hosts named, and write the instructions block."""
    changes = plan(root)
    created = not files.names(os.path.join(root, places.FOLDER, "tails"))
    with Project(root, installed_plugins()) as project:
        # Tried first, so that one unfit settings file leaves nothing half done.
        installs = [hosts.install(project, name, dry_run=True) for name in names]
        if not dry_run:
            with Transaction(project, actor) as transaction:
                for change in changes:
                    change.apply()
                if created:
                    transaction.join("public")
            if accepts is not None:
                switches.switch(project, actor, "agent-accepts", accepts, "Chosen at init.")
            installs = [hosts.install(project, name) for name in names]
        blocks = instructions.keep(project, write=not dry_run, also=tuple(names)).files
    wrote = [os.path.relpath(change.path, root) for change in changes]
    wrote += [each.path for each in blocks if each.changed]
    notes = [f"{e.path}: {why}" for e in blocks if (why := instructions.ADVICE.get(e.state))]
    return Started(root, created, wrote, installs, notes + _ignored(root))


def candidates(root: str, present: bool) -> list[str]:
    """The hosts that can be installed into a project; with `present`, those on this machine."""
    with Project(root, installed_plugins()) as project:
        fit = [
            each
            for each in project.registry.all_hosts()
            if hosts.default_scope(project, each) == "project"
        ]
    return [each.name for each in fit if not present or hosts.present(each)]
