"""The doctor's checks that there is a record, that git shares it, and that nothing rewrites it."""

import os
import shlex
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from mnema.sdk import MnemaError, Project, files, git, places, text
from mnema.sdk.checks import Finding
from mnema_features.decisions import stand_ins
from mnema_features.hosts import git_view, installs, instructions, remedies
from mnema_features.setup import init, status, stranded

GLOBS = "keys/*.pub", "tails/*.jsonl", "tails/*.json", "pages/*.md"
SHARED = [f"{places.FOLDER}/{glob}" for glob in GLOBS]
STAMPS = f"{places.FOLDER}/witness/*", f"{places.FOLDER}/tails/*/witness/*"
IGNORED = "-zoi", "--exclude-standard"


class Formatter(NamedTuple):
    """How to keep a formatter away. With `words`, it matters only if its file has one."""

    fix: str
    words: tuple[str, ...] = ()


FORMATTERS = {
    "biome.json": Formatter('add "!.mnema" to files.includes'),
    "biome.jsonc": Formatter('add "!.mnema" to files.includes'),
    "dprint.json": Formatter('add ".mnema" to excludes'),
    ".dprint.json": Formatter('add ".mnema" to excludes'),
    "deno.json": Formatter('add ".mnema" to fmt.exclude', ("fmt",)),
    "treefmt.toml": Formatter('add ".mnema/**" to excludes', ("json", "md")),
    ".pre-commit-config.yaml": Formatter(
        r"add exclude: ^\.mnema/",
        ("pretty-format-json", "biome", "prettier", "mdformat", "markdownlint"),
    ),
}


def sharing(project: Project) -> Iterator[Finding]:
    """Report the first thing that keeps the record from reaching the team."""
    finding, root = partial(Finding, code="git", about="record"), project.root
    if not project.exists:
        fix = "; ".join(stranded.in_words(old)[1] for old in stranded.find(root)) or "mnema init"
        yield finding("fail", f"no record at or above {root}", fix, code="project")
    elif project.is_private:
        yield finding("ok", "private, so nothing is shared until `mnema init --share`")
    elif not project.git:
        fix = shlex.join(["git", "init", root])
        yield finding("warn", "not in a git repository, so nothing is shared", fix)
    elif ignored := _ignored(root):
        path = _from_top(project.git, root, ignored[0])
        fix = f"`git check-ignore -v {path}` names the line to take out"
        yield finding("fail", "git ignores files of the record", fix)
    elif b"lfs" in git.run(root, "check-attr", "filter", *SHARED):
        fix = f"add the line `* -filter` to {places.FOLDER}/.gitattributes"
        yield finding("fail", "git LFS would store the record, out of `mnema ci`'s sight", fix)
    elif waiting := status.count_uncommitted(project):
        message = f"{text.count(waiting, 'event')} uncommitted"
        fix = f"git add {_from_top(project.git, root, places.FOLDER)} && git commit"
        yield finding("warn", message, fix, code="uncommitted")


def _ignored(root: str) -> list[str]:
    found = git.fields(root, "--no-literal-pathspecs", "ls-files", *IGNORED, *SHARED, *STAMPS)
    return [path for path in found if not os.path.basename(path).startswith(".")]


def absent_copies(project: Project) -> Iterator[Finding]:
    """Warn of shared decisions whose public copies this checkout lacks."""
    if items := stand_ins.find(project):
        message = stand_ins.in_words(items)
        yield Finding("warn", message, stand_ins.WAY_OUT, code="shared", about="record")


def stranded_records(project: Project) -> Iterator[Finding]:
    """Warn of private projects whose folder is gone."""
    for old in stranded.find(project.root):
        yield Finding("warn", *stranded.in_words(old), code="moved", about="record")


def unhidden_files(project: Project) -> Iterator[Finding]:
    """Warn of local settings that git sees, as it does after a `git init`."""
    for host in project.registry.all_hosts():
        if project.git and "local" in installs.installed_scopes(project, host):
            with suppress(MnemaError):
                planned = installs.refresh(project, host.name, "local", dry_run=True)
                if git_view.exclude_file(project.git) in planned.files:
                    message = "its local settings are not hidden from git"
                    remedy = (remedies.INSTALL, host.name, "local")
                    yield Finding(
                        "warn", message, "mnema upgrade", "unhidden", host.name, remedy=remedy
                    )


def ignored_files(project: Project) -> Iterator[Finding]:
    """Warn of each file of a host's that teammates need, and that git ignores."""
    if not project.git:
        return
    blocks = instructions.update(project, write=False).files
    needed = [os.path.join(project.root, file.path) for file in blocks]
    for host in project.registry.all_hosts():
        if "project" in installs.installed_scopes(project, host):
            needed += installs.team_files(project, host)
    for file in git_view.unshared(project, [*filter(os.path.exists, needed)]):
        yield Finding("warn", file.problem, file.fix, code="ignored", about="record")


def _from_top(checkout: places.Checkout, root: str, path: str) -> str:
    """A path of the project, spelt so that git finds it from any folder."""
    whole = os.path.relpath(os.path.join(root, path), checkout.top)
    return shlex.quote(f":/{whole.replace(os.sep, '/')}")


def formatters(project: Project) -> Iterator[Finding]:
    """Warn of tools that could rewrite the record's signed bytes."""
    if not project.exists or project.is_private:
        return

    def read(name: str) -> str:
        return files.read_text(os.path.join(project.root, name)) or ""

    warning = partial(Finding, "warn", code="formatter", about="record")
    if "-text" not in read(f"{places.FOLDER}/.gitattributes"):
        remedy = (f"{__name__}:protect_folder",)
        yield warning("git may convert the record's line ends", "mnema upgrade", remedy=remedy)
    uses_prettier = init.configures_prettier(project.root) or '"prettier"' in read("package.json")
    if uses_prettier and places.FOLDER not in read(".prettierignore"):
        remedy = (f"{__name__}:ignore_in_prettier",)
        yield warning("prettier may reach .mnema", "add .mnema/ to .prettierignore", remedy=remedy)
    for name, formatter in FORMATTERS.items():
        config = read(name)
        rewrites = not formatter.words or any(word in config for word in formatter.words)
        if config and rewrites and places.FOLDER not in config:
            yield warning(f"the formatter in {name} reaches .mnema", f"in {name}, {formatter.fix}")


def protect_folder(project: Project) -> list[str]:
    """The remedy for a record folder that lacks a protective file or line."""
    init.apply(edits := init.folder_files(project.root))
    return [edit.path for edit in edits]


def ignore_in_prettier(project: Project) -> list[str]:
    """The remedy for a Prettier that may reach the record."""
    init.apply(edits := init.prettier_line(project.root))
    return [edit.path for edit in edits]
