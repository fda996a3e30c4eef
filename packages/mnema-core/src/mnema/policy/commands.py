"""Judges a shell command: by the paths it plainly writes, and by the rules about commands."""

import os
from collections.abc import Iterator
from itertools import islice

from mnema import files, places, shell
from mnema.model import paths, rels
from mnema.policy import rules
from mnema.policy.writes import OWN_FILES, Guard, Ruling, inside
from mnema.project.project import Project

# These change a symlink itself, not what it leads to.
UNLINKING = ("rm", "unlink", "mv", "ln", "git rm", "git mv", "git restore", "git checkout")
RESTORING = ("git restore", "git checkout")
SWEEPING = {"clean", "stash", "--hard", "--merge", "--discard-changes"}
SWITCHING, FORCING = {"checkout", "switch"}, {"-f", "--force"}
REMOVING = ("rm", "rmdir", "unlink", "find")
CACHES = ("__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache", ".DS_Store")
MOST_MATCHES = 20


def judge(guard: Guard, here: Project, reading: shell.Reading) -> list[Ruling]:
    found = [
        each
        for write in dict.fromkeys(reading.writes)
        for each in _write(guard, here, write)
        if not (write.by in REMOVING and _is_litter(each, write.path))
    ]
    by_root: dict[str, list[shell.Run]] = {}
    for cwd in {run.cwd for run in reading.runs}:
        roots = {here.root, *islice(places.roots(os.path.realpath(cwd)), 1)}
        for root in roots:
            by_root.setdefault(root, []).extend(run for run in reading.runs if run.cwd == cwd)
    found += [each for root, runs in by_root.items() for each in _runs(guard.project(root), runs)]
    if runs := sweeps(reading.runs):
        from mnema.policy import git_discard

        for root in {*by_root, *swept(runs)}:
            found += git_discard.judge(guard.project(root), runs)
    unique = {(each.project.root, each.path, each.command): each for each in found}
    return sorted(unique.values(), key=lambda ruling: rules.VERDICTS.index(ruling.verdict))


def sweeps(runs: list[shell.Run]) -> list[shell.Run]:
    """The runs of git, if one of them might take uncommitted files away."""
    own = [run for run in runs if run.program == "git"]
    said = {word for run in own for word in run.words}
    return own if said & SWEEPING or (said & SWITCHING and said & FORCING) else []


def swept(runs: list[shell.Run]) -> list[str]:
    """The projects that lie under the top of the checkouts where these run."""
    tops = {git.top for run in runs if (git := places.checkout(os.path.realpath(run.cwd)))}
    return [root for top in tops for root in places.below(top)]


def _runs(project: Project, runs: list[shell.Run]) -> Iterator[Ruling]:
    source = project
    if project.problems("public", "private"):
        # Reading must go on while the record is broken, but its command rules must not lapse.
        source = Guard(frozen=True).project(project.root)
    known = rules.every(source, rels.COMMANDS, unsigned=True)
    matched = [rule for rule in known if any(shell.matches(rule.address, run) for run in runs)]
    for pattern in dict.fromkeys(rule.address for rule in matched):
        own = [rule for rule in matched if rule.address == pattern]
        yield Ruling(project, pattern, rules.verdict(own), own, command=True)


def _write(guard: Guard, here: Project, write: shell.Write) -> Iterator[Ruling]:
    follow = write.by not in UNLINKING
    for ruling in guard.judge(write.path, "", here, follow):
        mending = write.by in RESTORING and ruling.path.split("/")[0] == places.FOLDER
        if not (mending and _fails_to_verify(ruling.project)):
            yield ruling
    if write.tree:
        real = os.path.realpath(write.path)
        reached = [project for project, _ in guard.reach(real)]
        reached += map(guard.project, places.below(real))
        for project in dict.fromkeys([*reached, here]):
            private = inside(places.home(), real) or (
                project.git and inside(project.paths["private"], real)
            )
            if private and write.by not in RESTORING:
                yield Ruling(project, real, "refuse", [], OWN_FILES)
            yield from _beneath(guard, project, real)


def _is_litter(ruling: Ruling, path: str) -> bool:
    """A tool's cache that no rule names, or a folder that mnema has left empty."""
    if ruling.cause:
        return ruling.cause == OWN_FILES and os.path.isdir(path) and not files.names(path)
    return _is_cache(ruling.path) and not any(_is_cache(rule.address) for rule in ruling.rules)


def _is_cache(path: str) -> bool:
    return path.endswith(".pyc") or any(part in CACHES for part in path.split("/"))


def _beneath(guard: Guard, project: Project, real: str) -> Iterator[Ruling]:
    """The guarded paths that go with a folder."""
    folder = () if inside(project.root, real) else paths.segments(real, project.root)
    if folder is None or folder[:1] == (places.FOLDER,):
        return
    from mnema.policy import listing

    fold_case = rules.ignores_case(project.root)
    for rule in rules.every(project, (rels.REFUSES, rels.ASKS), unsigned=True):
        if paths.may_hold(folder, paths.split(rule.address), fold_case):
            # An address above the folder was judged with the folder itself.
            held = [rule.address] * (len(paths.split(rule.address)) >= len(folder))
            if "*" in rule.address:
                held = [
                    *islice(
                        listing.matching(project, rule.address, paths.spell(folder)), MOST_MATCHES
                    )
                ]
            yield from (each for path in held for each in guard.judge(path, project.root))
    if not folder:
        yield from guard.judge(places.FOLDER, project.root)


def _fails_to_verify(project: Project) -> bool:
    if project.problems("public") or "public" not in project.scopes():
        return True
    from mnema.record.verify import Verification

    return Verification(project.paths["public"]).level != "fully-signed"
