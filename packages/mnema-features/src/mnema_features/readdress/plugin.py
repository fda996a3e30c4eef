"""Registers `mnema readdress`, and the checks that notice a rename."""

from collections.abc import Callable

from mnema.plugin import Check, Command, hookimpl


@hookimpl
def mnema_register_commands(register: Callable[[Command], None]) -> None:
    register(Command("readdress", f"{__package__}.cli:readdress", "Record"))


@hookimpl
def mnema_register_checks(register: Callable[[Check], None]) -> None:
    register(Check("doctor", f"{__package__}.checks:dead_addresses"))
    register(Check("ci", f"{__package__}.checks:renamed_in_change"))
