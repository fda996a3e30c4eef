"""The commands that hosts run. They find mnema through links in the mnema home, then on PATH.

So committed files hold no machine's path, and a venv need not be on the host's PATH. They reach
every teammate, so each means the same on every system; docs/reference/windows.md takes them apart.
"""

HOOK = "mnema-hook"
HOME = "${MNEMA_HOME:-$HOME/.mnema}"
SERVE = "exec mnema mcp"
# An entry names one program for every system. Windows has no `sh` on PATH, but git brings its own.
# With no repository to open, git stays in the folder, and starts even where the clone is broken.
GIT = ("git", "--git-dir=none", "-c")
SERVER = (
    *GIT,
    f'alias.mnema-server=!unset GIT_DIR; mnema="{HOME}/bin/mnema"; '
    f'[ -x "$mnema" ] && exec "$mnema" mcp; {SERVE}',
    "mnema-server",
)


def hook(host: str, cmd: bool = False, **variables: str) -> str:
    """The line that runs a host's hook in sh and PowerShell, and with `cmd` in cmd too.

    `variables` are plain words to set for the hook. Some hosts deny on any failure, so only a
    refusal, exit 2, gets through.
    """
    in_cmd = _cmd(host, variables) if cmd else ""
    return in_each_shell(_sh(host, variables), _powershell(host, variables), in_cmd)


def in_each_shell(sh: str, powershell: str, cmd: str = "") -> str:
    """One line, of which each shell takes the others' parts for a comment or a quoted text."""
    quote, last = ("""x'"'""", f' <# " & {cmd} & rem #>') if cmd else ("", "")
    # A host may append the payload as a here-document, so for sh the line ends in a command.
    start = f"set payload -Description {quote}`# <#`"
    return f"{start}; run() {{ {sh}; }}; run `#>; {powershell}{last}; set x `y"


def _sh(host: str, variables: dict[str, str]) -> str:
    return "".join(f"export {name}={word}; " for name, word in variables.items()) + (
        f'PATH="{HOME}/bin:$PATH"; command -v {HOOK} >/dev/null || exit 0; '
        f"{HOOK} {host}; [ $? != 2 ] || exit 2"
    )


def _powershell(host: str, variables: dict[str, str]) -> str:
    # A host may pipe the payload to the line's first command, `set`, which keeps it in $payload.
    home = "$(if ($env:MNEMA_HOME) { $env:MNEMA_HOME } else { $env:USERPROFILE + '/.mnema' })"
    return "".join(f"$env:{name} = '{word}'; " for name, word in variables.items()) + (
        f"$env:PATH = {home} + '/bin' + [IO.Path]::PathSeparator + $env:PATH; "
        f"try {{ if ($payload) {{ $payload | {HOOK} {host} }} else {{ {HOOK} {host} }}; "
        "if ($LASTEXITCODE -eq 2) { exit 2 } } catch {}; exit 0"
    )


def _cmd(host: str, variables: dict[str, str]) -> str:
    # No quotes, which some hosts escape in a way that cmd does not read.
    variables = {**variables, "NoDefaultCurrentDirectoryInExePath": "1"}
    variables["PATH"] = r"%USERPROFILE%\.mnema\bin;%PATH%;%MNEMA_HOME%\bin"
    return "".join(f"set {name}={word}& " for name, word in variables.items()) + (
        f"({HOOK} {host} 2>nul) & (if errorlevel 3 exit 0) & "
        "(if errorlevel 2 (echo mnema refused 1>&2 & exit 2)) & exit 0"
    )
