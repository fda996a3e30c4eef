"""`mnema verify --against-github`: whether the accounts that people name list their keys today."""

from collections.abc import Iterator
from functools import partial

from mnema.sdk import MnemaError, Project, text, web
from mnema.sdk.checks import Finding
from mnema_features.accounts import github_keys, record_keys, ties
from mnema_features.accounts.openssh import PublicKey
from mnema_features.accounts.record_keys import RecordKey
from mnema_features.accounts.ties import Tie
from mnema_features.keys import linked

_finding = partial(Finding, about="github")


def check(project: Project) -> list[Finding]:
    """A finding for each key that a person has signed with and still holds. None fails."""
    try:
        return [*_findings(project)]
    except MnemaError as error:
        problem, _, fix = str(error).partition("; ")
        return [_finding("warn", f"GitHub was not asked: {problem}", fix, code="github-unchecked")]


def _findings(project: Project) -> Iterator[Finding]:
    if why := record_keys.unreadable(project):
        raise MnemaError(why)
    github_keys.server()
    tree, by_account = project.tree("public"), dict[str, list[RecordKey]]()
    names, tied = linked.github_names(tree), ties.recorded(tree)
    for key in record_keys.of(project).keys:
        if key.is_a_persons and key.times and key.key.state == "active":
            if account := next(filter(None, map(names.get, reversed(key.anchors))), None):
                by_account.setdefault(account, []).append(key)
            else:
                fix = "its owner can run `mnema key github NAME`"
                yield _finding("warn", f"{key} names no GitHub account", fix, "github-unlinked")
    unreachable = None
    for account, keys in by_account.items():
        named = f"the GitHub account {text.line(account, 60)}"
        try:
            if unreachable:
                raise unreachable
            listed = github_keys.fetch(account)
            yield from (_of_key(key, tied.get(key.fingerprint, []), named, listed) for key in keys)
        except MnemaError as error:
            if isinstance(error, web.UnreachableError):
                unreachable = error
            yield _finding("warn", f"{named} was not checked: {error}", code="github-unchecked")


def _of_key(key: RecordKey, own: list[Tie], account: str, listed: set[PublicKey]) -> Finding:
    if any(one.mnema_fingerprint == key.fingerprint for one in listed):
        return _finding("ok", f"{account} lists {key}", code="github-listed")
    for tie in own:
        if tie.signature.key in listed and tie.is_genuine():
            message = f"{account} lists the SSH key {tie.fingerprint}, which is tied to {key}"
            return _finding("ok", message, code="github-tied")
    fix = "its owner can run `mnema key ssh KEYFILE` with a key that they push to GitHub with"
    return _finding("warn", f"{account} does not list {key} today", fix, "github-unlisted")
