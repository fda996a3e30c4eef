"""What a host adapter provides. An adapter translates; it holds no policy."""

import os
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from mnema.environment import by_variable, environment
from mnema.session.answers import Reply
from mnema.session.moments import Moment, Session

Payload = Mapping[str, Any]


class Call(NamedTuple):
    """One run of the hook.

    `heard` says whether text in the reply reaches the model. Where an opening is not heard, it
    is held back and sent with the next call that is.
    """

    session: Session
    moments: Sequence[Moment]
    heard: bool = True


class Site(NamedTuple):
    """Where an install goes. `root` is the project's root, or the home folder for user scope.

    `hook` is the line that runs mnema's hook in sh or PowerShell, and `server` the arguments that
    start its MCP server. Neither holds a machine's path, and without mnema the hook does nothing.
    """

    scope: str
    root: str
    hook: str
    server: Sequence[str]

    def load(self, file: str) -> dict[str, Any]:
        """A settings file of the host's, by its path from `root` or `~`. Empty if unreadable."""
        from mnema.hosts.settings_file import load

        return load(os.path.join(self.root, environment().expand_home(file)))


class Setting(NamedTuple):
    """One entry of ours in a host's configuration.

    `file` is absolute, or from the root. `value` goes at the path `keys`, or with `listed` is
    one item of the list there. With no keys it is the text of a whole file. A plain number or
    string is only a default, and never replaces the person's own; as other tools' entries may need
    it, it is removed only with the whole file, unless it is `ours`. A `local` file is kept out of
    git. The file's suffix says whether it is JSON, TOML or YAML.
    """

    file: str
    keys: Sequence[str]
    value: Any
    listed: bool = False
    local: bool = False
    ours: bool = False


class Host:
    """Subclass this, and offer an instance from `mnema_register_hosts`."""

    name: str
    """The word in `mnema host install NAME`, and the agent's name in the record."""

    title: str
    """The name that people know the host by."""

    program: str = ""
    """The executable whose presence shows that the host is installed."""

    shell_variables: Sequence[str] = ()
    """Environment variables that mark a shell as this host's agent's."""

    session_variable: str = ""
    """The environment variable that holds the session's id, for the agent's shell and server."""

    client: str = ""
    """How the host's MCP client name begins."""

    added_arguments: Sequence[str] = ()
    """Arguments that the host adds to every MCP tool, which the server ignores in silence."""

    ceiling: int = 9_500
    """The most UTF-8 bytes of text that the host passes on whole."""

    trust: str = ""
    """What the person must still do before the host runs what was installed."""

    instructions: str = "AGENTS.md"
    """The file in a project that the host reads its standing instructions from."""

    loads: Mapping[str, Any] = {}
    """The instruction files that the host loads itself, keyed as in docs/reference/opening.md."""

    skill_folders: tuple[str, str] = ("", "")
    """Where the host loads Agent Skills from, in a project and in the home folder."""

    other_skill_folders: Sequence[str] = ()
    """More folders that it loads Agent Skills from, each the same in a project and in the home."""

    subagent_folders: tuple[str, str] = ("", "")
    """As `skill_folders`, for subagents in Markdown with a `name`, `description` and `tools`."""

    scope: str = "project"
    """The scope to recommend: "user" where a start in a subfolder skips the project's settings."""

    scopes: Sequence[str] = ("project", "user")
    """The scopes that `settings` knows. "local" is one project, in files that git does not see.

    With "user" first, that is the default.
    """

    off_switches: Sequence[str] = ()
    """Settings that turn hooks off, which an agent may not add to the host's files."""

    other_hook_files: Sequence[str] = ()
    """Files to guard that `settings` does not always name: they may hold hooks or an off switch."""

    marks_subagents: bool = True
    """Whether a subagent's calls can be told from its parent's."""

    marks_sent_back: bool = True
    """Whether a turn's end tells that a hook sent the agent back. If not, mnema remembers."""

    relocations: Mapping[str, str] = {}
    """Paths from the home folder that a variable moves, as in `{".acme": "$ACME_HOME/config"}`."""

    gated_tools: Sequence[str] = ()
    """The tools that run a command or write a file, by the names that the model is offered."""

    other_tools: Sequence[str] = ()
    """The host's other tools. One that is in neither list fails a contract."""

    channels: Sequence[str] = ()
    """What the host can do, in the words of docs/reference/hosts.md."""

    unused_channels: Sequence[str] = ()
    """What the host offers and this adapter does not use. Any other channel, the host lacks."""

    measured: str = ""
    """The version of the host that was really run. Empty means documented, not measured."""

    def user_file(self, path: str) -> str:
        """Where a path from the home folder, such as ".acme/config.json", is on this machine."""
        for usual, moved in self.relocations.items():
            is_under = f"{path}/".startswith(f"{usual}/")
            if is_under and (whole := by_variable(moved + path.removeprefix(usual))):
                return whole
        return os.path.normpath(environment().expand_home(f"~/{path}"))

    def read(self, payload: Payload) -> Call | None:
        """The moments in a payload. None for one that is of no interest, or is another host's."""
        return None

    def write(self, payload: Payload, reply: Reply) -> Payload | None:
        """The JSON that says `reply` to the host. Never widen a permission."""
        return None

    def settings(self, site: Site) -> Sequence[Setting]:
        """What to put in the host's configuration."""
        return ()

    def example(self, path: str, cwd: str) -> Payload | None:
        """The payload that the host sends before it writes `path`, for dry runs and tests."""
        return None

    def untrusted(self, site: Site, project: str) -> str | None:
        """Why the host would skip what is installed. Empty if it would not; None if unknown.

        Where the trust step would not help, a second sentence gives the fix.
        """
        return None

    def rules_file(self, globs: Sequence[str]) -> tuple[str, Payload] | None:
        """The path and front matter of a rules file that applies only to `globs`."""
        return None
