"""Who may sign: a fold over the merged order that keeps a key set per identity."""

from collections.abc import Mapping

from mnema.record import hashes, keys, kinds
from mnema.record.entry import Entry
from mnema.record.tail import same_name

CHECK_RESULTS = ("check.passed", "check.failed")


class Roster:
    """The keys that may sign, built up by admitting entries in merged order.

    With `public` None, consents are taken as given: for entries that were admitted before.
    """

    def __init__(self, public: Mapping[str, bytes] | None) -> None:
        self.public = public
        self.sets: dict[str, set[str]] = {}
        self.agents: dict[str, tuple[str, str]] = {}
        self.checkers: set[str] = set()
        self.retired: set[str] = set()
        self.revoked: set[tuple[str, str]] = set()
        self.backups: set[str] = set()

    def shut_out(self, key: str) -> bool:
        """Whether a key is barred from writing as a person or an agent."""
        revoked = not self.identity(key) and any(key == other for _, other in self.revoked)
        return revoked or key in self.retired or key in self.checkers

    def identity(self, key: str) -> str | None:
        """The anchor a key signs for, preferring one that enrolled it over one it founded."""
        anchors = sorted(anchor for anchor, members in self.sets.items() if key in members)
        return min(anchors, key=lambda anchor: anchor == hashes.anchor(key), default=None)

    def admit(self, entry: Entry) -> str | None:
        """Apply an entry, or say why its key may not sign it."""
        key, kind = entry.signer, entry.kind
        if key in self.retired:
            return f"key {key[:12]} signs after it was retired"
        if key in self.checkers or kind in CHECK_RESULTS:
            if key in self.checkers and kind in CHECK_RESULTS and entry.who == hashes.anchor(key):
                return None
            return "checker keys, and only they, sign check results"
        if key in self.agents and (
            (entry.who, entry.which) != self.agents[key] or kind in kinds.IDENTITY
        ):
            return f"agent key {key[:12]} signs outside its enrolment"
        if kind != "identity.founded" and key not in self.sets.get(entry.who, ()):
            return f"key {key[:12]} is not enrolled for {entry.who[:17]} at this point"
        if kind not in kinds.IDENTITY or kind == "account.linked":
            return None
        if kind.startswith("checker."):
            return self._admit_checker(entry)
        if entry.who != entry.subject:
            return f"{kind} is about another identity than its author's"
        return self._admit_agent(entry) if kind.startswith("agent.") else self._admit_member(entry)

    def _admit_member(self, entry: Entry) -> str | None:
        members, payload = self.sets.setdefault(entry.who, set()), entry.payload
        if entry.kind == "key.revoked":
            if entry.covered:
                members.discard(payload["revokedFp"])
                self.revoked.add((entry.who, payload["revokedFp"]))
            return None
        if entry.kind == "backup.declared":
            if payload["backupFp"] not in members:
                return "the backup key is not enrolled"
            if entry.covered:
                self.backups.add(payload["backupFp"])
            return None
        if entry.kind == "identity.founded":
            key = payload["foundingFp"]
            if key != entry.signer or entry.subject != hashes.anchor(key):
                return "the identity is not founded by its own key"
        else:
            key = payload["newFp"]
            if key in self.agents:
                return "an agent's key cannot become a person's"
            if not self._consents(entry, key, f"enroll:{entry.who}:{key}"):
                return f"key {key[:12]} did not consent to its enrolment"
        if entry.covered or (entry.who, key) not in self.revoked:
            members.add(key)
        return None

    def _admit_agent(self, entry: Entry) -> str | None:
        key = entry.payload["agentFp"]
        if entry.kind == "agent.retired":
            if self.agents.get(key, ("",))[0] != entry.who:
                return f"key {key[:12]} is no agent of this identity"
            if entry.covered:
                self.sets[entry.who].discard(key)
                self.retired.add(key)
            return None
        name = entry.payload["name"]
        if name != name.strip(kinds.TRIM) or same_name(name, entry.who):
            return "the agent's name is padded, or is its enroller's"
        roles = self.agents, self.checkers, self.retired, *self.sets.values()
        if any(key in role for role in roles):
            return f"key {key[:12]} already has a role"
        if not self._consents(entry, key, f"agent-enroll:{entry.who}:{key}:{name}"):
            return f"key {key[:12]} did not consent to its enrolment"
        self.agents[key] = entry.who, name
        if entry.covered or (entry.who, key) not in self.revoked:
            self.sets[entry.who].add(key)
        return None

    def _admit_checker(self, entry: Entry) -> str | None:
        key = entry.payload["checkerFp"]
        if entry.subject != hashes.anchor(key):
            return "the subject is not the checker's anchor"
        if entry.kind == "checker.retired":
            if entry.covered:
                self.retired.add(key)
            return None
        if key in self.retired:
            return f"key {key[:12]} was retired"
        if not self._consents(entry, key, f"check-enroll:{entry.who}:{key}"):
            return f"key {key[:12]} did not consent to its enrolment"
        self.checkers.add(key)
        return None

    def _consents(self, entry: Entry, key: str, text: str) -> bool:
        if self.public is None:
            return True
        signature = entry.payload["reverseSig"]
        return key in self.public and keys.verifies(self.public[key], text.encode(), signature)
