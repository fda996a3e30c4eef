"""Download the hosts, leave the network, then run the contracts.

With `--latest` first, the newest releases are run instead of the pinned ones. Other arguments go
to pytest.
"""

import os
import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from drivers import DRIVERS
from harness import network, releases
from harness.sandbox import Sandbox

LATEST, OFFLINE = "--latest", "--offline"


def main(arguments: list[str]) -> None:
    if arguments[:1] == [LATEST]:
        arguments = arguments[1:]
        releases.choose_latest(DRIVERS)
    missing = [each for each in DRIVERS if not releases.ready(each) and shutil.which("npm")]
    if arguments[:1] == [OFFLINE]:
        arguments = arguments[1:]
        network.raise_loopback()
    else:
        isolate = network.can_isolate()
        if not (isolate or network.waived()):
            sys.exit(
                "The contracts keep each host off the network with Linux namespaces, and "
                f"`{' '.join(network.UNSHARE)}` does not work here.\n"
                f"To run the hosts with the network reachable, set {network.OPT_OUT}=1."
            )
        for driver in missing:
            releases.download(driver)
        if isolate:
            again = [*network.UNSHARE, sys.executable, __file__, OFFLINE, *arguments]
            os.execvp(again[0], again)
    for driver in missing:
        with TemporaryDirectory() as root:
            releases.build(driver, Sandbox(Path(root)))
    os.chdir(Path(__file__).parent)
    os.execv(sys.executable, [sys.executable, "-m", "pytest", "--dist", "loadgroup", *arguments])


if __name__ == "__main__":
    main(sys.argv[1:])
