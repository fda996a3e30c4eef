"""Registers `mnema key`, and a check for `mnema doctor`."""

from collections.abc import Callable

from mnema.plugin import Check, Command, hookimpl


@hookimpl
def mnema_register_commands(register: Callable[[Command], None]) -> None:
    register(Command("key", f"{__package__}.cli:key", "Keys"))


@hookimpl
def mnema_register_checks(register: Callable[[Check], None]) -> None:
    register(Check("doctor", f"{__package__}.checks:signing_key"))
