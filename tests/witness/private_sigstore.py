"""A Sigstore of the tests' own: keys in memory that issue bundles as Fulcio and Rekor would."""

import base64
import json
import time
from datetime import UTC, datetime, timedelta

import rfc8785
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from timestampers import sha256

DER, PEM = serialization.Encoding.DER, serialization.Encoding.PEM
SCT_LIST = x509.ObjectIdentifier("1.3.6.1.4.1.11129.2.4.2")
NAME = x509.Name.from_rfc4514_string("CN=Test Fulcio")


class Sigstore:
    def __init__(self):
        self.fulcio, self.log = (ec.generate_private_key(ec.SECP256R1()) for _ in range(2))
        self.log_id = sha256(public_bytes(self.log))
        self.root = (
            certificate(self.fulcio, NAME)
            .add_extension(x509.BasicConstraints(ca=True, path_length=0), critical=True)
            .add_extension(usage(is_authority=True), critical=True)
            .sign(self.fulcio, hashes.SHA256())
        )

    def trusted_root(self):
        valid = {"validFor": {"start": "2020-01-01T00:00:00Z"}}
        key = {"rawBytes": b64(public_bytes(self.log)), "keyDetails": "PKIX_ECDSA_P256_SHA_256"}
        log = {"baseUrl": "http://127.0.0.1:1", "hashAlgorithm": "SHA2_256"}
        log |= {"publicKey": key | valid, "logId": {"keyId": b64(self.log_id)}}
        authority = {"subject": {"organization": "Test", "commonName": "Test Fulcio"}}
        authority["uri"] = log["baseUrl"]
        authority["certChain"] = {"certificates": [{"rawBytes": b64(self.root.public_bytes(DER))}]}
        return json.dumps(
            {
                "mediaType": "application/vnd.dev.sigstore.trustedroot+json;version=0.1",
                "tlogs": [log],
                "ctlogs": [log],
                "certificateAuthorities": [authority | valid],
                "timestampAuthorities": [],
            }
        )

    def bundle(self, message, email):
        key = ec.generate_private_key(ec.SECP256R1())
        leaf, signature = self.issue(key, email), b64(sign(key, message))
        spec = {
            "data": {"hash": {"algorithm": "sha256", "value": sha256(message).hex()}},
            "signature": {
                "content": signature,
                "publicKey": {"content": b64(leaf.public_bytes(PEM))},
            },
        }
        body = rfc8785.dumps({"apiVersion": "0.0.1", "kind": "hashedrekord", "spec": spec})
        digest = {"algorithm": "SHA2_256", "digest": b64(sha256(message))}
        bundle = {
            "mediaType": "application/vnd.dev.sigstore.bundle.v0.3+json",
            "verificationMaterial": {
                "certificate": {"rawBytes": b64(leaf.public_bytes(DER))},
                "tlogEntries": [self.log_entry(body)],
            },
            "messageSignature": {"messageDigest": digest, "signature": signature},
        }
        return json.dumps(bundle).encode()

    def issue(self, key, email):
        """A certificate, with the transparency log's signature of it inside (RFC 6962)."""
        issuer = x509.AuthorityKeyIdentifier.from_issuer_public_key(self.fulcio.public_key())
        draft = (
            certificate(key, x509.Name([]))
            .add_extension(usage(is_authority=False), critical=True)
            .add_extension(x509.ExtendedKeyUsage([x509.ExtendedKeyUsageOID.CODE_SIGNING]), False)
            .add_extension(x509.SubjectAlternativeName([x509.RFC822Name(email)]), critical=True)
            .add_extension(issuer, critical=False)
        )
        unsigned = draft.sign(self.fulcio, hashes.SHA256()).tbs_certificate_bytes
        now = (int(time.time()) * 1000).to_bytes(8)
        entry = b"\0\1" + sha256(public_bytes(self.fulcio)) + sized(unsigned, 3)
        signature = sign(self.log, b"\0\0" + now + entry + b"\0\0")
        timestamp = b"\0" + self.log_id + now + b"\0\0\4\3" + sized(signature, 2)
        value = b"\4" + sized(sized(sized(timestamp, 2), 2), 1)
        signed = draft.add_extension(x509.UnrecognizedExtension(SCT_LIST, value), critical=False)
        return signed.sign(self.fulcio, hashes.SHA256())

    def log_entry(self, body):
        """The only entry of a log."""
        now, root = int(time.time()), b64(sha256(b"\0" + body))
        note = f"test - 1\n1\n{root}\n"
        signature = b64(self.log_id[:4] + sign(self.log, note.encode()))
        promised = {"body": b64(body), "integratedTime": now, "logID": self.log_id.hex()}
        promise = sign(self.log, rfc8785.dumps(promised | {"logIndex": 0}))
        proof = {"logIndex": "0", "rootHash": root, "treeSize": "1", "hashes": []}
        return {
            "logIndex": "0",
            "logId": {"keyId": b64(self.log_id)},
            "kindVersion": {"kind": "hashedrekord", "version": "0.0.1"},
            "integratedTime": str(now),
            "inclusionPromise": {"signedEntryTimestamp": b64(promise)},
            "inclusionProof": proof | {"checkpoint": {"envelope": f"{note}\n— test {signature}\n"}},
            "canonicalizedBody": b64(body),
        }


def certificate(key, subject):
    now, hour = datetime.now(UTC), timedelta(hours=1)
    public, serial = key.public_key(), x509.random_serial_number()
    return x509.CertificateBuilder(NAME, subject, public, serial, now - hour, now + hour, [])


def usage(is_authority):
    return x509.KeyUsage(not is_authority, *[False] * 4, is_authority, is_authority, False, False)


def public_bytes(key):
    return key.public_key().public_bytes(DER, serialization.PublicFormat.SubjectPublicKeyInfo)


def sign(key, data):
    return key.sign(data, ec.ECDSA(hashes.SHA256()))


def sized(data, width):
    return len(data).to_bytes(width) + data


def b64(data):
    return base64.b64encode(data).decode()
