"""`mnema witness upgrade`: completes the OpenTimestamps proofs that Bitcoin has since confirmed."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple, TypeVar, cast

from mnema.sdk import MnemaError, Project, errors, files, web
from mnema.sdk.checkpoints import Checkpoint
from mnema_witness import bitcoin, calendars, ots, stamp_files, trees
from mnema_witness.coverage import Coverage
from mnema_witness.stamp_files import BLOCKS, OTS, StampWriter
from mnema_witness.trees import Stamped

Answer = TypeVar("Answer")


class _Pending(NamedTuple):
    """A proof to complete. If its events have a date already, it could only give an earlier one."""

    path: str
    checkpoint: Checkpoint
    proof: ots.Proof
    is_needed: bool = True


def upgrade(
    project: Project,
    *,
    calendar_urls: Sequence[str] = (),
    explorer: str = calendars.PUBLIC_EXPLORER,
    with_global: bool = False,
    ts_names: bool = False,
) -> Stamped:
    """Store each pending proof that can now be confirmed. Nothing is stored of any other."""
    result = Stamped()
    asker = _Asker(calendar_urls, explorer, result)
    for writer in trees.writers(project, with_global, ts_names):
        for pending in _pending(writer, result):
            if confirmed := asker.confirm(pending):
                result.files.append(writer.store(pending.checkpoint, confirmed, pending.path))
            elif pending.is_needed:
                result.pending += 1
    result.ok = not (result.pending and asker.has_failed)
    return result


def _pending(writer: StampWriter, result: Stamped) -> list[_Pending]:
    """The proofs that are not confirmed, and have no confirmed copy."""
    pending, kept = list[_Pending](), set[tuple[Checkpoint, bytes, str]]()
    dated = Coverage(writer.tree)
    for stamp in stamp_files.stamps(writer.tree, OTS):
        if not (checkpoint := stamp.checkpoint) or not writer.heeds(stamp):
            continue
        try:
            proof = ots.read_file(stamp.read(), checkpoint.digest)
            height = ots.confirming_height(proof, bitcoin.read_blocks(stamp.read(BLOCKS)))
        except MnemaError as error:
            result.warn(f"{files.relative(stamp.path)} is void: {error}")
            continue
        if height is None:
            pending.append(_Pending(stamp.path, checkpoint, proof))
        else:
            kept |= _ends(checkpoint, proof)
            dated.add(checkpoint)
    return [
        each._replace(is_needed=writer.ts_names or not dated.covers(each.checkpoint))
        for each in pending
        if not _ends(each.checkpoint, each.proof) & kept
    ]


def _ends(checkpoint: Checkpoint, proof: ots.Proof) -> set[tuple[Checkpoint, bytes, str]]:
    """Where a proof's paths end, which an upgrade keeps."""
    return {(checkpoint, message, repr(end)) for message, end in proof.all_attestations()}


class _Asker:
    """Asks calendars and the explorer each thing once, and a silent one no more."""

    def __init__(self, named: Sequence[str], explorer: str, result: Stamped) -> None:
        self.named, self.explorer, self.result = named, explorer, result
        self.has_failed = False
        self._answers: dict[tuple[str, object], object] = {}
        self._silent: set[str] = set()

    def confirm(self, pending: _Pending) -> dict[str, bytes] | None:
        """The files of the confirmed proof, from the first calendar whose answer holds."""
        for proof in self._completions(pending):
            for height, _ in ots.merkle_roots(proof)[:1]:
                if not (header := self._ask(calendars.header, self.explorer, height)):
                    continue
                try:
                    ots.confirming_height(proof, {height: header})
                    data = ots.to_file(proof)
                    stamp_files.check_size(len(data))
                    ots.read_file(data, pending.checkpoint.digest)
                except MnemaError as error:
                    self._fail(f"{files.relative(pending.path)} is not confirmed: {error}")
                else:
                    return {BLOCKS: bitcoin.blocks_file({height: header}), OTS: data}
        return None

    def _completions(self, pending: _Pending) -> Iterator[ots.Proof]:
        """The proof as it is, then a copy of it with each calendar's answer alone."""
        yield pending.proof
        for index, (node, calendar) in enumerate(ots.promises(pending.proof)):
            if not calendars.may_ask(calendar, self.named):
                self._fail(
                    f"{calendar} is no public calendar, and was not asked; "
                    "if you trust it, name it with --calendar"
                )
            elif answer := self._ask(calendars.kept_promise, calendar, node.msg):
                copy = ots.read_file(ots.to_file(pending.proof), pending.checkpoint.digest)
                [*ots.promises(copy)][index][0].merge(answer)
                yield copy

    def _ask(self, ask: Callable[[str, Any], Answer], url: str, what: object) -> Answer | None:
        if (url, what) not in self._answers and url not in self._silent:
            try:
                self._answers[url, what] = ask(url, what)
            except MnemaError as error:
                self._answers[url, what] = None
                is_not_yet = (
                    isinstance(error, errors.NotFoundError) and ask is calendars.kept_promise
                )
                if not is_not_yet:
                    self._fail(str(error))
                if isinstance(error, web.UnreachableError):
                    self._silent.add(url)
        return cast("Answer | None", self._answers.get((url, what)))

    def _fail(self, why: str) -> None:
        self.has_failed = True
        self.result.warn(why)
