"""Finds the installed plugins with pluggy, checks them, and notes who implements what."""

import os
import sys
from importlib.metadata import EntryPoint, entry_points
from importlib.util import find_spec
from typing import Any

import pluggy

from mnema.hosts import launcher
from mnema.hosts.host import Host, Site
from mnema.plugins import specs
from mnema.plugins.cache import MARK, Plan


class Manager(pluggy.PluginManager):
    """Accepts mnema's own marker, which spares a plugin the import of pluggy, beside pluggy's."""

    def parse_hookimpl_opts(self, plugin: object, name: str) -> Any:
        if name.startswith("mnema_") and getattr(getattr(plugin, name), MARK, False):
            return {}
        return super().parse_hookimpl_opts(plugin, name)


def scan(disabled: list[str]) -> tuple[Plan, list[str]]:
    """The plan, and the source files that it depends on."""
    plan: Plan = {"hooks": {}, "hosts": {}, "wiring": {}, "broken": {}}
    manager, sources, targets = _manager(), [specs.__file__], dict[str, str]()
    for point in sorted(entry_points(group="mnema"), key=lambda each: each.name):
        ours = point.module.startswith("mnema.")
        if (point.name in disabled and not ours) or point.value in targets.values():
            continue
        name = point.name if point.name not in targets else point.value
        try:
            plugin = point.load()
            hosts = _check(plugin)
            wiring = {file: list(each.off_switches) for each in hosts for file in _wiring(each)}
            manager.register(plugin, name)
        except (Exception, SystemExit) as error:
            plan["broken"][name] = f"{type(error).__name__}: {error}"
        else:
            targets[name] = point.value
            plan["wiring"] |= wiring
            for host in hosts:
                facts = point.value, list(host.shell_variables), host.client, host.session_variable
                plan["hosts"].setdefault(host.name, facts)
        sources += _source(point)
    for hook, caller in vars(manager.hook).items():
        plan["hooks"][hook] = [
            (impl.plugin_name, targets[impl.plugin_name], list(impl.argnames))
            for impl in reversed(caller.get_hookimpls())
        ]
    return plan, sources


def _manager() -> Manager:
    manager = Manager("mnema")
    manager.add_hookspecs(specs)
    return manager


def _check(plugin: object) -> list[Host]:
    """Try a plugin alone, so that its fault is its own. Returns the hosts it offers."""
    trial, hosts = _manager(), list[Host]()
    trial.register(plugin)
    trial.check_pending()
    for hook, caller in vars(trial.hook).items():
        for impl in caller.get_hookimpls():
            if impl.wrapper or impl.hookwrapper or not hasattr(plugin, hook):
                raise TypeError(f"{hook} must be a plain function of that name")
    trial.hook.mnema_register_hosts(register=hosts.append)
    if not all(host.name and host.title for host in hosts):
        raise TypeError("a host needs a name and a title")
    return hosts


def _wiring(host: Host) -> list[str]:
    sites = [
        Site(scope, os.devnull, launcher.hook(host.name), launcher.SERVER)
        for scope in ("project", "user")
    ]
    return [
        each.file
        for site in sites
        for each in host.settings(site)
        if launcher.HOOK in str(each.value)
    ]


def _source(point: EntryPoint) -> list[str]:
    if module := sys.modules.get(point.module):
        return [module.__file__] if getattr(module, "__file__", None) and module.__file__ else []
    try:
        spec = find_spec(point.module)
    except Exception:
        return []
    return [spec.origin] if spec and spec.origin else []
