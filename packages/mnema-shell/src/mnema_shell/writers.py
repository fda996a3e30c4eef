"""Which arguments each known program writes."""

import os
from collections.abc import Callable

from mnema_shell import copies
from mnema_shell.call import Call
from mnema_shell.git import git
from mnema_shell.options import Options
from mnema_shell.patch import patch_paths

Writer = Callable[[Call], None]

CURL = (
    "-o --output --output-dir -D --dump-header -c --cookie-jar -H --header -d --data -X --request"
    " -u --user -A --user-agent -e -F --form -b -T -w -x -m -K -C -r -E"
)
WGET = "-O --output-document -o --output-file -a --append-output -P -e -U -t -T -i -w"


def operands(valued: str = "") -> Writer:
    def writer(call: Call) -> None:
        for word in Options(call.args, valued).operands:
            call.write(word)

    return writer


def outputs(written: str, valued: str) -> Writer:
    def writer(call: Call) -> None:
        for word in Options(call.args, valued).values(written):
            if word != "-":
                call.write(word)

    return writer


def rm(call: Call) -> None:
    options = Options(call.args)
    for word in options.operands:
        if options.has("-r -R --recursive"):
            call.remove(word)
            call.disk.folders[call.path(word)] = False
        else:
            call.write(word)


def mkdir(call: Call) -> None:
    copies.make_folders(call, Options(call.args, "-m --mode").operands)


def dd(call: Call) -> None:
    for word in call.args:
        if word.startswith("of="):
            call.write(word[3:])


def sed(call: Call) -> None:
    options = Options(call.args, "-e --expression -f --file -l --line-length", attached="iI")
    if options.has("-i -I --in-place"):
        # BSD sed takes the backup suffix as a word of its own, usually an empty one.
        words = [word for word in options.operands if word not in ("", ".bak", ".orig")]
        for word in words[0 if options.has("-e --expression -f --file") else 1 :]:
            call.write(word)


def perl(call: Call) -> None:
    options = Options(call.args, "-e -E -I", attached="iMmFxCdDV", leading=True)
    if options.has("-i"):
        for word in options.operands[0 if options.has("-e -E") else 1 :]:
            call.write(word)


def curl(call: Call) -> None:
    options = Options(call.args, CURL)
    names = options.values("-o --output")
    if options.has("-O --remote-name"):
        urls = (word for word in options.operands if "://" in word)
        names += (url.partition("?")[0].rpartition("/")[2] for url in urls)
    for name in names:
        if name not in ("", "-"):
            call.write(os.path.join(options.value("--output-dir"), name))
    outputs("-D --dump-header -c --cookie-jar", CURL)(call)


def apply_patch(call: Call) -> None:
    patch = call.args[0] if call.args else call.stdin()
    call.disk.budget.spend("characters", len(patch))
    for word in patch_paths(patch):
        call.write(word)


WRITERS: dict[str, Writer] = {
    "apply_patch": apply_patch,
    "applypatch": apply_patch,
    "cp": copies.cp,
    "curl": curl,
    "dd": dd,
    "git": git,
    "gsed": sed,
    "install": copies.install,
    "ln": copies.ln,
    "mkdir": mkdir,
    "mv": copies.mv,
    "perl": perl,
    "rm": rm,
    "rmdir": operands(),
    "rsync": copies.rsync,
    "sed": sed,
    "shred": operands("-n --iterations -s --size --random-source"),
    "sort": outputs("-o --output", "-o --output -k -t -S -T"),
    "sponge": operands(),
    "tee": operands(),
    "touch": operands("-d --date -r --reference -t"),
    "truncate": operands("-s --size -r --reference"),
    "unlink": operands(),
    "wget": outputs("-O --output-document -o --output-file -a --append-output", WGET),
}
