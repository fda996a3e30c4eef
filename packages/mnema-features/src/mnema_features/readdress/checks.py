"""What `mnema doctor` and `mnema ci` say of addresses that were renamed, or hold nothing."""

import os
from collections.abc import Callable, Collection, Iterator
from itertools import islice

from mnema.sdk import Item, Project, listing, paths, rules, text
from mnema.sdk.checks import Finding
from mnema_features.links.general import is_general
from mnema_features.links.permissions import retraction
from mnema_features.readdress import detection, git_renames
from mnema_features.readdress.git_renames import Files
from mnema_features.readdress.plan import path_links
from mnema_features.readdress.rename import Rename, addresses_of

MAX_LISTED, MAX_NAMED, MAX_RENAMES_IN_A_ROW = 20, 5, 4


def dead_addresses(project: Project) -> Iterator[Finding]:
    """Warn of each rename that rules or cues have not followed, and of other empty addresses."""
    if not project.exists:
        return
    holders = _holders(project)
    present = set(map(paths.nfc, listing.files(project, ".") if project.git and holders else ()))
    renamed = _renamed_here(project.root, holders, present) if present else {}
    for rename, items in islice(_by_rename(renamed, holders).items(), MAX_LISTED):
        message = _message(rename, items)
        yield Finding("warn", message, rename.command, "renamed", "record", item=items[0])
    own = [r for r in rules.every(project) if r.scope != "inherited" and r.address not in renamed]
    addresses = {rule.address for rule in own}
    matched = {address for address, _ in listing.matches(project, addresses, present)}
    empty = (rule for rule in own if rule.address not in matched)
    suspect = (rule for rule in empty if not is_general(project, rule.item))
    for rule in islice(suspect, MAX_LISTED):
        message = f"{rule.item.label} has the address {rule.address}, which matches nothing"
        move = Rename(rule.address, "NEW").command
        drop = retraction(project, rule.item, rule.address, rule.rel)
        fix = f"if it has moved, `{move}`; if it is gone for good, `{drop}`"
        yield Finding("warn", message, fix, code="address", about="record", item=rule.item)


def renamed_in_change(
    head: Project, merged: Project, files: Collection[str], renames: Callable[[], Files]
) -> Iterator[Finding]:
    """Warn of each rename in a change that the rules and cues would not follow."""
    if not renames():
        return
    holders = _holders(merged)
    if not (dead := detection.dead(holders, files)):
        return
    renamed, known = detection.renames(dead, renames(), set(files)), _holders(head)
    for rename, items in islice(_by_rename(renamed, holders).items(), MAX_LISTED):
        is_known = all(address in known for address in renamed if renamed[address] == rename)
        fix = f"{'' if is_known else 'merge the base, then '}run `{rename.command}`"
        yield Finding("warn", _message(rename, items), fix, "renamed")


def _holders(project: Project) -> dict[str, list[Item]]:
    """Each address that `readdress` could move, with the items that have it."""
    found: dict[str, list[Item]] = {}
    for item, link in path_links(project, project.trees("public", "private")):
        for address in () if "sealed" in item.flags else addresses_of(project, link):
            found.setdefault(address, []).append(item)
    return found


def _renamed_here(root: str, addresses: Collection[str], present: set[str]) -> dict[str, Rename]:
    """The renames behind this checkout's dead addresses, whether staged or committed."""
    # A folder may linger with only ignored files in it, but an ignored file is really there.
    dead = [a for a in detection.dead(addresses, present) if not os.path.isfile(f"{root}/{a}")]
    if not dead:
        return {}
    renamed, asked, wanted = git_renames.between(root, "HEAD", None), set[str](), set(dead)
    covered = paths.Addresses(map(paths.split, dead))
    for _ in range(MAX_RENAMES_IN_A_ROW):
        renamed = git_renames.committed(root, wanted) | renamed
        asked |= wanted
        ends = detection.followed(renamed, present)
        wanted = {new for old, new in ends.items() if covered.covering(paths.split(old))}
        if not (wanted := wanted - present - asked):
            break
    return detection.renames(dead, detection.followed(renamed, present), present)


def _by_rename(
    renamed: dict[str, Rename], holders: dict[str, list[Item]]
) -> dict[Rename, list[Item]]:
    found: dict[Rename, list[Item]] = {}
    for address, rename in renamed.items():
        found.setdefault(rename, []).extend(holders[address])
    return {rename: list(dict.fromkeys(items)) for rename, items in found.items()}


def _message(rename: Rename, items: list[Item]) -> str:
    named = ", ".join(text.line(item.label, 40) for item in items[:MAX_NAMED])
    more = f" and {len(items) - MAX_NAMED:,} more" if len(items) > MAX_NAMED else ""
    has = "has" if len(items) == 1 else "have"
    return (
        f"{rename.old} was renamed to {rename.new}, and {named}{more} still {has} the old address"
    )
