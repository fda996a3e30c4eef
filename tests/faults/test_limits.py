"""Input past a limit is refused by name, in little memory; large ordinary input is not."""

import os

import pytest

from faults import linux
from forge import extend
from workshop import SCRIPTS, Clone, said

CAP = 512 << 20
HUGE = 64 << 30

pytestmark = linux


class Capped(Clone):
    def run(self, program, *args, **options):
        limited = f'ulimit -v {CAP >> 10} && exec "$@"'
        return super().run("sh", "-c", limited, "sh", SCRIPTS / program, *args, **options)


@pytest.fixture
def capped(guarded):
    return Capped(guarded.root, guarded.person)


def test_a_huge_text_field(capped, tmp_path):
    (body := tmp_path / "body").touch()
    os.truncate(body, HUGE)
    done = capped.run("mnema", "memory", "--body-file", body)
    assert done.code == 1, done
    assert "64 KiB" in done.err, done


@pytest.mark.parametrize(
    ("name", "named"),
    [("000001.jsonl", "1 MiB"), ("checkpoints.jsonl", "1 MiB"), ("tailproof.json", "1 MiB")],
)
def test_a_huge_sparse_file_in_a_tail(capped, name, named):
    file = capped.segments()[0].with_name(name)
    os.truncate(file, HUGE)
    try:
        for command in (["verify"], ["memory", "Words"]):
            done = capped.run("mnema", *command)
            assert done.code == 1, done
            assert named in done.out + done.err, done
        reply = capped.before_write("free.py")
        assert reply.decision == "deny"
        assert named in reply.reason
    finally:
        file.unlink()


@pytest.mark.parametrize("depth", [65, 400_000])
def test_a_stored_line_nested_too_deep(capped, depth):
    extend(capped.segments()[0], b"[" * depth + b"]" * depth + b"\n")
    done = capped.run("mnema", "verify")
    assert done.code == 1, done
    assert "64 deep" in done.out + done.err, done
    assert "64 deep" in capped.before_write("free.py").reason


@pytest.mark.parametrize(
    ("opening", "unit", "times", "named"),
    [
        (b'"', b"x", 65 << 20, "64 MiB"),
        (b"", b"[", 30 << 20, "64 deep"),
        (b"[", b"{},", 15 << 20, "memory"),
    ],
)
def test_a_payload_too_large_to_read(capped, opening, unit, times, named):
    done = capped.run("mnema-hook", "claude", stdin=b'{"a":' + opening + unit * times + b"0]}")
    assert done.code == 2, done
    assert named in done.err, done


def test_a_large_write_and_a_long_prompt_are_ordinary(capped):
    def write(path):
        given = {"file_path": str(capped / path), "content": "a = {[1]: 'caf\u00e9'}\n" * 560_000}
        return said(capped.hook("pre-write", tool_input=given))

    assert not any(write("free.py"))
    assert "ADR-1" in write("src/billing/a.py").reason
    capped.mnema("memory", "Refunds take a week.", "--recall", "refunds")
    pasted = "What about refunds?\n" + "".join(f"line {n} of a log\n" for n in range(55_000))
    reply = said(capped.hook("prompt-submit", prompt=pasted))
    assert "take a week" in reply.text
    assert reply.warning == ""
