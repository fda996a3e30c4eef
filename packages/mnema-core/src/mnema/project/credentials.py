"""Recognise credentials in text that is about to be signed for good.

Hooks import this, so it loads nothing but `re` and compiles a pattern only once one of its hints
is in the text. To keep a search linear, each repeat in a pattern is capped, or cannot run over
another place where the pattern could start.
"""

import re

_START = r"(?<![A-Za-z0-9])"
# What stands for a password: a name for one, or a mask.
_STAND_IN = (
    r"(?i:(?:(?:your|my)[_-]?)?password(?:[_-]?here)?|redacted)|[*.xX\u2022\u2026]+"
    r"|(?:[a-z]+[_.]){1,2}(?:password|pass|pwd)|(?:[A-Z]+_){1,2}(?:PASSWORD|PASS|PWD)"
    r"|\$[A-Z_][A-Z0-9_]*|\$[a-z_]+|%(?:\(\w+\))?s|%[A-Z_]+%"
)
_PLACEHOLDER = rf"\$\{{[^@/]*\}}|\$\([^@/]*\)|<[^@/]*>|#?\{{[^@/]*\}}|\[[^@/]*\]|{_STAND_IN}"
# The start of a template or of code, or a whole value. ODBC also puts real passwords in braces.
_VARIABLE = (
    r"""\$[{(]|[#{]\{|\$env:|process\.env\.|[A-Za-z_.]+[(\[]b?['")]|['"] ?\+ ?[a-z_]"""
    rf"|(?:{_STAND_IN}|"
    r"\{(?:\d|[A-Za-z_.]*)\}|<[\w -]+>|\[[A-Za-z_ -]+\]|\$[a-z][A-Za-z]*|[:@][a-z_]+|\?|pwd|None)"
    r"""(?=[\s;&,'"`)]|\.(?!\S)|$)"""
)
_DEFAULT_PASSWORDS = (
    r"(?i)root|admin|guest|test|dev|user|pass|secret|example|changeme|postgres|mysql|minioadmin"
)
_LOCAL_HOST = (
    r"(?i)localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1\]|host\.docker\.internal|\(local(?:db)?\)|\."
    r"|db|database|postgres|mysql|mariadb|mongo|redis|rabbitmq"
)
_HOST = (
    r"(?i)(?:@(?://)?|://(?![^\s/]*@)|\b(?:server|host|hostaddr|data source) ?= ?(?:tcp:)?)"
    r"(\[::1\]|\(\w+\)|\.|[\w-]+(?:\.[\w-]+)*)"
)
_USER = r"(?i)(?:://|\b(?:user|user ?id|username|uid) ?= ?)([a-z_]{1,12})[:;&\s]"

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
        rf"""(?!(?:{_PLACEHOLDER})@|\d+[?#,;')|])(?P<word>[^\s/@"]+)@(?!sha256:)\S""",
    ),
    (
        "a password in a connection string",
        ("password", "pwd"),
        # It must follow or precede another setting, as it does not in prose.
        r"(?:(?P<follows>[;?&]\s{0,16}|,|=[^\s,=]{1,200} {1,8}|PG)|(?<![\w.-]))"
        rf"""(?!PWD=/)(?i:password|pwd) ?= ?(?!['"]?(?:{_VARIABLE}))"""
        r"""(?P<word>'[^\n';][^\n']{0,200}'|"[^\n";][^\n"]{0,200}"|\{[^\n{}]{1,200}\}"""
        r"""|[^\s;&,='"`][^\s;&,'"`]{0,200})"""
        r"(?(follows)|(?=; ?[A-Za-z ]{1,24}=| (?:host|port|user|dbname|sslmode)=))",
    ),
    (
        "a password in a connection string",
        ("jdbc:oracle:",),
        rf"jdbc:oracle:\w{{1,8}}:\w{{1,128}}/(?!(?:{_PLACEHOLDER})@)(?P<word>[^\s/@]+)@",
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
        if any(hint in lowered for hint in hints) and (match := _first_secret(pattern, text))
    ]
    return min(found)[1] if found else None


def _first_secret(pattern: str, text: str) -> "re.Match[str] | None":
    harmless = _is_local_default if "?P<word>" in pattern else _is_sample
    matches = re.finditer(pattern, text, re.ASCII)
    return next((match for match in matches if not harmless(match)), None)


def _is_sample(token: "re.Match[str]") -> bool:
    """Whether a token is a documented example, or is filler from within the match to its end."""
    rest = re.split(r"[^\w-]", token.string[token.end() : token.end() + 200], maxsplit=1)[0]
    filler = len(token[0] + rest) - len((token[0] + rest).rstrip("xX0-"))
    return token[0].endswith(("EXAMPLE", "EXAMPLEKEY")) or filler > max(15, len(rest))


def _is_local_default(password: "re.Match[str]") -> bool:
    """Whether a password is a stock word or its user's name, and each host near it is local."""
    (start, end), text = password.span(), password.string
    if password[0].startswith("://"):
        near = text[start : end + 80].split()[0]
    else:
        near = text[max(0, start - 160) : end + 160]
    word, hosts = password["word"].strip("'\"{}.)"), re.findall(_HOST, near)
    is_default = re.fullmatch(_DEFAULT_PASSWORDS, word) or word in re.findall(_USER, near)
    return bool(is_default and hosts) and all(re.fullmatch(_LOCAL_HOST, host) for host in hosts)


def _is_invisible(char: str) -> bool:
    if not char.isprintable():
        return not char.isspace()
    return not char.isascii() and any(low <= ord(char) <= high for low, high in _BLANK_RANGES)
