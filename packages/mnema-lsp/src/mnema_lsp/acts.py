"""What a person does to the record from the editor."""

import posixpath
import re
from unicodedata import normalize

from mnema.sdk import Actor, Item, MnemaError, Project, errors, lookup, rels, text, wording
from mnema.sdk.results import WriteResult
from mnema_lsp import operations, overview, pages

NOTE = "Decided in the editor."
ON_A_PATH = (rels.GOVERNS, rels.ASKS, rels.REFUSES)
MAX_REFUSED_CHARS = 300


def decidable(project: Project, name: str) -> Item:
    """The proposal that a name means. Raises MnemaError if it cannot be decided in the editor."""
    item = lookup.find(project.require(), name, "decision")
    if item.state != "proposed" or item.origin:
        raise MnemaError(f"{wording.named(item)} is {wording.standing(item)}, and no proposal here")
    if pages.is_quarantined(item):
        raise MnemaError(f"{item.label} is in quarantine; read it and decide with `mnema review`")
    return item


def decide(
    project: Project, actor: Actor, action: str, name: str, seen: str, note: str
) -> WriteResult:
    """Accept or reject a proposal, while its page is the one that `seen` stands for."""
    item = decidable(project, name)
    if seen != pages.digest(pages.page(project, item)):
        raise MnemaError(f"{wording.named(item)} changed after it was shown; read it again")
    return operations.move(project, actor, action, [item.id], note.strip() or NOTE)[0]


def approve(project: Project, actor: Actor, target: str, seen: str) -> WriteResult:
    """Approve a held write, while it is held for the reasons that `seen` stands for."""
    if not target or seen not in (one["seen"] for one in overview.held(project.require(), target)):
        raise MnemaError(f"what is held at {text.line(target)} changed after it was shown")
    return operations.approve(project, actor, target, project.root)


def record(
    project: Project,
    actor: Actor,
    texts: operations.Texts,
    address: str,
    rel: str = rels.GOVERNS,
    refused: str = "",
) -> WriteResult:
    """Propose a decision about an address from the root, or one that refuses a text there."""
    if rel not in ON_A_PATH:
        raise MnemaError(f"`rel` is one of {', '.join(ON_A_PATH)}")
    where = [f"./{address}"]
    guard = {"rel": "refuses-content", "in": where, "example": refused.strip()}
    return operations.decide(
        project.require(),
        actor,
        texts.title,
        texts.rationale,
        texts.alternatives or None,
        paths={} if refused else {rel: where},
        guards=[guard | {"target": pattern_for(refused)}] if refused else [],
        rule=texts.rule or None,
        scope=project.main_scope,
        cwd=project.root,
    )


def pattern_for(selected: str) -> str:
    """A regular expression for a text as whole words. A space in it stands for any spacing."""
    if len(selected := selected.strip()) > MAX_REFUSED_CHARS:
        raise errors.LimitError(
            f"the selection is over the limit of {MAX_REFUSED_CHARS} characters"
        )
    if not selected:
        raise MnemaError("select the text that the rule should refuse")
    escaped = re.sub(r"[\\.^$*+?()\[\]{}|]", r"\\\g<0>", normalize("NFC", selected))
    between_words = re.sub(r"(?<=\w)[ \t\r\n]+(?=\w)", r"\\s+", escaped)
    pattern = re.sub(r"[ \t\r\n]+", r"\\s*", between_words)
    # RE2's word boundary knows only ASCII.
    return re.sub(r"^(?=\w)|(?<=\w)$", r"\\b", pattern, flags=re.ASCII)


def addresses_for(path: str) -> list[str]:
    """The addresses to offer for a rule that was made in a file, the likeliest first."""
    ending, folder = posixpath.splitext(path)[1], posixpath.dirname(path)
    like_it = [f"**/*{ending}"] if ending else []
    near_it = [f"{path.partition('/')[0]}/**/*{ending}", folder] if folder else []
    return list(dict.fromkeys([*like_it, *near_it, ".", path]))


def must_be_person(actor: Actor, act: str) -> None:
    """Raise for an agent. `act` is what it tried, such as "To approve a held write"."""
    if actor.which:
        raise errors.PersonOnlyError(
            f"{act} is a person's act, and this editor was started from an agent's shell "
            f"({actor.which}); start it from a terminal of your own"
        )
