"""Says how a file has changed since its decision was imported."""

from typing import NamedTuple

from mnema.sdk import ENDED, Item, Project, rels
from mnema_features.adr import (
    addressing,
    claims,
    markup,
    moving,
    outline,
    rule_words,
    stamps,
    status,
    words,
)
from mnema_features.adr.document import Document
from mnema_features.adr.sources import Source
from mnema_features.adr.stamps import Stamp, digest, squeezed
from mnema_features.decisions import SHARED_AS, claimed
from mnema_features.history import amendments
from mnema_features.mending import amending


class Scope(NamedTuple):
    """The addresses that a decision must gain and lose to follow its file."""

    added: list[str]
    removed: list[str]


def texts(project: Project, source: Source, item: Item, document: Document) -> dict[str, str]:
    """The texts that the file has changed. What was amended only in the record is not one."""
    stamp, wanted = stamps.stored(project.tree(item.scope), item.id), stamps.texts(document)
    if stamp and stamp.file == digest(source.markdown):
        return {}
    if not stamp and any(_is_read_from(old, source, document) for old in versions(project, item)):
        return {}
    known = {(field, digest(said)) for field, said in amending.texts(project, item).items()}
    known.update(zip(stamps.FIELDS, stamp.texts, strict=True) if stamp else ())
    for amendment in (one for one in amendments.of(project, item) if one.counts):
        # A person may have taken an agent's proposal, or amended by hand, and then amended again.
        if not stamp or amendment.at > stamp.at:
            known.add((amendment.field, digest(amendment.after if stamp else amendment.before)))
    return {field: said for field, said in wanted.items() if (field, digest(said)) not in known}


def versions(project: Project, item: Item) -> list[Item]:
    """A decision with each text that it has had. A shared one's first are with its original."""
    trees = project.trees("private")
    shared = [link.subject for tree in trees for link in tree.links(rel=SHARED_AS, target=item.id)]
    own = [item, *filter(None, (project.item(id, "private") for id in shared))]
    return [item, *(old for one in own for old in amendments.earlier_versions(project, one))]


def scope(project: Project, source: Source, item: Item, stamp: Stamp | None) -> Scope:
    """What the file's scope has gained and lost. With no stamp, all of it is new."""
    wanted = source.document.governs if source.document else ()
    globs = tuple(stamp.globs if stamp else ())
    before = addressing.of_globs(project, item.scope, globs)[0]
    # `adopt` widens the scope of a rule that several files state, and then none of them decides.
    if globs == source.globs or (stamp and not {*before} <= {*stamp.governs}):
        return Scope([], [])
    held = [link.target for link in project.links(item.id) if link.rel == rels.GOVERNS]
    return Scope(
        [address for address in wanted if address not in (*before, *held)],
        [address for address in before if address in held and address not in wanted],
    )


def has_new_status(project: Project, item: Item, document: Document) -> bool:
    """Whether a file states another status than it did, and one that its decision is not in."""
    if document.status in moving.ENDINGS and item.state in ENDED:
        return False
    if not stamps.stored(project.tree(item.scope), item.id):
        # What it stated is not known, but no import puts a decision that is over in force.
        return item.in_force and document.status in moving.ENDINGS
    return document.status not in (claimed.status(project, item), item.state)


def _is_read_from(old: Item, source: Source, document: Document) -> bool:
    """Whether an earlier release could have read a decision from this very file.

    Releases differ in where they part rules, and in which lines they take for metadata.
    """
    if was := rule_words(old.body):
        now = rule_words(document.rationale) or ""
        ours, theirs = ({*map(squeezed, said.split("\n- "))} for said in (was, now))
        return ours == theirs or (is_still_in(old, source.markdown) and bool(ours & theirs))
    file, body = (markup.without_embedded(said) for said in (source.markdown, old.body))
    whole, recorded = squeezed(file), squeezed(f"{old.title}\n{body}\n{old.alternatives or ''}")
    letters = _letters(f"{file}\n{source.path}")
    headlines = [old.title, *(old.alternatives or "").split("\n")]
    if old.body != old.title and not is_still_in(old, file):
        return False
    if not all(_letters(row) in letters or squeezed(row) in whole for row in headlines):
        return False
    read = f"{document.rationale}\n{document.alternatives or ''}".split("\n")
    added = (row.lstrip("#- ") for row in read if row != document.title)
    is_from_name = _letters(document.title) in _letters(source.path)
    return (is_from_name or squeezed(document.title) in recorded) and all(
        squeezed(row) in recorded or claims.read(row) or status.is_status(row) for row in added
    )


def is_still_in(item: Item, markdown: str) -> bool:
    """Whether each piece of a rule, or each line of a record's reasons, is in a file's text."""
    whole, own = squeezed(markdown), rule_words(item.body)
    pieces = own.split("\n- ") if own else markup.without_embedded(item.body).split("\n")
    return all(squeezed(piece) in whole for piece in pieces)


def _letters(text: str) -> str:
    return words.bare(outline.unlinked(text)).replace(" ", "")
