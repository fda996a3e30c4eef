import re
import runpy
import shlex
import sys
from functools import cache
from itertools import count, pairwise
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted(ROOT.glob("docs/**/*.md"))]
# test_guides.py runs the other two.
REFERENCES = [page for page in PAGES if page.name not in ("tutorial.md", "rollout.md")]
OTHER_READMES = [
    ROOT / folder / "README.md"
    for folder in ("benchmarks/recall", "editors/vscode", "plugins", "tests/released")
]
GENERATOR = runpy.run_path(str(ROOT / "docs/generate.py"))


def examples(page):
    blocks = re.findall(r"^```sh\n(.*?)^```", page.read_text(encoding="utf-8"), re.M | re.S)
    lines = "".join(blocks).replace("\\\n", " ").splitlines()
    return [shlex.split(line, comments=True)[1:] for line in lines if line.startswith("mnema ")]


@cache
def parsed(page):
    return MarkdownIt().enable("table").parse(page.read_text(encoding="utf-8"))


def links(page):
    """Each link or image that stays in the repository, as written, then as a path and an anchor."""
    inline = [child for token in parsed(page) for child in token.children or ()]
    for written in filter(None, (one.attrGet("href") or one.attrGet("src") for one in inline)):
        url = urlsplit(written)
        if not url.scheme:
            path = (page.parent / unquote(url.path)).resolve() if url.path else page
            yield written, path, unquote(url.fragment)


def anchors(page):
    """The anchors that GitHub gives a page's headings. It numbers the repeats of a heading."""
    found = []
    for opener, heading in pairwise(parsed(page)):
        if opener.type == "heading_open":
            shown = (one.content for one in heading.children if one.type in ("text", "code_inline"))
            slug = re.sub(r"[^\w -]", "", "".join(shown).lower()).replace(" ", "-")
            numbered = (f"{slug}-{number}" if number else slug for number in count())
            found.append(next(anchor for anchor in numbered if anchor not in found))
    return found


def broken_links(page):
    return [
        written
        for written, path, anchor in links(page)
        if not path.exists() or (anchor and path.suffix == ".md" and anchor not in anchors(path))
    ]


@pytest.mark.parametrize("name", GENERATOR["PAGES"])
def test_a_generated_page_is_current(name):
    assert (ROOT / "docs/reference" / name).read_text(encoding="utf-8") == GENERATOR["page"](name)


def test_the_plugin_reference_lists_no_type_variable():
    assert "- `Result`" not in GENERATOR["page"]("plugin-reference.md")


@pytest.mark.parametrize("page", [*filter(examples, REFERENCES)], ids=lambda page: page.name)
def test_a_pages_commands_run_in_order(page, repo, request):
    starts_alone = "--private" in examples(page)[0]
    project = repo if starts_alone else request.getfixturevalue("project")
    project.commit()

    results = [(command, project.mnema(*command, code=None)) for command in examples(page)]

    assert [(command, result) for command, result in results if result.code] == []


def test_the_librarys_example_runs(project):
    page = (ROOT / "docs/reference/library.md").read_text(encoding="utf-8")
    source, printed = re.findall(r"^```\w+\n(.*?)^```", page, re.M | re.S)

    assert project.run(sys.executable, "-W", "error", "-c", source) == (0, printed, "")


@pytest.mark.parametrize(
    "page", [*PAGES, *OTHER_READMES], ids=lambda page: page.relative_to(ROOT).as_posix()
)
def test_links_lead_to_real_files_and_headings(page):
    assert broken_links(page) == []


def test_a_link_to_a_missing_file_or_heading_is_found(tmp_path):
    (tmp_path / "other.md").write_text(
        "# The `--json` flag, [again](a.md)\n## Café\n## Café\n```sh\n# A comment\n```\n",
        encoding="utf-8",
    )
    good = ["#own", "other.md#the---json-flag-again", "other.md#café-1", "https://example.com/#x"]
    bad = ["#other", "other.md#own", "other.md#a-comment", "other.md#the-json-flag", "gone.md"]
    page = tmp_path / "page.md"
    page.write_text("# Own\n" + " ".join(f"[a]({to})" for to in good + bad), encoding="utf-8")

    assert broken_links(page) == bad


def test_the_index_links_to_every_page():
    docs = (ROOT / "docs").resolve()
    index = docs / "README.md"
    linked = {index, *(path for _, path, _ in links(index))}

    assert sorted(set(docs.glob("**/*.md")) - linked) == []
