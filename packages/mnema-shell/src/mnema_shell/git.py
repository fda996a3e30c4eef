"""The git commands that write the paths they are given."""

import os

from mnema_shell.call import Call
from mnema_shell.copies import mv
from mnema_shell.disk import fits, is_glob, repository
from mnema_shell.options import Options
from mnema_shell.reading import UNKNOWN

GLOBAL = "-C -c --git-dir --work-tree --namespace --config-env"
EXCLUDES = (":!", ":^", ":(exclude)")


def git(call: Call) -> None:
    outer = Options(call.args, GLOBAL, leading=True)
    if not outer.operands:
        return
    for folder in filter(None, outer.values("-C") + outer.values("--work-tree")):
        call.cwd = call.path(folder)
        call.disk.budget.spend("characters", 100 * len(call.cwd))
    action, *args = outer.operands
    call.program = f"git {action}"
    options = Options(args, "-s --source -b -B --orphan --conflict --pathspec-from-file")
    if options.has("-n --dry-run -h --help"):
        return
    if action == "mv":
        mv(call, args)
    elif action == "rm" and not options.has("--cached"):
        _pathspecs(call, options.operands)
    elif action == "restore":
        if options.has("-W --worktree") or not options.has("-S --staged"):
            _pathspecs(call, options.operands)
    elif action == "checkout" and not options.has("-b -B --orphan --detach -t --track"):
        skipped = options.dashes
        if skipped is None:
            skipped = 0 if options.operands and _is_path(call, options.operands[0]) else 1
        _pathspecs(call, options.operands[skipped:])


def _is_path(call: Call, word: str) -> bool:
    """Whether the first operand of `git checkout` is a path. A ref of that name wins."""
    if is_glob(word) or word in (".", "..") or word.startswith(("./", "../", "/", ":/")):
        return True
    return os.path.lexists(call.path(word)) and not _is_ref(call.cwd, word)


def _is_ref(cwd: str, name: str) -> bool:
    store = os.path.join(repository(cwd), ".git")
    if linked := _text(store).removeprefix("gitdir:").strip():
        store = os.path.join(os.path.dirname(store), linked)
        store = os.path.join(store, _text(os.path.join(store, "commondir")).strip())
    packed = _text(os.path.join(store, "packed-refs"))
    refs = (f"refs/{kind}/{name}" for kind in ("heads", "tags", "remotes"))
    return any(f" {ref}\n" in packed or os.path.isfile(os.path.join(store, ref)) for ref in refs)


def _text(path: str) -> str:
    if not os.path.isfile(path):
        return ""
    try:
        with open(path, encoding="utf-8", errors="replace") as file:
            return file.read()
    except OSError:
        return ""


def _pathspecs(call: Call, specs: list[str]) -> None:
    excluded = [
        call.path(spec.removeprefix(mark))
        for spec in specs
        for mark in EXCLUDES
        if spec.startswith(mark)
    ]
    for spec in specs:
        if spec.startswith(":/"):
            spec = os.path.join(repository(call.cwd), spec[2:])
        if spec.startswith(":"):
            continue
        path = folder = call.path(spec)
        if UNKNOWN in path:
            call.write(spec)
        elif is_glob(spec) and not os.path.lexists(path):
            while is_glob(folder) and not os.path.isdir(folder):
                call.disk.budget.spend("characters", len(folder))
                folder = os.path.dirname(folder)
            pattern = path[len(folder) :]
            found = (f for f in call.disk.files(folder) if fits(f[len(folder) :], pattern))
            _write_all(call, list(found), excluded)
        elif excluded and call.is_folder(spec):
            _write_all(call, list(call.disk.files(path)), excluded)
        else:
            call.remove(spec)


def _write_all(call: Call, files: list[str], excluded: list[str]) -> None:
    call.disk.budget.spend("folder entries", len(files) * len(excluded) // 4)
    for file in files:
        if not any(file.startswith(path + os.sep) or fits(file, path) for path in excluded):
            call.write(file)
