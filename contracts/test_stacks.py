"""Real hosts list what a stack installs."""

import json
import re
import shutil
from pathlib import Path

import pytest

EXAMPLE = Path(__file__).parents[1] / "stacks" / "safe-defaults"
SKILL, SUBAGENT = "when-a-guard-refuses", "frank-critic"


@pytest.mark.hosts("claude", "codex", "opencode")
def test_a_stacks_skill_is_listed_once_and_its_subagent_where_it_went(host, driver, tmp_path):
    source, project = shutil.copytree(EXAMPLE, tmp_path / "stack"), host.project
    manifest = json.loads((source / "stack.json").read_bytes())
    manifest["brings"]["agents"] = [SUBAGENT]
    (source / "stack.json").write_text(json.dumps(manifest))
    (source / "agents").mkdir()
    fields = f"name: {SUBAGENT}\ndescription: Finds faults.\ntools: Read"
    (source / "agents" / f"{SUBAGENT}.md").write_text(f"---\n{fields}\n---\nBe frank.\n")
    # Beside Claude Code, OpenCode gets no copy of its own.
    project.mnema("init", "-y", "--hosts", ",".join({"claude", driver.name}))
    digest = json.loads(project.mnema("stack", "add", str(source), "--dry-run", "--json"))["digest"]
    project.mnema("stack", "add", str(source), "--expect", digest)
    host.trust()

    request = host.run().requests[0]

    assert re.findall(rf"(?<!/){SKILL}(?!/)", driver.skill_listing(request)) == [SKILL]
    assert (project / ".agents/skills" / SKILL).exists() == (driver.name == "codex")
    assert (SUBAGENT in json.dumps(request.body)) == (driver.name == "claude")
