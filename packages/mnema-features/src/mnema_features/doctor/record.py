"""Checks on the project's record."""

import os
from collections.abc import Iterator
from functools import partial

from mnema.record import keyring
from mnema.sdk import Project, files, git, places, roster, rules, text
from mnema_features.doctor.finding import Finding
from mnema_features.hosts import instructions
from mnema_features.integrity import verify
from mnema_features.links import links
from mnema_features.links.permissions import command
from mnema_features.setup import status

found = partial(Finding, "record")

SHARED = [f"{places.FOLDER}/{each}" for each in ("keys/*.pub", "tails/*.jsonl", "tails/*.json")]

# A formatter's configuration, the words that show it rewrites JSON, and how to keep it away.
FORMATTERS = {
    "biome.json": ("", 'add "!.mnema" to files.includes'),
    "biome.jsonc": ("", 'add "!.mnema" to files.includes'),
    "dprint.json": ("", 'add ".mnema" to excludes'),
    ".dprint.json": ("", 'add ".mnema" to excludes'),
    "deno.json": ("fmt", 'add ".mnema" to fmt.exclude'),
    "treefmt.toml": ("json", 'add ".mnema/**" to excludes'),
    ".pre-commit-config.yaml": ("pretty-format-json biome prettier", r"add exclude: ^\.mnema/"),
}


def check(project: Project) -> Iterator[Finding]:
    if not project.exists:
        yield found("project", "fail", f"no record at or above {project.root}", "mnema init")
        return
    for tree in verify.tree_reports(project, with_global=True):
        troubles = tree.problems or [note for note in tree.notes if note.code == "unsigned"]
        for each in troubles[:3]:
            said = f"the {tree.scope} tree is {tree.level}: {each._replace(fix='')}"
            yield found("verify", "fail", said, each.fix or "mnema verify")
        for each in [note for note in tree.notes if note.code == "not-born"][:1]:
            yield found("verify", "warn", str(each._replace(fix="")), each.fix)
        if not troubles:
            yield found("verify", "ok", f"the {tree.scope} tree is {tree.level}")
    if inheritance := project.inheritance:
        said, _, fix = inheritance.error.rpartition("; ")
        good = f"rules are inherited from {inheritance.origin} at {inheritance.commit[:12]}"
        yield found("inherit", "fail" if said else "ok", said or good, fix)
    for signers in map(roster, project.trees("public")):
        if signers.shut_out(key := keyring.own()):
            said = f"key {key[:12]} may no longer write here"
            yield found("key", "fail", said, "`mnema key request`, or `mnema key restore`")
    yield from _sharing(project)
    yield from _formatters(project.root)
    for channel in (
        each
        for each, switch in project.registry.switches.items()
        if not switch.agent_may and not project.channel_enabled(each)
    ):
        yield found("switch", "warn", f"{channel} is off", f"mnema switch on {channel}")
    for rule in [
        each
        for each in rules.every(project)
        if not each.item.origin and links.missing_path_notes(project, [each.address])
    ][:20]:
        fix = command("unlink", rule.item, rule.address, rule.rel) + " --reason WHY"
        said = f"{rule.item.label} has the address {rule.address}, which matches nothing"
        yield found("address", "warn", said, f"link the new path, then {fix}")
    for file in instructions.keep(project, write=False).files:
        if file.changed:
            yield found(
                "instructions",
                "warn",
                f"the block in {file.path} is {file.state}",
                "mnema instructions",
            )


def _sharing(project: Project) -> Iterator[Finding]:
    if not project.git:
        yield found("git", "warn", "not in a git repository, so nothing is shared", "git init")
    elif git.run(
        project.root, "--no-literal-pathspecs", "ls-files", "-oi", "--exclude-standard", *SHARED
    ):
        fix = "`git check-ignore -v .mnema/keys/* .mnema/tails/*/*` names the line to take out"
        yield found("git", "fail", "git ignores files of the record", fix)
    elif b"lfs" in git.run(project.root, "check-attr", "filter", *SHARED):
        fix = f"add the line `* -filter` to {places.FOLDER}/.gitattributes"
        yield found("git", "fail", "git LFS would store the record, out of `mnema ci`'s sight", fix)
    elif waiting := status.uncommitted(project):
        said = f"{text.count(waiting, 'event')} uncommitted"
        yield found("uncommitted", "warn", said, "git add .mnema && git commit")


def _formatters(root: str) -> Iterator[Finding]:
    def held(name: str) -> str:
        path = os.path.join(root, name)
        return ((os.path.isfile(path) and files.read(path)) or b"").decode("utf-8", "replace")

    if "-text" not in held(f"{places.FOLDER}/.gitattributes"):
        yield found("formatter", "warn", "git may convert the record's line ends", "mnema init -y")
    configured = any(name.startswith((".prettier", "prettier.")) for name in files.names(root))
    if (configured or '"prettier"' in held("package.json")) and places.FOLDER not in held(
        ".prettierignore"
    ):
        yield found(
            "formatter", "warn", "prettier may reach .mnema", "add .mnema/ to .prettierignore"
        )
    for name, (words, fix) in FORMATTERS.items():
        config = held(name)
        if (
            config
            and any(word in config for word in words.split(" "))
            and places.FOLDER not in config
        ):
            yield found(
                "formatter", "warn", f"the formatter in {name} reaches .mnema", f"in {name}, {fix}"
            )
