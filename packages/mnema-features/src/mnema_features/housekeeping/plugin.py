"""Sweeps the mnema home when a session opens, and registers checks for `mnema doctor`."""

from collections.abc import Callable

from mnema.plugin import Check, Context, hookimpl
from mnema_features.housekeeping import sweep


@hookimpl
def mnema_register_checks(register: Callable[[Check], None]) -> None:
    for name in ("home_is_writable", "unused_indexes"):
        register(Check("doctor", f"{__package__}.checks:{name}"))


@hookimpl(advisory=True)
def mnema_session_open(context: Context) -> None:
    if not context.dry_run:
        sweep.daily()
