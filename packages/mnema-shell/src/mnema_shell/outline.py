"""Shell text as the outline that the grammar parses.

Given raw text, tree-sitter-bash misreads everyday commands without reporting an error: it splits
`$d/$f.py` in two, joins the line after `a | b | c` to `c`, gives the redirection of `a && b > f`
to both, and ends a here-document at any line that starts like its delimiter. So words,
redirections and here-documents are lifted out first, and the grammar is left the structure.
"""

from mnema_shell.budget import LIMITS, exceeded
from mnema_shell.words import Part, Script, Word, WordScanner, marked

REDIRECTIONS = ("&>>", "<<<", "<<-", "&>", "<<", "<>", "<&", ">>", ">|", ">&", "<", ">")
OPERATORS = (";;&", ";;", ";&", "&&", "||", "|&", ";", "&", "|", "(", ")")
OPENERS = ("if", "then", "elif", "else", "while", "until", "do", "{")
CLOSERS = ("fi", "done", "esac", "}")
HEADS = {"for": "loop name", "select": "loop name", "case": "subject", "function": "function name"}
LARGE_DOCUMENT = 2**16


class Outline:
    """Tells keywords from words by what is expected next."""

    def __init__(self) -> None:
        self.script = Script()
        self.expect = "command"
        self.open = self.piped = 0

    def emit(self, token: str, expect: str) -> None:
        self.script.outline += b" " + token.encode()
        self.expect = expect

    def place(self, word: Word, expect: str) -> None:
        self.script.words[len(self.script.outline) + 1] = word
        self.emit("w", expect)

    def redirection(self, word: Word) -> None:
        if self.expect == "end":
            self.script.redirections.setdefault(len(self.script.outline), []).append(word)
        else:
            self.place(word, "argument")

    def word(self, word: Word) -> None:
        text, expect = word.bare, self.expect
        if expect == "timed" and (text in OPENERS or text in HEADS):
            self.emit(";", expect := "command")
        if expect in ("command", "end") or (expect == "in" and text == "do"):
            self._first(word)
        elif expect == "test":
            self.place(word, "argument" if text == "]]" else "test")
        elif expect in ("in", "case in") and text == "in":
            self.emit("in", "argument" if expect == "in" else "pattern")
        elif expect == "pattern" and text == "esac":
            self.emit(text, "end")
        else:
            after = {"loop name": "in", "subject": "case in", "function name": "command"}
            self.place(word, expect if expect == "pattern" else after.get(expect, "argument"))

    def _first(self, word: Word) -> None:
        text = word.bare
        if text in OPENERS or text in CLOSERS or text in HEADS:
            self.newline()
            self.emit(text, HEADS.get(text, "end" if text in CLOSERS else "command"))
        elif text not in ("!", "coproc"):
            self.place(word, {"[[": "test", "time": "timed"}.get(text, "argument"))

    def newline(self) -> None:
        if self.expect in ("argument", "end", "timed", "in"):
            self.operator(";")

    def operator(self, token: str) -> None:
        if self.expect == "test":
            return
        if self.expect == "pattern":
            if token != "(":
                self.emit(token, "command" if token == ")" else "pattern")
            return
        self.piped = self.piped + 1 if token in ("|", "|&") else 0
        if self.piped >= LIMITS["commands in one pipeline"]:
            raise exceeded("commands in one pipeline")
        if token == ")":
            self.open -= 1
            self.emit(token, "command" if self.script.outline.endswith(b"(") else "end")
        elif token == "(":
            if self.expect == "timed":
                self.newline()
            self.open += 1
            self.emit(token, "command")
        elif token in (";;", ";&", ";;&"):
            self.emit(";;", "pattern")
        else:
            self.emit(token, "command")


class Scanner(WordScanner):
    def script(self, enclosed: bool = False) -> Script:
        outline = Outline()
        documents: list[Word] = []
        with self.budget:
            while char := self.peek():
                if char in " \t":
                    self.at += 1
                elif self.take("\n"):
                    outline.newline()
                    for document in documents:
                        self._document(document)
                    documents.clear()
                elif char == "#":
                    self.at = self._line_end(self.at)
                elif char == ")" and enclosed and self._closes(outline):
                    self.at += 1
                    break
                elif not self.take("\\\n"):
                    self.budget.spend("words and operators")
                    self._token(outline, documents)
        return outline.script

    @staticmethod
    def _closes(outline: Outline) -> bool:
        return outline.open <= 0 and outline.expect not in ("pattern", "test")

    def _token(self, outline: Outline, documents: list[Word]) -> None:
        if outline.expect in ("command", "loop name") and self.take("(("):
            arithmetic = Part("opaque", inner=self.until(")", depth=2))
            outline.word(Word([arithmetic]))
            return
        word = Word(self.word())
        descriptor = word.bare if word.bare.isdigit() and self.peek() in ("<", ">") else ""
        if word.parts and not descriptor:
            outline.word(word)
        elif operator := next(filter(self.take, REDIRECTIONS), ""):
            if outline.expect == "test":
                return
            while self.take(" ") or self.take("\t") or self.take("\\\n"):
                pass
            word = Word(self.word(), descriptor + operator)
            outline.redirection(word)
            if operator in ("<<", "<<-"):
                documents.append(word)
        elif operator := next(filter(self.take, OPERATORS), ""):
            outline.operator(operator)

    def _line_end(self, start: int) -> int:
        end = self.text.find("\n", start)
        return len(self.text) if end < 0 else end

    def _document(self, word: Word) -> None:
        """Replace a here-document's delimiter with its body."""
        delimiter = "".join("$" * (part.kind == "variable") + part.text for part in word.parts)
        body = self._body(delimiter, "\t" if word.operator.endswith("-") else "")
        if any(part.quoted for part in word.parts):
            word.parts = [Part("text", body, True)]
            return
        inside = Scanner(body, self.budget)
        if len(body) > LARGE_DOCUMENT:
            # Only what runs a command is worth a part of its own in a body this size.
            inside.quoted_stops = marked(body.replace("$(", "`("), "`\\")
        word.parts = inside.quoted("")

    def _body(self, delimiter: str, indent: str) -> str:
        start = at = self.at
        while 0 <= (found := self.text.find(delimiter, at)) < len(self.text):
            line, end = self.text.rfind("\n", 0, found) + 1, self._line_end(found)
            rest = self.text[line:end].lstrip(indent)
            if rest.removesuffix("\r") == delimiter or rest == delimiter:
                self.at = end + 1
                return self.text[start:line]
            if rest.startswith(delimiter + ")"):
                self.at = found + len(delimiter)
                return self.text[start:line]
            at = end + 1
        self.at = len(self.text)
        return self.text[start:]
