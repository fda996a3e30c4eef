import re
import runpy
import shlex
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted(ROOT.glob("docs/**/*.md"))]
# test_guides.py runs the other two.
REFERENCES = [page for page in PAGES if page.name not in ("tutorial.md", "rollout.md")]
GENERATOR = runpy.run_path(str(ROOT / "docs/generate.py"))


def examples(page):
    blocks = re.findall(r"^```sh\n(.*?)^```", page.read_text(encoding="utf-8"), re.M | re.S)
    lines = "".join(blocks).replace("\\\n", " ").splitlines()
    return [shlex.split(line, comments=True)[1:] for line in lines if line.startswith("mnema ")]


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


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text(encoding="utf-8"))

    assert [target for target in targets if not (page.parent / target).exists()] == []
