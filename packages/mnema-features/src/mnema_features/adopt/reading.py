"""Reads everything that adopt finds. Nothing here writes."""

import os
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from mnema.sdk import NARROWED, Project, paths, rels
from mnema_features.adopt import codeowners, enforceable, finding, generated
from mnema_features.adopt.guards import Guard, Inferred
from mnema_features.adopt.repository import Repository
from mnema_features.adr import addressing, rule_words, sources
from mnema_features.adr.rule_files import places
from mnema_features.adr.sources import Source

PROPOSING = ("new", "updated")


class Reading(NamedTuple):
    """A repository's documents, the guards in their wording, and its generated and owned files."""

    repository: Repository
    adrs: list[Source]
    rules: list[Source]
    guards: dict[Source, list[Guard]]
    generated: dict[str, generated.Origin]
    owned: list[Inferred]

    def inferred(self) -> list[Inferred]:
        """The decisions that no sentence states. Ask once it is known which rules are new."""
        new = (guards for source, guards in self.guards.items() if source.action in PROPOSING)
        stated = [terms.target for guards in new for rel, terms in guards if rel == rels.REFUSES]
        addresses = [*stated, *_once_guarded(self.repository.project)]
        guarded = paths.Addresses(map(paths.split, addresses))
        wanted = [path for path in self.generated if not guarded.covering(paths.split(path))]
        return [*generated.decisions(self.repository, self.generated, wanted), *self.owned]


def read(project: Project, with_codeowners: bool) -> Reading:
    """All that a project could adopt."""
    repository = Repository(project)
    owned = codeowners.decisions(repository) if with_codeowners else []
    folders = [os.path.join(project.root, one) for one in finding.adr_folders(repository)]
    adrs = sources.read(project, folders, project.root) if folders else []
    adrs = [one for one in adrs if one.shown in repository.names and finding.may_be_adr(one.shown)]
    rules = _rules(repository, {source.shown for source in adrs})
    made = generated.find(repository)
    guards = {source: _guards(repository, source, made) for source in rules}
    return Reading(repository, adrs, rules, guards, made, owned)


def _rules(repository: Repository, adrs: set[str]) -> list[Source]:
    """The rules of instruction files and guidelines. A guideline governs what points to it."""
    instructions = finding.instruction_files(repository)
    guidelines = finding.guideline_files(repository, instructions)
    named = [*instructions, *(path for path in guidelines if path not in adrs)]
    if not named:
        return []
    whole = [os.path.join(repository.root, path) for path in named]
    found = sources.read(repository.project, whole, repository.root, as_rules=True)
    for source in found:
        folders = [places.folder(origin) for origin in guidelines.get(source.name, ())]
        if source.document and not source.document.governs and all(folders):
            source.document = source.document._replace(governs=sorted({*folders}))
    _share_addresses(repository.project, found)
    return found


def _share_addresses(project: Project, found: list[Source]) -> None:
    """Let a rule that several files state govern all their places, since it is recorded once.

    The places that the record does not have it for yet make a rule of their own.
    """
    held = _recorded_places(project)
    alike: dict[tuple[str, bool], list[Source]] = {}
    for source in found:
        if document := source.document:
            own = held.get(rule_words(document.rationale) or "", set())
            wanted = (
                addressing.of_globs(project, "private", tuple(document.governs))[0] if own else []
            )
            is_held = "." in own or own.issuperset(wanted or ".")
            alike.setdefault((document.wording, is_held), []).append(source)
    for same in alike.values():
        each = [source.document.governs for source in same if source.document]
        governs = list(dict.fromkeys(one for own in each for one in own)) if all(each) else []
        for source in same:
            source.document = source.document and source.document._replace(governs=governs)


def _recorded_places(project: Project) -> dict[str, set[str]]:
    """The addresses that the record has each rule for, by its words. "." is the whole project."""
    found: dict[str, set[str]] = {}
    for tree in project.trees("public", "private") if project.exists else ():
        for item in tree.items(kind="decision", raw=True):
            if words := rule_words(item.body):
                own = [link.target for link in tree.links(subject=item.id, rel=rels.GOVERNS)]
                found.setdefault(words, set()).update(own or ".")
    return found


def _guards(
    repository: Repository, source: Source, made: Mapping[str, generated.Origin]
) -> list[Guard]:
    """A rule's guards. One on generated files lets their generator through."""
    if not source.document:
        return []
    found = enforceable.of(repository, source.document, places.folder(source.name))
    for place, (rel, terms) in enumerate(found):
        if rel in (rels.REFUSES, rels.ASKS):
            origins = (made[path] for path in repository.covered(terms.target) if path in made)
            commands = (*terms.generated_by, *(one for each in origins for one in each.commands))
            found[place] = Guard(rel, terms._replace(generated_by=(*dict.fromkeys(commands),)))
    return found


def _once_guarded(project: Project) -> Iterator[str]:
    """The addresses of every guard on writes, rejected ones too: those are not proposed again."""
    for tree in project.trees() if project.exists else ():
        for rel in (rels.REFUSES, rels.REFUSES + NARROWED):
            for link in tree.links(rel=rel):
                if (terms := project.registry.terms(rel, link.target)) and not terms.new_files:
                    yield terms.target
