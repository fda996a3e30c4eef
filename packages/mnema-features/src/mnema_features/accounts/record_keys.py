"""The keys of the public record, with what each has signed, for the checks of `mnema verify`."""

import os
from typing import NamedTuple

from mnema.record import keys, kinds
from mnema.sdk import Project, files, queries, text
from mnema_features.accounts.openssh import PublicKey
from mnema_features.keys import members, people


class RecordKey(NamedTuple):
    """An enrolled key. `owner` words its identity, and `enrolment` is who let it in, and when.

    `times` are those of its events, in order. `wrote` says that some are about more than keys.
    """

    key: members.Key
    anchors: list[str]
    owner: str
    enrolment: tuple[str, str]
    times: list[str]
    wrote: bool

    @property
    def fingerprint(self) -> str:
        return self.key.fingerprint

    @property
    def is_a_persons(self) -> bool:
        return self.key.role in ("person", "backup")

    def __str__(self) -> str:
        state = "" if self.key.state == "active" else f"{self.key.state} "
        role = "" if self.key.role == "person" else f"{self.key.role} "
        return f"{state}{role}key {self.fingerprint[:12]} of {self.owner}"

    @property
    def signed(self) -> str:
        return f"signed {text.count(len(self.times), 'event')}"


class RecordKeys(NamedTuple):
    """Every key that was ever enrolled, and the number of events that none of them has signed."""

    keys: list[RecordKey]
    unsigned: int


def unreadable(project: Project) -> str | None:
    """Why a project has no public record whose signers could be checked, if that is so."""
    if not project.exists or project.is_private:
        return "there is no public record here"
    return "the public record does not verify" if project.problems("public") else None


def of(project: Project) -> RecordKeys:
    """Read every event of the public record for who signed it."""
    tree = project.tree("public")
    times: dict[str, list[str]] = {}
    wrote, unsigned = set(), 0
    for tail in queries.tail_ends(tree):
        for entry in tree.events.find(tail=tail, unsigned=True):
            if not entry.covered:
                unsigned += 1
                continue
            times.setdefault(entry.signer, []).append(entry.at)
            if entry.kind not in kinds.IDENTITY:
                wrote.add(entry.signer)
    enrolments = {
        entry.payload[members.ENROLS[entry.kind][0]]: (entry.signer, entry.at)
        for entry in reversed([*tree.events.identities()])
        if entry.kind in members.ENROLS
    }
    found: dict[str, RecordKey] = {}
    for identity in members.listed(project).identities:
        owner = people.label(identity.anchor, identity.name)
        for key in identity.keys:
            id = key.fingerprint
            # A key that founded an identity may later have joined another.
            anchors = [*(found[id].anchors if id in found else ()), identity.anchor]
            own = sorted(times.get(id, ()))
            found[id] = RecordKey(key, anchors, owner, enrolments[id], own, id in wrote)
    return RecordKeys(list(found.values()), unsigned)


def in_openssh_form(project: Project, fingerprint: str) -> PublicKey | None:
    """The public half of one of the record's keys. None if its file is gone."""
    pem = files.read(os.path.join(project.paths["public"], "keys", f"{fingerprint}.pub"))
    return PublicKey.of_mnema_key(keys.public_key(pem)) if pem else None
