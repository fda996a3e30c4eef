import json

import pytest
import rfc8785
from hypothesis import given
from hypothesis import strategies as st

from mnema.record import canonical

TEXT = st.text(
    'ae"\\/\n\x00\x7f\x85\u00e9\u0301\u2028\u212b\ud7ff\ue000\ufb01\U0001f600', max_size=3
)
NUMBERS = st.integers(-(2**53) + 1, 2**53 - 1) | st.floats(allow_nan=False, allow_infinity=False)
VALUES = st.recursive(
    st.none() | st.booleans() | NUMBERS | TEXT,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXT, inner, max_size=3),
    max_leaves=5,
)


def accepted(raw):
    try:
        canonical.loads(raw)
    except ValueError:
        return False
    return True


@given(VALUES)
def test_a_spelling_is_accepted_only_if_rfc8785_gives_it(value):
    try:
        right = canonical.dumps(value)
    except ValueError:
        right = None
    plain = json.dumps(value, ensure_ascii=False, sort_keys=True, separators=(",", ":"))
    for raw in {plain.encode(), json.dumps(value).encode(), rfc8785.dumps(value), right} - {None}:
        assert accepted(raw) == (raw == right)


@pytest.mark.parametrize(
    "text",
    [
        *("1.0", "-0", "1E3", "NaN", "1e999", "9007199254740993", "9" * 5000, "[1] ", "1 2", ""),
        *('{"b":1,"a":1}', '{"a":1,"a":1}', '{"e\u0301":1,"\u00e9":1}', '"e\u0301"', '"\\u0061"'),
        *('"\\ud800"', '{"\\ud800":1}', '"\\/"', "\ufeff1", '{"\ufb01":1,"\U0001f600":1}'),
        *("[" * 65 + "]" * 65, "[" * 100_000),
    ],
    ids=lambda text: ascii(text[:20]),
)
def test_other_spellings_are_refused(text):
    assert not accepted(text.encode())


def test_edges_that_are_canonical():
    edges = "[" * 64 + "]" * 64, "null", "1e+21", "100000000000000000000", '"\u2028\x85\x7f"'
    assert [text for text in edges if not accepted(text.encode())] == []


def test_an_integer_is_one_up_to_the_largest_that_is_safe():
    numbers = 2**53 - 1, -(2**53) + 1, 2**53, 10**15 - 1
    assert [type(canonical.loads(b"%d" % each)) for each in numbers] == [int, int, float, int]


def test_objects_nest_as_deep_as_lists():
    assert [accepted(b'{"a":' * depth + b"1" + b"}" * depth) for depth in (64, 65)] == [True, False]
    deepest = json.loads('{"a":' * 64 + "1" + "}" * 64)
    assert json.loads(canonical.dumps(deepest)) == deepest
