"""Lists where today's files break the rules about content."""

import os
from collections.abc import Collection, Sequence

from attrs import frozen

from mnema.plugin import Change, Context
from mnema.sdk import MnemaError, Project, Revision, judge, listing, paths, places, text
from mnema.sdk.addresses import all_addresses
from mnema_features.content.document import is_binary
from mnema_features.content.revisions import text_on_disk
from mnema_features.scan import findings
from mnema_features.scan.findings import ScanFinding


@frozen
class Scan:
    """What `rules` rules found in `files` files. `skipped` are binary, or too large to read."""

    rules: int
    files: int
    findings: list[ScanFinding]
    skipped: list[str]


def scan(project: Project, typed: Sequence[str], cwd: str, only: Collection[str] = ()) -> Scan:
    """Judge each file as if it were written now. `only` are the ids of the decisions to try."""
    guards = findings.guards(project, ["content"], only)
    guards = [rule for rule in guards if rule.relation.find]
    scope = all_addresses(project, typed, cwd) or (".",)
    for address in (one for one in scope if not any(listing.matching(project, one))):
        raise MnemaError(f"nothing is at {text.line(address)}; check the path")
    context, wanted = (
        Context(project, Revision(project, guards)),
        paths.Addresses(map(paths.split, scope)),
    )
    found, skipped, count = list[ScanFinding](), [], 0
    for path in sorted(set(listing.files(project, "."))) if guards else ():
        parts, whole = paths.split(paths.nfc(path)), os.path.join(project.root, path)
        if places.FOLDER in parts or not wanted.covering(parts):
            continue
        is_file = os.path.isfile(whole) and not os.path.islink(whole)
        if not (is_file and context.projects.rulings(whole, project)[0].rules):
            continue
        if (held := text_on_disk(whole)) is None or is_binary(held):
            skipped.append(path)
            continue
        count += 1
        rulings = judge(Change(whole, None, held, is_new=True), context)
        own = (ScanFinding.of(one, path) for ruling in rulings for one in ruling.violations)
        found += sorted(own, key=lambda finding: finding.line or 0)
    findings.require_no_fault(context.faults)
    return Scan(len(guards), count, found, skipped)
