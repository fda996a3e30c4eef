"""Checks that listed people added and loosened a change's guards."""

from collections.abc import Iterator
from functools import cache

from attrs import evolve

from mnema.sdk import Entry, MnemaError, git, text
from mnema_features.accounts import allowed_signers
from mnema_features.accounts.listed import Directory, Listed
from mnema_features.ci import guard_acts
from mnema_features.ci.changed_events import ChangedEvents
from mnema_features.ci.report import UNLISTED, Finding

ADD_AGAIN = "It also passes once a listed person gives it the same guard with `mnema link`"
ADD_ANEW = "It also passes once a listed person runs `mnema unlink` and `mnema link` on the guard"
IS_BACK = "that is because a pruned tail is back, and nobody signs for copying one"
DO_INSTEAD = "A listed person can do it instead, once that commit is off the branch"


def unlisted_acts(
    top: str, path: str, stored: tuple[str, str] | None, change: ChangedEvents
) -> Iterator[Finding]:
    """A failure for each guard that they did not. `stored` is the base's file: its mode and id."""
    # An event's time is whatever its writer says, so a key must be good today.
    now, revoked = text.timestamp(), guard_acts.revoked_keys(change.before)

    @cache
    def directory() -> Directory:
        if not stored or not stored[0].startswith("100"):
            raise MnemaError("it is a link or a folder; put the file itself there")
        data = git.blobs(top, [stored[1]])[stored[1]]
        return Directory(change.after.tree("public"), allowed_signers.parse(data, path))

    def fault(entry: Entry) -> str | None:
        key = f"key {entry.signer[:12]} of {entry.who[:17]}"
        if change.is_back(entry):
            return IS_BACK
        if entry.which:
            return f"the agent {text.line(entry.which, 40)} did that"
        if entry.signer in revoked:
            return f"{key} did that, and the base has revoked it"
        if isinstance(found := directory().look_up(entry.signer, now), Listed):
            return None
        return f"{key} did that, and it belongs to no listed person: {found.reason}; {found.fix}"

    for act in guard_acts.of(change):
        try:
            faults = [next(filter(None, map(fault, ground)), None) for ground in act.grounds]
        except MnemaError as error:
            message = f"{act.words}, and {path} cannot say by whom: {error}"
        else:
            if not all(faults):
                continue
            why = faults[-1] if faults else "no event of the change accounts for that"
            link = ADD_ANEW if IS_BACK in faults else ADD_AGAIN
            message = f"{act.words}, but {why}. {link if act.can_be_linked else DO_INSTEAD}"
        yield evolve(Finding.about(act.item, UNLISTED, message, path), approvable=False)
