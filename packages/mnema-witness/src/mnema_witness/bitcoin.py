"""Bitcoin block headers, which date an OpenTimestamps proof, and the `.blocks` file of them."""

import hashlib
import json
import re
from collections.abc import Mapping
from datetime import UTC, datetime
from typing import NamedTuple

# The `bits` of the least work that a header must show. Bitcoin has needed more since late 2017.
EASIEST_BITS = 0x1800FFFF
HEADER_HEX = "[0-9a-f]{160}"
BLOCKS_LINE = re.compile(rf'{{"header":"({HEADER_HEX})","height":(\d{{1,9}})}}'.encode())


class Header(NamedTuple):
    """The 80 bytes that head a block."""

    data: bytes

    @property
    def merkle_root(self) -> bytes:
        return self.data[36:68]

    @property
    def time(self) -> datetime:
        return datetime.fromtimestamp(int.from_bytes(self.data[68:72], "little"), UTC)

    @property
    def block_hash(self) -> str:
        """The block's hash, as explorers show it."""
        return hashlib.sha256(hashlib.sha256(self.data).digest()).digest()[::-1].hex()

    @property
    def shows_enough_work(self) -> bool:
        """Whether its hash meets the target that it states, and that target is hard enough."""
        stated = _target(int.from_bytes(self.data[72:76], "little"))
        return int(self.block_hash, 16) <= stated <= _target(EASIEST_BITS)


def read_blocks(data: bytes) -> dict[int, Header]:
    """The headers in a `.blocks` file, by height. A bad line is skipped."""
    lines = filter(None, map(BLOCKS_LINE.fullmatch, data.splitlines()))
    return {int(line[2]): Header(bytes.fromhex(line[1].decode())) for line in lines}


def blocks_file(headers: Mapping[int, Header]) -> bytes:
    rows = ({"header": headers[height].data.hex(), "height": height} for height in sorted(headers))
    return "".join(json.dumps(row, separators=(",", ":")) + "\n" for row in rows).encode()


def _target(bits: int) -> int:
    """The highest hash that `bits` allows. With its sign bit set, it allows none."""
    exponent, mantissa = bits >> 24, bits & 0xFFFFFF
    return -1 if mantissa & 0x800000 else (mantissa << 8 * exponent) >> 24
