"""Shell text as the outline that the grammar parses.

Given raw text, tree-sitter-bash misreads everyday commands without reporting an error: it splits
`$d/$f.py` in two, joins the line after `a | b | c` to `c`, gives the redirection of `a && b > f`
to both, and ends a here-document at any line that starts like its delimiter. So words,
redirections and here-documents are lifted out first, and the grammar is left the structure.
"""

from mnema_shell.budget import LIMITS, exceeded
from mnema_shell.words import Part, Script, Word, WordScanner, stop_mask

REDIRECTIONS = ("&>>", "<<<", "<<-", "&>", "<<", "<>", "<&", ">>", ">|", ">&", "<", ">")
OPERATORS = (";;&", ";;", ";&", "&&", "||", "|&", ";", "&", "|", "(", ")")
OPENERS = ("if", "then", "elif", "else", "while", "until", "do", "{")
CLOSERS = ("fi", "done", "esac", "}")
# Keywords that a name or a subject follows, with what is expected after each.
HEADS = {"for": "loop name", "select": "loop name", "case": "subject", "function": "function name"}
# What is expected after a word of each kind, where that is not an argument.
AFTER = {"loop name": "in", "subject": "case in", "function name": "command", "pattern": "pattern"}
LARGE_HEREDOC_LENGTH = 2**16


class Outline:
    """Builds a `Script` token by token, telling keywords from words by what is expected next."""

    def __init__(self) -> None:
        self.script = Script()
        self.expect = "command"
        self.open_parens = self.pipe_count = 0

    def emit(self, token: str, expect: str) -> None:
        """Add a keyword or an operator as it is, and say what is expected after it."""
        self.script.outline += b" " + token.encode()
        self.expect = expect

    def add_placeholder(self, word: Word, expect: str) -> None:
        """Add a `w` that stands for the word."""
        self.script.words[len(self.script.outline) + 1] = word
        self.emit("w", expect)

    def redirection(self, word: Word) -> None:
        """Add a redirection to the compound command that just ended, or else as an argument."""
        if self.expect == "end":
            self.script.redirections.setdefault(len(self.script.outline), []).append(word)
        else:
            self.add_placeholder(word, "argument")

    def word(self, word: Word) -> None:
        """Add a word, as a keyword if one is expected here."""
        text, expect = word.bare, self.expect
        if expect == "timed" and (text in OPENERS or text in HEADS):
            self.emit(";", expect := "command")
        if expect in ("command", "end") or (expect == "in" and text == "do"):
            self._first_word(word)
        elif expect == "test":
            self.add_placeholder(word, "argument" if text == "]]" else "test")
        elif expect in ("in", "case in") and text == "in":
            self.emit("in", "argument" if expect == "in" else "pattern")
        elif expect == "pattern" and text == "esac":
            self.emit(text, "end")
        else:
            self.add_placeholder(word, AFTER.get(expect, "argument"))

    def _first_word(self, word: Word) -> None:
        text = word.bare
        if text in OPENERS or text in CLOSERS or text in HEADS:
            self.newline()
            self.emit(text, HEADS.get(text, "end" if text in CLOSERS else "command"))
        elif text not in ("!", "coproc"):
            self.add_placeholder(word, {"[[": "test", "time": "timed"}.get(text, "argument"))

    def expects_paren(self) -> bool:
        """Whether a `)` here belongs to this script, rather than closing the `$(` around it."""
        return self.open_parens > 0 or self.expect in ("pattern", "test")

    def newline(self) -> None:
        """End the command, if a line break ends one here."""
        if self.expect in ("argument", "end", "timed", "in"):
            self.operator(";")

    def operator(self, token: str) -> None:
        """Add a control operator, such as `&&` or `(`."""
        if self.expect == "test":
            return
        if self.expect == "pattern":
            if token != "(":
                self.emit(token, "command" if token == ")" else "pattern")
            return
        self.pipe_count = self.pipe_count + 1 if token in ("|", "|&") else 0
        if self.pipe_count >= LIMITS["commands in one pipeline"]:
            raise exceeded("commands in one pipeline")
        if token == ")":
            self.open_parens -= 1
            self.emit(token, "command" if self.script.outline.endswith(b"(") else "end")
        elif token == "(":
            if self.expect == "timed":
                self.newline()
            self.open_parens += 1
            self.emit(token, "command")
        elif token in (";;", ";&", ";;&"):
            self.emit(";;", "pattern")
        else:
            self.emit(token, "command")


class Scanner(WordScanner):
    """Splits shell text into words and operators, and feeds them to an `Outline`."""

    def script(self, enclosed: bool = False) -> Script:
        outline = Outline()
        heredocs: list[Word] = []
        with self.budget:
            while char := self.peek():
                if char in " \t":
                    self.at += 1
                elif self.take("\n"):
                    outline.newline()
                    for heredoc in heredocs:
                        self._read_heredoc(heredoc)
                    heredocs.clear()
                elif char == "#":
                    self.at = self.find("\n", self.at)
                elif char == ")" and enclosed and not outline.expects_paren():
                    self.at += 1
                    break
                elif not self.take("\\\n"):
                    self.budget.spend("words and operators")
                    self._token(outline, heredocs)
        return outline.script

    def _token(self, outline: Outline, heredocs: list[Word]) -> None:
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
                heredocs.append(word)
        elif operator := next(filter(self.take, OPERATORS), ""):
            outline.operator(operator)

    def _read_heredoc(self, word: Word) -> None:
        """Replace a here-document's delimiter with its body."""
        texts = (f"${part.text}" if part.kind == "variable" else part.text for part in word.parts)
        body = self._heredoc_body("".join(texts), "\t" if word.operator.endswith("-") else "")
        if any(part.quoted for part in word.parts):
            word.parts = [Part("text", body, quoted=True)]
            return
        inside = Scanner(body, self.budget)
        if len(body) > LARGE_HEREDOC_LENGTH:
            # Only what runs a command is worth a part of its own in a body this size.
            inside.quoted_stops = stop_mask(body.replace("$(", "`("), "`\\")
        word.parts = inside.quoted("")

    def _heredoc_body(self, delimiter: str, indent: str) -> str:
        """Consume the lines up to the delimiter, before which `indent` characters may stand."""
        start = at = self.at
        while 0 <= (found := self.text.find(delimiter, at)) < len(self.text):
            line, end = self.text.rfind("\n", 0, found) + 1, self.find("\n", found)
            rest = self.text[line:end].lstrip(indent)
            if delimiter in (rest, rest.removesuffix("\r")):
                self.at = end + 1
                return self.text[start:line]
            if rest.startswith(delimiter + ")"):
                self.at = found + len(delimiter)
                return self.text[start:line]
            at = end + 1
        self.at = len(self.text)
        return self.text[start:]
