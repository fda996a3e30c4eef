"""Checks a change's pages against its events, and words the events that came with none."""

from collections.abc import Iterator

from mnema.sdk import git, queries
from mnema_features.ci.diff import Diff, Entries, entries_at
from mnema_features.ci.report import Finding, Unpaged
from mnema_features.ci.snapshots import Snapshot
from mnema_features.pages import folder, page
from mnema_features.pages.matching import Matcher, unix

SHOWN = "its events are in the summary, so read them there"


def checked(
    change: Diff, head: Snapshot, bases: list[Snapshot]
) -> tuple[list[Finding], list[Unpaged]]:
    """The findings on the pages of a record that verifies, and the new events that lack a page."""
    where, matcher = head.prefix + folder.PATH, Matcher(head.tree("public"))
    old, new = _differing(change, head, where)
    base = f" --base {change.fork[:12]}" if change.fork else ""
    fix = f"run `mnema pages{base}`, add .mnema to git, and keep formatters out of it"
    findings, told = [], dict[str, int]()
    for name in sorted({*old, *new}):
        path = f"{where}/{name}".rstrip("/")
        # A page may go with its tail, as in a reissue, and a wrong one may be mended.
        if name in old and not matcher.may_replace(name, old[name], new.get(name)):
            how = "changed" if name in new else "deleted"
            message = f"{path} is {how}, and a committed page never changes; {fix}"
            findings.append(Finding("page", message, path, approvable=False))
        elif name in new:
            state, why, tail, events = matcher.verdict(name, new[name])
            if state == "wrong":
                findings.append(Finding("page", f"{path} {why}; {fix}", path, approvable=False))
            elif state == "newer":
                way = f"upgrade mnema here, or approve it: {SHOWN}"
                findings.append(Finding("page-newer", f"{path} {why}; {way}", path))
            elif state == "unchecked":
                findings.append(
                    Finding("page-unchecked", f"{path} {why}; {SHOWN}", path).as_warning()
                )
            else:
                told[tail] = max(events, told.get(tail, 0))
    return findings, list(_unpaged(head, bases, told))


def _unpaged(head: Snapshot, bases: list[Snapshot], told: dict[str, int]) -> Iterator[Unpaged]:
    tree, found = head.tree("public"), []
    ends = [queries.tail_ends(base.tree("public")) for base in bases]
    for tail, (size, _) in queries.tail_ends(tree).items():
        known = max([told.get(tail, 0), *(int(end[tail][0]) for end in ends if tail in end)])
        if known < int(size) and (entries := tree.events.find(tail=tail, from_seq=known)):
            found.append(entries)
    for entries in sorted(found, key=lambda entries: entries[0].at):
        yield Unpaged(head.folder, entries[0].tail, len(entries), page.told(tree, entries))


def _differing(change: Diff, head: Snapshot, where: str) -> tuple[folder.Pages, folder.Pages]:
    """The files of the folder that the change adds, edits or removes: as they were, and are."""
    earlier = _within(entries_at(change.top, change.fork, where), where)
    proposed = _within(change.entries, where)
    if change.on_disk:
        old, new = _read(change.top, earlier), folder.on_disk(head.root)
        # A page that git no longer tracks is deleted, though it is still on disk.
        new = {name: data for name, data in new.items() if name in proposed or name not in old}
    else:
        old = _read(change.top, dict(earlier.items() - proposed.items()))
        new = _read(change.top, dict(proposed.items() - earlier.items()))
    both = old.keys() & new.keys()
    same = {name for name in both if unix(old[name] or b"") == unix(new[name] or b"")}
    return {n: old[n] for n in old.keys() - same}, {n: new[n] for n in new.keys() - same}


def _within(entries: Entries, where: str) -> Entries:
    return {
        path.removeprefix(where).removeprefix("/"): entry
        for path, entry in entries.items()
        if f"{path}/".startswith(f"{where}/") and not path.endswith("/.DS_Store")
    }


def _read(top: str, entries: Entries) -> folder.Pages:
    regular = {name: id for name, (mode, id) in entries.items() if mode.startswith("100")}
    blobs = git.blobs(top, regular.values()) if regular else {}
    return {name: blobs[regular[name]] if name in regular else None for name in entries}
