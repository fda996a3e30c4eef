"""Turns a rule's plain bans and duties into guards, where the repository bears them out."""

import posixpath
import re
import shlex
from collections.abc import Iterator, Sequence
from contextlib import suppress

from mnema.sdk import MnemaError, Terms, command_rules, rels, shell
from mnema_features import content
from mnema_features.adopt import plain_wording, programs
from mnema_features.adopt.guards import Guard
from mnema_features.adopt.plain_wording import Ban
from mnema_features.adopt.repository import Repository
from mnema_features.adr.document import Document
from mnema_features.content import recording
from mnema_features.links import narrowing
from mnema_features.links.options import Options

PLACEHOLDER = re.compile(r"(?: (?:<[^<>]*>|\[[^\[\]]*\]|\.\.\.|\N{HORIZONTAL ELLIPSIS}))+$")
# Code that a regular expression finds with few false hits. A bare word is not among it.
DISTINCT_CODE = re.compile(
    r"\.?\w+(?:(?:\.|::)\w+)*(?:\(\)|!)|\w+(?:(?:\.|::)(?:\w+|\*))+|__\w+|@ts-\w[\w-]*|eslint-disable"
    r"|(?:#|//) ?\w[\w: -]+|as (?:any|unknown)|except(?: \w+)?:|!important"
    r"|[a-z]+(?:_[a-z]+)+|[a-z]+(?:[A-Z][a-z]+){2,}"
)
RUST = re.compile(r"!$|::|unwrap")
FILE_NAME = re.compile(r"\w+\.(?:[jt]sx?|py|go|rs|md|json|ya?ml|toml|txt|cfg|lock|sh|css|html)")
# Under any other heading, such as "Tests" or "Response schemas", a ban may be meant for that alone.
ABOUT_ALL_CODE = re.compile(
    r"(?i)\b(?:rules?|conventions?|style|standards?|guide(?:lines?)?|practices|cod(?:e|ing)"
    r"|general|important|critical|instructions|agents|claude|log(?:s|ging)|errors?|exceptions?|typ(?:es?|ing)"
    r"|coverage|security|lint\w*|never|not|don'?ts?|avoid|forbidden|anti-?patterns|boundaries"
    r"|(?:type|java)script|python|go|rust|java|kotlin|swift|ruby|php)\b"
)
GIT_FLAGS = {"--no-verify": ("git commit", "git push")}
# These change the repository's state or never end, so none is a check.
NOT_A_CHECK = re.compile(
    r"^(?:git|gh|cd|export|source)\b|\b(?:install|dev|watch|serve|start|changeset)$|[<>|$]"
)


def of(repository: Repository, document: Document, folder: str) -> list[Guard]:
    """The guards for a rule of an instructions file that lies in a folder, or at the root."""
    found: list[Guard] = []
    bans = plain_wording.bans(document.wording)
    allowed = [
        span
        for span in plain_wording.code_in(document.wording)
        if all(span != ban.what for ban in bans)
    ]
    for ban in bans:
        with suppress(MnemaError):
            found += _for_ban(repository, ban, document, folder, allowed)
    commands = [] if folder else plain_wording.finishing_commands(document.wording)
    if check := _check(repository, commands):
        found.append(Guard(rels.CHECK, Terms(check, on=tuple(document.governs))))
    return list(dict.fromkeys(found))


def _for_ban(
    repository: Repository, ban: Ban, document: Document, folder: str, allowed: list[str]
) -> Iterator[Guard]:
    what, governs = PLACEHOLDER.sub("", ban.what), document.governs
    if ban.act == "edit":
        if address := _address(repository, what, folder):
            made_by = (shell.check(ban.instead),) if _is_command(repository, ban.instead) else ()
            rel = rels.ASKS if ban.asks else rels.REFUSES
            yield Guard(rel, Terms(address, generated_by=made_by))
    elif ban.act == "run" or what in GIT_FLAGS or _is_command(repository, what):
        # A rule on commands holds everywhere, so one that is meant for a folder is not made one.
        for command in (
            () if governs else [f"{git} {what}" for git in GIT_FLAGS.get(what, ())] or [what]
        ):
            yield from _for_command(repository, command, ban, allowed)
    elif _is_about_all_code(document.headings) and (within := _source_files(repository, governs)):
        yield from _for_code(repository, what, ban, within)


def _is_about_all_code(headings: Sequence[str]) -> bool:
    nearest, is_title = headings[-1], len(headings) == 1
    return not re.search(r"(?i)\btest", nearest) and (
        is_title or bool(ABOUT_ALL_CODE.search(nearest))
    )


def _for_command(
    repository: Repository, command: str, ban: Ban, allowed: list[str]
) -> Iterator[Guard]:
    if re.search(r"[<>{}*]", command):
        return
    options = Options(instead=PLACEHOLDER.sub("", ban.instead) or None)
    terms = narrowing.command_terms(repository.project, shell.check(command), options)

    def stops(typed: str) -> bool:
        return bool(command_rules.breaking(terms, shell.read(typed, repository.root).runs))

    # "Never run `go test`; run `go test ./pkg`" bans only the command as it is written.
    terms = terms._replace(exact=any(map(stops, allowed)))
    if stops(command):
        yield Guard(rels.ASKS_COMMAND if ban.asks else rels.REFUSES_COMMAND, terms)


def _for_code(repository: Repository, code: str, ban: Ban, within: list[str]) -> Iterator[Guard]:
    typed = [glob for glob in within if glob.endswith((".ts", ".tsx"))]
    if code == "any" and typed:
        terms = Terms(code, within=tuple(typed), syntax="typescript", example="let a: any")
    elif DISTINCT_CODE.fullmatch(code) and not FILE_NAME.fullmatch(code):
        example = code.replace("*", "x")
        rust = [glob for glob in within if glob.endswith(".rs") and RUST.search(code)]
        terms = Terms(_pattern(code), within=tuple(rust or within), example=example)
        if re.search(terms.target, ban.instead):
            return
    else:
        return
    (stored,) = recording.forbidden(
        repository.project, terms._replace(instead=ban.instead).dumps(), ""
    )
    checked = Terms.loads(stored)
    assert checked
    yield Guard(content.ASKS if ban.asks else content.REFUSES, checked)


def _pattern(code: str) -> str:
    """A regular expression for some code, whatever a call's arguments are."""
    pattern = re.sub(r"[.(*]", r"\\\g<0>", code.removesuffix(")")).replace(r"\*", r"\w+")
    start = r"(^|[^\w.])" if re.fullmatch(r"\w+\(\)", code) else r"\b" if code[0].isalpha() else ""
    return start + pattern + (r"\b" if code[-1].isalnum() else "")


def _address(repository: Repository, path: str, folder: str) -> str | None:
    """The address that a span names, if something is there."""
    path = re.sub(r"<[^<>]*>|\{[^{},]*\}", "*", path).removeprefix("./")
    anywhere = posixpath.join(folder, "**", path) if "/" not in path.rstrip("/") else ""
    for candidate in (posixpath.join(folder, path), path.lstrip("/"), anywhere):
        address = posixpath.normpath(candidate).removesuffix("/**")
        is_plain = "*" not in path or "/" in path or candidate == anywhere
        is_inside = address.strip("./*") and not address.startswith(("/", ".."))
        if is_plain and is_inside and repository.covered(address):
            return address
    return None


def _source_files(repository: Repository, governs: Sequence[str]) -> list[str]:
    """The code that a rule is about, so that it never stops a page that quotes it."""
    found: list[str] = []
    for address in governs or [""]:
        is_folder = not address or (address in repository.names and address not in repository.files)
        found += repository.code_globs(address) if is_folder else [address]
    return found


def _is_command(repository: Repository, span: str) -> bool:
    program = span.partition(" ")[0].removeprefix("./")
    is_script = program in repository.files and re.match(
        r"(?:scripts?|bin|tools|hack)/|gradlew", program
    )
    return program in programs.KNOWN or bool(is_script)


def _check(repository: Repository, spans: list[str]) -> str:
    """One command that runs all the checks among some spans."""
    commands = [
        span
        for span in dict.fromkeys(spans)
        if _is_command(repository, span)
        and not NOT_A_CHECK.search(span)
        and "..." not in span.split()
    ]
    with suppress(ValueError):
        whole = " && ".join(commands)
        words = shlex.split(whole)
        return shlex.join(["sh", "-c", whole] if re.search(r"[&;*]", whole) else words)
    return ""
