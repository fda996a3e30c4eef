"""The commands that hosts run. They find mnema through links in the mnema home.

So committed files hold no machine's path, and a venv need not be on the host's PATH.
"""

PATH = 'PATH="${MNEMA_HOME:-$HOME/.mnema}/bin:$PATH"'
SERVER = ("sh", "-c", f"{PATH}; exec mnema mcp")
HOOK = "mnema-hook"


def hook(host: str) -> str:
    """Some hosts deny on any failure, so only the hook's own refusal, exit 2, gets through."""
    return f"{PATH}; command -v {HOOK} >/dev/null || exit 0; {HOOK} {host}; [ $? != 2 ] || exit 2"
