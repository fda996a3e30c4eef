"""Registers `mnema switch`, and a check for `mnema doctor`."""

from collections.abc import Callable

from mnema.plugin import Check, Command, hookimpl


@hookimpl
def mnema_register_commands(register: Callable[[Command], None]) -> None:
    register(Command("switch", f"{__package__}.cli:switch", "Record", 60))


@hookimpl
def mnema_register_checks(register: Callable[[Check], None]) -> None:
    register(Check("doctor", f"{__package__}.checks:guarding_channels"))
