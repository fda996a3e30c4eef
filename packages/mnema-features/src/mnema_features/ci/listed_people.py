"""Checks that listed people added and loosened a change's guards."""

from collections.abc import Iterator
from functools import cache

from attrs import evolve

from mnema.sdk import Entry, MnemaError, git, roster, text
from mnema_features.accounts import allowed_signers
from mnema_features.accounts.listed import Directory, Listed
from mnema_features.ci import guard_acts
from mnema_features.ci.report import UNLISTED, Finding
from mnema_features.ci.snapshots import Snapshot

ADD_AGAIN = "It also passes once a listed person gives it the same guard with `mnema link`"
LOOSEN_AGAIN = "A listed person can do it instead, once that commit is off the branch"


def unlisted_acts(
    top: str, path: str, stored: tuple[str, str] | None, before: Snapshot, after: Snapshot
) -> Iterator[Finding]:
    """A failure for each guard that they did not. `stored` is the base's file: its mode and id."""
    # An event's time is whatever its writer says, so a key must be good today.
    now, known = text.timestamp(), roster(before.tree("public"))
    revoked = {key for who, key in known.revoked if key not in known.sets[who]}

    @cache
    def directory() -> Directory:
        if not stored or not stored[0].startswith("100"):
            raise MnemaError("it is a link or a folder; put the file itself there")
        data = git.blobs(top, [stored[1]])[stored[1]]
        return Directory(after.tree("public"), allowed_signers.parse(data, path))

    def fault(entry: Entry) -> str | None:
        key = f"key {entry.signer[:12]} of {entry.who[:17]}"
        if entry.which:
            return f"the agent {text.line(entry.which, 40)} did that"
        if entry.signer in revoked:
            return f"{key} did that, and the base has revoked it"
        if isinstance(found := directory().look_up(entry.signer, now), Listed):
            return None
        return f"{key} did that, and it belongs to no listed person: {found.reason}; {found.fix}"

    for act in guard_acts.between(before, after):
        try:
            faults = [next(filter(None, map(fault, ground)), None) for ground in act.grounds]
        except MnemaError as error:
            message = f"{act.words}, and {path} cannot say by whom: {error}"
        else:
            if not all(faults):
                continue
            why = faults[-1] if faults else "no event of the change accounts for that"
            message = f"{act.words}, but {why}. {ADD_AGAIN if act.adds else LOOSEN_AGAIN}"
        yield evolve(Finding.about(act.item, UNLISTED, message, path), approvable=False)
