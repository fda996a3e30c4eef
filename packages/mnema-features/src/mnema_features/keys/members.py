"""The keys of an identity in the public tree: listing, enrolling, revoking, and its name."""

from attrs import frozen

from mnema.record import hashes, keyring, keys
from mnema.record.roster import Roster
from mnema.sdk import Actor, MnemaError, Project, Transaction, content, errors, privacy, roster
from mnema.sdk.results import WriteResult
from mnema_features.keys import linked, people, requests
from mnema_features.keys.requests import Role

# Each kind of event that enrols a key: the field that names the key, and its role.
ENROLS = {
    "identity.founded": ("foundingFp", "person"),
    "key.enrolled": ("newFp", "person"),
    "agent.enrolled": ("agentFp", "agent"),
    "checker.enrolled": ("checkerFp", "checker"),
}
COMMIT_NOTE = "Commit .mnema, so that other clones see it."


@frozen
class Key:
    """A key that was enrolled. Its `state` is "active", "revoked" or "retired".

    `ssh` has the fingerprints of the SSH keys that it says it is tied to.
    """

    fingerprint: str
    role: str
    state: str
    agent: str | None
    since: str
    this_machine: bool
    ssh: list[str]


@frozen
class Identity:
    """A person or a checker, with every key that it has had, and the accounts that it names."""

    anchor: str
    name: str | None
    keys: list[Key]
    github: str | None
    sigstore: list[str]


@frozen
class Listed:
    """A project's identities. `key` is this machine's, and `anchor` the one that it writes for."""

    key: str | None
    anchor: str | None
    identities: list[Identity]


def listed(project: Project) -> Listed:
    """The identities of the public tree, and their keys."""
    tree, own = project.require().tree("public"), keyring.own()
    signers, names = roster(tree), people.names(project, "public")
    ssh, found = linked.ssh_fingerprints(tree), dict[str, dict[str, Key]]()
    for entry in (event for event in tree.events.identities() if event.kind in ENROLS):
        field, role = ENROLS[entry.kind]
        key = entry.payload[field]
        active = role == "checker" or key in signers.sets.get(entry.who, ())
        state = "retired" if key in signers.retired else "active" if active else "revoked"
        made = Key(
            fingerprint=key,
            role="backup" if key in signers.backups else role,
            state=state,
            agent=entry.payload.get("name"),
            since=entry.at,
            this_machine=key == own,
            ssh=ssh.get(key, []),
        )
        found.setdefault(entry.who, {}).setdefault(key, made)
    github, sigstore = linked.github_names(tree), linked.sigstore_accounts(tree)
    identities = [
        Identity(who, names.get(who), [*held.values()], github.get(who), sigstore.get(who, []))
        for who, held in found.items()
    ]
    return Listed(own or None, signers.identity(own), identities)


def enroll(project: Project, actor: Actor, line: str, role: Role) -> WriteResult:
    """Add the key of a request to this machine's identity."""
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
        if role.agent:
            kind, payload = "agent.enrolled", {"agentFp": key, "name": role.agent}
        elif role.checker:
            kind, payload = "checker.enrolled", {"checkerFp": key}
        else:
            kind, payload = "key.enrolled", {"newFp": key}
        subject = hashes.anchor(key) if role.checker else who
        transaction.add("public", kind, subject, payload | {"reverseSig": asked.signature})
    what = f"agent {role.agent}" if role.agent else "a checker" if role.checker else "a key"
    return WriteResult(key, f"Enrolled {key[:12]} as {what} of {who[:17]}.", notes=[COMMIT_NOTE])


def revoke(
    project: Project, actor: Actor, typed: str, reason: str, agent: bool, checker: bool
) -> WriteResult:
    """Stop a key from signing in this project. What it has signed stands."""
    reason = content("reason", reason)
    notes = [COMMIT_NOTE, "What it has signed here stands. Each project revokes for itself."]
    with Transaction(project.require(), actor) as transaction:
        who, signers = transaction.who("public"), roster(project.tree("public"))
        key = _find(signers, typed)
        is_agent, is_checker = key in signers.agents, key in signers.checkers
        if agent != is_agent or checker != is_checker:
            flag = "--agent" if is_agent else "--checker" if is_checker else "neither flag"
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
    """Declare the name of this machine's identity."""
    chosen = " ".join(content("name", typed).split())
    if len(chosen) > people.MAX_NAME_LENGTH:
        raise MnemaError(f"the name is over {people.MAX_NAME_LENGTH} characters; shorten it")
    if privacy.has_email(chosen) or "@" in chosen[1:]:
        raise MnemaError("the record is shared for good, so give a name with no e-mail address")
    with Transaction(project.require(), actor) as transaction:
        who = transaction.who("public")
        if changed := people.declared(project, "public").get(who) != chosen:
            payload = {"service": linked.NAME, "account": chosen}
            transaction.add("public", linked.KIND, who, payload)
    notes = ["A name is declared, not proved; the id is proved."]
    return WriteResult(who, f"You appear as {people.label(who, chosen)}.", changed, notes=notes)


def _enrolled(signers: Roster, who: str, key: str, role: Role) -> bool:
    """Whether a key has this role already. Raises if it has another, or is someone else's."""
    _, agent = signers.agents.get(key, (None, None))
    holder, held = signers.identity(key), Role(agent, checker=key in signers.checkers)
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
