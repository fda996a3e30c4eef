"""The person's private list: names that are never to be recorded in a note or in public."""

from collections.abc import Sequence

from attrs import frozen

from mnema.sdk import files, privacy


@frozen
class PrivateNames:
    """The private list, and the file that holds it."""

    file: str
    names: list[str]


def edit_names(add: Sequence[str] = (), remove: Sequence[str] = ()) -> PrivateNames:
    """The list, after adding and removing some names."""
    file, names = privacy.names_file(), privacy.names()
    if add or remove:
        removed = {name.strip().casefold() for name in remove}
        wanted = dict.fromkeys(" ".join(name.split()) for name in (*names, *add))
        names = [name for name in wanted if name and name.casefold() not in removed]
        files.replace(file, "".join(f"{name}\n" for name in names).encode(), mode=0o600)
    return PrivateNames(file, names)
