"""Reads the two paths of `mnema readdress`, of which the old one is usually gone."""

import os

from mnema.sdk import MnemaError, Project, content, paths, text
from mnema.sdk.addresses import in_own_checkout, locate
from mnema_features.readdress.plan import path_links
from mnema_features.readdress.rename import Rename, addresses_of, is_within


def read(project: Project, old: str, new: str, cwd: str) -> Rename:
    """The rename that was meant. Paths count from `cwd`, unless they only fit the project's root.

    So the command that `doctor` prints, whose paths count from the root, works in any folder.
    """
    old, new = content("old path", old), content("new path", new)
    if "\0" in old + new:
        raise MnemaError("a path holds a NUL character; remove it")
    here = Rename(_address(project.require(), old, cwd), _address(project, new, cwd))
    root = Rename(_from_root(old) or here.old, _from_root(new) or here.new)
    if here == root:
        return here
    links = path_links(project, project.trees("public", "private"))
    named = {address for _, link in links for address in addresses_of(project, link)}

    def is_there(address: str) -> bool:
        return os.path.lexists(os.path.join(project.root, *paths.stem(paths.split(address))))

    def fit(rename: Rename) -> tuple[bool, bool, bool]:
        is_named = any(is_within(address, rename.old) for address in named)
        return is_there(rename.new), not is_there(rename.old), is_named

    return max(here, root, Rename(here.old, root.new), key=fit)


def _address(project: Project, typed: str, cwd: str) -> str:
    whole = locate(project, typed, cwd)
    for spelling in (whole, os.path.realpath(whole)):
        if (parts := paths.segments(in_own_checkout(project, spelling), project.root)) is not None:
            return paths.spell(parts)
    raise MnemaError(
        f"{text.line(typed)} is outside the project at {project.root}; give a path in it"
    )


def _from_root(typed: str) -> str | None:
    """The address if it counts from the root. None where it says where it counts from."""
    parts = paths.nfc(typed).replace(os.sep, "/").split("/")
    if os.path.isabs(typed) or parts[0] in (".", "~") or ".." in parts:
        return None
    return paths.spell(paths.split("/".join(parts)))
