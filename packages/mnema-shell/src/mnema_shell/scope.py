"""What one shell process knows."""

from typing import TYPE_CHECKING

from mnema_shell.reading import UNKNOWN
from mnema_shell.words import Script

if TYPE_CHECKING:
    from tree_sitter import Node


class Scope:
    """Every variable is a list, and one that is absent is unknown. `@` holds the arguments."""

    def __init__(self, cwd: str, variables: dict[str, list[str]]) -> None:
        self.cwd, self.variables = cwd, variables
        self.pushed: tuple[str, ...] = ()
        self.functions: dict[str, tuple[Node, Script]] = {}

    def fork(self) -> "Scope":
        child = Scope(self.cwd, dict(self.variables))
        child.pushed, child.functions = self.pushed, dict(self.functions)
        return child

    def adopt(self, other: "Scope") -> None:
        vars(self).update(vars(other))

    def values(self, name: str) -> list[str]:
        if name == "PWD":
            return [self.cwd]
        if len(name) == 1 and name in "123456789" and "@" in self.variables:
            return self.variables["@"][int(name) - 1 : int(name)]
        return self.variables.get("@" if name == "*" else name, [UNKNOWN])

    def value(self, name: str) -> str:
        return "".join(self.values(name)[:1])
