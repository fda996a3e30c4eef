"""The keys of an identity in the public tree: listing, enrolling, revoking, and its name."""

from typing import NamedTuple

from mnema.errors import MnemaError, NotFoundError
from mnema.index import write_state
from mnema.project import privacy
from mnema.project.actor import Actor
from mnema.project.project import Project
from mnema.project.text_checks import content
from mnema.project.transaction import Transaction
from mnema.record import hashes, keyring, keys
from mnema.record.roster import Roster
from mnema.sdk import people
from mnema.sdk.results import WriteResult
from mnema_features.keys import requests
from mnema_features.keys.requests import Role

ENROLS = {
    "identity.founded": ("foundingFp", "person"),
    "key.enrolled": ("newFp", "person"),
    "agent.enrolled": ("agentFp", "agent"),
    "checker.enrolled": ("checkerFp", "checker"),
}
SHARE = "Commit .mnema, so that other clones see it."


class Key(NamedTuple):
    fingerprint: str
    role: str
    state: str
    agent: str | None
    since: str
    this_machine: bool


class Identity(NamedTuple):
    anchor: str
    name: str | None
    keys: list[Key]


class Listed(NamedTuple):
    """`key` is this machine's, and `anchor` the identity that it writes for here."""

    key: str | None
    anchor: str | None
    identities: list[Identity]


def listed(project: Project) -> Listed:
    tree, own = project.require().tree("public"), keyring.own()
    roster, names = write_state.roster(tree), people.names(project, "public")
    found: dict[str, dict[str, Key]] = {}
    for entry in (each for each in tree.events.identities() if each.kind in ENROLS):
        field, role = ENROLS[entry.kind]
        key = entry.payload[field]
        active = role == "checker" or key in roster.sets.get(entry.who, ())
        state = "retired" if key in roster.retired else "active" if active else "revoked"
        role = "backup" if key in roster.backups else role
        made = Key(key, role, state, entry.payload.get("name"), entry.at, key == own)
        found.setdefault(entry.who, {}).setdefault(key, made)
    identities = [Identity(who, names.get(who), [*held.values()]) for who, held in found.items()]
    return Listed(own or None, roster.identity(own), identities)


def enroll(project: Project, actor: Actor, line: str, role: Role) -> WriteResult:
    actor.must_be_person("Enrolling a key", "mnema key enroll LINE")
    asked = requests.read(line)
    if asked.role != role:
        raise MnemaError(
            "the line asks for another role than the flags give; if you mean to grant it, run "
            f"`mnema key enroll{asked.role.flags()} LINE`"
        )
    key = keys.fingerprint(asked.public)
    with Transaction(project.require(), actor) as transaction:
        who, roster = transaction.who("public"), write_state.roster(project.tree("public"))
        if asked.anchor != who:
            raise MnemaError(
                f"the request is to join {asked.anchor[:17]}, and this machine writes for {who}; "
                "enrol it on a machine of that identity, or request again with this one"
            )
        if _enrolled(roster, who, key, role):
            return WriteResult(key, f"Key {key[:12]} is already enrolled.", created=False)
        transaction.publish("public", asked.public)
        signed = {"reverseSig": asked.signature}
        if role.agent:
            transaction.add(
                "public", "agent.enrolled", who, {"agentFp": key, "name": role.agent} | signed
            )
        elif role.checker:
            transaction.add(
                "public", "checker.enrolled", hashes.anchor(key), {"checkerFp": key} | signed
            )
        else:
            transaction.add("public", "key.enrolled", who, {"newFp": key} | signed)
    what = f"agent {role.agent}" if role.agent else "a checker" if role.checker else "a key"
    return WriteResult(key, f"Enrolled {key[:12]} as {what} of {who[:17]}.", notes=[SHARE])


def revoke(
    project: Project, actor: Actor, typed: str, reason: str, agent: bool, checker: bool
) -> WriteResult:
    actor.must_be_person("Revoking a key", "mnema key revoke FP --reason WHY")
    reason = content("reason", reason)
    notes = [SHARE, "What it has signed here stands. Each project revokes for itself."]
    with Transaction(project.require(), actor) as transaction:
        who, roster = transaction.who("public"), write_state.roster(project.tree("public"))
        key = _find(roster, typed)
        if (agent, checker) != (is_a := (key in roster.agents, key in roster.checkers)):
            flag = "--agent" if is_a[0] else "--checker" if is_a[1] else "neither flag"
            raise MnemaError(f"key {key[:12]} has another role; revoke it with {flag}")
        if key in roster.retired or (not roster.identity(key) and not checker):
            return WriteResult(key, f"Key {key[:12]} is already revoked.", created=False)
        if checker:
            payload = {"checkerFp": key, "reason": reason}
            transaction.add("public", "checker.retired", hashes.anchor(key), payload)
        elif key not in roster.sets.get(who, ()):
            anchor = roster.identity(key) or ""
            owner = people.label(anchor, people.names(project, "public").get(anchor))
            raise MnemaError(f"key {key[:12]} belongs to {owner}, who alone can revoke it")
        elif agent:
            transaction.add("public", "agent.retired", who, {"agentFp": key, "reason": reason})
        elif roster.sets[who] - {key, *roster.agents, *roster.checkers}:
            transaction.add("public", "key.revoked", who, {"revokedFp": key, "reason": reason})
        else:
            raise MnemaError(
                f"key {key[:12]} is your identity's last, and nothing could sign for it again; "
                "first add another with `mnema key backup` or `mnema key enroll`"
            )
        if key == transaction.signer.fingerprint:
            notes.append("It is this machine's: to write here, `mnema key restore` another.")
    return WriteResult(key, f"Revoked key {key[:12]}.", notes=notes)


def name(project: Project, actor: Actor, typed: str) -> WriteResult:
    actor.must_be_person("Naming an identity", "mnema key name NAME")
    chosen = " ".join(content("name", typed).split())
    if len(chosen) > people.LONGEST:
        raise MnemaError(f"the name is over {people.LONGEST} characters; shorten it")
    if privacy.has_email(chosen) or "@" in chosen[1:]:
        raise MnemaError("the record is shared for good, so give a name with no e-mail address")
    with Transaction(project.require(), actor) as transaction:
        who = transaction.who("public")
        if changed := people.declared(project, "public").get(who) != chosen:
            transaction.add(
                "public", "account.linked", who, {"service": people.SERVICE, "account": chosen}
            )
    said = f"You appear as {people.label(who, chosen)}."
    return WriteResult(
        who, said, changed, notes=["A name is declared, not proved; the id is proved."]
    )


def _enrolled(roster: Roster, who: str, key: str, role: Role) -> bool:
    """Raises MnemaError if the key has another role or belongs to someone else."""
    holder, held = roster.identity(key), Role(roster.agents.get(key, (0, None))[1])
    held = held._replace(checker=key in roster.checkers)
    if key in roster.retired:
        raise MnemaError(f"key {key[:12]} is retired for good; request with a new key")
    if held == role and (role.checker or holder == who):
        return True
    # A machine that wrote before it asked has founded an identity, and may still join another.
    if held != Role() or (holder and (role != Role() or holder != hashes.anchor(key))):
        raise MnemaError(f"key {key[:12]} already has a role here; request with a new key")
    return False


def _find(roster: Roster, typed: str) -> str:
    known = roster.checkers.union(roster.agents, *roster.sets.values())
    known.update(key for _, key in roster.revoked)
    found = [key for key in known if key.startswith(typed.strip().lower())]
    if len(found) != 1 or len(typed.strip()) < 8:
        raise NotFoundError(
            f"{typed!r} is not one key of this record; give at least 8 characters of a "
            "fingerprint from `mnema key list`"
        )
    return found[0]
