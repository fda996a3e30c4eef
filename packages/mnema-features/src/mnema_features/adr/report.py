"""What an import reports of each file."""

from attrs import frozen

from mnema.sdk import WITHHELD, Item, Project, lint
from mnema.sdk.results import AboutItem
from mnema_features.adr import quarantine
from mnema_features.adr.sources import Source
from mnema_features.quarantine import causes


@frozen
class ImportedFile(AboutItem):
    """A file: from `title` to `amended_by` what it claims, then what the record made of it.

    `action` is new, unchanged, updated, changed, duplicate, skipped or failed, and with `--sync`
    also amended, proposed or removed. `quarantine` says why its text is withheld from agents, if
    it is. `own_id` is what the document calls itself, and `governs` are the addresses of its scope.
    """

    path: str
    adr: bool
    title: str | None
    status: str | None
    date: str | None
    superseded_by: str | None
    partly_superseded_by: str | None
    amended_by: str | None
    action: str
    id: str | None
    label: str | None
    state: str | None
    notes: list[str]
    quarantine: list[causes.Cause]
    own_id: str | None
    governs: list[str]


@frozen
class Imported:
    """What an import did, or in a dry run would do."""

    files: list[ImportedFile]
    dry_run: bool


def describe(project: Project, source: Source) -> ImportedFile:
    """A source, once the import is over. A decision that a dry run only drafted has no id."""
    document, item = source.document, source.item
    related = {relation: other.shown for relation, other in source.related.items()}
    stored = project.item(item.id, item.scope) if item else None
    tripped, title = quarantine.in_file(project, source), document.title if document else None
    if title and not project.raw and lint.injection_reason(title):
        title = WITHHELD
    return ImportedFile(
        item=_as_served(project, item, stored) if item else None,
        path=source.shown,
        adr=document is not None,
        title=title,
        status=document.status if document else None,
        date=document.date if document else None,
        superseded_by=related.get("by"),
        partly_superseded_by=related.get("partly by"),
        amended_by=related.get("amended by"),
        action=source.action,
        id=stored.id if stored else None,
        label=item.label if item else None,
        state=item.state if item else None,
        notes=[*source.notes, *([causes.sentence(tripped), causes.HOW_TO_LIFT] if tripped else [])],
        quarantine=tripped,
        own_id=document.own_id if document else None,
        governs=list(document.governs) if document else [],
    )


def _as_served(project: Project, item: Item, stored: Item | None) -> Item:
    """A decision as the record serves it, or after a dry run would."""
    if stored and stored.state == item.state:
        return stored
    if not stored:
        suspect = any(
            map(lint.injection_reason, filter(None, (item.text, item.alternatives, item.rule)))
        )
        item = item._replace(flags="imported quarantined" if suspect else "imported")
    return item if project.raw else item.safe()
