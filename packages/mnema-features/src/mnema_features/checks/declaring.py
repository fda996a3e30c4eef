"""Declares, withdraws and trusts checks."""

import shlex
import unicodedata
from collections.abc import Sequence

from mnema.sdk import (
    PENDING,
    Actor,
    Item,
    Link,
    MnemaError,
    Project,
    Terms,
    Transaction,
    content,
    lookup,
    rels,
    text,
    text_checks,
    wording,
)
from mnema.sdk.addresses import all_addresses
from mnema.sdk.results import WriteResult, write_result
from mnema_features.checks import DECLARED, declared, permissions, trust
from mnema_features.links import links
from mnema_features.links.stored import in_words

SHELL_SIGNS = ("&&", "||", "|", ";", ">", "<")


def declare(
    project: Project,
    actor: Actor,
    name: str,
    argv: Sequence[str],
    on: Sequence[str],
    excepted: Sequence[str],
    cwd: str,
) -> WriteResult:
    """Give a decision its check, in place of any that it had. A person thereby trusts it here."""
    terms = check_terms(project, argv, on, excepted, cwd)
    with Transaction(project, actor) as transaction:
        item = lookup.find(project, name, "decision")
        permissions.check_declare(actor, item, terms)
        if not item.in_force and item.state not in (*PENDING, "accepted"):
            raise MnemaError(f"{wording.named(item)} is {item.state}, so its check would never run")
        older = [link for link in _links(project, item) if link.target != terms.dumps()]
        for link in older:
            transaction.unlink(link, "Another check was declared")
        created = add(transaction, item, terms) or bool(older)
    notes = [f"It no longer {effect}." for effect in in_words(project, older)]
    notes += links.missing_path_notes(project, terms.on)
    if not item.in_force:
        notes.append(f"It has no effect while {item.label} is not in force (it is {item.state}).")
    if not actor.which:
        trust.set_trusted(project, terms.target, True)
        others = f" Teammates run `mnema check trust {item.label}`."
        notes.append("It is trusted in this clone." + ("" if project.is_private else others))
    effect = project.registry.effect(rels.CHECK, terms)
    summary = f"{'' if created else 'Already so: '}{wording.named(item)} {effect}"
    return write_result(project, item, summary, notes, created)


def check_terms(
    project: Project, argv: Sequence[str], on: Sequence[str], excepted: Sequence[str], cwd: str
) -> Terms:
    """The terms for a program with its arguments, and the paths that it watches."""
    text_checks.screen("command", list(argv))
    if not argv or not all(argv):
        raise MnemaError("a check needs a program, and none of its arguments may be empty")
    words = [unicodedata.normalize("NFC", word) for word in argv]
    if len(words) == 1 and " " in words[0] and "/" not in words[0].split()[0]:
        raise MnemaError(
            f"no shell reads a check, so give its words apart: -- {text.line(words[0])}"
        )
    if any(word in SHELL_SIGNS for word in words) or "=" in words[0]:
        raise MnemaError("no shell reads a check; for that, declare `sh -c '...'` or a script")
    watched, spared = all_addresses(project, on, cwd), all_addresses(project, excepted, cwd)
    return Terms(shlex.join(words), on=watched, excepted=spared)


def words_of(command: str) -> list[str]:
    """A command's program and arguments, where it was given as one text."""
    try:
        return shlex.split(command)
    except ValueError as error:
        raise MnemaError(f"the command is malformed: {error}; close its quotes") from None


def add(transaction: Transaction, item: Item, terms: Terms) -> bool:
    """Add a check to a transaction. False if the decision has that one already."""
    project = transaction.project
    if any(link.target == terms.dumps() for link in _links(project, item)):
        return False
    scope = links.scope_for(project, item, rels.CHECK, None)
    if scope == "public":
        program, *args = shlex.split(terms.target)
        transaction.add(scope, DECLARED, item.id, {"command": program, "args": args or None})
    transaction.link(scope, item.id, rels.CHECK, terms.dumps())
    return True


def withdraw(project: Project, actor: Actor, name: str, reason: str | None) -> WriteResult:
    """End a decision's check, whoever declared it."""
    with Transaction(project, actor) as transaction:
        item = lookup.find(project, name, "decision")
        permissions.check_withdraw(actor, item)
        own = _links(project, item) + unlinked(project, item)
        if not own:
            where = "; an inherited one is withdrawn at its origin" if item.origin else ""
            raise MnemaError(f"{wording.named(item)} has no check to withdraw{where}")
        for link in own:
            transaction.unlink(link, content("reason", "Withdrawn" if reason is None else reason))
    effects = "; ".join(in_words(project, own))
    return write_result(project, item, f"{wording.named(item)} no longer {effects}")


def unlinked(project: Project, item: Item) -> list[Link]:
    """A check that only an event declares, as the link that would store it."""
    found = [] if _links(project, item) or item.origin else _of(project, [item])
    return [Link(item.id, one.terms.dumps(), rels.CHECK, "", None, "", "public") for one in found]


def named(project: Project, names: Sequence[str]) -> list[declared.Check]:
    """The checks of some decisions, proposed ones too. With no names, all that are in force."""
    if not names:
        return declared.in_force(project.require())
    items = [lookup.find(project, name, "decision") for name in names]
    found = _of(project, items)
    for item in (item for item in items if all(check.item.id != item.id for check in found)):
        raise MnemaError(f"{wording.named(item)} has no check; `mnema check list` shows them")
    return found


def set_trust(project: Project, check: declared.Check, trusted: bool) -> WriteResult:
    """Let a check's exact command run in this clone, or stop letting it."""
    changed = trust.set_trusted(project, check.command, trusted)
    said = f"`{text.visible(check.command)}` of {wording.named(check.item)}"
    summary = f"{'Trusted' if trusted else 'No longer trusted'} in this clone: {said}"
    return write_result(project, check.item, summary, created=changed)


def _of(project: Project, items: list[Item]) -> list[declared.Check]:
    ids, checks = (
        {item.id for item in items},
        declared.in_force(project) + declared.proposed(project),
    )
    return [check for check in checks if check.item.id in ids]


def _links(project: Project, item: Item) -> list[Link]:
    own = (link for link in project.links(item.id) if link.rel == rels.CHECK)
    return [link for link in own if link.scope != "inherited"]
