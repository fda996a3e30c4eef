"""Targets for what a stack's publisher, or anyone who can commit, may hand to `mnema stack`."""

import contextlib
import gzip
import ntpath
import posixpath

from mnema.errors import MnemaError
from mnema_stacks import archive, copies, manifests, parts, receipts, stacks
from stacks.publishing import SKILL, WITH_HOOK, decision, files, tar

SMALL = {"stack.json": files()["stack.json"], "LICENSE": b"", SKILL: files()[SKILL]}


def stack_archive(data):
    """An archive is refused, or gives a stack that stays in its folder and survives being kept."""
    try:
        stack = stacks.read(archive.unpack(_with_checksums(data), "the archive"))
    except MnemaError:
        return
    for path in stack.hashes:
        assert posixpath.normpath(f"/top/{path}") == f"/top/{path}"
        assert ntpath.normpath(ntpath.join("C:\\top", path)).startswith("C:\\top\\")
    assert copies.read(copies.pack(stack), {stack.digest}) == stack


def _with_checksums(data):
    """Random changes would seldom get past a header's checksum."""
    blocks = [data[at : at + 512] for at in range(0, len(data), 512)]
    return b"".join(
        b"%b%06o\0 %b" % (block[:148], sum(block[:148] + block[156:]) + 256, block[156:])
        if block[257:262] == b"ustar"
        else block
        for block in blocks
    )


def archive_seeds():
    named = tar(SMALL | {"skills/review/\u00e9": b"a"}).rstrip(b"\0") + bytes(1024)
    return [named, gzip.compress(tar(files(WITH_HOOK)))]


def stack_text(data):
    """Each reader of JSON or front matter gives a result or a MnemaError."""
    with contextlib.suppress(MnemaError):
        manifests.read(data)
    for read in (parts.skill, parts.subagent):
        with contextlib.suppress(MnemaError):
            assert read("review", data).name == "review"
    with contextlib.suppress(MnemaError):
        assert len(parts.decision("review", data).fingerprint) == 16
    with contextlib.suppress(MnemaError):
        assert receipts.read(data, "kit").installed_as == "kit"


def text_seeds():
    stack = stacks.read(held := files(WITH_HOOK))
    receipt = receipts.of(stack, "kit", {f".claude/{SKILL}": b""}).dumps()
    rule = decision("A", '["\\U0001F600", {a: b}]').encode()
    subagent = held["agents/critic.md"].replace(b"critic", b"review")
    return [held["stack.json"], held[SKILL], subagent, rule, receipt]
