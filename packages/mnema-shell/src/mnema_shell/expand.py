"""Words into arguments, in the shell's order: braces, tilde, substitution, splitting, globs."""

from collections.abc import Callable

from mnema_shell.braces import braces
from mnema_shell.disk import Disk, fits, is_glob
from mnema_shell.reading import UNKNOWN, Stream
from mnema_shell.scope import Scope
from mnema_shell.words import Part, Script

LITERAL = {ord(char): f"[{char}]" for char in "*?["}
LONGEST_TRIMMED = 512


class Expander:
    """`run` reads the commands of a substitution and gives what they print."""

    def __init__(self, disk: Disk, run: Callable[[Script, Scope], Stream]) -> None:
        self.disk, self.budget, self.run = disk, disk.budget, run

    def fields(self, parts: list[Part], scope: Scope) -> list[str]:
        fields: list[str] = []
        for word in braces(parts, self.budget):
            for pieces in self._split(self._home(word, scope), scope):
                fields += self._glob(pieces, scope)
        self.budget.spend("expanded words", len(fields))
        return fields

    def text(self, parts: list[Part], scope: Scope) -> str:
        """A word where nothing is split or globbed, as in an assignment."""
        return "".join(" ".join(self._values(part, scope)) for part in self._home(parts, scope))

    def _home(self, parts: list[Part], scope: Scope) -> list[Part]:
        if not parts or not parts[0].bare:
            return parts
        head, slash, rest = parts[0].text.partition("/")
        lead = head[:3] if head.startswith("of=") else ""
        user = head.removeprefix(lead)
        if not user.startswith("~") or (parts[1:] and not slash):
            return parts
        home = scope.value({"~": "HOME", "~+": "PWD", "~-": "OLDPWD"}.get(user, ""))
        return [Part("text", lead + home, True), Part("text", slash + rest), *parts[1:]]

    def _split(self, parts: list[Part], scope: Scope) -> list[list[tuple[str, bool]]]:
        """The fields of a word, each as pieces of text that are quoted or not."""
        fields: list[list[tuple[str, bool]]] = [[]]
        for part in parts:
            values = self._values(part, scope)
            if part.kind != "text" and not part.quoted:
                text = " ".join(values)
                values = text.split(None, self.budget.left["expanded words"])
                values = [""] * text[:1].isspace() + values + [""] * text[-1:].isspace()
            self.budget.spend("expanded words", len(values[1:]))
            for index, value in enumerate(values):
                if index:
                    fields.append([])
                if value or part.quoted:
                    fields[-1].append((value, part.quoted))
        return [pieces for pieces in fields if pieces]

    def _glob(self, pieces: list[tuple[str, bool]], scope: Scope) -> list[str]:
        text = "".join(piece for piece, _ in pieces)
        if UNKNOWN in text or not is_glob("".join(p for p, quoted in pieces if not quoted)):
            return [text]
        pattern = "".join(piece.translate(LITERAL) if quoted else piece for piece, quoted in pieces)
        return self.disk.glob(scope.cwd, pattern) or [text]

    def _values(self, part: Part, scope: Scope) -> list[str]:
        self.budget.spend("expanded words")
        if part.kind == "text":
            values = [part.text]
        elif part.kind == "variable":
            values = self._variable(part, scope)
        else:
            with self.budget:
                self.text(part.inner or [], scope)
            output = self.run(part.script, scope) if part.script else None
            values = [output().rstrip("\n") if output and part.kind == "output" else UNKNOWN]
        self.budget.spend("characters", sum(map(len, values)))
        return values

    def _variable(self, part: Part, scope: Scope) -> list[str]:
        with self.budget:
            modifier = self.text(part.inner or [], scope)
        if modifier == "[@]" or (part.text == "@" and not modifier):
            return scope.values(part.text)
        value = scope.value(part.text)
        if not modifier or modifier.removeprefix(":").startswith("?"):
            return [value]
        if UNKNOWN in value or UNKNOWN in modifier:
            return [UNKNOWN]
        if modifier.startswith((":-", ":=")):
            return [value or modifier[2:]]
        if modifier[0] in "#%" and len(value + modifier) <= LONGEST_TRIMMED:
            self.budget.spend("characters", 100 * len(value))
            return [_trimmed(value, modifier)]
        return [UNKNOWN]


def _trimmed(value: str, modifier: str) -> str:
    """`${value#pattern}` and its `##`, `%` and `%%` forms."""
    longest, prefix = modifier[:2] in ("##", "%%"), modifier[0] == "#"
    pattern, cuts = modifier[1 + longest :], range(len(value) + 1)
    for cut in reversed(cuts) if longest == prefix else cuts:
        if fits(value[:cut] if prefix else value[cut:], pattern):
            return value[cut:] if prefix else value[:cut]
    return value
