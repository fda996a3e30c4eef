"""RFC 3161 timestamps: asking an authority for one, and checking one against given roots."""

import hashlib
import os
from collections.abc import Iterable, Sequence
from datetime import datetime

import rfc3161_client as client
from cryptography import x509

from mnema.sdk import MnemaError, cli, files, text, web

Roots = Sequence[x509.Certificate]
HEADERS = {"Content-Type": "application/timestamp-query"}
SHA256 = "2.16.840.1.101.3.4.2.1"
MALFORMED = (
    ValueError,
    x509.DuplicateExtension,
    x509.InvalidVersion,
    x509.UnsupportedGeneralNameType,
)


def read_roots(file: str, trees: Iterable[str]) -> Roots:
    """The certificates in a PEM file, which must be in none of the trees that they are to judge."""
    if any(files.inside(os.path.realpath(file), os.path.realpath(tree)) for tree in trees):
        raise MnemaError(
            f"{file} is in the record, which cannot vouch for itself; "
            "get the root certificate from the authority"
        )
    try:
        return x509.load_pem_x509_certificates(cli.read_text(file).encode())
    except MALFORMED:
        raise MnemaError(f"{file} holds no readable PEM certificate") from None
    except MnemaError as error:
        if not os.path.isfile(file):
            raise
        raise MnemaError(
            f"{error}. If it is DER, convert it: openssl x509 -inform der -in FILE"
        ) from None


def stamp(url: str, message: bytes, roots: Roots = ()) -> bytes:
    """An authority's timestamp of a message. Its signature is checked if `roots` are given."""
    builder = client.TimestampRequestBuilder().hash_algorithm(client.HashAlgorithm.SHA256)
    request = builder.data(message).build()
    reply = web.fetch(url, request.as_bytes(), HEADERS)
    try:
        if read(reply, message).tst_info.nonce != request.nonce:
            raise MnemaError("it answers another request")
        if roots:
            check(reply, message, roots)
    except MnemaError as error:
        raise MnemaError(f"{url} gave no usable timestamp: {error}") from None
    return reply


def read(reply: bytes, message: bytes) -> client.TimeStampResponse:
    """A reply that claims to date a message. Raises MnemaError for any other bytes."""
    try:
        response = client.decode_timestamp_response(reply)
        if response.status != client.PKIStatus.GRANTED:
            said = text.line(" ".join(response.status_string), 200)
            raise MnemaError(f"the authority refused: {said or f'status {response.status}'}")
        imprint = response.tst_info.message_imprint
        dated = imprint.hash_algorithm.dotted_string, imprint.message
        has_certificate = bool(response.signed_data.certificates)
    except MALFORMED:
        raise MnemaError("it is not an RFC 3161 reply") from None
    if dated != (SHA256, hashlib.sha256(message).digest()):
        raise MnemaError("it is the timestamp of something else")
    if not has_certificate:
        raise MnemaError("it lacks the authority's certificate")
    return response


def check(reply: bytes, message: bytes, roots: Roots) -> tuple[datetime, str]:
    """When a reply dates a message, and who certified the authority. Raises MnemaError if bad."""
    response = read(reply, message)
    try:
        client.VerifierBuilder(roots=list(roots)).build().verify_message(response, message)
        (signer,) = response.signed_data.signer_infos
        return response.tst_info.gen_time, signer.issuer.rfc4514_string()
    except (client.VerificationError, *MALFORMED):
        raise MnemaError("its signature does not verify under the roots given") from None
