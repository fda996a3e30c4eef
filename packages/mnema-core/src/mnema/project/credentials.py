"""Recognise credentials in text that is about to be signed for good.

Hooks import this, so it loads nothing but `re` and compiles a pattern only once one of its hints
is in the text. To keep a search linear, each repeat in a pattern is capped, or cannot run over
another place where the pattern could start.
"""

import re

_START = r"(?<![A-Za-z0-9])"
_PLACEHOLDER = (
    r"\$\{[^@/]*\}|\$\([^@/]*\)|\$[A-Z_][A-Z0-9_]*|\$[a-z_]+|<[^@/]*>|#?\{[^@/]*\}|\[[^@/]*\]"
    r"|%(?:\(\w+\))?s|%[A-Z_]+%|[*.xX\u2022\u2026]+|(?i:(?:your[_-]?)?password|redacted)"
)

# The phrase, the lower-case hints of which one must be in the text, and the pattern.
_CLASSES = (
    (
        "an AWS access key",
        ("akia", "asia", "abia", "acca"),
        _START + r"(?:AKIA|ASIA|ABIA|ACCA)[A-Z0-9]{16}(?![A-Za-z0-9])",
    ),
    (
        "an AWS secret key",
        ("secret",),
        r"(?i:aws[_ .-]?secret(?:[_ .-]?key)?|secret[_ .-]?access[_ .-]?key)(?: is)?"
        r"""[\s"'`\\:=>]{1,32}[A-Za-z0-9/+]{40}(?![A-Za-z0-9/+])""",
    ),
    ("a Google API key", ("aiza",), _START + r"AIza[\w-]{35}"),
    (
        "a Google OAuth credential",
        ("ya29.", "gocspx-", "1//0"),
        _START + r"(?:ya29\.[\w.-]{30}|GOCSPX-[\w-]{24}|1//0[\w-]{40})",
    ),
    (
        "an Azure account key",
        ("accountkey", "account_key", "account-key", "sharedaccesskey"),
        r"""(?i:account[_-]?key|sharedaccesskey)[\s"'`\\:=]{1,32}"""
        r"(?:[A-Za-z0-9/+]{86}|[A-Za-z0-9/+]{43}=)",
    ),
    (
        "a GitHub token",
        ("ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"),
        r"gh[pousr]_[A-Za-z0-9]{36}|github_pat_[A-Za-z0-9]{22}\w{14}",
    ),
    (
        "a GitLab token",
        ("glpat-", "gldt-", "glrt-", "glptt-", "gloas-", "glcbt-"),
        r"gl(?:pat|dt|rt|ptt|oas|cbt)-[\w-]{20}",
    ),
    ("an Anthropic key", ("sk-ant-",), r"sk-ant-[a-z]{2,8}\d\d-[\w-]{20}"),
    (
        "an OpenAI key",
        ("sk-",),
        # A capital or a long unbroken run tells a key from words joined by hyphens.
        _START + r"sk-(?:[A-Za-z0-9]{32}"
        r"|(?:proj|svcacct|admin|None)-(?=[\w-]{32})[\w-]{0,32}?(?:[A-Z]|[a-z0-9]{20}))",
    ),
    ("a Slack token", ("xox", "xapp-"), r"(?:xox[abeoprs]|xapp)-\d[A-Za-z0-9-]{10}"),
    (
        "a Slack webhook",
        ("hooks.slack.com/",),
        r"hooks\.slack\.com/(?:services|workflows|triggers)/(?:[A-Z0-9]{1,24}/){2,3}[A-Za-z0-9]{20}",
    ),
    (
        "a Stripe key",
        ("k_live_", "k_test_", "whsec_"),
        _START + r"(?:[sr]k_(?:live|test)_[A-Za-z0-9]{20}|whsec_[A-Za-z0-9+/]{32})",
    ),
    ("an npm token", ("npm_",), r"npm_[A-Za-z0-9]{36}"),
    ("a PyPI token", ("pypi-age",), r"pypi-AgE[\w-]{40}"),
    (
        "a private key",
        ("private key", "protected key"),
        r"---- ?BEGIN (?:[A-Z0-9 ]{0,32}PRIVATE KEY|MNEMA PROTECTED KEY)",
    ),
    ("a JSON Web Token", ("eyj",), r"(?<![\w-])eyJ[\w-]{8,}\.[\w-]{3,}\.[\w-]{10}"),
    (
        "a password in a URL",
        ("://",),
        # A port before a query, and an image tag before its digest, only look like passwords.
        r"""://(?:\$\{[^\s/}]*\}|(?!\$\{\w+:)[^\s/:?#"\[]*):"""
        rf"""(?!(?:{_PLACEHOLDER})@|\d+[?#,;')|])[^\s/@"]+@(?!sha256:)\S""",
    ),
)

# Python counts these as printable, yet they draw nothing: joiners, fillers, variation selectors.
_BLANK_RANGES = (
    (0x034F, 0x034F),
    (0x115F, 0x1160),
    (0x17B4, 0x17B5),
    (0x180B, 0x180F),
    (0x2800, 0x2800),
    (0x3164, 0x3164),
    (0xFE00, 0xFE0F),
    (0xFFA0, 0xFFA0),
    (0xE0100, 0xE01EF),
)


def find(text: str) -> str | None:
    """Name the class of the first credential in the text, such as "a GitHub token"."""
    hidden = {ord(char): None for char in set(text) if _is_invisible(char)}
    if not hidden:
        return _first_class(text)
    # Removing an invisible character can also join a token to the word before it.
    return _first_class(text.translate(hidden)) or _first_class(text)


def mask(text: str) -> str:
    """The text with each credential replaced by its class.

    A pattern matches only as much as proves the class, so the whole run of characters goes.
    """
    text = re.sub(
        r"(?s)---- ?BEGIN [A-Z0-9 ]{0,40}KEY.*?(?:END [A-Z0-9 ]{0,40}KEY[ A-Z]*-+|\Z)",
        "[a private key]",
        text,
    )
    for phrase, hints, pattern in _CLASSES:
        if any(hint in text.lower() for hint in hints):
            text = re.sub(rf"(?:{pattern})\S*", f" [{phrase}]", text, flags=re.ASCII)
    return text


def _first_class(text: str) -> str | None:
    lowered = text.lower()
    found = [
        (match.start(), phrase)
        for phrase, hints, pattern in _CLASSES
        if any(hint in lowered for hint in hints) and (match := re.search(pattern, text, re.ASCII))
    ]
    return min(found)[1] if found else None


def _is_invisible(char: str) -> bool:
    if not char.isprintable():
        return not char.isspace()
    return not char.isascii() and any(low <= ord(char) <= high for low, high in _BLANK_RANGES)
