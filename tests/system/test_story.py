"""The README's story, through the installed launchers, in a folder with no git."""

import json
import re
import shlex
from pathlib import Path

import pytest

from systems import only_on_windows
from workshop import PAYLOADS, Clone, said

README = (Path(__file__).parents[2] / "README.md").read_text(encoding="utf-8")
STORY, REFUSAL = re.search(r"```sh\n(mnema init.*?)```.*?```text\n(.*?)```", README, re.S).groups()
# No Windows code page holds all of this.
WORDS = "Größe, 数量 and a tick ✓"


@pytest.fixture
def shop(tmp_path, sandbox):
    made = Clone(tmp_path / "café 店", sandbox)
    made.write("src/billing/invoice.py")
    return made


@pytest.mark.system
def test_the_readmes_commands_lead_to_its_refusal(shop):
    for line in STORY.splitlines():
        shop.run(*shlex.split(line), code=0)

    written = {"file_path": str(shop / "src/pay.ts"), "content": REFUSAL.split("`")[-2]}
    refused = shop.before_write("src/pay.ts", tool_input=written)
    assert refused.decision == "deny"
    assert refused.reason.startswith(REFUSAL.strip())
    assert shop.before_write("README.md").decision is None
    assert "Read settings in one place" in said(shop.hook("session-start-startup")).text


@only_on_windows
def test_the_tour_runs(shop):
    assert "mnema refused the write" in shop.run("mnema", "tour", code=0).out


@pytest.mark.system
def test_commands_print_utf8_with_line_feeds(shop):
    shop.mnema("init", "-y")
    shop.run("mnema", "decision", "record", WORDS, "Why.", code=0)

    listed = shop.run("mnema", "decision", "list", code=0).out

    assert WORDS in listed
    assert listed.endswith("\n")
    assert "\r" not in listed


@pytest.mark.system
def test_the_hook_reads_and_writes_utf8_whatever_the_code_page(shop):
    shop.mnema("init", "-y")
    shop.decide(WORDS, "--refuses", "数量")
    payload = json.loads((PAYLOADS / "claude/pre-write.json").read_bytes())
    payload |= {"cwd": str(shop.root), "tool_input": {"file_path": str(shop / "数量/a.py")}}
    # Windows PowerShell pipes text with a byte order mark and CRLF.
    piped = "\ufeff" + json.dumps(payload, ensure_ascii=False, indent=1).replace("\n", "\r\n")

    done = shop.run("mnema-hook", "claude", stdin=piped)

    assert said(done).decision == "deny"
    assert WORDS in said(done).reason
    assert "\r" not in done.out
