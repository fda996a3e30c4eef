"""The record at a glance."""

import os
from typing import NamedTuple

from mnema.record import layout
from mnema.sdk import Project, errors, files, git, places, queries, rules
from mnema_features.hosts import hosts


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
        raise errors.NoProjectError(project.root)
    trees = project.trees("public", "private")

    return Status(
        project.root,
        sum(tree.size() for tree in trees),
        sum(map(queries.count_unsigned, trees)),
        uncommitted(project),
        sum(tree.count("decision", in_force=True) for tree in trees + project.inherited()),
        sum(tree.count("decision", "proposed") for tree in trees),
        sum(
            rule.verdict != "governs"
            for rule in rules.every(project, project.registry.guard_rels())
        ),
        [host.name for host in hosts.listing(project).hosts if host.installed],
        [
            switch.name
            for switch in project.registry.switches.values()
            if switch.default and not project.channel_enabled(switch.name)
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
