"""Checking and making Sigstore bundles with the `sigstore` library, which is optional."""

import logging
import shlex
import sys
from collections.abc import Iterator, Sequence
from functools import cache
from importlib.util import find_spec
from typing import TYPE_CHECKING

from cryptography import x509

from mnema.sdk import MnemaError, cli, errors, text

if TYPE_CHECKING:
    from sigstore.verify import Verifier


def require_library() -> None:
    if not find_spec("sigstore"):
        raise errors.ToolError(
            "this needs the sigstore package; install it beside mnema, as with: "
            f"uv pip install --python {shlex.quote(sys.executable)} 'sigstore>=4'"
        )
    # It warns of being offline, which is what we ask for.
    logging.getLogger("sigstore").setLevel(logging.ERROR)


@cache
def verifier(trusted_root: str | None = None) -> "Verifier":
    """An offline verifier, under a `trusted_root.json` or else the public one in the library."""
    require_library()
    from sigstore.models import TrustedRoot
    from sigstore.verify import Verifier
    from sigstore_models.trustroot import v1

    written = trusted_root and cli.read_text(trusted_root)
    try:
        if written is None:
            return Verifier.production(offline=True)
        return Verifier(trusted_root=TrustedRoot(v1.TrustedRoot.from_json(written)))
    except Exception as error:
        name = trusted_root or "the sigstore package's cache"
        raise errors.ToolError(f"{name} holds no Sigstore trusted root: {_why(error)}") from None


def signer_of(message: bytes, bundle: bytes, trusted_root: str | None = None) -> str:
    """The e-mail address or workflow that signed a message. It needs no network.

    Raises ToolError if that cannot be checked here, and MnemaError if the bundle is bad.
    """
    checker = verifier(trusted_root)
    from sigstore.models import Bundle
    from sigstore.verify.policy import Identity

    try:
        read = Bundle.from_json(bundle)
        names = read.signing_certificate.extensions.get_extension_for_class(
            x509.SubjectAlternativeName
        ).value
        kinds = x509.RFC822Name, x509.UniformResourceIdentifier
        (signer,) = (str(name.value) for name in names if isinstance(name, kinds))
        checker.verify_artifact(message, read, Identity(identity=signer))
    # The library lets the errors of each parser that it uses through.
    except Exception as error:
        raise MnemaError(f"the Sigstore bundle does not verify: {_why(error)}") from None
    return signer


def sign(messages: Sequence[bytes]) -> Iterator[bytes]:
    """A bundle for each message, from Sigstore's public service.

    It signs as the CI job that this runs in, or else as whoever logs in with a browser.
    """
    from sigstore import models, oidc
    from sigstore.sign import SigningContext

    try:
        trust = models.ClientTrustConfig.production()
        if ambient := oidc.detect_credential():
            token = oidc.IdentityToken(ambient)
        else:
            token = oidc.Issuer(trust.signing_config.get_oidc_url()).identity_token()
        with SigningContext.from_trust_config(trust).signer(token) as signer:
            for message in messages:
                yield signer.sign_artifact(message).to_json().encode()
    except Exception as error:
        raise MnemaError(f"Sigstore did not sign: {_why(error)}") from None


def _why(error: Exception) -> str:
    return text.line(str(error) or type(error).__name__, 200)
