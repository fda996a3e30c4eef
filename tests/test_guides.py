"""The tutorial and the guide to rolling out, typed into a real shell, and what guides show."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

DOCS = Path(__file__).parents[1] / "docs"

# In these, a text block straight after an sh block is lines that it prints. "…" is any text.
WITH_OUTPUT = ("checks", "git", "learning", "memory", "mending", "rules", "work")
EXAMPLE = re.compile(r"^```sh\n(.*?)^```\n(?:\n```text\n(.*?)^```)?", re.M | re.S)

needs_sh = pytest.mark.skipif(not shutil.which("sh"), reason="the guides are written for sh")


def blocks(page, language):
    written = (DOCS / page).read_text(encoding="utf-8")
    return re.findall(rf"^```{language}\n(.*?)^```", written, re.M | re.S)


def typed(clone, scripts):
    result = clone.run("sh", "-ec", "".join(scripts))
    assert result.code == 0, result
    return result.out


@needs_sh
def test_the_tutorial_ends_in_a_refusal_and_leaves_nothing_behind(repo):
    *steps, leaving = blocks("tutorial.md", "sh")
    printed = typed(repo, steps)
    assert [shown for shown in blocks("tutorial.md", "text") if shown not in printed] == []

    shop = type(repo)(repo / "shop", repo.person)
    assert shop.before_command("pip install requests").decision == "deny"
    assert "mnema-hook" in (shop / ".claude/settings.local.json").read_text()
    typed(shop, leaving)
    assert shop.git("status", "--porcelain", "--ignored") == ""


@needs_sh
def test_a_rollout_reaches_a_teammate_and_can_be_backed_out(repo, teammate):
    typed(repo, [blocks("tutorial.md", "sh")[0], "git branch -M main"])
    shop = type(repo)(repo / "shop", repo.person)
    alone, shared, joining, *later = blocks("guides/rollout.md", "sh")
    typed(shop, [alone, shared])

    theirs = shop.clone("theirs", teammate)
    typed(theirs, joining)
    assert theirs.before_command("pip install requests").decision == "deny"

    typed(shop, later)
    assert shop.git("diff", "--name-only", "main", "--", ".", ":!.mnema") == ""


def is_printed(shown, printed):
    pattern = ".+".join(map(re.escape, shown.split("…")))
    return any(re.fullmatch(pattern, line) for line in printed)


@pytest.mark.parametrize("name", WITH_OUTPUT)
def test_a_guide_shows_what_its_commands_print(name, project):
    examples = EXAMPLE.findall((DOCS / f"guides/{name}.md").read_text(encoding="utf-8"))
    assert any(shown for _, shown in examples)
    project.commit()

    for script, shown in examples:
        printed = []
        for line in script.replace("\\\n", " ").splitlines():
            if line.startswith("mnema "):
                printed += project.mnema(*shlex.split(line, comments=True)[1:]).out.splitlines()
        assert [line for line in shown.splitlines() if not is_printed(line, printed)] == []
