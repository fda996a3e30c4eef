"""The record at a glance."""

import os
from typing import NamedTuple

from mnema import files, git, places
from mnema.errors import NoProjectError
from mnema.model import rels
from mnema.model.channels import CHANNELS, OFF_BY_DEFAULT
from mnema.policy import rules
from mnema.project.project import Project
from mnema.record import layout
from mnema_features.hosts import hosts

IN_FORCE = "kind = 'decision' AND in_force"


class Status(NamedTuple):
    """`uncommitted` counts the public tree's events that HEAD lacks; None without git."""

    root: str
    events: int
    unsigned: int
    uncommitted: int | None
    in_force: int
    proposed: int
    guards: int
    hosts: list[str]
    off: list[str]
    problems: list[str]


def status(project: Project) -> Status:
    if not project.exists:
        raise NoProjectError(project.root)
    trees = project.trees("public", "private")

    def count(table: str, where: str) -> int:
        return sum(tree.count(table, where) for tree in trees)

    return Status(
        project.root,
        count("events", "1"),
        count("events", "NOT covered"),
        uncommitted(project),
        count("items", IN_FORCE) + sum(e.count("items", IN_FORCE) for e in project.inherited()),
        count("items", "kind = 'decision' AND state = 'proposed'"),
        sum(rule.verdict != "governs" for rule in rules.every(project, rels.GUARDS)),
        [host.name for host in hosts.listing(project).hosts if host.installed],
        [
            channel
            for channel in CHANNELS
            if not project.channel_enabled(channel) and channel not in OFF_BY_DEFAULT
        ],
        project.problems(),
    )


def uncommitted(project: Project) -> int | None:
    if not project.git:
        return None
    root, tails = project.root, f"{places.FOLDER}/tails"
    try:
        committed = git.listing(root, "HEAD", tails)
        changed = git.fields(root, "diff", "--name-only", "--relative", "-z", "HEAD", "--", tails)
    except git.GitError:
        committed, changed = {}, []
    before = (
        git.blobs(root, [committed[path] for path in changed if path in committed])
        if changed
        else {}
    )
    total = 0
    for tail, inside in layout.tails(layout.listing(project.paths["public"])).items():
        for path in (f"{tails}/{tail}/{name}" for name in inside if layout.is_segment(name)):
            if path in changed or path not in committed:
                now = (files.read(os.path.join(root, path)) or b"").count(b"\n")
                total += max(0, now - before.get(committed.get(path, ""), b"").count(b"\n"))
    return total
