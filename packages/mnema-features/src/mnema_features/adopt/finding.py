"""Finds the ADR folders, the instruction files, and the guideline files that those point to."""

import posixpath
import re
from collections.abc import Iterator
from urllib.parse import unquote

from mnema.sdk import Project
from mnema_features.adopt.repository import Repository, folders_above
from mnema_features.adr import rule_files
from mnema_features.adr.rule_files import places

ADR_FOLDER = re.compile(
    r"(?i)\.?(?:\d+[-_ ])?(?:m?adrs?|(?:\w+[-_ ])?decisions?(?:[-_ ]?(?:records?|logs?))?|rfcs)"
)
BESIDE_ADRS = re.compile(rf"{ADR_FOLDER.pattern}/(?:.*/)?(?:specs?|templates?|examples?|assets)/")
DOCUMENT = re.compile(r"(?i)\.(?:md|markdown|mdx|rst|adoc|asciidoc)$")
MENTION = re.compile(r"(?i)(?<![\w:/.-])(@?)((?:[\w.%-]+/|/)*[\w.%-]+\.md)\b")
GUIDELINE_NAME = re.compile(
    r"(?i)contributing|style|convention|guideline|standards|rules|practices|principles"
    r"|(?:agents?|ai|llm)[-_]?docs/|\.(?:agents?|ai|claude)/"
)
GUIDELINE_WORDS = re.compile(
    r"(?i)\b(?:follow|adhere|conform|obey|guidelines|conventions|standards|rules|style guide)\b"
)
OTHER_DOCUMENT = re.compile(
    r"(?i)(?:^|/)(?:readme|changelog|history|licen[sc]e|skill|code.of.conduct)\.md$|template"
    r"|(?:^|/)\.\w+/(?:skills|commands|agents|prompts)/"
)
# An instructions file may point to an index, which points to the guidelines.
MAX_STEPS = 2


def at_a_glance(project: Project) -> list[str]:
    """A project's instruction files and ADR folders, but for a file with only our block in it."""
    repository = Repository(project)
    instructions = instruction_files(repository)
    own = [
        path
        for path in instructions
        if rule_files.MNEMA_BLOCK.sub("", repository.text(path)).strip()
    ]
    return [*own, *adr_folders(repository)]


def adr_folders(repository: Repository) -> list[str]:
    """The outermost folders that are named for decision records, and hold a document."""
    configured = posixpath.normpath(repository.text(".adr-dir").strip() or "doc/adr")
    found = set()
    for path in filter(DOCUMENT.search, repository.own_files):
        named = [
            folder
            for folder in folders_above(path)
            if folder == configured or ADR_FOLDER.fullmatch(posixpath.basename(folder))
        ]
        found.update(named[-1:])
    return sorted(found)


def may_be_adr(path: str) -> bool:
    """Whether a file in an ADR folder is not of another kind that teams keep there."""
    return not (rule_files.is_rule_file(path) or BESIDE_ADRS.search(path))


def instruction_files(repository: Repository) -> list[str]:
    """The files that instruct agents, from the outermost. A person's local ones are left out."""
    found = [
        path
        for path in repository.own_files
        if rule_files.is_rule_file(path) and ".local." not in path and _is_spelt_for_hosts(path)
    ]
    return sorted(found, key=lambda path: (len(places.folder(path)), path.count("/"), path))


def guideline_files(repository: Repository, instructions: list[str]) -> dict[str, list[str]]:
    """The files that the instructions tell an agent to follow, each with those that point to it."""
    found: dict[str, list[str]] = {}
    own = {*repository.own_files} - {*instructions}
    for origin in instructions:
        reached = [origin]
        for _ in range(MAX_STEPS):
            pointed = (path for one in reached for path in _pointed_to(repository, one))
            reached = [path for path in dict.fromkeys(pointed) if path in own]
            for path in reached:
                found.setdefault(path, []).append(origin)
            reached = [path for path in reached if "contributing" not in path.lower()]
    return found


def _is_spelt_for_hosts(path: str) -> bool:
    """Whether a file is not merely a page about agents, as `docs/agents.md` is."""
    name = posixpath.basename(path)
    return name.lower() != name or not re.fullmatch(places.BY_NAME, name) or "copilot" in name


def _pointed_to(repository: Repository, path: str) -> Iterator[str]:
    for line in repository.text(path).split("\n"):
        for imports, name in MENTION.findall(line[:2000]):
            name = unquote(name)
            near = posixpath.normpath(posixpath.join(posixpath.dirname(path), name))
            target = near if near in repository.names else posixpath.normpath(name.lstrip("/"))
            is_guideline = GUIDELINE_NAME.search(target) or GUIDELINE_WORDS.search(line)
            if imports or (is_guideline and not OTHER_DOCUMENT.search(target)):
                yield target
