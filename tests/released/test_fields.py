"""Each command's and tool's JSON keeps its released keys and their types. Additions pass."""

import pytest

from released import fields, interface, pinned, scenario


def test_results_keep_their_fields_and_the_scenario_misses_nothing(tmp_path):
    # One test, since each pytest-xdist worker would run a shared fixture's scenario again.
    current = fields.describe(scenario.results(tmp_path))

    broken = [
        f"{name}: {found}"
        for name, released in pinned("fields").items()
        for found in fields.breaks(released, current.get(name, {}))
    ]
    assert "\n".join(broken) == ""

    with_json = {name for name, flags in interface.commands().items() if "--json" in flags}
    missing = (with_json | interface.tools().keys()) - current.keys()
    assert not missing, "call these in scenario.py"


@pytest.mark.parametrize(
    ("result", "complaints"),
    [
        ({"rules": [{"id": "a", "label": "ADR-1"}], "more": 1}, []),
        ({"rules": [{"key": "a"}]}, [".rules[].id is gone"]),
        ({"rules": [{"id": 1}]}, [".rules[].id was string, and is integer"]),
        ({"rules": None}, [".rules was object[], and is null", ".rules[].id is gone"]),
    ],
)
def test_only_a_lost_key_or_another_type_is_a_break(result, complaints):
    described = fields.describe([("old", {"rules": [{"id": "a"}]}), ("new", result)])
    assert list(fields.breaks(described["old"], described["new"])) == complaints
