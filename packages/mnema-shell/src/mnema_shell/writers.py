"""Which arguments each known program writes."""

import os
from collections.abc import Callable

from mnema_shell import copies
from mnema_shell.call import Call
from mnema_shell.git import git
from mnema_shell.options import Options
from mnema_shell.patch import patch_paths

Writer = Callable[[Call], None]

# The options that take a value.
CURL_OPTIONS = (
    "-o --output --output-dir -D --dump-header -c --cookie-jar -H --header -d --data -X --request"
    " -u --user -A --user-agent -e -F --form -b -T -w -x -m -K -C -r -E"
)
WGET_OUTPUTS = "-O --output-document -o --output-file -a --append-output"


def writes_operands(valued: str = "") -> Writer:
    """The writer for a program that writes each of its operands."""

    def writer(call: Call) -> None:
        call.write_each(Options(call.args, valued).operands)

    return writer


def writes_options(written: str, valued: str) -> Writer:
    """The writer for a program that writes the values of the options in `written`."""

    def writer(call: Call) -> None:
        call.write_each(word for word in Options(call.args, valued).values(written) if word != "-")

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
    call.write_each(word.removeprefix("of=") for word in call.args if word.startswith("of="))


def sed(call: Call) -> None:
    options = Options(call.args, "-e --expression -f --file -l --line-length", attached="iI")
    if options.has("-i -I --in-place"):
        # BSD sed takes the backup suffix as a word of its own, usually an empty one.
        words = [word for word in options.operands if word not in ("", ".bak", ".orig")]
        call.write_each(words if options.has("-e --expression -f --file") else words[1:])


def perl(call: Call) -> None:
    options = Options(call.args, "-e -E -I", attached="iMmFxCdDV", leading=True)
    if options.has("-i"):
        call.write_each(options.operands if options.has("-e -E") else options.operands[1:])


def curl(call: Call) -> None:
    options = Options(call.args, CURL_OPTIONS)
    names = options.values("-o --output")
    if options.has("-O --remote-name"):
        urls = (word for word in options.operands if "://" in word)
        names += (url.partition("?")[0].rpartition("/")[2] for url in urls)
    folder = options.value("--output-dir")
    call.write_each(os.path.join(folder, name) for name in names if name not in ("", "-"))
    writes_options("-D --dump-header -c --cookie-jar", CURL_OPTIONS)(call)


def apply_patch(call: Call) -> None:
    patch = call.args[0] if call.args else call.stdin()
    call.budget.spend("characters", len(patch))
    call.write_each(patch_paths(patch))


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
    "rmdir": writes_operands(),
    "rsync": copies.rsync,
    "sed": sed,
    "shred": writes_operands("-n --iterations -s --size --random-source"),
    "sort": writes_options("-o --output", "-o --output -k -t -S -T"),
    "sponge": writes_operands(),
    "tee": writes_operands(),
    "touch": writes_operands("-d --date -r --reference -t"),
    "truncate": writes_operands("-s --size -r --reference"),
    "unlink": writes_operands(),
    "wget": writes_options(WGET_OUTPUTS, f"{WGET_OUTPUTS} -P -e -U -t -T -i -w"),
}
