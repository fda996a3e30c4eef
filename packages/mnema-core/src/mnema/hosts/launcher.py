"""The commands that hosts run, and the links in the mnema home that they find mnema through.

So committed files hold no machine's path, and a venv need not be on the host's PATH.
"""

import os
import shutil
import sys
import sysconfig

from mnema import files, places
from mnema.errors import MnemaError

PATH = 'PATH="${MNEMA_HOME:-$HOME/.mnema}/bin:$PATH"'
SERVER = ("sh", "-c", f"{PATH}; exec mnema mcp")
HOOK = "mnema-hook"


def hook(host: str) -> str:
    """Some hosts deny on any failure, so only the hook's own refusal, exit 2, gets through."""
    return f"{PATH}; command -v {HOOK} >/dev/null || exit 0; {HOOK} {host}; [ $? != 2 ] || exit 2"


def link() -> None:
    """Point the links in the mnema home at this installation's scripts."""
    for name in ("mnema", HOOK):
        source = script(name)
        target = places.home("bin", os.path.basename(source))
        if os.path.realpath(target) != source:
            files.make_folder(os.path.dirname(target), private=True)
            files.remove(target)
            if sys.platform == "win32":
                shutil.copy(source, target)
            else:
                os.symlink(source, target)


def script(name: str) -> str:
    """One of this installation's own scripts."""
    folders = sysconfig.get_path("scripts"), os.path.dirname(os.path.realpath(sys.argv[0]))
    found = shutil.which(name, path=os.pathsep.join(folders))
    if not found:
        raise MnemaError(
            f"this installation has no {name} script; in a clone of mnema, run `pip install .`"
        )
    return os.path.realpath(found)
