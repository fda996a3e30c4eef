"""The operations that one package offers to others, in the entry-point group "mnema.library"."""

from functools import cache
from importlib.metadata import entry_points
from typing import Any

from mnema.errors import MnemaError
from mnema.registry import load


@cache
def operation(name: str) -> Any:
    """The function that is offered under a name. Raises MnemaError if there is none."""
    for point in entry_points(group="mnema.library", name=name):
        return load(point.value)
    raise MnemaError(f"no installed package offers {name!r}; install mnema whole, from a clone")
