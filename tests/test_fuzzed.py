"""The fuzz targets without atheris, and what fuzzing them has found."""

import random

import pytest

from fuzz.targets import TARGETS

EXPORT = b"---\nmnema-id: a\n---\n# %b\n<!-- mnema:rationale -->\n%b\n<!-- /mnema:rationale -->\n"


def spliced(chance, seeds):
    """A seed in which a short stretch gives way to a stretch of another, or to any byte."""
    data, other = chance.choice(seeds), chance.choice(seeds)
    at, start = chance.randrange(len(data)), chance.randrange(len(other))
    new = chance.choice([other[start : start + chance.randrange(12)], chance.randbytes(1)])
    return data[:at] + new + data[at + chance.randrange(4) :]


@pytest.mark.parametrize("name", TARGETS)
def test_target_keeps_its_promise(name):
    target, seeds = TARGETS[name][0], TARGETS[name][1]()
    chance = random.Random(0)
    for data in seeds + [spliced(chance, seeds) for _ in range(200)]:
        target(data)


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("toml", b"servers.a.b = 1\nc = 'd'\n[e]\n"),
        ("yaml", b"~"),
        ("yaml", b"servers:\n  a: &b\n    d: *b\n"),
        ("yaml", b"servers: {a: &b {d: *b}}\n"),
        ("yaml", b"servers: {a: &b [*b]}\n"),
        ("yaml", b"a: &a\n  b: 1\nservers: *a\n"),
        ("yaml", b"a: !!timestamp soon\n"),
        ("yaml", b"a: !!bool perhaps\n"),
        ("adr", b"---\nmnema-id: a\n---\n# A\n<!-- mnema:rationale -->"),
        ("adr", EXPORT % (b"A", b" ")),
        ("adr", EXPORT % (b" ", b"B")),
        ("block", b"a\r"),
        ("draft", b"# Title <!-- MNEMA: a -->"),
        pytest.param("shown", b"*" * 2000 + b"a" + b"*" * 2000, id="shown-deep-emphasis"),
    ],
)
def test_what_fuzzing_found(name, data):
    TARGETS[name][0](data)
