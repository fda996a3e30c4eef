"""Targets for what timestamping services send, and what a record stores of it."""

import base64
import contextlib
import hashlib

from cryptography import x509

import timestampers
from mnema.sdk import MnemaError
from mnema_witness import bitcoin, ots, rfc3161

MESSAGE = b"a checkpoint"
DIGEST = hashlib.sha256(MESSAGE).hexdigest()
HEADER = bitcoin.Header(timestampers.mined(bytes(32), 0))
# What `timestampers.Authority` answered for MESSAGE, and its root.
REPLY = base64.b64decode(
    "MIIDhDADAgEAMIIDewYJKoZIhvcNAQcCoIIDbDCCA2gCAQMxDzANBglghkgBZQMEAgEFADBtBgsqhkiG9w0BCRAB"
    "BKBeBFwwWgIBAQYDKgMEMDEwDQYJYIZIAWUDBAIBBQAEIIxRvLzzh9HwDXMDXbc7yNNWpa17Ej4K8djOy4EHxYzX"
    "AgECGA8yMDI2MTIzMTEyMjAwNVoCCQDedX9cmiIwRqCCAZwwggGYMIIBPaADAgECAhR4Tb52tRAXVJC5tYCd8pZs"
    "l2f4vDAKBggqhkjOPQQDAjAUMRIwEAYDVQQDDAlUZXN0IFJvb3QwHhcNMjYxMjMxMTIyMDA1WhcNMjcwMTAyMTIy"
    "MDA1WjAZMRcwFQYDVQQDDA5UZXN0IEF1dGhvcml0eTBZMBMGByqGSM49AgEGCCqGSM49AwEHA0IABBihfQtW/NdP"
    "b1b+4eYo/fHtOJ+kO969lzLvzcrPDKstthS0M1037pI158OC9/Xt+AGAUu8TSwQ1HPCnYhJrVFSjaDBmMB0GA1Ud"
    "DgQWBBSMdm6ejQTWHKt+yIqOPNfXW4bMiTAfBgNVHSMEGDAWgBRPj8L8JMzd819XBUfLTR5RnPWQITAMBgNVHRMB"
    "Af8EAjAAMBYGA1UdJQEB/wQMMAoGCCsGAQUFBwMIMAoGCCqGSM49BAMCA0kAMEYCIQCFCvVhBz4454G3/UBovjIN"
    "W/BGjSQ50ODKgj8dh7YshAIhAItnQfnvkogThSkh7so1ZPUfXYqSPAxK5QoLOs4aqAdOMYIBQTCCAT0CAQEwLDAU"
    "MRIwEAYDVQQDDAlUZXN0IFJvb3QCFHhNvna1EBdUkLm1gJ3ylmyXZ/i8MA0GCWCGSAFlAwQCAQUAoIGkMBoGCSqG"
    "SIb3DQEJAzENBgsqhkiG9w0BCRABBDAcBgkqhkiG9w0BCQUxDxcNMjYxMjMxMTIyMDA1WjAvBgkqhkiG9w0BCQQx"
    "IgQg+0iBkFwDyTh1JxHlKYEXgH9yF2KgqSrYaO5Mo+m1H7kwNwYLKoZIhvcNAQkQAi8xKDAmMCQwIgQgJj7PiJIB"
    "7NOvc5JKp7cC7rHnRZvVB6SjKF62H2GtkQgwCgYIKoZIzj0EAwIESDBGAiEAzfr4oNzw+hmI0TBcX2JTVHocXcmf"
    "rcKJ3ZC0gM0hdw8CIQCELCM6EABrQv4VWjOrH39kHtQMEFekrFHOu5CFid4TuQ=="
)
ROOT = x509.load_der_x509_certificate(
    base64.b64decode(
        "MIIBezCCASOgAwIBAgIUMPNMkumSjk2qsEq6nvlIdvXCnMowCgYIKoZIzj0EAwIwFDESMBAGA1UEAwwJVGVzdCBS"
        "b290MB4XDTI2MTIzMTEyMjAwNVoXDTI3MDEwMjEyMjAwNVowFDESMBAGA1UEAwwJVGVzdCBSb290MFkwEwYHKoZI"
        "zj0CAQYIKoZIzj0DAQcDQgAEAZQSBQPbvlh6ZVJGYaCeeTPnVm33ILM/blRdZerICdRErEPHtwbH3FVUPXjN9i6i"
        "UfNdnM6JphTBy/kCiKBp86NTMFEwHQYDVR0OBBYEFE+PwvwkzN3zX1cFR8tNHlGc9ZAhMB8GA1UdIwQYMBaAFE+P"
        "wvwkzN3zX1cFR8tNHlGc9ZAhMA8GA1UdEwEB/wQFMAMBAf8wCgYIKoZIzj0EAwIDRgAwQwIgfpL9WQUf/G06IgCB"
        "kkmeTT2Y4gLTPntOlt8p8hOCwbYCHy0bpBAuLnUtsPkn+E+IT+WwOxxWcmK+oww2o4/0KIE="
    )
)


def proof(data):
    """A proof that can be read can be written again, and no easy block confirms it."""
    with contextlib.suppress(MnemaError):
        read = ots.read_file(data, DIGEST)
        assert ots.read_file(ots.to_file(read), DIGEST) == read
        [*ots.promises(read)]
        assert ots.confirming_height(read, {100: HEADER}) is None


def blocks(data):
    headers = bitcoin.read_blocks(data)
    assert bitcoin.read_blocks(bitcoin.blocks_file(headers)) == headers
    assert not any(header.time and header.shows_enough_work for header in headers.values())


def timestamp(data):
    """No other bytes than the authority's give another time."""
    signed = rfc3161.check(REPLY, MESSAGE, [ROOT])
    with contextlib.suppress(MnemaError):
        assert rfc3161.check(data, MESSAGE, [ROOT])[0] == signed[0]


def _proofs():
    (made,), tip = ots.begin([DIGEST])
    pending = b"\0" + timestampers.PENDING + b"\x09\x08http://a"
    block = b"\xf1\x01a\x03\x08\0" + timestampers.BITCOIN + b"\x01\x64"
    tip.merge(ots.read_reply(b"\xff" + pending + b"\xff\0unknown!\x01a" + block, tip.msg))
    return [ots.to_file(made)]


TARGETS = {
    "ots": (proof, _proofs),
    "blocks": (blocks, lambda: [bitcoin.blocks_file({100: HEADER, 101: HEADER})]),
    "rfc3161": (timestamp, lambda: [REPLY]),
}
