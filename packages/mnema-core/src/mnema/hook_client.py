"""Hands a hook to the session's server. If none answers, the hook's own process does.

`mnema host install` has this module started with no `site`, where importing even `os` would cost
as much as the answer. So it uses only what is built into the interpreter, and nothing of mnema.
docs/explanation/hook-server.md has the protocol.
"""

import sys
import time

if sys.platform == "win32":
    import os as system
else:
    import posix as system

TYPE_CHECKING = False
if TYPE_CHECKING:
    import signal
    from typing import Protocol

    class Channel(Protocol):
        """One end of a socket or a named pipe."""

        def sendall(self, data: bytes, /) -> None: ...
        def recv(self, size: int, /) -> bytes: ...
        def settimeout(self, seconds: float | None, /) -> None: ...
        def close(self) -> None: ...
else:
    import _signal as signal

FOLDER = "servers"
SWITCH = "MNEMA_HOOK_SERVER"
# In seconds. A server that takes a hook and passes `ANSWER_WITHIN` ends itself.
GREETING_WITHIN, SILENT_FOR, ANSWER_WITHIN, PAYLOAD_WITHIN = 0.1, 1.0, 9.0, 10
WORKING = b"working"
MAX_BUSY, MAX_PAYLOAD = 2, 8 << 20


def main() -> None:
    """What `mnema-hook` does, in an interpreter that has not run `site`."""
    started, received = time.monotonic(), b""
    names_a_host = len(sys.argv) == 2 and not sys.argv[1].startswith("-")
    if sys.platform != "win32" and names_a_host and (servers := running_servers()):
        signal.alarm(PAYLOAD_WITHIN)
        received = read_payload()
        signal.alarm(0)
        if output := ask(servers, sys.argv[1], received):
            leave(1, *output)
    import gc
    import site

    gc.disable()
    site.main()
    sys.path.insert(0, _parent(sys.executable))
    from mnema import hook

    hook.main(received, time.monotonic() - started)


def running_servers() -> list[str]:
    """The addresses of the servers for this folder or one above: nearest first, then newest."""
    variables = _variables()
    # A shortened deadline is the hook's own process's to keep.
    if variables.get(SWITCH) == "0" or "MNEMA_HOOK_DEADLINE" in variables:
        return []
    user = variables.get("USERPROFILE" if sys.platform == "win32" else "HOME", "")
    folder = f"{variables.get('MNEMA_HOME') or user + '/.mnema'}/{FOLDER}"
    found: list[str] = []
    try:
        names = sorted(system.listdir(folder), reverse=True)
        place = system.getcwd() if names and is_private(folder) else ""
        while place and sys.getfilesystemencoding() == "utf-8":
            found += (f"{folder}/{name}" for name in names if name.startswith(prefix(place)))
            place = _parent(place)
    except OSError:
        pass
    return found


def prefix(folder: str) -> str:
    """How the name of a server for a folder begins."""
    return f"{system.stat(folder).st_ino:x}-"


def is_private(folder: str) -> bool:
    """Whether only this user can reach a folder. On Windows, a pipe sees to that itself."""
    found = system.stat(folder)
    return sys.platform == "win32" or (found.st_uid, found.st_mode & 0o77) == (system.getuid(), 0)


def greeting() -> bytes:
    """What a server must say first: that it is this installation, and sees the same files."""
    try:
        mounts = system.readlink("/proc/self/ns/mnt")
    except OSError:
        mounts = ""
    return _joined("mnema 1", _parent(sys.executable), _parent(__file__), mounts)


def read_payload() -> bytes:
    """Standard input, as far as it could be a whole JSON object. Some hosts never close it."""
    data = bytearray()
    while len(data) <= MAX_PAYLOAD and (chunk := system.read(0, 1 << 20)):
        data += chunk
        if data[-64:].rstrip().endswith(b"}"):
            break
    return bytes(data)


def ask(servers: list[str], host: str, payload: bytes) -> tuple[int, bytes, bytes] | None:
    """A server's exit code, output and errors for a hook. None if none gave an answer."""
    if len(payload) > MAX_PAYLOAD or not (channel := _first_free(servers)):
        return None
    parent = 0 if sys.platform == "win32" else system.getppid()
    variables = (f"{name}={value}" for name, value in _variables().items())
    try:
        channel.settimeout(SILENT_FOR)
        send(channel, _joined(host, system.getcwd(), str(parent), *variables, "", "") + payload)
        while (reply := receive(channel)) == WORKING:
            pass
        code, stdout, stderr = reply.split(b"\0", 2)
        return int(code), stdout, stderr
    except (OSError, ValueError):
        return None
    finally:
        channel.close()


def leave(stdout_fd: int, code: int, stdout: bytes, stderr: bytes) -> None:
    """Print an answer and exit. Tearing the interpreter down would cost a third of a bare start."""
    try:
        for fd, data in ((stdout_fd, stdout), (2, stderr)):
            while data:
                data = data[system.write(fd, data) :]
    finally:
        system._exit(code)


def send(channel: "Channel", message: bytes) -> None:
    channel.sendall(b"%08x%b" % (len(message), message))


def receive(channel: "Channel") -> bytes:
    """One message. Raises OSError if the other end has gone, and ValueError for anything else."""
    return _exactly(channel, int(_exactly(channel, 8), 16))


def connect(address: str) -> "tuple[Channel, bytes]":
    """A connection to a server, and the secret that its greeting must end in."""
    if sys.platform == "win32":
        from mnema import windows_pipe

        return windows_pipe.connect(address, GREETING_WITHIN)
    else:  # noqa: RET505 - for mypy, which checks a branch only on its own system
        import _socket

        channel, here = _socket.socket(_socket.AF_UNIX), system.getcwd()
        try:
            channel.settimeout(GREETING_WITHIN)
            # A socket's path may have only about 100 bytes.
            system.chdir(_parent(address))
            channel.connect(address.rpartition("/")[2])
        except OSError:
            channel.close()
            raise
        finally:
            system.chdir(here)
        return channel, b""


def _first_free(servers: list[str]) -> "Channel | None":
    """A server that is ready for a hook. Nothing is sent before it says so, so none acts late."""
    busy = 0
    for address in servers:
        channel = None
        try:
            channel, secret = connect(address)
            if receive(channel) == greeting() + secret:
                return channel
        except (OSError, ValueError) as error:
            busy += isinstance(error, TimeoutError)
        if channel:
            channel.close()
        if busy >= MAX_BUSY:
            break
    return None


def _exactly(channel: "Channel", size: int) -> bytes:
    data = bytearray()
    while len(data) < size:
        if not (chunk := channel.recv(min(size - len(data), 1 << 20))):
            raise ConnectionResetError
        data += chunk
    return bytes(data)


def _variables() -> dict[str, str]:
    return {_text(name): _text(value) for name, value in system.environ.items()}


def _text(given: bytes | str) -> str:
    return given if isinstance(given, str) else given.decode("utf-8", "surrogateescape")


def _joined(*fields: str) -> bytes:
    return "\0".join(fields).encode("utf-8", "surrogateescape")


def _parent(path: str) -> str:
    return path.rpartition("\\" if sys.platform == "win32" else "/")[0]
