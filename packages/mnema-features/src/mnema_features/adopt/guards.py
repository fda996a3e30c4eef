"""A rule that adopt proposes, before it is stored."""

from collections.abc import Sequence
from typing import NamedTuple

from mnema.sdk import Terms


class Guard(NamedTuple):
    """A relation with its terms."""

    rel: str
    terms: Terms


class Inferred(NamedTuple):
    """A decision that no sentence states, such as that a generated file is not edited by hand."""

    kind: str
    source: str
    title: str
    rationale: str
    guards: Sequence[Guard]
    notes: Sequence[str] = ()
