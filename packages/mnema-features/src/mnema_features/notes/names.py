"""The person's private list: names that are never to be recorded in a note or in public."""

from collections.abc import Sequence
from typing import NamedTuple

from mnema.sdk import Actor, files, privacy


class Names(NamedTuple):
    file: str
    names: list[str]


def edit(actor: Actor, add: Sequence[str] = (), remove: Sequence[str] = ()) -> Names:
    names = privacy.names()
    if add or remove:
        gone = {each.strip().casefold() for each in remove}
        wanted = dict.fromkeys(" ".join(each.split()) for each in (*names, *add))
        names = [each for each in wanted if each and each.casefold() not in gone]
        files.replace(privacy.names_file(), "".join(f"{e}\n" for e in names).encode(), mode=0o600)
    return Names(privacy.names_file(), names)
