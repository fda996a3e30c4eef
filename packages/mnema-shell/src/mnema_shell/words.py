"""One shell word, split into its quotes and expansions."""

from mnema_shell.budget import Budget

WORD_BREAKS = " \t\n;&|<>()"
NAME_CHARS = frozenset("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_")
ESCAPES = dict(zip("abeEfnrtv\\'\"?", "\a\b\x1b\x1b\f\n\r\t\v\\'\"?", strict=True))
HEX_WIDTHS = {"x": 2, "u": 4, "U": 8}


class Part:
    """A piece of a word.

    Its kind is `text`, `variable` (named by `text`, with `inner` as its modifier), `output` or
    `array` (of `script`), or `opaque`, whose value is unknown but whose insides may run commands.
    """

    __slots__ = ("inner", "kind", "quoted", "script", "text")

    def __init__(
        self,
        kind: str,
        text: str = "",
        quoted: bool = False,
        inner: "list[Part] | None" = None,
        script: "Script | None" = None,
    ) -> None:
        self.kind, self.text, self.quoted = kind, text, quoted
        self.inner, self.script = inner, script

    @property
    def bare(self) -> bool:
        """Whether it is plain text outside any quotes."""
        return self.kind == "text" and not self.quoted


class Word:
    """An argument or, when it has an operator such as `2>`, a redirection."""

    __slots__ = ("operator", "parts")

    def __init__(self, parts: list[Part], operator: str = "") -> None:
        self.parts, self.operator = parts, operator

    @property
    def bare(self) -> str:
        """Its text, if it has no quotes or expansions."""
        return self.parts[0].text if len(self.parts) == 1 and self.parts[0].bare else ""

    def assignment(self) -> tuple[str, list[Part]] | None:
        """The name and value of `name=value`. The name keeps the `+` of `+=`."""
        if self.parts and self.parts[0].bare:
            name, equals, value = self.parts[0].text.partition("=")
            if equals and name.removesuffix("+").partition("[")[0].isidentifier():
                return name, [Part("text", value), *self.parts[1:]]
        return None


class Script:
    """Commands as an outline for the grammar, in which every word is `w`.

    `words` is keyed by where each starts in the outline, and the redirections of compound
    commands by where the command ends.
    """

    def __init__(self) -> None:
        self.outline = bytearray()
        self.words: dict[int, Word] = {}
        self.redirections: dict[int, list[Word]] = {}


def stop_mask(text: str, special: str) -> bytes:
    """A byte per character, 1 where it is special, so that `find` skips long plain stretches."""
    table = bytearray(256)
    for char in special:
        table[ord(char)] = 1
    return text.encode("latin-1", "replace").translate(table) + b"\1"


class WordScanner:
    """Reads words from a position in shell text. A quote or bracket left open runs to the end."""

    def __init__(self, text: str, budget: Budget) -> None:
        budget.spend("characters", len(text))
        self.text, self.budget, self.at = text, budget, 0
        self.bare_stops = stop_mask(text, WORD_BREAKS + "\\'\"`$}")
        self.quoted_stops = stop_mask(text, '\\"`$')

    def script(self, enclosed: bool = False) -> Script:
        """The commands from here to the end or, if enclosed, to the closing parenthesis."""
        raise NotImplementedError

    def peek(self, count: int = 1) -> str:
        """The next characters, without consuming them."""
        return self.text[self.at : self.at + count]

    def take(self, token: str) -> bool:
        """Consume the token if it comes next, and say whether it did."""
        if found := self.text.startswith(token, self.at):
            self.at += len(token)
        return found

    def find(self, char: str, start: int) -> int:
        """The offset of the next `char`, or the end of the text if there is none."""
        found = self.text.find(char, start)
        return len(self.text) if found < 0 else found

    def word(self) -> list[Part]:
        """The parts of the word that starts here, or none at a space or an operator."""
        parts: list[Part] = []
        while char := self.peek():
            if self.take("<(") or self.take(">("):
                parts.append(Part("opaque", script=self.script(enclosed=True)))
            elif char == "(" and parts and parts[-1].bare and parts[-1].text[-1] in "=?*+@!":
                if len(parts) == 1 and parts[0].text == "!":
                    break
                self.at += 1
                if parts[-1].text[-1] == "=":
                    parts.append(Part("array", script=self.script(enclosed=True)))
                else:
                    parts.append(Part("opaque", inner=self.until(")")))
            elif char in WORD_BREAKS:
                break
            else:
                self._add_part(parts)
        return parts

    def until(self, closer: str, depth: int = 1) -> list[Part]:
        """The parts up to a closing bracket, between which spaces and operators are plain text."""
        parts: list[Part] = []
        depth_change = {"(": 1, ")": -1} if closer == ")" else {closer: -1}
        with self.budget:
            while char := self.peek():
                depth += depth_change.get(char, 0)
                if not depth:
                    self.at += 1
                    break
                self._add_part(parts)
        return parts

    def quoted(self, closer: str) -> list[Part]:
        """The inside of double quotes or, with no closer, of a here-document."""
        parts: list[Part] = []
        plain: list[str] = []
        while char := self.peek():
            if char == closer:
                self.at += 1
                break
            if char in "$`":
                parts += Part("text", "".join(plain), quoted=True), self._expansion(quoted=True)
                plain.clear()
            elif char == "\\" and self.peek(2)[1:] in ("$", "`", "\\", "\n", closer or "$"):
                plain.append(self.peek(2)[1].strip("\n"))
                self.at += 2
            else:
                plain.append(self._plain_run(self.quoted_stops))
        parts.append(Part("text", "".join(plain), quoted=True))
        return [part for part in parts if part.kind != "text" or part.text] or parts

    def _plain_run(self, stops: bytes) -> str:
        """Consume at least one character, and all that follow it up to the next stop."""
        start, self.at = self.at, stops.find(1, self.at + 1)
        return self.text[start : self.at]

    def _add_part(self, parts: list[Part]) -> None:
        """Consume one escape, quoted string, expansion or run of plain text."""
        self.budget.spend("quotes and expansions")
        char = self.peek()
        if self.take("\\\n"):
            return
        if self.take("\\"):
            parts.append(Part("text", self.peek(), quoted=True))
            self.at += 1
        elif self.take("'"):
            end = self.find("'", self.at)
            parts.append(Part("text", self.text[self.at : end], quoted=True))
            self.at = end + 1
        elif self.take("$'"):
            parts.append(Part("text", self._ansi_c_string(), quoted=True))
        elif self.take('"') or self.take('$"'):
            parts += self.quoted('"')
        elif char in "$`":
            parts.append(self._expansion(quoted=False))
        else:
            text = self._plain_run(self.bare_stops)
            if parts and parts[-1].bare:
                text = parts.pop().text + text
                self.budget.spend("characters", len(text))
            parts.append(Part("text", text))

    def _expansion(self, quoted: bool) -> Part:
        """Consume what starts at a `$` or a backtick."""
        self.budget.spend("quotes and expansions")
        if self.take("`"):
            inside = type(self)(self._backticks(), self.budget)
            return Part("output", quoted=quoted, script=inside.script())
        if self.take("$(("):
            return Part("opaque", inner=self.until(")", depth=2))
        if self.take("$("):
            return Part("output", quoted=quoted, script=self.script(enclosed=True))
        if self.take("${"):
            return Part("variable", self._name(), quoted, inner=self.until("}"))
        self.at += 1
        if (char := self.peek()) and char in "0123456789@*#?$!-":
            self.at += 1
            return Part("variable", char, quoted)
        name = self._name()
        return Part("variable", name, quoted) if name else Part("text", "$", quoted=True)

    def _name(self) -> str:
        start = self.at
        if not self.take("@"):
            while self.peek() in NAME_CHARS:
                self.at += 1
        return self.text[start : self.at]

    def _backticks(self) -> str:
        pieces = []
        while self.peek() and not self.take("`"):
            if self.peek(2) in ("\\`", "\\\\", "\\$"):
                self.at += 1
            pieces.append(self._plain_run(self.quoted_stops))
        return "".join(pieces)

    def _ansi_c_string(self) -> str:
        """The text of `$'...'`, with its escapes decoded."""
        pieces = []
        while self.peek() and not self.take("'"):
            pieces.append(self._escape() if self.take("\\") else self._plain_run(self.bare_stops))
        return "".join(pieces)

    def _escape(self) -> str:
        char = self.peek()
        if char in ESCAPES:
            self.at += 1
            return ESCAPES[char]
        if is_hex := char in HEX_WIDTHS:
            self.at += 1
        base, allowed = (16, "0123456789abcdefABCDEF") if is_hex else (8, "01234567")
        ahead = self.peek(HEX_WIDTHS.get(char, 3))
        digits = ahead[: len(ahead) - len(ahead.lstrip(allowed))]
        self.at += len(digits)
        if not digits:
            return f"\\{char}" if is_hex else "\\"
        code = min(int(digits, base), 0x10FFFF)
        is_byte = char not in "uU" and 0x80 <= code <= 0xFF
        # A byte that is not ASCII is spelled as `os.fsdecode` would, as a lone surrogate.
        return chr(0xDC00 + code if is_byte else code)
