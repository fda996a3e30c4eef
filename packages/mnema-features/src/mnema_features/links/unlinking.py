"""Retracts links."""

import os

from mnema.sdk import (
    NARROWED,
    Actor,
    Item,
    Link,
    MnemaError,
    Project,
    Terms,
    Transaction,
    content,
    lookup,
    paths,
    rels,
    rules,
    text,
    wording,
)
from mnema.sdk.addresses import all_addresses
from mnema.sdk.results import WriteResult, write_result
from mnema_features.canaries import watching
from mnema_features.keys.people import person
from mnema_features.links import links
from mnema_features.links.options import Options
from mnema_features.links.permissions import (
    FOR_EVERYONE,
    check_unlink,
    command,
    retraction,
    shell_line,
)
from mnema_features.links.stored import in_words
from mnema_features.recall import CUES


def unlink(
    project: Project,
    actor: Actor,
    subject: str,
    target: str,
    rel: str,
    reason: str,
    cwd: str,
    options: Options = links.NO_OPTIONS,
    everyone: bool = False,
) -> WriteResult:
    """Retract one's own link. The same link of anyone else's still holds, unless for `everyone`.

    `options` pick among the rules that have the same target.
    """
    reason = content("reason", reason)
    with Transaction(project, actor) as transaction:
        item = lookup.find(project, subject)
        if rel != rels.SUPPRESSED:  # Bringing a note back needs no gate.
            links.check_editable(project, item, rel)
        found = _picked(project, item, _with_target(project, item, target, rel, cwd), options, cwd)
        protected = project.registry.is_protected(rel) and not all(link.which for link in found)
        check_unlink(actor, item, target, rel, protected)
        if rel in CUES and watching.watched(project, item):
            retry = command("unlink", item, target, rel, project)
            actor.must_be_person("Unlinking a cue of an entry that has a canary", retry)
        if not (local := [link for link in found if link.scope != "inherited"]):
            raise MnemaError(
                "that link is inherited; change it at its origin, then `mnema inherit update`"
            )
        if everyone:
            actor.must_be_person(FOR_EVERYONE, retraction(project, item, target, rel))
        mine = [link for link in local if everyone or transaction.owns(link.scope, link.who)]
        others = sorted({link.who for link in local if link not in mine})
        owners = ", ".join(person(who, project) for who in others)
        advice = _advice(project, item, local[0]) if owners else ""
        if not mine:
            raise MnemaError(f"that link belongs to {owners}. {advice}")
        for link in mine:
            (transaction.unlink_for_all if everyone else transaction.unlink)(link, reason)
    notes = [f"It still holds, since {owners} linked it too. {advice}."] if owners else []
    effects = "; ".join(in_words(project, mine))
    return write_result(project, item, f"Retracted: {wording.named(item)} {effects}", notes)


def _advice(project: Project, item: Item, link: Link) -> str:
    """The ways to end or move someone else's link."""
    for_all = retraction(project, item, link.target, link.rel)
    ways = [f"A person retracts it for everyone with `{for_all}`"]
    if project.registry.relation(link.rel).target in ("path", "content"):
        ways.append("After a rename, run `mnema readdress OLD NEW`")
    if item.kind == "decision" and not item.origin:
        retire = shell_line(["mnema", "decision", "retire", lookup.unique_name(project, item)])
        ways.append(f"To end the whole decision, run `{retire} --reason WHY`")
    return ". ".join(ways)


def _with_target(project: Project, item: Item, target: str, rel: str, cwd: str) -> list[Link]:
    """Everyone's links from an item to a target, which is given as stored or as it was typed."""
    kind = project.registry.relation(rel).target
    held, wanted = project.links(item.id), {target}
    related = {
        link: {link.target, _terms(project, link).target}
        for link in held
        if rel in (link.rel, link.rel.removesuffix(NARROWED))
    }
    if related and kind != "content" and not any(target in names for names in related.values()):
        wanted = set(links.targets_of(project, target, rel, cwd, "global"))
    elif kind == "path":
        # Linking a symlink also linked where it leads.
        real = os.path.realpath(os.path.join(project.root, target.replace("\0", "")))
        if (parts := paths.segments(real, project.root)) is not None:
            wanted.add(paths.spell(parts))
    if found := [link for link, names in related.items() if names & wanted]:
        return found
    listed = (f"{link.rel.removesuffix(NARROWED)} {_terms(project, link).target}" for link in held)
    known = text.line("; ".join(dict.fromkeys(listed))) or "none"
    raise MnemaError(f"{wording.named(item)} has no such link. Its links: {known}")


def _picked(
    project: Project, item: Item, found: list[Link], options: Options, cwd: str
) -> list[Link]:
    """Of the links to one target, those that the options name. With none, the plainest."""
    terms, within = {link: _terms(project, link) for link in found}, set(options.within)
    if not any(within == {*one.within} for one in terms.values()):
        within = set(all_addresses(project, options.within, cwd))
    named = [
        link
        for link in found
        if ({*terms[link].within}, terms[link].matching) == (within, options.matching or "")
    ]
    if plain := [link for link in named if not terms[link].essentials().options()]:
        return plain
    choices = {(terms[link].within, terms[link].matching) for link in found}
    if named or (len(choices) == 1 and not options.given()):
        return named or found
    commands = (command("unlink", item, link.target, link.rel, project) for link in found)
    listed = "".join(f"\n  {one}" for one in dict.fromkeys(commands))
    raise MnemaError(f"say which rule to retract, with one of these:{listed}")


def _terms(project: Project, link: Link) -> Terms:
    return rules.terms_of(project, link) or Terms(link.target)
