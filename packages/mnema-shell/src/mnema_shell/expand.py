"""Expands words in the shell's order: braces, tilde, substitution, splitting, globs."""

from collections.abc import Callable, Iterable

from mnema_shell.braces import expand_braces
from mnema_shell.disk import Disk, is_glob, matches_glob
from mnema_shell.reading import UNKNOWN, Stream
from mnema_shell.scope import Scope
from mnema_shell.words import Part, Script, Word

ESCAPED = {ord(char): f"[{char}]" for char in "*?["}
MAX_TRIMMED_LENGTH = 512


class Expander:
    """Expands words. `run` reads the commands of a substitution and gives what they print."""

    def __init__(self, disk: Disk, run: Callable[[Script, Scope], Stream]) -> None:
        self.disk, self.budget, self.run = disk, disk.budget, run

    def arguments(self, words: Iterable[Word], scope: Scope) -> list[str]:
        """The arguments that several words become."""
        return [field for word in words for field in self.fields(word.parts, scope)]

    def fields(self, parts: list[Part], scope: Scope) -> list[str]:
        """The arguments that one word becomes."""
        fields: list[str] = []
        for word in expand_braces(parts, self.budget):
            for pieces in self._split(self._tilde(word, scope), scope):
                fields += self._glob(pieces, scope)
        self.budget.spend("expanded words", len(fields))
        return fields

    def text(self, parts: list[Part], scope: Scope) -> str:
        """A word where nothing is split or globbed, as in an assignment."""
        return "".join(" ".join(self._values(part, scope)) for part in self._tilde(parts, scope))

    def _tilde(self, parts: list[Part], scope: Scope) -> list[Part]:
        """Expand a leading `~`, also after dd's `of=`. Another user's home is unknown."""
        if not parts or not parts[0].bare:
            return parts
        head, slash, rest = parts[0].text.partition("/")
        lead = "of=" if head.startswith("of=") else ""
        user = head.removeprefix(lead)
        if not user.startswith("~") or (parts[1:] and not slash):
            return parts
        home = scope.value({"~": "HOME", "~+": "PWD", "~-": "OLDPWD"}.get(user, ""))
        return [Part("text", lead + home, quoted=True), Part("text", slash + rest), *parts[1:]]

    def _split(self, parts: list[Part], scope: Scope) -> list[list[tuple[str, bool]]]:
        """The fields of a word, each as pieces of text that are quoted or not."""
        fields: list[list[tuple[str, bool]]] = [[]]
        for part in parts:
            values = self._values(part, scope)
            if part.kind != "text" and not part.quoted:
                text = " ".join(values)
                values = text.split(None, self.budget.left["expanded words"])
                # White space at either end parts the value from its neighbour in the word.
                if text[:1].isspace():
                    values.insert(0, "")
                if text[-1:].isspace():
                    values.append("")
            self.budget.spend("expanded words", len(values[1:]))
            for index, value in enumerate(values):
                if index:
                    fields.append([])
                if value or part.quoted:
                    fields[-1].append((value, part.quoted))
        return [pieces for pieces in fields if pieces]

    def _glob(self, pieces: list[tuple[str, bool]], scope: Scope) -> list[str]:
        text = "".join(piece for piece, _ in pieces)
        if UNKNOWN in text or not is_glob("".join(piece for piece, quoted in pieces if not quoted)):
            return [text]
        pattern = "".join(piece.translate(ESCAPED) if quoted else piece for piece, quoted in pieces)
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
        if modifier[0] in "#%" and len(value + modifier) <= MAX_TRIMMED_LENGTH:
            self.budget.spend("characters", 100 * len(value))
            return [_trimmed(value, modifier)]
        return [UNKNOWN]


def _trimmed(value: str, modifier: str) -> str:
    """`${value#pattern}` and its `##`, `%` and `%%` forms."""
    longest, prefix = modifier[:2] in ("##", "%%"), modifier[0] == "#"
    pattern, cuts = modifier[2:] if longest else modifier[1:], range(len(value) + 1)
    for cut in reversed(cuts) if longest == prefix else cuts:
        if matches_glob(value[:cut] if prefix else value[cut:], pattern):
            return value[cut:] if prefix else value[:cut]
    return value
