"""Registers `decision amend`, `retire` and `restore`, and the relations that store them."""

from collections.abc import Callable

from mnema.plugin import Relation, hookimpl
from mnema.sdk import rels
from mnema_features.mending import PROPOSES


@hookimpl
def mnema_register_relations(register: Callable[[Relation], None]) -> None:
    for field, name in rels.AMENDS.items():
        command = "decision renumber" if field == "adr" else "decision amend"
        register(Relation(name, target="text", managed_by=command))
    for name in (rels.CLEARS, PROPOSES):
        register(Relation(name, target="text", managed_by="decision amend"))
    register(Relation(rels.FOR_ALL, target="text", managed_by="readdress"))
