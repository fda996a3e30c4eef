"""Timestamping services on loopback: a stand-in calendar and explorer, and real `openssl ts`."""

import hashlib
import itertools
import os
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

# Every second hash meets this target, so a block is mined at once.
EASY_BITS = 0x207FFFFF
PENDING, BITCOIN = bytes.fromhex("83dfe30d2ef90c8e"), bytes.fromhex("0588960d73d71901")
APPEND, PREPEND, SHA256, ATTESTED = b"\xf0", b"\xf1", b"\x08", b"\x00"
FIRST_HEIGHT, FIRST_TIME = 100, 1_700_000_000
TSA_CONFIG = """\
[tsa]
default_tsa = ours
[ours]
serial = serial
signer_cert = leaf.pem
signer_key = leaf.key
signer_digest = sha256
default_policy = 1.2.3.4
digests = {digests}
ess_cert_id_alg = sha256
"""


class Service:
    """An HTTP server. While `fault` is set, it is called with the handler in place of `answer`."""

    def __init__(self):
        service, self.requests, self.fault, self.closing = self, [], None, threading.Event()

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
                service.requests.append((self.path, self.body))
                status, data, *headers = (service.fault or service.answer)(self) or (0, b"")
                if status:
                    self.send_response(status)
                    for name, value in (*headers, ("Content-Length", len(data))):
                        self.send_header(name, value)
                    self.end_headers()
                    self.wfile.write(data)

            do_POST = do_GET  # noqa: N815

            def log_message(self, *args):
                pass

        self.server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.server.handle_error = lambda *args: None
        self.url = f"http://127.0.0.1:{self.server.server_port}"

    def __enter__(self):
        threading.Thread(target=self.server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *exception):
        self.closing.set()
        self.server.shutdown()
        self.server.server_close()

    def hang(self, request):
        self.closing.wait()

    def drip(self, request):
        """Begin a reply and never end it."""
        request.wfile.write(b"HTTP/1.1 200 OK\r\nServer: ")
        while not self.closing.wait(0.02):
            request.wfile.write(b"x")


class Calendar(Service):
    """An OpenTimestamps calendar, and the explorer of the chain that it mines."""

    def __init__(self):
        super().__init__()
        self.waiting, self.heights, self.headers = [], {}, {}

    def answer(self, request):
        match request.path.split("/")[1:]:
            case ["digest"]:
                nonce = os.urandom(8)
                self.waiting.append(sha256(nonce + request.body))
                promise = ATTESTED + PENDING + sized(sized(self.url.encode()))
                return 200, PREPEND + sized(nonce) + SHA256 + promise
            case ["timestamp", message] if message in self.heights:
                block = ATTESTED + BITCOIN + sized(bytes([self.heights[message]]))
                return 200, APPEND + sized(b"block") + SHA256 + block
            case ["block-height", height] if int(height) in self.headers:
                return 200, block_hash(self.headers[int(height)]).encode()
            case ["block", id, "header"]:
                (header,) = (each for each in self.headers.values() if block_hash(each) == id)
                return 200, header.hex().encode()
        return 404, b"Not found"

    def mine(self):
        """Put each waiting message in a block of its own, a day after the last."""
        for message in self.waiting:
            height = self.heights[message.hex()] = FIRST_HEIGHT + len(self.headers)
            time = FIRST_TIME + 86_400 * len(self.headers)
            self.headers[height] = mined(sha256(message + b"block"), time)
        self.waiting.clear()


class Authority(Service):
    """An RFC 3161 authority that pipes each request to `openssl ts`. `root` is its PEM file."""

    def __init__(self, folder, name="Test Root"):
        super().__init__()
        self.folder, self.root = folder, folder / "root.pem"
        new = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2".split()  # noqa: SIM905
        self.openssl(*new, "-subj", f"/CN={name}", "-keyout", "root.key", "-out", "root.pem")
        self.openssl(
            *(*new, "-subj", "/CN=Test Authority", "-keyout", "leaf.key", "-out", "leaf.pem"),
            *("-CA", "root.pem", "-CAkey", "root.key"),
            *("-addext", "basicConstraints=critical,CA:FALSE"),
            *("-addext", "extendedKeyUsage=critical,timeStamping"),
        )
        (folder / "serial").write_text("01\n")
        self.accept_digests("sha256")

    def accept_digests(self, digests):
        (self.folder / "tsa.cnf").write_text(TSA_CONFIG.format(digests=digests))

    def answer(self, request):
        return 200, self.reply(request.body)

    def reply(self, query):
        (self.folder / "query").write_bytes(query)
        return self.openssl("ts", "-reply", "-config", "tsa.cnf", "-queryfile", "query")

    def openssl(self, *args):
        command = ["openssl", *map(str, args)]
        return subprocess.run(command, cwd=self.folder, capture_output=True, check=True).stdout


def mined(merkle_root, time, bits=EASY_BITS):
    start = bytes(36) + merkle_root + time.to_bytes(4, "little") + bits.to_bytes(4, "little")
    headers = (start + nonce.to_bytes(4, "little") for nonce in itertools.count())
    return next(header for header in headers if block_hash(header) < "7f")


def block_hash(header):
    return sha256(sha256(header))[::-1].hex()


def sha256(data):
    return hashlib.sha256(data).digest()


def sized(data):
    assert len(data) < 128
    return bytes([len(data)]) + data
