"""Reads CODEOWNERS as rules that ask for a person."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from mnema.sdk import MnemaError, Terms, paths, rels
from mnema_features.adopt.guards import Guard, Inferred
from mnema_features.adopt.repository import Repository

# In the order in which the forges look.
PLACES = (".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS", ".gitlab/CODEOWNERS")
SECTION = re.compile(r"\^?\[[^\]]+\](?:\[\d+\])?((?:\s.*)?)")
WORD = re.compile(r"(?:\\.|\S)+")


class Entry(NamedTuple):
    """A line of the file. With `exact`, its address does not cover what lies deeper."""

    address: str
    exact: bool
    owners: tuple[str, ...]


def find(repository: Repository) -> str | None:
    """The CODEOWNERS file that counts."""
    return next((path for path in PLACES if path in repository.own_files), None)


def decisions(repository: Repository) -> list[Inferred]:
    """A decision for each set of owners. One that owns everything would only ask at every write."""
    if not (path := find(repository)):
        raise MnemaError(f"there is no {' or '.join(PLACES)}; leave out --codeowners")
    entries = list({one.address: one for one in _entries(repository.text(path))}.values())
    by_owners: dict[tuple[str, ...], list[Guard]] = defaultdict(list)
    for place, entry in enumerate(entries):
        if entry.owners and entry.address != "." and repository.covered(entry.address):
            spared = tuple(
                later.address for later in entries[place + 1 :] if _overrides(later, entry)
            )
            terms = Terms(entry.address, excepted=spared, exact=entry.exact)
            by_owners[entry.owners].append(Guard(rels.ASKS, terms))
    return [_decision(path, ", ".join(owners), guards) for owners, guards in by_owners.items()]


def _decision(path: str, owners: str, guards: list[Guard]) -> Inferred:
    title = f"Ask before changing code owned by {owners}"
    return Inferred("codeowners", path, title, f"{path} has {owners} review these paths.", guards)


def _entries(written: str) -> Iterator[Entry]:
    section_owners: tuple[str, ...] = ()
    for line in written.split("\n"):
        line = re.split(r"(?:^|\s)#", line)[0].strip()
        if section := SECTION.fullmatch(line):
            section_owners = tuple(sorted(section[1].split()))
        elif line and not line.startswith("!"):
            pattern, *owners = WORD.findall(line)
            pattern = re.sub(r"\\(.)", r"\1", pattern)
            owned_by = tuple(sorted(owners)) or section_owners
            yield Entry(_address(pattern), pattern.endswith("/*"), owned_by)


def _address(pattern: str) -> str:
    """A pattern with no slash but a last one matches at any depth, as in `.gitignore`."""
    if pattern.strip("/") in ("", "**") or pattern in ("*", "**/*"):
        return "."
    anywhere = "/" not in pattern.rstrip("/")
    return paths.spell(paths.split(f"**/{pattern}" if anywhere else pattern.removesuffix("/**")))


def _overrides(later: Entry, entry: Entry) -> bool:
    is_within = paths.covers(paths.split(entry.address), paths.split(later.address))
    return is_within and later.owners != entry.owners and not (entry.exact or later.exact)
