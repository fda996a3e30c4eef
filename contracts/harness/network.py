"""Keeps hosts in a network namespace that holds only loopback."""

import fcntl
import os
import shutil
import socket
import struct
import subprocess
import sys

OPT_OUT = "MNEMA_CONTRACTS_ALLOW_NETWORK"
UNSHARE = ("unshare", "--map-root-user", "--net")

SIOCGIFFLAGS, SIOCSIFFLAGS, IFF_UP = 0x8913, 0x8914, 1
IFREQ = struct.Struct("16sH22x")


def waived() -> bool:
    return os.environ.get(OPT_OUT) == "1"


def can_isolate() -> bool:
    if not shutil.which(UNSHARE[0]):
        return False
    return subprocess.run([*UNSHARE, "true"], capture_output=True).returncode == 0


def isolated() -> bool:
    # Tunnel modules put a device in every namespace, but leave it down.
    return sys.platform == "linux" and all(
        name == "lo" or not _ioctl(SIOCGIFFLAGS, name) & IFF_UP for _, name in socket.if_nameindex()
    )


def raise_loopback() -> None:
    flags = _ioctl(SIOCGIFFLAGS, "lo")
    if not flags & IFF_UP:
        _ioctl(SIOCSIFFLAGS, "lo", flags | IFF_UP)


def _ioctl(request: int, interface: str, flags: int = 0) -> int:
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as handle:
        return IFREQ.unpack(fcntl.ioctl(handle, request, IFREQ.pack(interface.encode(), flags)))[1]
