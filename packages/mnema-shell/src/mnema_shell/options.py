"""A program's arguments, read as getopt reads them."""

from collections.abc import Sequence


class Options:
    """The options and operands of a command line.

    `valued` lists the options that take a value, and `attached` the letters that take one only in
    the same word. Options may follow operands unless `leading` is set. `dashes` is how many
    operands came before a `--`, if there was one. Every list of names is separated by spaces.
    """

    def __init__(
        self, words: Sequence[str], valued: str = "", attached: str = "", leading: bool = False
    ) -> None:
        self.given: dict[str, list[str]] = {}
        self.operands: list[str] = []
        self.dashes: int | None = None
        takes, rest = valued.split(), iter(words)
        for word in rest:
            if word == "--":
                self.dashes = len(self.operands)
                self.operands += rest
            elif word.startswith("--"):
                name, equals, value = word.partition("=")
                self.add(name, next(rest, "") if name in takes and not equals else value)
            elif word.startswith("-") and word != "-":
                for index, letter in enumerate(word[1:64], 2):
                    name = "-" + letter
                    if name in takes or letter in attached:
                        value = word[index:] or ("" if letter in attached else next(rest, ""))
                        self.add(name, value)
                        break
                    self.add(name)
            else:
                self.operands.append(word)
                if leading:
                    self.operands += rest

    def add(self, name: str, value: str = "") -> None:
        self.given.setdefault(name, []).append(value)

    def has(self, names: str) -> bool:
        """Whether any of these options was given."""
        return any(name in self.given for name in names.split())

    def values(self, names: str) -> list[str]:
        """Every value given to any of these options."""
        return [value for name in names.split() for value in self.given.get(name, [])]

    def value(self, names: str) -> str:
        """The last value of the first of these options that was given. Empty if none was."""
        return next((self.given[name][-1] for name in names.split() if name in self.given), "")
