"""What a change moves: the files that it renames, and the guards that follow them."""

import os
from collections.abc import Callable, Collection, Iterator
from functools import cache, cached_property, partial

from mnema.sdk import MnemaError, git, rules
from mnema_features.ci.diff import Diff
from mnema_features.ci.report import Finding, name
from mnema_features.ci.snapshots import Snapshot
from mnema_features.readdress import git_renames, trail


class Listed(Collection[str]):
    """Paths that are listed only once somebody looks at them."""

    def __init__(self, lister: Callable[[], list[str]]) -> None:
        self._lister = lister

    @cached_property
    def _paths(self) -> dict[str, None]:
        return dict.fromkeys(self._lister())

    def __contains__(self, path: object) -> bool:
        return path in self._paths

    def __iter__(self) -> Iterator[str]:
        return iter(self._paths)

    def __len__(self) -> int:
        return len(self._paths)


def files(change: Diff, head: Snapshot) -> dict[str, object]:
    """For the checks: the project's `files` after a change, and a function for its `renames`.

    `load` gives the bytes of one of them, as the change leaves it.
    """
    prefix = head.prefix
    renames = partial(git_renames.between, head.root, change.fork or "", change.end, change.on_disk)
    touched = change.paths if change.on_disk else ()
    gone = {path for path in touched if not os.path.lexists(os.path.join(change.top, path))}
    gone |= change.old.keys() - change.new.keys()

    def held() -> list[str]:
        return [path.removeprefix(prefix) for path in change.files(prefix) if path not in gone]

    # On disk, git also takes a file for deleted when a folder stands in its place.
    may_rename = change.fork and (
        gone or not all(os.path.isfile(os.path.join(change.top, p)) for p in touched)
    )
    return {
        "files": Listed(held),
        "load": lambda path: load(change, prefix + path),
        "renames": cache(renames) if may_rename else dict,
    }


def load(change: Diff, path: str) -> bytes:
    """The bytes of a file of the repository, as a change leaves it."""
    mode, id = change.new.get(path) or change.entries[path]
    whole = os.path.join(change.top, path)
    # A link could lead to any file of this machine.
    if not mode.startswith("100") or (
        change.on_disk and os.path.realpath(whole) != os.path.normpath(whole)
    ):
        raise MnemaError("it is not a regular file")
    if not change.on_disk:
        return git.blobs(change.top, [id])[id]
    with open(whole, "rb") as file:
        return file.read()


def successor(rule: rules.Rule, after: Snapshot) -> rules.Rule | None:
    """The rule that one has become by `mnema readdress`, if that is in force as it was."""
    terms = None if rule.key in after.protected_rules else trail.moved(rule, after)
    moved = after.protected_rules.get((rule.item.id, rule.rel, terms)) if terms else None
    is_whole = moved and moved.verdict == rule.verdict and moved.terms.paired >= rule.terms.paired
    return moved if is_whole else None


def finding(rule: rules.Rule, moved: rules.Rule) -> Finding:
    """A move needs an approval, since the old address is no longer guarded."""
    return Finding.about(
        moved.item, "moved", f"{name(rule.item)} is moved: {in_words(rule, moved)}"
    )


def in_words(rule: rules.Rule, moved: rules.Rule) -> str:
    effect = rule.registry.effect
    return f"it {effect(moved.rel, moved.terms)} (was: {effect(rule.rel, rule.terms)})"
