"""The commands that make a generated file, as far as its header and the project's tasks tell."""

import json
import posixpath
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from itertools import takewhile

from mnema.sdk import MnemaError, shell
from mnema_features.adopt import programs
from mnema_features.adopt.repository import Repository
from mnema_features.adr.rule_files.vocabulary import word_set

LOCK_FILES = {
    "Cargo.lock": ("cargo",),
    "Gemfile.lock": ("bundle", "bundler"),
    "Package.resolved": ("swift", "xcodebuild"),
    "Pipfile.lock": ("pipenv",),
    "Podfile.lock": ("pod",),
    ".terraform.lock.hcl": ("terraform", "tofu"),
    "buf.lock": ("buf",),
    "bun.lock": ("bun",),
    "bun.lockb": ("bun",),
    "composer.lock": ("composer",),
    "deno.lock": ("deno",),
    "flake.lock": ("nix",),
    "go.sum": ("go",),
    "gradle.lockfile": ("gradle", "gradlew"),
    "mix.lock": ("mix",),
    "npm-shrinkwrap.json": ("npm",),
    "package-lock.json": ("npm",),
    "packages.lock.json": ("dotnet",),
    "pdm.lock": ("pdm",),
    "pixi.lock": ("pixi",),
    "pnpm-lock.yaml": ("pnpm",),
    "poetry.lock": ("poetry",),
    "pubspec.lock": ("dart", "flutter"),
    "uv.lock": ("uv",),
    "yarn.lock": ("yarn",),
}
COMMAND = re.compile(
    r"(?i:run(?:ning)?|generated? (?:with|by|using|via)|command):?\s+[`'\"]([^`'\"\n]+)[`'\"]"
    r"|(?i:following command|to (?:update|regenerate)[\w ]*, run):[\s#/*]+([^\n`]+)"
)
TOOL = re.compile(r"(?i:generated (?:by|with|using))\s+[`'\"]?([\w@][\w@./-]*\w)")
QUOTED = re.compile(r"[`(](\w[^`()\n]*)[`)]")
LOCKING = "lock sync add install update upgrade mod get init"
NO_TOOL = word_set("the a an running script hand code our this tool")
INTERPRETERS = {".py": "python", ".js": "node", ".mjs": "node", ".sh": "bash", ".rb": "ruby"}
STARTERS = ("python", "python3", "node", "go")
MAKE_RULE = re.compile(r"(?m)^([\w.-]+) *:(?!=)(.*)((?:\n\t.*)*)")
MAX_COMMANDS = 8


class Generators:
    """Finds generators, and the tasks of the project that start them."""

    def __init__(self, repository: Repository) -> None:
        self.repository = repository

    def of(self, path: str, header: str) -> tuple[str, ...]:
        """The commands that may write a file. None, if its header names none."""
        if tools := LOCK_FILES.get(posixpath.basename(path)):
            locking = (f"{tool} {action}" for tool in tools for action in LOCKING.split())
            return self._with_tasks([*tools], locking)
        if path.endswith("db/schema.rb"):
            return self._with_tasks(["rails", "rake"], ["db:migrate"])
        quoted = (one for one in QUOTED.findall(header) if one.split()[0] in programs.KNOWN)
        said = next((one or other for one, other in COMMAND.findall(header)), next(quoted, ""))
        tool = tool_named(header)
        if path.endswith(".go") and header.startswith("// Code generated"):
            own = ["protoc", "buf generate"] if path.endswith(".pb.go") else []
            own += ["go generate", *self._as_commands(tool if "-gen-" not in tool else "")]
        else:
            own = [*self._as_commands(said), *self._as_commands(tool if not said else "")]
        return self._with_tasks(own, [*own, posixpath.basename(tool)] if tool else own)

    def _with_tasks(self, commands: list[str], mentions: Iterable[str]) -> tuple[str, ...]:
        tasks = [task for one in mentions for task in self._tasks_that_mention(one)]
        return tuple(dict.fromkeys(filter(None, map(_checked, [*commands, *tasks]))))[:MAX_COMMANDS]

    def _as_commands(self, said: str) -> list[str]:
        """A command without its arguments, or a script of the project's with how it is started."""
        program, *words = said.split() or [""]
        script = program.removeprefix("./")
        if script in self.repository.names and "/" in script:
            starter = INTERPRETERS.get(posixpath.splitext(script)[1])
            is_go = any(one.endswith(".go") for one in self.repository.covered(script))
            if is_go:
                return [f"go run ./{script}"]
            return [f"{starter} {script}", script] if starter else [script]
        is_dependency = program and f'"{program}":' in self.repository.text("package.json")
        if program.lower() not in programs.KNOWN and not (is_dependency and "-" in program):
            return []
        named = takewhile(re.compile(r"\w[\w:-]*").fullmatch, words[:3])
        scripts = [word for word in words[:2] if word.removeprefix("./") in self.repository.names]
        return [" ".join([program.lower(), *named, *(scripts[:1] if program in STARTERS else ())])]

    def _tasks_that_mention(self, command: str) -> Iterator[str]:
        mention = re.compile(rf"(?i)(?<![\w-]){re.escape(command.split('/')[-1].strip())}(?![\w-])")
        direct = [name for name, _, recipe in self._make_rules if mention.search(recipe)]
        above = (name for name, needs, _ in self._make_rules if {*needs.split()} & {*direct})
        yield from (f"make {name}" for name in (*direct, *above) if name not in ("all", ".PHONY"))
        for name, script in self._scripts.items():
            if isinstance(script, str) and mention.search(script):
                yield f"{self._package_manager} run {name}"
                if self._package_manager != "npm":
                    yield f"{self._package_manager} {name}"

    @cached_property
    def _make_rules(self) -> list[tuple[str, str, str]]:
        return MAKE_RULE.findall(self.repository.text("Makefile"))

    @cached_property
    def _scripts(self) -> dict[str, object]:
        with suppress(ValueError, TypeError, KeyError, RecursionError):
            return dict(json.loads(self.repository.text("package.json"))["scripts"])
        return {}

    @cached_property
    def _package_manager(self) -> str:
        own = (tools[0] for name, tools in LOCK_FILES.items() if name in self.repository.names)
        return next((tool for tool in own if tool in ("pnpm", "yarn", "bun")), "npm")


def tool_named(header: str) -> str:
    """The tool that a header says its file was generated by."""
    return next((name for name in TOOL.findall(header) if name.lower() not in NO_TOOL), "")


def _checked(command: str) -> str:
    try:
        return shell.check(command)
    except MnemaError:
        return ""
