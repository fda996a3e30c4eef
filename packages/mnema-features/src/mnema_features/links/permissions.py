"""Which links are a person's alone to make or retract."""

import re
import shlex
from collections.abc import Mapping, Sequence
from typing import Any

from mnema.sdk import NARROWED, PENDING, Actor, Item, Project, Terms, lookup, rels, text
from mnema_features.links.options import Options

SETTING = "Putting a guard in force (an agent may put one on a proposed decision)"
FOR_EVERYONE = "Retracting a link for everyone"


def link_command(project: Project, actor: Actor, params: Mapping[str, Any]) -> None:
    """The rule for `mnema link`."""
    if rels.is_guard(rel := params.get("rel", "").strip()):
        item = lookup.find(project, params.get("subject", ""))
        options = Options(**{name: params[name] for name in Options._fields if name in params})
        if item.state not in PENDING:
            retry = _spelt(
                "link", lookup.unique_name(project, item), params.get("targets", ()), rel, options
            )
            actor.must_be_person(SETTING, retry)


def unlink_command(project: Project, actor: Actor, params: Mapping[str, Any]) -> None:
    """The rule for `mnema unlink`."""
    if params.get("everyone"):
        item = lookup.find(project, params.get("subject", ""))
        retry = retraction(project, item, params.get("target", ""), params.get("rel", ""))
        actor.must_be_person(FOR_EVERYONE, retry)
    if rels.is_guard(rel := params.get("rel", "")):
        item = lookup.find(project, params.get("subject", ""))
        check_unlink(actor, item, params.get("target", ""), rel)


def check_link(actor: Actor, item: Item, target: str, rel: str) -> None:
    """Raise unless the actor may make a link."""
    if rels.is_guard(rel) and item.state not in PENDING:
        actor.must_be_person(SETTING, command("link", item, target, rel))


def check_unlink(actor: Actor, item: Item, target: str, rel: str, protected: bool = False) -> None:
    """Raise unless the actor may retract a link. A `protected` one is a person's in any state."""
    if protected or (rels.is_guard(rel) and item.state not in PENDING):
        actor.must_be_person("Unlinking a guard", command("unlink", item, target, rel))


def command(verb: str, item: Item, target: str, rel: str, project: Project | None = None) -> str:
    """The `mnema link` or `mnema unlink` command for a link, as it is stored or as it was typed.

    With the `project`, an item whose label is shared is named by its id.
    """
    terms = Terms.loads(target) or Terms(target)
    options = Options.of(terms)
    if verb == "unlink":
        options = Options(within=terms.within, matching=terms.matching or None)
    name = lookup.unique_name(project, item) if project else item.label
    return _spelt(verb, name, [terms.target], rel.removesuffix(NARROWED), options)


def retraction(project: Project, item: Item, target: str, rel: str) -> str:
    """The command with which any person ends a link, whoever made it."""
    if rel == rels.CHECK:
        return shell_line(["mnema", "check", "withdraw", lookup.unique_name(project, item)])
    own = command("unlink", item, target, rel, project)
    return own.replace("mnema unlink", "mnema unlink --everyone", 1)


def shell_line(words: Sequence[str]) -> str:
    """A command for a shell, on one line. Its spaces survive being printed as a line again."""
    return text.line(re.sub(" (?= )", " ''", shlex.join(words)))


def _spelt(verb: str, name: str, targets: Sequence[str], rel: str, options: Options) -> str:
    flags = ["--rel", rel, *options.words(), *(("--reason", "WHY") if verb == "unlink" else ())]
    if any(target.startswith("-") for target in targets):
        return shell_line(["mnema", verb, name, *flags, "--", *targets])
    return shell_line(["mnema", verb, name, *targets, *flags])
