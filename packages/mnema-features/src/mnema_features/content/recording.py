"""Checks a pattern when it is recorded, since one that never matches would guard nothing unseen."""

import os

from mnema.sdk import MnemaError, Project, Terms, paths, regex, text
from mnema_features.content import languages, syntax
from mnema_features.content.document import normal


def forbidden(project: Project, stored: str, cwd: str) -> list[str]:
    """The terms to store for a pattern that refuses or asks."""
    return _checked(project, stored, needs_example=True)


def required(project: Project, stored: str, cwd: str) -> list[str]:
    """The terms to store for a pattern that a file must hold."""
    return _checked(project, stored, needs_example=False)


def check(terms: Terms) -> None:
    """Raise unless a pattern is well formed, and matches its example if it has one."""
    pattern, example = text.line(terms.target, 200), text.line(terms.example, 200)
    if terms.syntax:
        if not _matches_as_code(terms):
            raise MnemaError(
                f"the pattern `{pattern}` does not match its example `{example}`, or is malformed; "
                f"each must be one whole piece of {terms.syntax}, with $NAME or $$$ for what varies"
            )
    elif regex.search(terms.target, ""):
        raise MnemaError(f"the pattern `{pattern}` matches an empty file, and so any; narrow it")
    elif terms.example and not regex.search(terms.target, normal(terms.example)):
        if regex.search(terms.target, terms.example):
            raise MnemaError("no pattern sees a CR or a byte order mark; use a check for those")
        raise MnemaError(
            f"the pattern `{pattern}` does not match its example `{example}`; it is a regular "
            "expression, so put `\\` before a literal sign, or give --syntax for a pattern of code"
        )


def _checked(project: Project, stored: str, needs_example: bool) -> list[str]:
    terms = Terms.loads(stored)
    assert terms
    if terms.syntax:
        language = languages.ALIASES.get(terms.syntax.lower(), terms.syntax.lower())
        _check_language(language)
        terms = terms._replace(syntax=language, extensions=_extensions(project, terms, language))
    else:
        regex.compiled(terms.target)
    if not terms.example and (needs_example or terms.syntax):
        raise MnemaError(
            f"the pattern `{text.line(terms.target, 200)}` needs an example of what it matches; "
            "give one with --example"
        )
    check(terms)
    return [terms.dumps()]


def _check_language(language: str) -> None:
    if language not in languages.EXTENSIONS:
        raise MnemaError(
            f"there is no language {text.line(language, 40)!r}; use a regular expression, or one "
            f"of {', '.join(languages.EXTENSIONS)}"
        )


def _matches_as_code(terms: Terms) -> bool:
    _check_language(terms.syntax)
    spellings = syntax.in_context(terms.example, terms.syntax), terms.example
    grammars = terms.syntax, languages.grammar(terms.syntax, ".tsx")
    try:
        codes = (syntax.Code(source, grammar) for source in spellings for grammar in grammars)
        return any(not syntax.is_broken(node) for code in codes for node in code.find(terms.target))
    except RuntimeError:
        return False


def _extensions(project: Project, terms: Terms, language: str) -> tuple[str, ...]:
    """The endings of the files to read as a language: its own, and those that the rule names."""
    named = []
    for address in terms.within:
        name = "".join(paths.split(address)[-1:])
        if os.path.isfile(os.path.join(project.root, address)) or ("*" in name and "." in name):
            named.append(name.rpartition("*")[2].lower())
    return tuple(dict.fromkeys([*languages.EXTENSIONS[language].split(), *filter(None, named)]))
