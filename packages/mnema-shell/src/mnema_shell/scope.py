"""What one shell process knows."""

from typing import TYPE_CHECKING

from mnema_shell.reading import UNKNOWN
from mnema_shell.words import Script

if TYPE_CHECKING:
    from tree_sitter import Node


class Scope:
    """A shell's folder, variables and functions.

    Every variable is a list, and one that is absent is unknown. `@` holds the arguments.
    """

    def __init__(self, cwd: str, variables: dict[str, list[str]]) -> None:
        self.cwd, self.variables = cwd, variables
        self.folder_stack: tuple[str, ...] = ()
        self.functions: dict[str, tuple[Node, Script]] = {}

    def fork(self) -> "Scope":
        """A copy for a subshell, whose changes do not come back."""
        child = Scope(self.cwd, dict(self.variables))
        child.folder_stack, child.functions = self.folder_stack, dict(self.functions)
        return child

    def adopt(self, other: "Scope") -> None:
        """Take over the whole state of another scope."""
        vars(self).update(vars(other))

    def values(self, name: str) -> list[str]:
        """The elements of a variable or a positional argument."""
        if name == "PWD":
            return [self.cwd]
        if len(name) == 1 and name in "123456789" and "@" in self.variables:
            return self.variables["@"][int(name) - 1 : int(name)]
        return self.variables.get("@" if name == "*" else name, [UNKNOWN])

    def value(self, name: str) -> str:
        """A variable's first element, which is what `$name` expands to."""
        return "".join(self.values(name)[:1])
