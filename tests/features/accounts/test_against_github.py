"""`verify --against-github`, against a stand-in on loopback."""

import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from forge import ANA, BEN, Record
from mnema_features.accounts import github_keys
from mnema_features.accounts.openssh import PublicKey
from ssh_keys import tied

LISTED = f"{PublicKey.of_mnema_key(ANA.public)}\n".encode()
OK = b"HTTP/1.0 200 OK\r\n\r\n"


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        reply = self.server.replies.get(self.path, b"HTTP/1.0 404 Not Found\r\n\r\n")
        with suppress(OSError):
            if reply == "drip":
                self.wfile.write(b"HTTP/1.0 200 OK\r\nSlow: ")
                while not self.server.ended.wait(0.02):
                    self.wfile.write(b"x")
            elif reply == "hang":
                self.server.ended.wait()
            else:
                self.wfile.write(reply)


@pytest.fixture(autouse=True)
def github(sandbox, monkeypatch):
    """`replies` has the raw answer for each path, and `asked` the paths that were asked for."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.replies, server.asked, server.ended = {}, [], threading.Event()
        address = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setenv("MNEMA_GITHUB_URL", f"{address}/")
        monkeypatch.setattr(github_keys, "DEFAULT", address)
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.ended.set()
        server.shutdown()


@pytest.fixture
def record(repo):
    return Record(repo / ".mnema")


def link(tail, name, subject=None):
    tail.add("account.linked", subject or tail.who, {"service": "github", "account": name})
    return tail


def said(clone, **options):
    found = clone.json("verify", "--against-github", **options)["signers"]
    return [(row["code"].removeprefix("github-"), row["message"]) for row in found]


def codes(clone):
    return [code for code, _ in said(clone)]


def test_the_latest_account_is_asked_for_each_key_that_has_signed(repo, record, github):
    ana = link(link(record.tail(), "old"), "ana")
    github.replies["/ana.keys"] = OK + b"\r\n" + LISTED
    enrolled = ana.enrol(BEN)
    assert codes(repo) == ["listed"]

    laptop = record.tail(BEN, found=False, who=ana.who).note(after=[enrolled])
    assert codes(repo) == ["listed", "unlisted"]
    ana.revoke(BEN, after=[laptop])
    assert codes(repo) == ["listed"]
    assert set(github.asked) == {"/ana.keys"}


def test_nobody_links_an_account_for_another(repo, record, github):
    link(record.tail(BEN), "ben", subject=record.tail().who)

    assert (codes(repo), github.asked) == (["unlinked", "unlinked"], [])


@pytest.mark.needs("posix")
def test_a_tied_ssh_key_counts_but_a_copied_tie_does_not(project, github):
    key = tied(project, "ana")
    project.mnema("key", "github", "ana")
    github.replies["/ana.keys"] = OK + key.public.encode()
    assert codes(project) == ["tied"]

    events = project.json("timeline")["events"]
    tie = next(e["payload"] for e in events if e["payload"].get("service") == "ssh")
    record = Record(project / ".mnema")
    record.name = record.verify().name
    copier = link(record.tail(BEN), "ana")
    copier.add("account.linked", copier.who, tie)
    assert sorted(codes(project)) == ["tied", "unlisted"]


def test_a_name_in_the_record_cannot_steer_the_request(repo, record, github):
    tail = record.tail()
    for name in ("../x", "a/b", "a?b", "a#", "a\n", "a.keys\r\nX: y", "%2e", "@a", "/a"):
        link(tail, name)
        assert "was not looked up" in said(repo)[0][1]

    assert github.asked == []


def test_any_other_answer_is_only_a_note(repo, record, github):
    link(record.tail(), "ana")
    github.replies["/other.keys"] = OK + LISTED
    for reply, words in {
        b"HTTP/1.0 404 Not Found\r\n\r\n": "no such account",
        b"HTTP/1.0 429 Slow down\r\n\r\n" + LISTED: "HTTP 429",
        b"HTTP/1.0 302 Found\r\nLocation: /other.keys\r\n\r\n": "redirect",
        OK + b"<html>Sign in\n" + LISTED: "not a list of keys",
        OK + b"\xff": "not a list of keys",
        OK + LISTED * 4000: "256 KiB",
        b"HTTP/1.0 200 OK\r\nContent-Length: 999\r\n\r\n" + LISTED: "cut short",
        b"not HTTP\r\n": "could not be read",
        b"": "could not be read",
    }.items():
        github.replies["/ana.keys"] = reply
        ((code, message),) = said(repo)
        assert (code, words in message) == ("unchecked", True), message

    assert set(github.asked) == {"/ana.keys"}


@pytest.mark.parametrize("manner", ["hang", "drip"])
def test_a_silent_server_is_waited_for_once(repo, record, github, monkeypatch, manner):
    monkeypatch.setattr("mnema.sdk.web.TIMEOUT_SECONDS", 0.2)
    link(record.tail(), "ana")
    link(record.tail(BEN), "ben")
    github.replies |= {"/ana.keys": manner, "/ben.keys": manner}

    assert codes(repo) == ["unchecked", "unchecked"]
    assert "/ben.keys" not in github.asked


def test_only_a_plain_https_or_loopback_address_is_taken(monkeypatch):
    for address in ("http://ghe.example", "ghe.example", "file:///x", "https://a@ghe.example"):
        monkeypatch.setenv("MNEMA_GITHUB_URL", address)
        with pytest.raises(github_keys.MnemaError, match="not a plain https"):
            github_keys.server()

    monkeypatch.setenv("MNEMA_GITHUB_URL", " https://ghe.example:8443/ ")
    assert github_keys.server() == "https://ghe.example:8443"


def test_the_timeline_says_which_account_was_linked(project):
    project.mnema("key", "github", "ana")

    assert "linked the GitHub account ana" in project.mnema("timeline").out
