"""The violations that were last stopped at each path, so that a person can approve just those.

They are disposable, and kept out of the record, since a match may be a credential.
"""

import json
import os
from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

from mnema.sdk import Ruling, files, places, wording


class Held(NamedTuple):
    """A violation: the id under which it is approved, and what it is, in words."""

    id: str
    said: str


def note(rulings: Iterable[Ruling]) -> None:
    """Remember the violations in some rulings, in place of the earlier ones at their paths."""
    by_file: dict[str, list[Held]] = {}
    for ruling in (ruling for ruling in rulings if ruling.violations):
        said = (f"{wording.named(one.rule.item)}: {one}" for one in ruling.violations)
        held = map(Held, ruling.approval_ids(), said)
        by_file.setdefault(_file(ruling.project.root, ruling.target), []).extend(held)
    for file, violations in by_file.items():
        with suppress(OSError):
            files.write(file, json.dumps(violations).encode(), sync=False, mode=0o600)


def at(root: str, path: str) -> list[Held]:
    """What was last stopped at a path, given as its project spells it."""
    try:
        return [Held(*row) for row in json.loads(files.read(_file(root, path)) or b"[]")]
    except (OSError, ValueError, TypeError):
        return []


def _file(root: str, path: str) -> str:
    return places.state("sessions", f"held-{files.slug(os.path.join(root, path))}")
