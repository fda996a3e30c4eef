"""Which proofs are a person's alone to write."""

from collections.abc import Mapping
from typing import Any

from mnema.sdk import Actor, Project


def prove_command(project: Project, actor: Actor, params: Mapping[str, Any]) -> None:
    """Only a person lets lines of the private or global tree out."""
    if params.get("private"):
        actor.must_be_person("Disclosing private events", "mnema prove ID --private --out FILE")
