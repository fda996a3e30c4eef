"""Registers `mnema key github`, `mnema key sigstore` and `mnema key ssh`."""

from collections.abc import Callable

from mnema.plugin import Command, hookimpl


@hookimpl
def mnema_register_commands(register: Callable[[Command], None]) -> None:
    for service in ("github", "sigstore", "ssh"):
        register(Command(f"key {service}", f"{__package__}.cli:{service}"))
