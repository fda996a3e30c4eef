"""A person's approvals of a stack's hooks, each kept with the script that was read.

mnema neither runs a hook nor gives it to a host. A person may point a host at the kept script.
"""

from typing import Any

from attrs import frozen

from mnema.sdk import Actor, MnemaError, text, writers_lock
from mnema_stacks import disk, names, receipts, shapes
from mnema_stacks.installs import Install
from mnema_stacks.stacks import Stack, hash_of


@frozen
class HookState:
    """A hook is "off", "on", "stale" once the stack has changed, or "altered" once the script has.

    `script` is the file that was kept for it.
    """

    stack: str
    name: str
    event: str
    state: str
    script: str | None = None


@frozen
class Offer:
    """What a person reads before enabling a hook."""

    name: str
    event: str
    description: str
    file: str
    script: bytes
    digest: str


def states(install: Install) -> list[HookState]:
    """The hooks that the receipt declares, and any other that is still approved."""
    tree, receipt = install.target.personal_tree, install.receipt
    declared = {hook.name: hook for hook in (receipt.hooks if receipt else ())}
    digest, approved = _read(install)
    found = []
    for name in dict.fromkeys([*declared, *approved]):
        hook, state, script = declared.get(name), "off", None
        if name in approved:
            path = install.target.script(install.name, approved[name]["file"])
            hash = approved[name]["sha256"]
            data, script = disk.read(tree, path), disk.join(tree, path)
            is_current = hook and receipt and (digest, hash) == (receipt.digest, hook.sha256)
            is_whole = data is not None and hash_of(data) == hash
            state = "stale" if not is_current else "on" if is_whole else "altered"
        found.append(HookState(install.name, name, hook.event if hook else "", state, script))
    return found


def offer(install: Install, name: str, source: Stack | None) -> Offer:
    """A hook's script, from a source or the kept copy. It must be of the adopted version."""
    if not install.target.scope:
        raise MnemaError("a stack installed with --to has no tree to keep an approval in")
    if not (stack := source or install.copy):
        raise MnemaError(f"no copy of {install.name} is kept; give its source with --from")
    if not install.adoption or stack.digest != install.adoption.digest:
        raise MnemaError(
            f"that is not the version of {install.name} that was adopted; give --from the source "
            "that it was added from"
        )
    for hook in (hook for hook in stack.manifest.hooks if hook.name == name):
        script = stack.files[hook.file]
        return Offer(name, hook.event, hook.description, hook.file, script, stack.digest)
    raise _unknown(install, name)


def enable(actor: Actor, install: Install, offered: Offer) -> HookState:
    """Keep the approval of a script that the person has read."""
    actor.must_be_person("Enabling a stack's hook", install.command("enable", offered.name))
    tree, script = install.target.personal_tree, install.target.script(install.name, offered.file)
    with writers_lock(), disk.Changes() as changes:
        digest, approved = _read(install)
        if digest != offered.digest:
            for name in approved:
                withdraw(install, name, changes)
            approved = {}
        approved[offered.name] = {"file": offered.file, "sha256": hash_of(offered.script)}
        changes.put(tree, script, offered.script)
        stored = receipts.as_json({"digest": offered.digest, "hooks": approved})
        changes.put(tree, install.target.approvals(install.name), stored)
    return HookState(install.name, offered.name, offered.event, "on", disk.join(tree, script))


def disable(actor: Actor, install: Install, name: str) -> HookState:
    """Take an approval back, and delete its script."""
    actor.must_be_person("Disabling a stack's hook", install.command("disable", name))
    for hook in (hook for hook in states(install) if hook.name == name):
        with writers_lock(), disk.Changes() as changes:
            withdraw(install, name, changes)
        return HookState(install.name, name, hook.event, "off")
    raise _unknown(install, name)


def withdraw(install: Install, name: str, changes: disk.Changes) -> None:
    tree = install.target.personal_tree
    digest, approved = _read(install)
    if not (hook := approved.pop(name, None)):
        return
    if all(other["file"] != hook["file"] for other in approved.values()):
        changes.delete(tree, install.target.script(install.name, hook["file"]))
    if approved:
        stored = receipts.as_json({"digest": digest, "hooks": approved})
        changes.put(tree, install.target.approvals(install.name), stored)
    else:
        changes.delete(tree, install.target.approvals(install.name))


def _read(install: Install) -> tuple[str, dict[str, Any]]:
    """The digest that was approved, and each hook's file and hash. A damaged file approves none."""
    tree, file = install.target.personal_tree, install.target.approvals(install.name)
    if not tree or (data := disk.read(tree, file)) is None:
        return "", {}
    try:
        stored = shapes.load_json(data, file)
        shapes.check(stored, {"digest": str, "hooks": dict}, file)
        for hook in stored["hooks"].values():
            shapes.check(hook, {"file": str, "sha256": str}, file)
            names.check_path(hook["file"])
    except MnemaError:
        return "", {}
    return stored["digest"], stored["hooks"]


def _unknown(install: Install, name: str) -> MnemaError:
    return MnemaError(
        f"{install.name} has no hook {text.line(name, 80)!r}; see `{install.command('show')}`"
    )
