"""A folder, an archive and a git address give the same stack, within limits."""

import gzip
import os
import ssl
import subprocess
import tarfile
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from mnema import MnemaError
from mnema_stacks import limits, sources
from stacks.publishing import SKILL, digest, files, header, tar
from workshop import Clone

DIGEST, WHOLE = digest(files()), tar(files())
FIELDS = {f"field{number}": "a" for number in range(101)}
SPECIAL = (tarfile.SYMTYPE, tarfile.LNKTYPE, tarfile.CHRTYPE, tarfile.FIFOTYPE)
BAD_ARCHIVES = {
    **{
        f"special {kind}": ("special file", tar(files(), header("a", type=kind)))
        for kind in SPECIAL
    },
    "climbing": ("`..` part", tar(files({"../a": ""}))),
    "absolute": ("is absolute", tar(files({"/a": ""}))),
    "climbing wrapper": ("`..` part", tar(files(), prefix="../")),
    "duplicate": ("twice", tar(files(), header(f"./{SKILL}"))),
    "long header": ("4 KiB", tar(files(), header("a", pax_headers={"comment": "1" * 5000}))),
    "many fields": ("100 fields", tarfile.TarInfo.create_pax_global_header(FIELDS) + WHOLE),
    "macOS": ("COPYFILE_DISABLE", tar(files({"._LICENSE": ""}))),
    "cut at a file": ("cut short", WHOLE[:2048]),
    "cut in a file": ("no whole", WHOLE[:520]),
    "cut gzip": ("no whole", gzip.compress(WHOLE)[:-20]),
    "bad header": ("damaged", WHOLE[:2048] + b"x" + WHOLE[2049:]),
    "zip": ("no whole", b"PK\x03\x04" + bytes(600)),
    "empty": ("no whole", b""),
}


@pytest.fixture
def load_archive(tmp_path):
    def load(data, **options):
        (tmp_path / "kit.tar").write_bytes(data)
        return sources.load(str(tmp_path / "kit.tar"), **options)

    return load


@pytest.fixture
def origin(kit, sandbox):
    """The stack in a repository whose checkouts would have other line ends."""
    made = Clone(kit.folder, sandbox)
    made.git("init", "-q", "-b", "main")
    made.write(".git/info/attributes", "* text eol=crlf\n")
    made.commit()
    return made


@pytest.mark.parametrize("prefix", ["", "./", "kit-1.0/", "./kit-1.0/"])
@pytest.mark.parametrize("mode", ["w", "w:gz"])
def test_an_archive_has_the_digest_of_its_folder(load_archive, mode, prefix):
    assert load_archive(tar(files({".git/HEAD": ""}), mode=mode, prefix=prefix)).digest == DIGEST


def test_a_stack_may_be_in_a_folder_of_an_archive(load_archive):
    data = tar(files(), header("all/README"), prefix="all/stacks/kit/")

    assert load_archive(data, inside="stacks/kit/").digest == DIGEST
    with pytest.raises(MnemaError, match="--path"):
        load_archive(data)


@pytest.mark.parametrize("name", BAD_ARCHIVES)
def test_a_bad_archive_is_refused(load_archive, name):
    cause, data = BAD_ARCHIVES[name]

    with pytest.raises(MnemaError, match=cause):
        load_archive(data)


def test_an_archive_that_swells_is_refused(load_archive):
    with pytest.raises(MnemaError, match="64 MiB, unzipped"):
        load_archive(gzip.compress(bytes(1 << 20)) * 10_000)


def test_an_archive_of_endless_folders_is_refused(load_archive):
    with pytest.raises(MnemaError, match="5,000 files and folders"):
        load_archive(header("a", type=tarfile.DIRTYPE).tobuf() * 6000)


def test_a_large_file_in_a_folder_is_refused_unread(kit):
    with (kit.folder / "large").open("wb") as file:
        file.truncate(limits.MAX_BYTES + 1)

    with pytest.raises(MnemaError, match="64 MiB"):
        sources.load(str(kit.folder))


def test_a_link_is_refused_in_a_folder_and_in_git(origin):
    (origin / "skills/review/elsewhere").symlink_to(origin / "agents")
    origin.commit()

    for source in (str(origin.root), origin.root.as_uri()):
        with pytest.raises(MnemaError, match="elsewhere is a link"):
            sources.load(source)


def test_git_gives_the_committed_bytes_at_a_revision_and_in_a_folder(origin):
    first, address = origin.git("rev-parse", "HEAD"), origin.root.as_uri()
    origin.git("tag", "-am", "One", "v1")
    (origin / "inner").mkdir()
    origin.git("mv", "stack.json", "LICENSE", "skills", "agents", "inner")
    origin.commit()

    assert sources.load(address, "v1").digest == sources.load(address, first).digest == DIGEST
    assert sources.load(address, inside="inner").digest == DIGEST
    with pytest.raises(MnemaError, match=r"cannot fetch .* v2"):
        sources.load(address, "v2")


@pytest.mark.needs("posix")
def test_git_fetches_over_https(origin, tmp_path, monkeypatch):
    class Handler(BaseHTTPRequestHandler):
        def answer(self):
            path, _, query = self.path.partition("?")
            asked = {"PATH_INFO": path, "QUERY_STRING": query, "REQUEST_METHOD": self.command}
            asked |= {"CONTENT_TYPE": self.headers.get("Content-Type", "")}
            asked |= {"GIT_PROJECT_ROOT": str(origin.root), "GIT_HTTP_EXPORT_ALL": "1"}
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            command, env = ["git", "http-backend"], os.environ | asked
            reply = subprocess.run(command, input=body, env=env, capture_output=True).stdout
            self.wfile.write(b"HTTP/1.0 200 OK\r\n" + reply)
            self.connection.unwrap()

        do_GET = do_POST = answer  # noqa: N815

    pem, names = (
        tmp_path / "tls.pem",
        ("-subj", "/CN=test", "-addext", "subjectAltName=IP:127.0.0.1"),
    )
    new_key = "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", "-keyout", pem
    origin.run("openssl", "req", "-x509", *new_key, "-out", pem, *names, code=0)
    monkeypatch.setenv("GIT_SSL_CAINFO", str(pem))
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(pem)
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.socket = tls.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        try:
            assert sources.load(f"https://127.0.0.1:{server.server_port}/.git").digest == DIGEST
        finally:
            server.shutdown()


@pytest.mark.parametrize(
    "address",
    [
        *("--upload-pack=touch ran", "ext::touch ran", "fd::0", "ssh://-oProxyCommand=touch/ran"),
        *("ssh://a@-oProxyCommand=touch/ran", "-a@b.invalid:c", "a@b.invalid:-c"),
        *("http://a.invalid/b", "git://a.invalid/b", "https://me:hunter2@a.invalid/b"),
    ],
)
def test_an_address_that_is_unsafe_never_reaches_git(address, monkeypatch):
    monkeypatch.setenv("PATH", "")

    with pytest.raises(MnemaError, match="no folder, archive or git address") as refusal:
        sources.load(address)

    assert "hunter2" not in str(refusal.value)


def test_neither_a_revision_nor_a_rewritten_address_runs_a_command(origin, tmp_path):
    ran, address = tmp_path / "ran", origin.root.as_uri()
    with pytest.raises(MnemaError, match="no branch, tag or commit"):
        sources.load(address, f"--upload-pack=touch {ran}")

    origin.git("config", "--global", "protocol.ext.allow", "always")
    origin.git("config", "--global", f"url.ext::touch {ran}.insteadOf", address)
    with pytest.raises(MnemaError, match="'ext' not allowed"):
        sources.load(address)

    assert not ran.exists()
