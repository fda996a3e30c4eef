"""A stack: its files, checked against what a stack may hold, and their digest."""

import re
from collections.abc import Iterator, Mapping
from hashlib import sha256

from attrs import field, frozen

from mnema.sdk import MnemaError, text
from mnema_stacks import limits, manifests, names, parts
from mnema_stacks.manifests import MANIFEST, Manifest

SIGNATURE = "stack.sigstore.json"
SKILLS, AGENTS = "skills", "agents"
is_licence = re.compile(r"LICENSE(?:\.[A-Za-z]+)?").fullmatch
is_used = re.compile(
    r"stack\.json|(?:LICENSE|README)(?:\.[A-Za-z]+)?|(?:skills|agents|hooks|decisions)/.+"
).fullmatch
SERVER_FILE = re.compile(r"(?i)(?:^|/)\.mcp\.json$|\.mcpb$")
SERVER_KEYS = {
    (".json", ".jsonc"): re.compile(rb'"mcpServers"\s*:'),
    (".toml",): re.compile(rb"""(?m)^[ \t\[]*["']?mcp_servers["']?[ \t]*[.=\]]"""),
}


@frozen
class Stack:
    """A stack that may be installed.

    `listing` names every file with its hash, and is what the digest and a signature are of.
    `files` are only those that mnema has a use for.
    """

    manifest: Manifest
    skills: list[parts.Part]
    agents: list[parts.Part]
    decisions: list[parts.Decision]
    files: dict[str, bytes] = field(repr=False)
    listing: bytes = field(repr=False)
    signature: bytes | None = field(repr=False)

    @property
    def digest(self) -> str:
        return hash_of(self.listing)

    @property
    def hashes(self) -> dict[str, str]:
        return hashes_in(self.listing)

    @property
    def unused(self) -> list[str]:
        """The files that count in the digest, and are neither installed nor kept."""
        return [path for path in self.hashes if path not in self.files]

    def under(self, folder: str) -> dict[str, bytes]:
        """The files in one of the stack's folders, by their paths from there."""
        return _under(self.files, folder)


def read(given: Mapping[str, bytes], listing: bytes | None = None) -> Stack:
    """The stack that some files make. Raises MnemaError for the first thing that it may not hold.

    A `listing` stands for that of the files, where the unused ones are no longer among them.
    """
    limits.check_size(len(given), sum(map(len, given.values())))
    names.check_paths(given)
    if MANIFEST not in given:
        raise no_manifest()
    manifest = manifests.read(given[MANIFEST])
    if not any(map(is_licence, given)):
        raise MnemaError(f"the stack has no LICENSE file; put one beside {MANIFEST}")
    for path, data in given.items():
        _refuse_server(path, data)
    decisions = dict(_markdown_files(given, "decisions"))
    if len(decisions) > limits.MAX_DECISIONS:
        raise limits.exceeded("the stack", f"{limits.MAX_DECISIONS} decisions")
    stack = Stack(
        manifest,
        skills=list(_skills(_under(given, SKILLS))),
        agents=[parts.subagent(*file) for file in _markdown_files(given, AGENTS)],
        decisions=[parts.decision(*file) for file in decisions.items()],
        files={path: given[path] for path in sorted(given) if is_used(path)},
        listing=listing or listing_of(given),
        signature=given.get(SIGNATURE),
    )
    _check_declared(stack)
    return stack


def listing_of(files: Mapping[str, bytes]) -> bytes:
    paths = sorted(files.keys() - {SIGNATURE}, key=str.encode)
    return "".join(f"{path}\0{hash_of(files[path])}\n" for path in paths).encode()


def hashes_in(listing: bytes) -> dict[str, str]:
    rows = (row.partition("\0") for row in listing.decode("utf-8", "replace").split("\n") if row)
    return {path: hash for path, _, hash in rows}


def hash_of(data: bytes) -> str:
    return sha256(data).hexdigest()


def no_manifest(folder: str = "") -> MnemaError:
    if folder:
        return MnemaError(f"there is no {MANIFEST} in {folder}; give --path the stack's folder")
    return MnemaError(
        f"there is no {MANIFEST} at the top of the source; if the stack is in a folder there, name "
        "that with --path"
    )


def _under(files: Mapping[str, bytes], folder: str) -> dict[str, bytes]:
    own = sorted(path for path in files if path.startswith(f"{folder}/"))
    return {path.partition("/")[2]: files[path] for path in own}


def _skills(files: Mapping[str, bytes]) -> Iterator[parts.Part]:
    for path in files:
        *folders, _ = path.split("/")
        if not folders:
            raise MnemaError(f"skills/{path} is in no skill's folder; move it or take it out")
        if f"{folders[0]}/SKILL.md" not in files:
            raise MnemaError(f"skills/{folders[0]} has no SKILL.md; add one")
        if any(folder.startswith(".") for folder in folders):
            raise MnemaError(
                f"skills/{path} is in a hidden folder, which a host could take for settings of its "
                "own; rename the folder"
            )
        if path == f"{folders[0]}/SKILL.md":
            yield parts.skill(folders[0], files[path])


def _markdown_files(files: Mapping[str, bytes], folder: str) -> Iterator[tuple[str, bytes]]:
    for path, data in _under(files, folder).items():
        if "/" in path or not path.endswith(".md"):
            raise MnemaError(f"{folder}/{path} is not {folder}/NAME.md; move it or take it out")
        yield path.removesuffix(".md"), data


def _refuse_server(path: str, data: bytes) -> None:
    keys = (key for endings, key in SERVER_KEYS.items() if path.lower().endswith(endings))
    if SERVER_FILE.search(path) or any(key.search(data) for key in keys):
        raise MnemaError(f"{path} sets up an MCP server, which a stack may not bring; take it out")


def _check_declared(stack: Stack) -> None:
    """Raise unless the manifest says what the files hold."""
    hooks, brings = stack.manifest.hooks, stack.manifest.brings
    held, declared = {f"hooks/{path}" for path in stack.under("hooks")}, {one.file for one in hooks}
    if undeclared := held - declared:
        raise MnemaError(f"no hook in {MANIFEST} declares {min(undeclared)}; declare or delete it")
    if missing := declared - held:
        file = text.line(min(missing), 120)
        raise MnemaError(f"a hook in {MANIFEST} declares {file}, which is no file under hooks/")
    found = {
        SKILLS: [one.name for one in stack.skills],
        AGENTS: [one.name for one in stack.agents],
        "hooks": [one.name for one in hooks],
    }
    for kind, own in found.items():
        if brings is not None and sorted(brings.get(kind, ())) != sorted(own):
            listed = text.line(", ".join(own), 300) or "none"
            raise MnemaError(f"`brings.{kind}` in {MANIFEST} must list what is there: {listed}")
