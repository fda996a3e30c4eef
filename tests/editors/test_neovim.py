"""`mnema lsp` in a real headless Neovim, with the settings of docs/guides/editors.md."""

import json
import subprocess

import pytest

from editors import manual

HELPERS = """
function wait(condition)
  assert(vim.wait(30000, condition, 10), debug.traceback("it never came"))
end
function keys(typed) vim.api.nvim_feedkeys(vim.keycode(typed), "tx", false) end
function buffer(number)
  return table.concat(vim.api.nvim_buf_get_lines(number or 0, 0, -1, true), "\\n")
end
function attached() wait(function() return #vim.lsp.get_clients({ bufnr = 0 }) > 0 end) end
function opens(ending)
  wait(function() return vim.endswith(vim.api.nvim_buf_get_name(0), ending) end)
  attached()
end
function marks(count)
  wait(function() return #vim.diagnostic.get(0) == count end)
  return vim.tbl_map(function(one)
    local text = vim.api.nvim_buf_get_text(0, one.lnum, one.col, one.end_lnum, one.end_col, {})
    return { one.code, vim.diagnostic.severity[one.severity], one.lnum + 1, text[1] }
  end, vim.diagnostic.get(0))
end
function act(title)
  vim.lsp.buf.code_action({ apply = true, filter = function(one) return one.title:find(title) end })
end
vim.ui.select = function(items, _, chosen) chosen(items[1], 1) end
"""


@pytest.fixture
def shop(project):
    return manual.furnish(project)


@pytest.fixture
def neovim(program, environment, shop, tmp_path):
    """Opens a file, runs some Lua, and gives what that returns."""

    def run(file, lua):
        init, script, result = (tmp_path / name for name in ("init.lua", "run.lua", "result"))
        init.write_text(manual.settings("lua"), encoding="utf-8")
        script.write_text(
            f"{HELPERS}\nvim.cmd.edit('{file}')\nattached()\n"
            f"local result = (function() {lua} end)()\n"
            f"vim.fn.writefile({{ vim.json.encode(result) }}, '{result}')",
            encoding="utf-8",
        )
        command = [program("nvim"), "--headless", "-n", "-u", init, "-l", script]
        done = subprocess.run(
            command, cwd=shop.root, env=environment, capture_output=True, text=True, timeout=120
        )
        assert done.returncode == 0, done.stderr
        return json.loads(result.read_bytes())

    return run


def test_a_violation_is_marked_at_its_text_as_it_is_typed(neovim):
    before, after, undone = neovim(
        "src/app.py",
        """
        local before = marks(1)
        keys("ggox = '😀é'; print(x)<Esc>")
        local after = marks(2)
        keys("dd")
        return { before, after, marks(1) }
        """,
    )

    assert before == undone == [["ADR-1", "HINT", 2, "print("]]
    assert after == [["ADR-1", "ERROR", 2, "print("], ["ADR-1", "HINT", 3, "print("]]


def test_a_label_hovers_and_goes_to_its_page_and_the_file_has_a_lens(neovim):
    lens, hover, page = neovim(
        "src/app.py",
        """
        wait(function() return #vim.lsp.codelens.get({ bufnr = 0 }) > 0 end)
        local lens = vim.lsp.codelens.get({ bufnr = 0 })[1].lens.command.title
        keys("G$K")
        wait(function() return #vim.api.nvim_list_wins() == 2 end)
        local hover = buffer(vim.api.nvim_win_get_buf(vim.api.nvim_list_wins()[2]))
        vim.lsp.buf.definition()
        opens("ADR-1.mnema.md")
        return { lens, hover, buffer() }
        """,
    )

    assert lens == "ADR-1 Log, never print"
    assert "**Turned down:** A wrapper around print" in hover
    assert "## Why\n\nPrints are lost in production." in page


def test_a_proposal_is_accepted_by_a_command_and_a_switch_of_branch_is_followed(shop, neovim):
    shop.git("branch", "before")

    accepted = neovim(
        "README.md",
        """
        vim.cmd("Mnema accept")
        local accepted = marks(1)
        os.execute("git add -A && git commit -qm Accept && git switch -q before")
        marks(0)
        return accepted
        """,
    )

    assert accepted == [["ADR-2", "INFO", 1, ""]]


def test_a_selection_becomes_a_rule_through_a_draft_and_its_page(shop, neovim):
    found = neovim(
        "src/app.py",
        """
        keys("gg0vg_")
        act("^Propose a rule")
        keys("<Esc>")
        opens("draft.md")
        keys("/^# Title<CR>oUse pathlib<Esc>/^# Rationale<CR>oPaths are not strings.<Esc>")
        act("^Record this decision")
        opens("ADR-3.mnema.md")
        act("^Accept")
        vim.cmd.buffer("app.py")
        return marks(2)
        """,
    )

    assert ["ADR-3", "HINT", 1, "import os"] in found
    assert shop.json("show", "ADR-3")["rationale"] == "Paths are not strings."
