"""Commands that change the shell itself, and those whose output is plain from their words."""

import os

from mnema_shell.call import Call
from mnema_shell.disk import work_tree_root
from mnema_shell.options import Options
from mnema_shell.reading import EMPTY_STREAM, UNKNOWN, UNKNOWN_STREAM, Stream
from mnema_shell.scope import Scope

SILENT = ("cd", "pushd", "popd", "true", ":", "set", "export")


def update_scope(call: Call, scope: Scope) -> None:
    """Apply a builtin's effect on the folder and the variables. What it sets becomes unknown."""
    if call.program in ("cd", "pushd", "popd"):
        _change_folder(call, scope)
    elif call.program in ("read", "unset", "mapfile", "readarray", "getopts"):
        for name in call.args:
            scope.variables.pop(name, None)
    elif call.program == "printf" and len(call.args) > 1 and call.args[0] == "-v":
        scope.variables.pop(call.args[1], None)
    elif call.program == "shift" or (call.program == "set" and "--" in call.args):
        scope.variables.pop("@", None)


def _change_folder(call: Call, scope: Scope) -> None:
    words = Options(call.args).operands
    if call.program == "popd":
        if not scope.folder_stack:
            return
        target, scope.folder_stack = scope.folder_stack[-1], scope.folder_stack[:-1]
    elif call.program == "pushd":
        target = words[0] if words and not words[0].startswith("+") else UNKNOWN
        scope.folder_stack += (scope.cwd,)
    else:
        target = words[0] if words else scope.value("HOME")
    path = call.path(scope.value("OLDPWD") if target == "-" else target or ".")
    call.budget.spend("characters", 100 * len(path))
    scope.variables["OLDPWD"] = [scope.cwd]
    scope.cwd = UNKNOWN if UNKNOWN in path else os.path.normpath(path)


def output(call: Call) -> Stream:
    """What a command prints, where its words alone tell."""
    program, args = call.program, call.args
    if program in SILENT:
        return EMPTY_STREAM
    if program == "tee" or (program in ("cat", "sort", "uniq") and args in ([], ["-"], ["-u"])):
        return call.stdin
    if program == "echo":
        return lambda: " ".join(args[1:] if args[:1] in (["-n"], ["-e"]) else args) + "\n"
    if program == "printf" and args[:1] in (["%s\\n"], ["%s\\0"], ["%s"]):
        return lambda: ("" if args[0] == "%s" else "\n").join([*args[1:], ""])
    if program == "pwd":
        return lambda: call.cwd + "\n"
    if program == "git" and args == ["rev-parse", "--show-toplevel"]:
        return lambda: work_tree_root(call.cwd) + "\n"
    return UNKNOWN_STREAM
