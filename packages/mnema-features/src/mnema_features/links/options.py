"""The options of `mnema link`, as typed. The shell gate imports this, so keep it light."""

from collections.abc import Sequence
from typing import NamedTuple, Self

from mnema.sdk import Terms

FLAGS = {"within": "--in", "excepted": "--except", "examples": "--example"}


class Options(NamedTuple):
    """What narrows a rule. `pair` is None where it is left to what the files look like."""

    within: Sequence[str] = ()
    excepted: Sequence[str] = ()
    syntax: str | None = None
    examples: Sequence[str] = ()
    generated_by: Sequence[str] = ()
    matching: str | None = None
    instead: str | None = None
    new_files: bool = False
    exact: bool = False
    one_way: bool = False
    pair: bool | None = None

    @classmethod
    def of(cls, terms: Terms) -> Self:
        """The options that would make some terms."""
        same = {
            name: said for name, said in terms._asdict().items() if said and name in cls._fields
        }
        examples = [terms.example] if terms.example else []
        return cls(**same, examples=examples, pair=terms.paired or None)

    def given(self) -> list[str]:
        """The fields that were set."""
        return [name for name, value in self._asdict().items() if value or value == ""]

    def words(self) -> list[str]:
        """The options as the words of a command."""
        words: list[str] = []
        for name in self.given():
            value = getattr(self, name)
            for one in [value] if isinstance(value, str | bool) else value:
                words += [flag(name), one] if isinstance(one, str) else [flag(name)]
        return words


def flag(field: str) -> str:
    return FLAGS.get(field, f"--{field.replace('_', '-')}")
