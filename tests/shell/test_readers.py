"""Commands that their text alone shows to be reads."""

import pytest

from mnema_shell.readers import only_reads


@pytest.mark.parametrize(
    "command",
    ["ls", "cd src && grep -r 'a b' . 2>/dev/null | head", "git status\nmnema doctor 2>&1"],
)
def test_a_plain_read_is_told(command):
    assert only_reads(command)


@pytest.mark.parametrize(
    "command",
    [
        "make",
        "git",
        "git reset --hard",
        "ls; rm a",
        "ls & rm a",
        "ls\nrm a",
        "ls > a",
        "ls >/dev/null.txt",
        "ls >&2x",
        "cat $(rm a)",
        "cat `rm a`",
        "git diff --output=a",
        "rg --pre rm a",
    ],
)
def test_anything_else_may_write(command):
    assert not only_reads(command)
