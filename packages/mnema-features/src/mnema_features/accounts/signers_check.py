"""`mnema verify --allowed-signers`: who signed the public record, by a list that you trust."""

from collections.abc import Callable, Sequence
from functools import partial

from mnema.sdk import MnemaError, Project, text
from mnema.sdk.checks import Finding
from mnema_features.accounts import allowed_signers, record_keys, ssh_keygen
from mnema_features.accounts.listed import Directory, Listed, Unlisted
from mnema_features.accounts.openssh import NAMESPACE
from mnema_features.accounts.record_keys import RecordKey

_finding = partial(Finding, about="signers")


def check(project: Project, file: str) -> list[Finding]:
    """A finding for each key. One fails if it wrote to the record while nobody listed had it."""
    try:
        signers = allowed_signers.read(file)
        ssh_keygen.program()
        if why := record_keys.unreadable(project):
            raise MnemaError(f"{why}; there are no signers to check")
        directory, record = Directory(project.tree("public"), signers), record_keys.of(project)
        found = [_of_line(problem) for problem in signers.problems]
        found += [_of_key(project, directory, key) for key in record.keys]
    except MnemaError as error:
        problem, _, fix = str(error).partition("; ")
        return [_finding("fail", problem, fix, code="signers-unchecked")]
    if record.unsigned:
        message = f"no signature covers {text.count(record.unsigned, 'event')}"
        found.append(_finding("fail", message, "run `mnema tail repair`", "signer-unsigned"))
    return found


def _of_line(problem: str) -> Finding:
    message, _, fix = problem.rpartition("; ")
    return _finding("warn", message, fix, code="signers-line")


def _of_key(project: Project, directory: Directory, key: RecordKey) -> Finding:
    found = _throughout(
        partial(directory.look_up, key.fingerprint), key.times or [text.timestamp()]
    )
    if not isinstance(found, Unlisted):
        names = " and ".join(dict.fromkeys(one.principal for one in found))
        tie = found[-1].tie
        how = f"by the SSH key {tie.fingerprint}" if tie else f"by {found[-1].line.where}"
        return _finding("ok", f"{key} {key.signed}, and is {names}'s {how}", code="signer-listed")
    if not key.is_a_persons:
        # Such a key cannot record a tie, so the person who enrolled it answers for it.
        enroller, at = key.enrolment
        by = _throughout(partial(directory.look_up, enroller), [at, *key.times])
        if not isinstance(by, Unlisted):
            message = f"{key} {key.signed}, and {by[0].principal} enrolled it"
            return _finding("ok", message, code="signer-enrolled")
        found = by._replace(reason=f"nor does key {enroller[:12]}, which enrolled it: {by.reason}")
    if key.key.role == "backup" and not key.times:
        return _finding("ok", f"{key} has signed nothing", code="signer-unused")
    message = f"{key} {key.signed}, and belongs to no listed person: {found.reason}"
    if not key.wrote:
        return _finding("warn", f"{message}. It has added nothing yet", found.fix, "signer-idle")
    return _finding("fail", message, _fix(project, key, found), code="signer-unlisted")


def _fix(project: Project, key: RecordKey, found: Unlisted) -> str:
    public = record_keys.in_openssh_form(project, key.fingerprint)
    if not (public and found.is_absent):
        return found.fix
    vouch = f'if you know whose it is, add the line `NAME namespaces="{NAMESPACE}" {public}`'
    return f"{found.fix}. Or, {vouch}" if key.key.state == "active" else vouch


def _throughout(
    look_up: Callable[[str], Listed | Unlisted], times: Sequence[str]
) -> list[Listed] | Unlisted:
    """Who had a key at each of some times, or why nobody had at one of them.

    A line and a tie hold for one stretch of time, so ends that agree speak for all between them.
    """
    first, last = look_up(times[0]), look_up(times[-1])
    if isinstance(last, Unlisted):
        return last
    if isinstance(first, Unlisted):
        return first
    if first == last or len(times) == 2:
        return [first, last]
    middle, found = len(times) // 2, list[Listed]()
    for half in (times[: middle + 1], times[middle:]):
        if isinstance(part := _throughout(look_up, half), Unlisted):
            return part
        found += part
    return found
