"""Turns a typed target and its options into a rule's terms."""

import unicodedata
from collections.abc import Sequence

from mnema.sdk import (
    Item,
    MnemaError,
    Project,
    Terms,
    command_rules,
    content,
    load,
    paths,
    regex,
    rels,
    shell,
    text,
    text_checks,
)
from mnema.sdk.addresses import all_addresses
from mnema_features.companions import CHANGES_WITH, pairing
from mnema_features.links.options import Options, flag

# The options that a guard takes, by what it points at.
GUARD_OPTIONS: dict[str, tuple[str, ...]] = {
    "path": ("excepted", "exact", "new_files", "generated_by", "instead"),
    "command": ("excepted", "exact", "matching", "instead"),
    "content": ("within", "excepted", "syntax", "examples", "instead"),
}


def check_options(project: Project, rel: str, options: Options) -> None:
    """Raise unless a relation takes the options that were given."""
    relation = project.registry.relation(rel)
    taken: tuple[str, ...] = ()
    if rels.is_guard(rel):
        taken = GUARD_OPTIONS.get(relation.target, ())
    elif relation.binds and relation.target == "path":
        taken = ("excepted", "exact", *(("one_way", "pair") if rel == CHANGES_WITH else ()))
    if unwanted := [name for name in options.given() if name not in taken]:
        offered = f"it takes {', '.join(map(flag, taken))}" if taken else "leave that out"
        raise MnemaError(f"--rel {text.line(rel)} takes no {flag(unwanted[0])}; {offered}")


def content_terms(
    project: Project, patterns: Sequence[str], rel: str, options: Options, cwd: str
) -> list[Terms]:
    """The terms for each pattern. Each must match an example, and each example a pattern."""
    shared = Terms(
        "",
        within=all_addresses(project, options.within, cwd),
        excepted=all_addresses(project, options.excepted, cwd),
        syntax=_optional("language", options.syntax),
        instead=_optional("alternative", options.instead),
    )
    _check_something_is_left(shared.addresses, shared.excepted)
    examples = [_verbatim("example", example) for example in options.examples] or [""]
    found: dict[str, Terms] = {}
    errors: dict[str, MnemaError] = {}
    matched = set()
    for pattern in (_verbatim("pattern", pattern) for pattern in patterns):
        for example in examples:
            try:
                terms = _parsed(project, rel, shared._replace(target=pattern, example=example), cwd)
            except MnemaError as error:
                errors |= {f"pattern {pattern}": error, f"example {example}": error}
            else:
                found.setdefault(pattern, terms)
                matched |= {f"pattern {pattern}", f"example {example}"}
    if unmatched := [error for name, error in errors.items() if name not in matched]:
        raise unmatched[0]
    return list(found.values())


def path_terms(
    project: Project, item: Item, targets: Sequence[str], rel: str, options: Options, cwd: str
) -> list[Terms]:
    """The terms for each of some addresses."""
    shared = Terms(
        "",
        excepted=all_addresses(project, options.excepted, cwd),
        generated_by=tuple(map(_command, options.generated_by)),
        instead=_optional("alternative", options.instead),
        new_files=options.new_files,
        exact=options.exact,
        one_way=options.one_way,
    )
    _check_something_is_left(targets, shared.excepted)
    pairs = pairing.pairing(project, item, targets, options.pair) if rel == CHANGES_WITH else ()
    return [shared._replace(target=target, paired=target in pairs) for target in targets]


def command_terms(project: Project, target: str, options: Options) -> Terms:
    """The terms for a command. The rule never stops the command that it offers instead."""
    terms = Terms(
        target,
        excepted=tuple(map(_command, options.excepted)),
        matching="" if options.matching is None else _verbatim("pattern", options.matching),
        instead=_optional("alternative", options.instead),
        exact=options.exact,
    )
    if terms.matching:
        regex.compiled(terms.matching)
    if offered := _offer_in_the_way(project, terms):
        terms = terms._replace(excepted=(*terms.excepted, offered))
    if not command_rules.breaking(terms._replace(matching=""), _runs(project, target)):
        raise MnemaError(f"its exceptions leave nothing of `{text.line(target)}`; narrow them")
    return terms


def _check_something_is_left(own: Sequence[str], excepted: Sequence[str]) -> None:
    # A wildcard stands for names that a glob with a wildcard of its own may not cover.
    whole = (one for one in excepted if one in own or "*" not in one)
    spared = paths.Addresses(map(paths.split, whole))
    if all(spared.covering(paths.split(address)) for address in own):
        raise MnemaError(
            f"its exceptions leave nothing of {text.line(', '.join(own))}; narrow them"
        )


def _offer_in_the_way(project: Project, terms: Terms) -> str:
    """The alternative as a command, if the rule would stop it or a command that it wraps."""
    try:
        offered = shell.check(terms.instead)
    except MnemaError:
        return ""
    wrapped = [run for run in _runs(project, f"{offered} {terms.target}") if run.started_by]
    runs = [*_runs(project, offered), *wrapped]
    return offered if command_rules.breaking(terms, runs) else ""


def _runs(project: Project, command: str) -> list[shell.Run]:
    return shell.read(command, project.root).runs


def _parsed(project: Project, rel: str, terms: Terms, cwd: str) -> Terms:
    parse = project.registry.relation(rel).parse
    return (parse and Terms.loads(load(parse)(project, terms.dumps(), cwd)[0])) or terms


def _command(typed: str) -> str:
    return shell.check(content("command", typed))


def _optional(name: str, typed: str | None) -> str:
    return "" if typed is None else content(name, typed)


def _verbatim(name: str, typed: str) -> str:
    """A text whose spaces count."""
    text_checks.screen(name, typed)
    if not typed:
        raise MnemaError(f"the {name} is empty; give it some text")
    return unicodedata.normalize("NFC", typed)
