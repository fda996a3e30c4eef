"""Commands that change the shell itself, and those whose output is plain from their words."""

import os

from mnema_shell.call import Call
from mnema_shell.disk import repository
from mnema_shell.options import Options
from mnema_shell.reading import UNKNOWN, Stream, unknown
from mnema_shell.scope import Scope

SILENT = ("cd", "pushd", "popd", "true", ":", "set", "export")


def change(call: Call, scope: Scope) -> None:
    if call.program in ("cd", "pushd", "popd"):
        _move(call, scope)
    elif call.program in ("read", "unset", "mapfile", "readarray", "getopts", "printf"):
        for name in call.args[1:2] if call.program == "printf" else call.args:
            if call.program != "printf" or call.args[0] == "-v":
                scope.variables.pop(name, None)
    elif call.program == "shift" or (call.program == "set" and "--" in call.args):
        scope.variables.pop("@", None)


def _move(call: Call, scope: Scope) -> None:
    words = Options(call.args).operands
    if call.program == "popd":
        if not scope.pushed:
            return
        target, scope.pushed = scope.pushed[-1], scope.pushed[:-1]
    elif call.program == "pushd":
        target = words[0] if words and not words[0].startswith("+") else UNKNOWN
        scope.pushed += (scope.cwd,)
    else:
        target = words[0] if words else scope.value("HOME")
    path = call.path(scope.value("OLDPWD") if target == "-" else target or ".")
    call.disk.budget.spend("characters", 100 * len(path))
    scope.variables["OLDPWD"] = [scope.cwd]
    scope.cwd = UNKNOWN if UNKNOWN in path else os.path.normpath(path)


def output(call: Call) -> Stream:
    program, args = call.program, call.args
    if program in SILENT:
        return str
    if program == "tee" or (program in ("cat", "sort", "uniq") and args in ([], ["-"], ["-u"])):
        return call.stdin
    if program == "echo":
        return lambda: " ".join(args[args[:1] in (["-n"], ["-e"]) :]) + "\n"
    if program == "printf" and args[:1] in (["%s\\n"], ["%s\\0"], ["%s"]):
        return lambda: ("" if args[0] == "%s" else "\n").join([*args[1:], ""])
    if program == "pwd":
        return lambda: call.cwd + "\n"
    if program == "git" and args == ["rev-parse", "--show-toplevel"]:
        return lambda: repository(call.cwd) + "\n"
    return unknown
