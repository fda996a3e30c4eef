"""Whether a record has only grown. No I/O."""

from collections.abc import Callable, Iterator, Mapping
from itertools import zip_longest

from mnema.record import canonical
from mnema.record.layout import CHECKPOINTS, PROOF, is_segment
from mnema.sdk import Entry
from mnema_features.integrity.reissue import LEFT_OUT, PRUNED, entries_in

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


def reissued(old: Mapping[str, bytes], new: Mapping[str, bytes | None]) -> set[str]:
    """The tails that are gone, and whose events another tail holds and says that it does."""
    gone = {_tail(path) for path in old if path not in new} - set(map(_tail, new)) - {""}
    found = set()
    for path, data in new.items():
        if gone and data and f'"kind":"{PRUNED}"'.encode() in data:
            entries = entries_in(_tail(path), data)
            named = {entry.payload["tail"] for entry in entries if entry.kind == PRUNED}
            for tail in named & gone:
                lines = b"\n".join(old[path] for path in old if _tail(path) == tail)
                if _contents(entries_in(tail, lines)) <= _contents(entries):
                    found.add(tail)
    return found


def _tail(path: str) -> str:
    """The tail that a file of entries is in. Empty for any other file."""
    *_, folder, name = "", *path.split("/")
    return folder if is_segment(name) else ""


def _contents(entries: list[Entry]) -> set[bytes]:
    """What the entries say, apart from who signed them."""
    kept = (e for e in entries if e.kind not in LEFT_OUT and e.kind != "account.linked")
    return {canonical.dumps([e.at, e.kind, e.subject, e.payload, e.which, e.run]) for e in kept}


def _signed_again(folder: str, old: Mapping[str, bytes], read: Read) -> bool:
    """Whether a relink signed the same events under another name. Verifying checks by whom."""
    path = f"{folder}/{CHECKPOINTS}"
    try:
        then, now = (canonical.loose(raw or b"") for raw in (old.get(path), read(path)))
        roots = [[signed["contentRoot"] for signed in lines[: len(then)]] for lines in (then, now)]
        return roots[0] == roots[1] and then[0].get("record") != now[0]["record"]
    except (ValueError, LookupError, TypeError):
        return False
