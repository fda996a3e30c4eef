"""Checks the checkpoints' signatures of a large tree in other processes, one for each core.

A worker only names the tails that it suspects. Those are read again with every signature checked,
so a finding never rests on a worker. If one fails, all the tails it was given are suspect.
"""

import json
import os
import sys
from collections.abc import Iterable
from typing import TYPE_CHECKING

from mnema.record import keys
from mnema.record.canonical import MAX_LINE
from mnema.record.layout import CHECKPOINTS, SIZE
from mnema.record.tail import message_of

if TYPE_CHECKING:
    from mnema.record.folder import TreeFolder

# Below this many bytes, starting processes costs more than it saves.
MIN_PARALLEL_BYTES = 1 << 20
MIN_SPAN_BYTES, MAX_SPANS = 256 << 10, 256

# A tail, its checkpoints' file, its key, and the span of bytes in which the lines start.
Job = tuple[str, str, str, int, int]


class Workers:
    """The worker processes, started at once. Unless `busy`, the caller checks the signatures."""

    def __init__(self, folder: "TreeFolder") -> None:
        sizes = {
            tail: inside[CHECKPOINTS][SIZE]
            for tail, inside in folder.tails.items()
            if CHECKPOINTS in inside and tail[:64] in folder.keys
        }
        cores, self.busy = _cores(), worth_sharing(sum(sizes.values()))
        jobs = [job for tail in sizes if self.busy for job in _jobs(folder, tail, sizes[tail])]
        self._running = [_Worker(jobs[number::cores]) for number in range(min(cores, len(jobs)))]

    def suspect_tails(self) -> set[str]:
        return {tail for worker in self._running for tail in worker.wait()}


def worth_sharing(size: int) -> bool:
    """Whether this many bytes are worth splitting between processes."""
    return size > MIN_PARALLEL_BYTES and _cores() > 1 and bool(sys.executable)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _jobs(folder: "TreeFolder", tail: str, size: int) -> list[Job]:
    path, key = f"{folder.path}/tails/{tail}/{CHECKPOINTS}", folder.keys[tail[:64]].hex()
    span = max(MIN_SPAN_BYTES, size // MAX_SPANS)
    return [(tail, path, key, at, at + span) for at in range(0, size, span)]


class _Worker:
    def __init__(self, jobs: list[Job]) -> None:
        import subprocess
        import tempfile

        self.jobs, self.process = jobs, None
        # -P keeps a `mnema` folder in the project from standing in for ours.
        command = [sys.executable, "-P", "-m", __name__]
        try:
            with tempfile.TemporaryFile("w+", encoding="utf-8") as given:
                json.dump(jobs, given)
                given.seek(0)
                self.process = subprocess.Popen(
                    command, stdin=given, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
                )
        except OSError:
            return

    def wait(self) -> list[str]:
        words = self.process.communicate()[0].decode("latin-1").split() if self.process else []
        return words[:-1] if words[-1:] == ["done"] else [tail for tail, *_ in self.jobs]


def failing_tails(jobs: Iterable[Job]) -> set[str]:
    """The tails with a checkpoint whose signature fails. This is what a worker runs."""
    found: set[str] = set()
    for tail, path, key, at, end in jobs:
        public = bytes.fromhex(key)
        with open(path, "rb") as file:
            if at:
                file.seek(at - 1)
                at += len(file.readline(MAX_LINE)) - 1
            while at < end and tail not in found and (line := file.readline(MAX_LINE)):
                at, line = at + len(line), line.rstrip(b"\n")
                signature = line.rpartition(b'"sig":"')[2].partition(b'"')[0].decode("latin-1")
                if line and not keys.verifies(public, message_of(line), signature):
                    found.add(tail)
    return found


if __name__ == "__main__":
    print(*failing_tails(json.load(sys.stdin)), "done")
