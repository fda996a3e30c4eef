"""Command rules, such as `git push --force`, and whether a command matches one."""

from collections.abc import Sequence
from functools import lru_cache

from mnema_shell.budget import Budget
from mnema_shell.errors import PatternError, TooComplexError
from mnema_shell.outline import Scanner
from mnema_shell.reading import Run
from mnema_shell.wrappers import basename

# Programs whose first plain word is an action, with the options that take a value.
HAS_ACTIONS = {
    "aws": "--profile --region --output --endpoint-url",
    "cargo": "-p --package -Z --config --manifest-path",
    "docker": "-H --host --context --config",
    "gh": "-R --repo -b --body -t --title",
    "git": "-C -c --git-dir --work-tree --namespace --grep --message --author",
    "go": "-C",
    "helm": "-n --namespace --kube-context",
    "kubectl": "-n --namespace --context --kubeconfig",
    "mnema": "--which",
    "npm": "-w --workspace --prefix --registry --tag",
    "pip": "--proxy --python",
    "pnpm": "-C --dir -F --filter",
    "poetry": "-C --directory",
    "terraform": "",
    "uv": "--directory --project",
}
# The options of particular actions that take a value.
ACTION_OPTIONS = {"git commit": "-m -F", "git tag": "-m", "git stash": "-m", "git push": "-o"}
# Programs whose long options start with one dash.
SINGLE_DASH = ("find", "go", "java", "terraform", "tofu", "ffmpeg", "openssl", "xcodebuild")
SYNONYMS = {
    "git branch": {"--delete": "-d", "--force": "-f", "-D": "-d -f"},
    "git clean": {"--force": "-f", "--dry-run": "-n"},
    "git commit": {"--no-verify": "-n", "--all": "-a"},
    "git push": {"--force": "-f", "--delete": "-d", "--dry-run": "-n", "--set-upstream": "-u"},
    "rm": {"--recursive": "-r", "-R": "-r", "--force": "-f"},
}
# Long options that are known to take no value.
SWITCHES = ("--silent", "--quiet", "--verbose", "--debug", "--global", "--offline", "--yes")
SAFE_PUNCTUATION = "-_./=:@%+,"


def check(pattern: str) -> str:
    """The pattern in its normal spelling. Raises `PatternError` unless it is one simple command."""
    if not (words := _words(pattern)):
        raise PatternError(
            f"{pattern!r} is not one simple command; give a program with its words and flags,"
            " such as 'git push --force', and no pipes, redirections or variables"
        )
    return " ".join(map(_quoted, words))


def matches(pattern: str, run: Run) -> bool:
    """Whether a run has the pattern's program, its plain words in order, and all its flags."""
    words = _words(pattern)
    if not words or words[0] != run.program:
        return False
    wanted, wanted_flags = _split(run.program, words[1:])
    plain, flags = _split(run.program, run.words)
    if run.program in HAS_ACTIONS and wanted and not _same_action(run, wanted[0], plain):
        return False
    rest = iter(plain)
    return wanted_flags <= flags and all(word in rest for word in wanted)


def _same_action(run: Run, action: str, plain: list[str]) -> bool:
    """Whether only values of options that are not listed here could come before the action."""
    if run.program == "git" or action not in plain:
        return plain[:1] == [action]
    earlier = plain[: plain.index(action)]
    before = dict(zip(run.words[1:], run.words, strict=False))
    flags = (before.get(word, "") for word in earlier if not word.startswith("+"))
    return all(flag.startswith("--") and "=" not in flag and flag not in SWITCHES for flag in flags)


@lru_cache(maxsize=256)
def _words(pattern: str) -> tuple[str, ...]:
    """A pattern's words, or none if it is not one simple command."""
    try:
        # The extra word is swallowed by a quote left open or a comment.
        script = Scanner(pattern.strip() + " end", Budget()).script()
    except TooComplexError:
        return ()
    found = list(script.words.values())
    if len(found) < 2 or found.pop().bare != "end" or script.outline.strip(b" w"):
        return ()
    if any(word.operator or any(part.kind != "text" for part in word.parts) for word in found):
        return ()
    program, *rest = ("".join(part.text for part in word.parts) for word in found)
    if found[0].assignment() or program.startswith("-") or not basename(program):
        return ()
    return basename(program), *rest


def _quoted(word: str) -> str:
    if word and all(char.isalnum() or char in SAFE_PUNCTUATION for char in word):
        return word
    return "'" + word.replace("'", "'\\''") + "'"


def _split(program: str, words: Sequence[str]) -> tuple[list[str], set[str]]:
    """Plain words, and flags in one spelling. A flag with a value is there with and without it."""
    plain: list[str] = []
    flags: set[str] = set()
    command, valued, rest = program, HAS_ACTIONS.get(program, "").split(), iter(words)
    for word in rest:
        if word == "--":
            plain += rest
        elif word == "-" or not word.startswith("-"):
            if not plain and program in HAS_ACTIONS:
                command = f"{program} {word}"
                valued = [name for name in valued if program != "git" or name.startswith("--")]
                valued += ACTION_OPTIONS.get(command, "").split()
            if command == "git push" and word.startswith("+"):
                flags.add("-f")
                word = word[1:]
            plain.append(word)
        else:
            names, value = _flags(program, word, valued)
            if value is None and names[-1] in valued:
                value = next(rest, None)
            flags.update(names, [] if value is None else [f"{names[-1]}={value}"])
    synonyms = SYNONYMS.get(command, {})
    return plain, {name for flag in flags for name in synonyms.get(flag, "").split() or [flag]}


def _flags(program: str, word: str, valued: list[str]) -> tuple[list[str], str | None]:
    """The flags in one word, and the value it gives the last of them."""
    if word.startswith("--") or program in SINGLE_DASH:
        name, equals, value = word.partition("=")
        name = "-" + name.lstrip("-") if program in SINGLE_DASH else name
        return [name], value if equals else None
    names = []
    for index, letter in enumerate(word[1:], 2):
        names.append("-" + letter)
        if names[-1] in valued or word[index : index + 1] == "=":
            return names, word[index:].removeprefix("=") or None
    return names, None
