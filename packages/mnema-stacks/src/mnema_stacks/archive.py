"""Reads and writes a tar archive in memory. Nothing is ever unpacked to the disk."""

import gzip
import io
import tarfile
import zlib
from collections.abc import Mapping
from typing import Self

from mnema.sdk import MnemaError, text
from mnema_stacks import limits

GZIP = b"\x1f\x8b"
MAX_EXTENDED_HEADER, MAX_HEADER_FIELDS = 4096, 100
EXTENDED_HEADERS = (b"x", b"X", b"g", b"L", b"K")
DAMAGED = (tarfile.TarError, OSError, EOFError, zlib.error, ValueError, IndexError, RecursionError)


class Header(tarfile.TarInfo):
    """A header with a bound on the text that extends it, which tarfile can be very slow to read."""

    @classmethod
    def frombuf(cls, buf: bytes | bytearray, encoding: str, errors: str) -> Self:
        header = super().frombuf(buf, encoding, errors)
        if header.type in EXTENDED_HEADERS and not 0 <= header.size <= MAX_EXTENDED_HEADER:
            raise limits.exceeded("a header in the archive", "4 KiB")
        return header


def unpack(data: bytes, name: str) -> dict[str, bytes]:
    """The files in a tar archive, which may be gzipped. Their paths are yet to be checked."""
    try:
        if data.startswith(GZIP):
            with gzip.GzipFile(fileobj=io.BytesIO(data)) as zipped:
                data = zipped.read(limits.MAX_ARCHIVE_BYTES + 1)
        if len(data) > limits.MAX_ARCHIVE_BYTES:
            raise limits.exceeded(name, f"{limits.MAX_BYTES >> 20} MiB, unzipped")
        return _files(data)
    except DAMAGED as error:
        raise MnemaError(
            f"{name} is no whole .tar or .tar.gz archive ({text.line(str(error), 100)}); fetch it "
            "again, or give the stack's folder"
        ) from None


def pack(files: Mapping[str, bytes]) -> bytes:
    """An archive that depends on the files alone, so that two branches write the same bytes."""
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w", encoding="utf-8") as tar:
        for path in sorted(files):
            header = tarfile.TarInfo(path)
            header.size = len(files[path])
            tar.addfile(header, io.BytesIO(files[path]))
    return packed.getvalue()


def _files(data: bytes) -> dict[str, bytes]:
    found: dict[str, bytes] = {}
    with tarfile.open(fileobj=io.BytesIO(data), mode="r:", tarinfo=Header, encoding="utf-8") as tar:
        for count, entry in enumerate(tar, 1):
            limits.check_entries(count)
            # The archive's own fields add up, and tarfile copies them to every entry.
            if len(entry.pax_headers) > MAX_HEADER_FIELDS:
                raise limits.exceeded("a header in the archive", f"{MAX_HEADER_FIELDS} fields")
            if entry.isdir():
                continue
            path = entry.name.removeprefix("./")
            if not entry.isreg() or entry.issparse():
                raise not_a_file(path)
            if path in found:
                raise MnemaError(f"the archive holds {text.line(path, 120)} twice; make it again")
            found[path] = data[entry.offset_data : entry.offset_data + entry.size]
            if len(found[path]) != entry.size:
                raise EOFError("it is cut short")
        # tarfile takes a damaged header for the archive's end.
        if len(data) <= tar.offset or data[tar.offset :].strip(b"\0"):
            raise EOFError("it is damaged or cut short")
    return found


def not_a_file(path: str) -> MnemaError:
    return MnemaError(
        f"{text.line(path, 120)} is a link, device or other special file; a stack holds only "
        "plain files"
    )
