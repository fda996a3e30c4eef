"""The keys of an identity in the public tree: listing, enrolling, revoking, and its name."""

from typing import NamedTuple

from mnema.record import hashes, keyring, keys
from mnema.record.roster import Roster
from mnema.sdk import Actor, MnemaError, Project, Transaction, content, errors, privacy, roster
from mnema.sdk.results import WriteResult
from mnema_features.keys import people, requests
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
    signers, names = roster(tree), people.names(project, "public")
    found: dict[str, dict[str, Key]] = {}
    for entry in (each for each in tree.events.identities() if each.kind in ENROLS):
        field, role = ENROLS[entry.kind]
        key = entry.payload[field]
        active = role == "checker" or key in signers.sets.get(entry.who, ())
        state = "retired" if key in signers.retired else "active" if active else "revoked"
        role = "backup" if key in signers.backups else role
        made = Key(key, role, state, entry.payload.get("name"), entry.at, key == own)
        found.setdefault(entry.who, {}).setdefault(key, made)
    identities = [Identity(who, names.get(who), [*held.values()]) for who, held in found.items()]
    return Listed(own or None, signers.identity(own), identities)


def enroll(project: Project, actor: Actor, line: str, role: Role) -> WriteResult:
    asked = requests.read(line)
    if asked.role != role:
        raise MnemaError(
            "the line asks for another role than the flags give; if you mean to grant it, run "
            f"`mnema key enroll{asked.role.flags()} LINE`"
        )
    key = keys.fingerprint(asked.public)
    with Transaction(project.require(), actor) as transaction:
        who, signers = transaction.who("public"), roster(project.tree("public"))
        if asked.anchor != who:
            raise MnemaError(
                f"the request is to join {asked.anchor[:17]}, and this machine writes for {who}; "
                "enrol it on a machine of that identity, or request again with this one"
            )
        if _enrolled(signers, who, key, role):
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
    reason = content("reason", reason)
    notes = [SHARE, "What it has signed here stands. Each project revokes for itself."]
    with Transaction(project.require(), actor) as transaction:
        who, signers = transaction.who("public"), roster(project.tree("public"))
        key = _find(signers, typed)
        if (agent, checker) != (is_a := (key in signers.agents, key in signers.checkers)):
            flag = "--agent" if is_a[0] else "--checker" if is_a[1] else "neither flag"
            raise MnemaError(f"key {key[:12]} has another role; revoke it with {flag}")
        if key in signers.retired or (not signers.identity(key) and not checker):
            return WriteResult(key, f"Key {key[:12]} is already revoked.", created=False)
        if checker:
            payload = {"checkerFp": key, "reason": reason}
            transaction.add("public", "checker.retired", hashes.anchor(key), payload)
        elif key not in signers.sets.get(who, ()):
            anchor = signers.identity(key) or ""
            owner = people.label(anchor, people.names(project, "public").get(anchor))
            raise MnemaError(f"key {key[:12]} belongs to {owner}, who alone can revoke it")
        elif agent:
            transaction.add("public", "agent.retired", who, {"agentFp": key, "reason": reason})
        elif signers.sets[who] - {key, *signers.agents, *signers.checkers}:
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
    chosen = " ".join(content("name", typed).split())
    if len(chosen) > people.MAX_NAME:
        raise MnemaError(f"the name is over {people.MAX_NAME} characters; shorten it")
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


def _enrolled(signers: Roster, who: str, key: str, role: Role) -> bool:
    """Raises MnemaError if the key has another role or belongs to someone else."""
    holder, held = signers.identity(key), Role(signers.agents.get(key, (0, None))[1])
    held = held._replace(checker=key in signers.checkers)
    if key in signers.retired:
        raise MnemaError(f"key {key[:12]} is retired for good; request with a new key")
    if held == role and (role.checker or holder == who):
        return True
    # A machine that wrote before it asked has founded an identity, and may still join another.
    if held != Role() or (holder and (role != Role() or holder != hashes.anchor(key))):
        raise MnemaError(f"key {key[:12]} already has a role here; request with a new key")
    return False


def _find(signers: Roster, typed: str) -> str:
    known = signers.checkers.union(signers.agents, *signers.sets.values())
    known.update(key for _, key in signers.revoked)
    found = [key for key in known if key.startswith(typed.strip().lower())]
    if len(found) != 1 or len(typed.strip()) < 8:
        raise errors.NotFoundError(
            f"{typed!r} is not one key of this record; give at least 8 characters of a "
            "fingerprint from `mnema key list`"
        )
    return found[0]
