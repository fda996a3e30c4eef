"""The released commands, tools and Python API are all still there. Additions pass."""

import pytest

from released import interface, pinned


@pytest.mark.parametrize(
    ("pin", "describe"),
    [
        ("commands", interface.commands),
        ("tools", interface.tools),
        ("python", interface.python_api),
    ],
)
def test_released_interface_holds(pin, describe):
    assert "\n".join(interface.breaks(pinned(pin), describe())) == ""


def test_a_released_tuple_still_unpacks():
    released, current = pinned("python"), interface.python_api()
    tuples = [name for name, members in released.items() if {"base": "tuple"} in members.values()]

    assert "mnema.plugin.BeforeWrite" in tuples
    assert {name: len(current[f"{name}()"]) for name in tuples} == {
        name: len(released[f"{name}()"]) for name in tuples
    }


SCOPE = {"takes": "text", "choices": ["public", "private"], "default": "public"}


@pytest.mark.parametrize(
    ("flags", "complaint"),
    [
        ({"--tree": SCOPE}, "--scope is gone"),
        ({"--scope": SCOPE | {"takes": "nothing"}}, "takes was"),
        ({"--scope": SCOPE | {"choices": ["public"]}}, "choices was"),
        ({"--scope": SCOPE | {"default": "private"}}, "default was"),
        ({"--scope": SCOPE | {"required": True}}, "required was"),
        ({"--scope": SCOPE, "--why": {"required": True}}, "--why is new and required"),
        ({"--scope": SCOPE, "-w": {"required": True, "spelling_of": "--why"}}, "-w is new and"),
    ],
)
def test_a_break_is_found(flags, complaint):
    (found,) = interface.breaks({"link": {"--scope": SCOPE}}, {"link": flags})
    assert complaint in found


def test_an_addition_is_no_break():
    flags = {"--scope": SCOPE | {"choices": ["public", "private", "team"]}, "--why": {}}
    assert not list(interface.breaks({"link": {"--scope": SCOPE}}, {"link": flags, "new": {}}))
