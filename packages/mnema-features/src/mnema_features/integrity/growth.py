"""Whether a record has only grown. No I/O."""

from collections.abc import Callable, Iterator, Mapping
from itertools import zip_longest

from mnema.record import canonical
from mnema.record.layout import CHECKPOINTS, PROOF

Read = Callable[[str], bytes | None]


def losses(old: Mapping[str, bytes], read: Read) -> Iterator[tuple[str, int]]:
    """Each file that lost something, with the first line that differs, or 0 if it is gone."""
    for path, then in old.items():
        now = read(path)
        if now is None:
            yield path, 0
        elif not (now.startswith(then) if path.endswith(".jsonl") else now == then):
            folder, _, name = path.rpartition("/")
            if name not in (CHECKPOINTS, PROOF) or not _signed_again(folder, old, read):
                pairs = zip_longest(now.split(b"\n"), then.split(b"\n"))
                yield path, next(number for number, (new, was) in enumerate(pairs, 1) if new != was)


def _signed_again(folder: str, old: Mapping[str, bytes], read: Read) -> bool:
    """Whether a relink signed the same events under another name. Verifying checks by whom."""
    path = f"{folder}/{CHECKPOINTS}"
    try:
        then, now = (canonical.loose(raw or b"") for raw in (old.get(path), read(path)))
        roots = [[signed["contentRoot"] for signed in lines[: len(then)]] for lines in (then, now)]
        return roots[0] == roots[1] and then[0].get("record") != now[0]["record"]
    except (ValueError, LookupError, TypeError):
        return False
