import json
import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mnema.errors import LimitError, MnemaError
from mnema_features.hosts.formats.jsonc import drop, drop_items, load, put, put_item

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=150)


def ours(item):
    return item in ("ours", "ours too")


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("", {}),
        ("\ufeff \r\n", {}),
        ("// nothing yet", {}),
        ('\ufeff{"a": [1, /* , */], // "b": 2\r\n}', {"a": [1]}),
        (r'{"a": "http://x/*,]\"NaN", "b": "*/"}', {"a": 'http://x/*,]"NaN', "b": "*/"}),
        ('{"a": 1, "a": 2}', {"a": 2}),
        ('{"a": ' + "9" * 5000 + "}", {"a": float("inf")}),
    ],
    ids=lambda case: repr(case)[:30],
)
def test_load(text, value):
    assert load(text) == value


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{\r\n  "a": 1\r\n  "b": 2}', "line 3, column 3: expecting ',' delimiter"),
        ('/* one\ntwo */ {"a": }', "line 2, column 14: expecting value"),
        ('{"a": [,]}', "line 1, column 8: expecting value"),
        ('{"a": [1,,]}', "line 1, column 10: expecting value"),
        ('{"a": NaN}', "line 1, column 7: expecting value"),
        ('{"a": -Infinity}', "line 1, column 7: expecting value"),
        ('{"a": "b', "line 1, column 7: unterminated string"),
        ("{} /* open", "line 1, column 4: unterminated comment"),
        ("{} / 2", "line 1, column 4: extra data"),
        ("\ufeff []", "line 1, column 2: the top value must be an object"),
    ],
)
def test_bad_text_is_refused_by_position(text, message):
    with pytest.raises(MnemaError) as caught:
        load(text)
    assert str(caught.value) == message


def test_nesting_is_limited_to_64():
    assert "a" in load('{"a":' + "[" * 63 + "]" * 63 + "}")
    with pytest.raises(LimitError, match="line 1, column 69: nested more than 64 deep"):
        load('{"a":' + "[" * 100_000)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ('{"a":1}', '{"a":1,"b":{"c":[2]}}'),
        ('{ "a": 1 }', '{ "a": 1, "b": {"c": [2]} }'),
        ("{}\n", '{\n  "b": {\n    "c": [\n      2\n    ]\n  }\n}\n'),
        (
            '{\n    "b": {\n        "a": 1 // why\n    }\n}',
            '{\n    "b": {\n        "a": 1, // why\n'
            '        "c": [\n            2\n        ]\n    }\n}',
        ),
        (
            '\ufeff{\r\n\t"a": 1,\r\n}',
            '\ufeff{\r\n\t"a": 1,\r\n\t"b": {\r\n\t\t"c": [\r\n\t\t\t2,\r\n\t\t],\r\n\t},\r\n}',
        ),
    ],
)
def test_new_text_follows_the_file_and_comes_out_again(before, after):
    assert put(before, ["b", "c"], [2]) == after
    assert drop(after, ["b", "c"]) == before


@pytest.mark.parametrize(
    ("before", "kept"), [("", ""), ("\ufeff", "\ufeff"), ("// mine", "// mine\n")]
)
def test_put_starts_an_object_in_a_text_without_one(before, kept):
    assert put(before, ["a"], 1) == kept + '{\n  "a": 1\n}\n'
    assert drop(before, ["a"]) == before


def test_put_compares_values_as_json():
    text = '{"a": {"x": 1.0, /* kept */ "y": [1]}}'
    assert put(text, ["a"], {"y": [1], "x": 1}) == text
    assert put(text, ["a", "y"], [True]) == text.replace("[1]", "[true]")


def test_put_escapes_only_what_utf8_cannot_hold():
    assert put('{"a":1}', ["a"], "é\udc80") == r'{"a":"é\udc80"}'


def test_edits_act_on_the_last_duplicate():
    assert put('{"a":1,"a":2}', ["a"], 3) == '{"a":1,"a":3}'
    assert drop('{"a":1,"a":2}', ["a"]) == '{"a":1}'


def test_a_member_of_the_wrong_type_is_named():
    text = '{"a": {"b": null}}'
    with pytest.raises(MnemaError, match=r'"a\.b" is not an object'):
        put(text, ["a", "b", "c"], 1)
    with pytest.raises(MnemaError, match=r'"a\.b" is not an array'):
        put_item(text, ["a", "b"], "ours", ours)
    assert drop(text, ["a", "b", "c"]) == drop_items(text, ["a", "b"], ours) == text


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ('{"a": {"b": 1}}', "{}"),
        ('{"a": {"b": 1}, "z": 2}', '{"z": 2}'),
        ('{"a": {/* mine */ "b": 1}}', '{"a": {/* mine */}}'),
        ('{"a": { // mine\n"b": 1}}', '{"a": { // mine\n}}'),
        ('{"a": {"c": 1}, "a": {"b": 1}}', '{"a": {"c": 1}, "a": {}}'),
        ('{"a": {}}', '{"a": {}}'),
    ],
)
def test_drop_prunes_only_what_it_emptied(before, after):
    assert drop(before, ["a", "b"]) == after


def test_put_item_keeps_our_place_and_removes_repeats():
    before = '{"a": [\n  1,\n  "ours too", // note\n  2,\n  "ours"\n]}'
    assert put_item(before, ["a"], "ours", ours) == '{"a": [\n  1,\n  "ours", // note\n  2\n]}'


def test_drop_items_keeps_the_bracket_out_of_a_comment():
    before = '{"a": [ // mine\n  "ours",\n  "ours"]}'
    assert drop_items(before, ["a"], ours) == '{"a": [ // mine\n  ]}'


GAPS = ["", "", " ", "\t", "\n", "\n  ", " \r\n\t", "\r", "/*§,]*/", ' //§"} \n', "/*§\n*/ "]
keys = st.sampled_from(["a", "b", "é/", ""])
scalars = st.sampled_from([None, True, 0, 1.5, "ours", "ours too", '//"\\', "/*,]"])
values = st.recursive(
    scalars,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(keys, inner, max_size=3),
    max_leaves=6,
)
objects = st.dictionaries(keys, values, min_size=1, max_size=3)
randoms = st.randoms(use_true_random=True)


def scatter(value, random):
    """Write a value with white space, comments and trailing commas wherever they may go."""

    def gap():
        return "".join(random.choices(GAPS, k=random.randrange(3)))

    def write(value):
        if isinstance(value, dict):
            ends = "{}"
            parts = [f"{write(key)}:{write(item)}" for key, item in value.items()]
        elif isinstance(value, list):
            ends, parts = "[]", [write(item) for item in value]
        else:
            return gap() + json.dumps(value) + gap()
        comma = random.choice(["", ","]) if parts else ""
        return gap() + ends[0] + ",".join(parts) + comma + gap() + ends[1] + gap()

    return random.choice(["", "\ufeff"]) + write(value)


@seeded
@given(objects, values, randoms)
def test_put_then_drop_restores_the_text(inner, value, random):
    text = scatter({"a": inner}, random)
    edited = put(text, ["a", "new", "key"], value)
    assert load(edited) == {"a": {**inner, "new": {"key": value}}}
    assert put(edited, ["a", "new", "key"], value) == edited
    assert drop(edited, ["a", "new", "key"]) == text


@seeded
@given(st.lists(values.filter(lambda item: not ours(item)), min_size=1, max_size=3), randoms)
def test_put_item_then_drop_items_restores_the_text(items, random):
    text = scatter({"a": items}, random)
    edited = put_item(text, ["a"], "ours", ours)
    assert load(edited) == {"a": [*items, "ours"]}
    assert drop_items(edited, ["a"], ours) == text


@seeded
@given(st.dictionaries(keys, values, max_size=3), keys, values, randoms)
def test_member_edits_change_one_member(top, key, value, random):
    text = scatter(top, random)
    assert load(put(text, [key], value)) == {**top, key: value}
    assert load(drop(text, [key])) == {name: top[name] for name in top if name != key}


@seeded
@given(st.lists(st.sampled_from(["ours", "ours too", 1]), max_size=5), randoms)
def test_item_edits_keep_other_items_and_comments(items, random):
    text = scatter({"a": items}, random)
    others = [item for item in items if not ours(item)]
    place = next((at for at, item in enumerate(items) if ours(item)), len(items))
    edited, emptied = put_item(text, ["a"], "ours", ours), drop_items(text, ["a"], ours)
    assert load(edited) == {"a": [*others[:place], "ours", *others[place:]]}
    assert load(emptied).get("a", []) == others
    assert edited.count("§") == emptied.count("§") == text.count("§")


def test_a_five_megabyte_file_is_quick():
    project = {"history": [{"display": "a // prompt, " * 8, "pasted": {}}] * 10, "trusted": True}
    text = "// big\n" + json.dumps({"projects": {f"/{n}": project for n in range(2800)}}, indent=2)
    assert len(text) > 5_000_000
    started = time.process_time()
    assert drop(put(text, ["projects", "/7", "new"], 1), ["projects", "/7", "new"]) == text
    assert time.process_time() - started < 5
