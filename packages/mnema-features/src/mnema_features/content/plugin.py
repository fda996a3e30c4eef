"""Registers the relations for rules about content."""

from collections.abc import Callable

from mnema.plugin import Relation, hookimpl
from mnema_features.content import ASKS, REFUSES, REQUIRES

EFFECTS = {
    REFUSES: "refuses adding `{}`",
    ASKS: "asks a person before adding `{}`",
    REQUIRES: "requires `{}`",
}


@hookimpl
def mnema_register_relations(register: Callable[[Relation], None]) -> None:
    for name, effect in EFFECTS.items():
        parse = f"{__package__}.recording:{'required' if name == REQUIRES else 'forbidden'}"
        find = f"{__package__}.violations:find"
        register(Relation(name, effect, "content", parse=parse, find=find))
