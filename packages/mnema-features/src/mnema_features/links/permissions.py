"""Which links are a person's alone to make or retract."""

import shlex
from collections.abc import Mapping, Sequence
from typing import Any

from mnema.sdk import NARROWED, PENDING, Actor, Item, Project, Terms, lookup, rels, text
from mnema_features.links.options import Options

SETTING = "Putting a guard in force (an agent may put one on a proposed decision)"


def link_command(project: Project, actor: Actor, params: Mapping[str, Any]) -> None:
    """The rule for `mnema link`."""
    if rels.is_guard(rel := params.get("rel", "").strip()):
        item = lookup.find(project, params.get("subject", ""))
        options = Options(**{name: params[name] for name in Options._fields if name in params})
        if item.state not in PENDING:
            retry = _spelt("link", item, params.get("targets", ()), rel, options)
            actor.must_be_person(SETTING, retry)


def unlink_command(project: Project, actor: Actor, params: Mapping[str, Any]) -> None:
    """The rule for `mnema unlink`."""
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
        retry = f"{command('unlink', item, target, rel)} --reason WHY"
        actor.must_be_person("Unlinking a guard", retry)


def command(verb: str, item: Item, target: str, rel: str) -> str:
    """The `mnema link` or `mnema unlink` command for a link, as it is stored or as it was typed."""
    terms = Terms.loads(target) or Terms(target)
    options = Options.of(terms)
    if verb == "unlink":
        options = Options(within=terms.within, matching=terms.matching or None)
    return _spelt(verb, item, [terms.target], rel.removesuffix(NARROWED), options)


def _spelt(verb: str, item: Item, targets: Sequence[str], rel: str, options: Options) -> str:
    words = "mnema", verb, item.label, *targets, "--rel", rel, *options.words()
    return text.line(shlex.join(words))
