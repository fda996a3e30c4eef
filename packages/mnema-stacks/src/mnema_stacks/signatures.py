"""Checks a stack's Sigstore bundle, where what that takes is installed."""

from typing import Literal

from attrs import frozen

from mnema.sdk import MnemaError, errors, text
from mnema.sdk.operations import operation
from mnema_stacks.stacks import SIGNATURE, Stack


@frozen
class Signature:
    """Only a verified signature has a `signer`, and only an unchecked one says `why` it is."""

    state: Literal["none", "verified", "unchecked"]
    signer: str | None = None
    why: str | None = None


def check(stack: Stack) -> Signature:
    """Raises MnemaError for a signature that is bad."""
    if stack.signature is None:
        return Signature("none")
    try:
        verify = operation("check-sigstore")
    except MnemaError:
        return Signature("unchecked", why="mnema was installed without its `witness` extra")
    try:
        return Signature("verified", signer=verify(stack.listing, stack.signature))
    except errors.ToolError as error:
        return Signature("unchecked", why=text.line(str(error), 300))
    except MnemaError as error:
        raise MnemaError(
            f"{SIGNATURE} does not vouch for these files ({text.line(str(error), 300)}); get the "
            "stack again from its publisher"
        ) from None
