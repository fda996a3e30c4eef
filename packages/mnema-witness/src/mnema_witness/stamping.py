"""`mnema witness stamp`: has calendars or an authority date the record as it stands."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

from mnema.sdk import MnemaError, Project
from mnema.sdk.checkpoints import Checkpoint
from mnema_witness import bitcoin, calendars, ots, rfc3161, trees
from mnema_witness.stamp_files import BLOCKS, OTS, TSR, StampFile, StampWriter
from mnema_witness.trees import Stamped


def stamp(
    project: Project,
    *,
    calendar_urls: Sequence[str] = (),
    tsa: str | None = None,
    tsa_roots: str | None = None,
    with_global: bool = False,
    again: bool = False,
    ts_names: bool = False,
) -> Stamped:
    """Stamp what has no stamp yet. With no calendar and no `tsa`, ask the public calendars."""
    if "" in (tsa, tsa_roots, *calendar_urls):
        raise MnemaError("--tsa, --tsa-roots or --calendar is empty; is a variable not set?")
    if tsa_roots and not tsa:
        raise MnemaError("--tsa-roots checks an authority's reply; name the authority with --tsa")
    writers = trees.writers(project, with_global, ts_names)
    roots = rfc3161.read_roots(tsa_roots, project.paths.values()) if tsa_roots else ()
    result = Stamped()
    for writer in writers:
        if tsa:
            _ask_authority(writer, tsa, roots, again, result)
        if calendar_urls or not tsa:
            _ask_calendars(writer, calendar_urls or calendars.PUBLIC_CALENDARS, again, result)
    return result


def _ask_authority(
    writer: StampWriter, url: str, roots: rfc3161.Roots, again: bool, result: Stamped
) -> None:
    def counts(stamp: StampFile, checkpoint: Checkpoint) -> object:
        if roots:
            return rfc3161.check(stamp.read(), checkpoint.message, roots)
        return rfc3161.read(stamp.read(), checkpoint.message)

    for checkpoint in trees.unstamped(writer, TSR, None if again else counts):
        try:
            reply = rfc3161.stamp(url, checkpoint.message, roots)
        except MnemaError as error:
            result.ok = False
            result.warn(error)
            return
        result.files.append(writer.store(checkpoint, {TSR: reply}))


def _ask_calendars(writer: StampWriter, urls: Sequence[str], again: bool, result: Stamped) -> None:
    """One request to each calendar serves every checkpoint, and one answer is enough."""
    if not (wanted := trees.unstamped(writer, OTS, None if again else _is_not_void)):
        return
    proofs, tip = ots.begin([checkpoint.digest for checkpoint in wanted])
    with ThreadPoolExecutor() as pool:
        replies = [pool.submit(calendars.submit, url, tip.msg) for url in dict.fromkeys(urls)]
    for reply in replies:
        try:
            tip.merge(reply.result())
        except MnemaError as error:
            result.warn(error)
    if not any(ots.promises(tip)):
        result.ok = False
        return
    for checkpoint, proof in zip(wanted, proofs, strict=True):
        result.files.append(writer.store(checkpoint, {OTS: ots.to_file(proof)}))
        result.pending += 1


def _is_not_void(stamp: StampFile, checkpoint: Checkpoint) -> bool:
    proof = ots.read_file(stamp.read(), checkpoint.digest)
    ots.confirming_height(proof, bitcoin.read_blocks(stamp.read(BLOCKS)))
    return True
