"""Which person in an allowed-signers file a mnema key belongs to.

A key is listed if it is tied to a listed SSH key, or if the file lists the mnema key itself. Being
in one identity with a listed key is not enough: whoever holds one key can enrol any other.
"""

from collections.abc import Iterator
from typing import NamedTuple

from mnema.sdk import Tree, text
from mnema_features.accounts import ssh_keygen, ties
from mnema_features.accounts.allowed_signers import AllowedSigners, Line
from mnema_features.accounts.openssh import NAMESPACE, Signature
from mnema_features.accounts.ties import Tie

TIE_IT = "run `mnema key ssh` on the machine that holds the key, and commit"


class Listed(NamedTuple):
    """The person whom a `line` names for a key. Without a `tie`, it lists the key itself."""

    principal: str
    line: Line
    tie: Tie | None


class Unlisted(NamedTuple):
    """Why a key belongs to nobody who is listed, and what to do. `is_absent`: no line is for it."""

    reason: str
    fix: str
    is_absent: bool = False


class Directory:
    """Looks up a tree's keys in a file. Raises ToolError if it needs ssh-keygen and has none."""

    def __init__(self, tree: Tree, signers: AllowedSigners) -> None:
        self.signers, self._ties = signers, ties.recorded(tree)
        self._known: dict[tuple[str, str], Listed | Unlisted] = {}

    def look_up(self, key: str, at: str) -> Listed | Unlisted:
        """Whose a key was at a time. A tie also vouches for what the key signed before it."""
        if (key, at) not in self._known:
            self._known[key, at] = self._look_up(key, at)
        return self._known[key, at]

    def _look_up(self, key: str, at: str) -> Listed | Unlisted:
        refusal = None
        for line, tie in self._candidates(key):
            if tie:
                answer = ssh_keygen.allowed(str(line), tie.signature, tie.claim, max(at, tie.at))
            else:
                # The record proves what the key signed, so only the line's options are in question.
                sample = Signature.by_new_key(b"")
                answer = ssh_keygen.allowed(str(line._replace(key=sample.key)), sample, b"", at)
            if answer.principal:
                return Listed(text.line(answer.principal, 100), line, tie)
            refusal = refusal or _refused(line, answer.reason)
        return refusal or self._absent(key)

    def _candidates(self, key: str) -> Iterator[tuple[Line, Tie | None]]:
        """The lines that may list a key, each with the tie that it would go by, newest first."""
        for tie in reversed(self._ties.get(key, [])):
            lines = [line for line in self.signers.lines if _may_list(line, tie)]
            if lines and tie.is_genuine():
                yield from ((line, tie) for line in lines)
        yield from (
            (line, None) for line in self.signers.lines if line.key.mnema_fingerprint == key
        )

    def _absent(self, key: str) -> Unlisted:
        own = self._ties.get(key, [])
        if tie := next(filter(Tie.is_genuine, reversed(own)), None):
            kind = "the certificate of" if tie.signature.key.is_certificate else "the SSH key"
            reason = f"it is tied to {kind} {tie.fingerprint}, which {self.signers.name} lacks"
            fix = "have that listed, or tie a listed key with `mnema key ssh`"
        elif own:
            reason, fix = "its tie was made for another key, as in a reissued tail", TIE_IT
        else:
            reason, fix = "it is tied to no SSH key", TIE_IT
        return Unlisted(reason, fix, is_absent=True)


def namespace_problem(line: Line) -> Unlisted | None:
    """What is wrong with a line that is limited to other uses, as many are to git's."""
    if (others := line.other_namespaces) is None:
        return None
    others = text.line(others, 100)
    reason = f'{line.where} allows its key only for namespaces="{others}"'
    return Unlisted(reason, f'change that to namespaces="{others},{NAMESPACE}"')


def _may_list(line: Line, tie: Tie) -> bool:
    key = tie.signature.key
    return key.is_certificate if line.is_authority else key == line.key


def _refused(line: Line, reason: str) -> Unlisted:
    fix = "mend that line, or tie a key or certificate that is valid with `mnema key ssh`"
    return namespace_problem(line) or Unlisted(f"{line.where} does not allow it ({reason})", fix)
