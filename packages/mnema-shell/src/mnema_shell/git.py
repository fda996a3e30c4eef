"""The git commands that write the paths they are given."""

import os

from mnema_shell.call import Call
from mnema_shell.copies import mv
from mnema_shell.disk import is_glob, matches_glob, work_tree_root
from mnema_shell.options import Options
from mnema_shell.reading import UNKNOWN

# The options before git's subcommand that take a value.
GLOBAL = "-C -c --git-dir --work-tree --namespace --config-env"
EXCLUDE_PREFIXES = (":!", ":^", ":(exclude)")


def git(call: Call) -> None:
    """Note what `git mv`, `rm`, `restore` and `checkout` write."""
    outer = Options(call.args, GLOBAL, leading=True)
    if not outer.operands:
        return
    for folder in filter(None, outer.values("-C") + outer.values("--work-tree")):
        call.cwd = call.path(folder)
        call.budget.spend("characters", 100 * len(call.cwd))
    action, *args = outer.operands
    call.program = f"git {action}"
    options = Options(args, "-s --source -b -B --orphan --conflict --pathspec-from-file")
    if options.has("-n --dry-run -h --help"):
        return
    if action == "mv":
        mv(call, args)
    elif action == "rm" and not options.has("--cached"):
        _write_pathspecs(call, options.operands)
    elif action == "restore":
        if options.has("-W --worktree") or not options.has("-S --staged"):
            _write_pathspecs(call, options.operands)
    elif action == "checkout" and not options.has("-b -B --orphan --detach -t --track"):
        skipped = options.dashes
        if skipped is None:
            skipped = 0 if options.operands and _is_path(call, options.operands[0]) else 1
        _write_pathspecs(call, options.operands[skipped:])


def _is_path(call: Call, word: str) -> bool:
    """Whether the first operand of `git checkout` is a path. A ref of that name wins."""
    if is_glob(word) or word in (".", "..") or word.startswith(("./", "../", "/", ":/")):
        return True
    return os.path.lexists(call.path(word)) and not _is_ref(call.cwd, word)


def _is_ref(cwd: str, name: str) -> bool:
    """Whether a branch, a tag or a remote branch has this name."""
    git_dir = os.path.join(work_tree_root(cwd), ".git")
    if linked := _read_text(git_dir).removeprefix("gitdir:").strip():
        git_dir = os.path.join(os.path.dirname(git_dir), linked)
        git_dir = os.path.join(git_dir, _read_text(os.path.join(git_dir, "commondir")).strip())
    packed = _read_text(os.path.join(git_dir, "packed-refs"))
    refs = (f"refs/{kind}/{name}" for kind in ("heads", "tags", "remotes"))
    return any(f" {ref}\n" in packed or os.path.isfile(os.path.join(git_dir, ref)) for ref in refs)


def _read_text(path: str) -> str:
    if not os.path.isfile(path):
        return ""
    try:
        with open(path, encoding="utf-8", errors="replace") as file:
            return file.read()
    except OSError:
        return ""


def _excluded_by(spec: str) -> list[str]:
    return [spec.removeprefix(prefix) for prefix in EXCLUDE_PREFIXES if spec.startswith(prefix)]


def _write_pathspecs(call: Call, specs: list[str]) -> None:
    excluded = [call.path(path) for spec in specs for path in _excluded_by(spec)]
    for spec in specs:
        if spec.startswith(":/"):
            spec = os.path.join(work_tree_root(call.cwd), spec.removeprefix(":/"))
        if spec.startswith(":"):
            continue
        path = folder = call.path(spec)
        if UNKNOWN in path:
            call.write(spec)
        elif is_glob(spec) and not os.path.lexists(path):
            while is_glob(folder) and not os.path.isdir(folder):
                call.budget.spend("characters", len(folder))
                folder = os.path.dirname(folder)
            pattern = path[len(folder) :]
            files = call.disk.files(folder)
            found = [file for file in files if matches_glob(file[len(folder) :], pattern)]
            _write_unless_excluded(call, found, excluded)
        elif excluded and call.is_folder(spec):
            _write_unless_excluded(call, list(call.disk.files(path)), excluded)
        else:
            call.remove(spec)


def _write_unless_excluded(call: Call, files: list[str], excluded: list[str]) -> None:
    call.budget.spend("folder entries", len(files) * len(excluded) // 4)
    for file in files:
        if not any(file.startswith(path + os.sep) or matches_glob(file, path) for path in excluded):
            call.write(file)
