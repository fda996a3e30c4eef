"""The names and paths that a stack may use. Each must mean the same on every system."""

import re
import unicodedata
from collections.abc import Iterable

from mnema.sdk import MnemaError, text
from mnema_stacks.limits import MAX_PATH_BYTES

is_name = re.compile(r"(?=.{1,64}\Z)[a-z0-9]+(?:-[a-z0-9]+)*").fullmatch
is_version = re.compile(r"[0-9A-Za-z][0-9A-Za-z.+-]{0,63}").fullmatch
is_digest = re.compile(r"[0-9a-f]{64}").fullmatch

WINDOWS_DEVICE = re.compile(
    r"(?i)(?:con|conin\$|conout\$|prn|aux|nul|(?:com|lpt)[\d¹²³]) *(?:\.|\Z)"
)
GIT_FOLDERS = (".git", "git~1")


def check_name(name: str, what: str) -> str:
    """The name of a stack, skill, subagent or decision. Raises MnemaError if it is unfit."""
    if not is_name(name):
        raise MnemaError(
            f"{what} is {text.line(name, 80)!r}; use up to 64 lower-case letters and digits, with "
            "single hyphens between them"
        )
    return name


def check_path(path: str) -> None:
    """Raise unless a path stays in its folder, and every system can hold it."""
    if why := path_problem(path):
        raise MnemaError(f"the path {text.line(path, 120)!r} {why}; rename it or take it out")


def path_problem(path: str) -> str | None:
    parts = path.split("/")
    if len(path.encode("utf-8", "replace")) > MAX_PATH_BYTES:
        return f"is over the limit of {MAX_PATH_BYTES} bytes"
    if {"", ".", ".."} & {*parts}:
        return "is absolute, or has an empty, `.` or `..` part"
    if any(char in "\n\t" or text.hidden(char) for char in path):
        return "has a control or hidden character, or is not UTF-8"
    if path != unicodedata.normalize("NFC", path):
        return "is not in Unicode's NFC form"
    if any(char in '\\<>:"|?*' for char in path) or any(map(_fails_on_windows, parts)):
        return "cannot be a file's name on Windows"
    if any(part.lower() in GIT_FOLDERS for part in parts):
        return "names git's own folder"
    return None


def check_paths(paths: Iterable[str]) -> None:
    """Check each path, and that no two are one file or folder on a disk that ignores case."""
    seen: dict[str, str] = {}
    for path in paths:
        check_path(path)
        folders = [path[: at + 1] for at, char in enumerate(path) if char == "/"]
        for own in (*folders, path):
            if (other := seen.setdefault(own.rstrip("/").casefold(), own)) != own:
                raise MnemaError(f"{other} and {own} would be one file on some disks; rename one")


def _fails_on_windows(part: str) -> bool:
    return part.endswith((".", " ")) or bool(WINDOWS_DEVICE.match(part))
