"""Merging a saved tree into the one on disk. The result is verified in a copy first."""

import os
import shutil
import tempfile
from collections.abc import Callable, Iterable
from typing import NamedTuple

from mnema.record import layout
from mnema.record.keys import Signer
from mnema.record.layout import CHECKPOINTS, PROOF
from mnema.record.verify import Verification
from mnema.sdk import MnemaError, files, places
from mnema_features.backup.archive import gather
from mnema_features.integrity.relink import signed_again

Content = dict[str, bytes]
Signers = Callable[[str], Signer | None]


class Merged(NamedTuple):
    scope: str
    added: list[str]
    extended: list[str]
    signed_again: list[str]
    conflicts: list[str]


def merge(scope: str, tree: str, saved: Content, signers: Signers) -> Merged:
    """Raises MnemaError, with nothing changed, if the merged tree would not verify."""
    held, merged = gather(tree, scope), Merged(scope, [], [], [], [])
    local, theirs = Verification(tree), _tails(saved)
    if links := [each for each in local.breaks if each.code == "symlink"]:
        raise MnemaError(f"{tree}/{links[0]}")
    ours, taken = _tails(held), {}
    for tail, content in theirs.items():
        if tail not in ours:
            merged.added.append(tail)
        elif _within(content, ours[tail]):
            continue
        elif _within(ours[tail], content):
            merged.extended.append(tail)
        else:
            merged.conflicts.append(f"{tree}/tails/{tail} differs from the backup's, and was kept")
            continue
        taken[tail] = content
    lacking = {k: v for k, v in saved.items() if k.startswith("keys/") and k not in held}
    if not taken and not lacking:
        return merged
    changes = lacking | _paths(taken)
    found = _verify(held | changes)
    if any(each.code == "two-records" for each in found.breaks):
        again = _one_name(found, ours | taken, taken, signers)
        merged.signed_again.extend(again)
        changes |= _paths(again)
        found = _verify(held | changes)
    if found.breaks:
        raise MnemaError(f"merged, it would not verify: {found.breaks[0]._replace(fix='')}")
    _apply(tree, held, changes, merged.added)
    return merged


def _tails(content: Content) -> dict[str, Content]:
    found: dict[str, Content] = {}
    for path, data in sorted(content.items()):
        if path.startswith("tails/"):
            _, tail, name = path.split("/", 2)
            found.setdefault(tail, {})[name] = data
    return found


def _paths(tails: dict[str, Content]) -> Content:
    return {f"tails/{tail}/{k}": v for tail, inside in tails.items() for k, v in inside.items()}


def _within(part: Content, whole: Content) -> bool:
    """Checkpoints are only counted, since one side may have signed them under another name."""
    signed = [each.get(CHECKPOINTS, b"").count(b"\n") for each in (part, whole)]
    segments = filter(layout.is_segment, part)
    return (
        all(whole.get(name, b"").startswith(part[name]) for name in segments)
        and signed[0] <= signed[1]
        and (PROOF in whole or PROOF not in part)
    )


def _one_name(
    found: Verification, tails: dict[str, Content], taken: Iterable[str], signers: Signers
) -> dict[str, Content]:
    """New signatures that leave one name: the name on disk if the keys allow, else the backup's."""
    incoming, lacking = set(taken), set()
    for name in dict.fromkeys(
        found.names[t] for t in sorted(found.names, key=incoming.__contains__)
    ):
        strays = {tail: signers(tail[:64]) for tail, each in found.names.items() if each != name}
        if all(strays.values()):
            return {
                tail: signed_again(key, tail, tails[tail].get(CHECKPOINTS, b""), name)
                for tail, key in strays.items()
                if key
            }
        lacking |= {tail[:12] for tail, key in strays.items() if not key}
    raise MnemaError(
        f"it was started anew here, and joining the two needs key {' or '.join(sorted(lacking))}; "
        "if that is locked, set MNEMA_KEY_PASSPHRASE and restore again"
    )


def _verify(content: Content) -> Verification:
    with tempfile.TemporaryDirectory(dir=places.home("writers")) as draft:
        for path, data in content.items():
            os.makedirs(os.path.dirname(target := os.path.join(draft, path)), exist_ok=True)
            files.write(target, data, sync=False)
        return Verification(draft)


def _apply(tree: str, held: Content, changes: Content, added: list[str]) -> None:
    """Keys come first, entries before their checkpoints, and a new tail whole, by a rename."""
    draft, kept = os.path.join(tree, "locks", "restoring"), places.home("repairs", "restore")
    shutil.rmtree(draft, ignore_errors=True)
    for path, data in sorted(changes.items()):
        if path.split("/")[1] in added:
            files.write(os.path.join(draft, path), data)
        elif data != held.get(path):
            if not data.startswith(held.get(path, b"")):
                files.write(os.path.join(kept, path), held[path], mode=0o600)
            files.replace(os.path.join(tree, path), data)
    files.make_folder(tails := os.path.join(tree, "tails"))
    for tail in added:
        os.rename(os.path.join(draft, "tails", tail), os.path.join(tails, tail))
    files.sync_folder(tails)
    shutil.rmtree(draft, ignore_errors=True)
