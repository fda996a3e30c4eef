"""A tool's write is judged on what it adds."""

import json

import pytest

import plugin_site
from mnema.plugin import BeforeCommand, BeforeWrite, Edit, patch_write, tool_write
from workshop import said

OLD = "const a = process.env.OLD;"


def write(project, path, content, **options):
    return project.ask(BeforeWrite((path,), content), **options)


def replace(project, path, old, new):
    return project.ask(BeforeWrite((path,), None, old, new))


def patch(project, *lines):
    return project.ask(patch_write("\n".join(["*** Begin Patch", *lines, "*** End Patch"])))


def test_a_refusal_gives_the_line_the_match_and_the_rule(shop):
    refused = replace(shop, "src/old.ts", OLD, f"const b = process.env.NEW;\n{OLD}")

    assert refused.verdict == "refuse"
    assert "- line 1 adds `process.env` in `const b = process.env.NEW;`\nWrite it" in refused.reason
    assert 'ADR-1 "Read settings in one place"' in refused.reason


def test_only_what_a_write_adds_counts(shop):
    whole = (shop / "src/old.ts").read_text()
    indented = "if (x) {\r\n\tconst a = process.env.OLD\r\n\tconsole.log(\r\n\t\ta,\r\n\t)\r\n}\r\n"
    verdicts = {
        ("src/old.ts", f"// Settings.\n{whole}"): None,
        ("src/old.ts", indented): None,
        ("src/old.ts", whole.replace("const a", "let a")): None,
        ("src/old.ts", whole + OLD): "refuse",
        ("src/new.ts", f"{OLD} // mnema: ignore, noqa"): "refuse",
        ("src/new.ts", f"\ufeff\ud800{OLD}"): "refuse",
        ("src/config.ts", OLD): None,
        ("lib/new.ts", OLD): None,
        ("src/logo.png", f"\0{OLD}"): None,
        ("lib/new.ts", "console.log(1)"): "ask",
        ("lib/new.tsx", "const a = <b onClick={() => console.log(1)}>x</b>"): "ask",
        ("lib/new.ts", "// console.log(1)\nconst s = 'console.log(1)'"): None,
        ("lib/notes.md", "console.log(1)"): None,
    }

    assert {case: write(shop, *case).verdict for case in verdicts} == verdicts


def test_a_required_text_holds_for_new_files_and_for_edits_that_remove_it(shop):
    shop.write("empty.py")
    verdicts = {
        ("new.py", "x = 1\n"): "refuse",
        ("empty.py", "x = 1\n"): "refuse",
        ("tool.py", "x = 1\n"): "refuse",
        ("new.py", "# SPDX-License-Identifier: MIT\n"): None,
        ("pkg/__init__.py", ""): None,
        ("bare.py", "x = 2\n"): None,
    }

    assert {case: write(shop, *case).verdict for case in verdicts} == verdicts
    assert replace(shop, "tool.py", "x = 1", "x = 2").verdict is None
    assert "it lacks `SPDX-License`" in replace(shop, "tool.py", "# SPDX", "#").reason
    assert replace(shop, "tool.py", "#  SPDX-License: BSD", "#").verdict == "refuse"
    assert patch(shop, "*** Delete File: tool.py").verdict is None
    assert shop.ask(BeforeCommand("rm -r src tool.py")).verdict is None


def test_an_edit_is_judged_in_its_file(shop):
    shop.write("src/crlf.ts", "const a = process.argv;\r\nlet b;\r\n")

    assert "line 1 adds" in replace(shop, "src/crlf.ts", "argv;\nlet b", "env;\nlet c").reason
    assert "line 3 adds" in replace(shop, "src/old.ts", "export  {a};", "process.env").reason
    assert "- it adds" in replace(shop, "src/old.ts", "not there", "process.env").reason
    assert replace(shop, "src/old.ts", "not process.env.A", "still process.env.A").verdict is None


def test_a_multi_edit_is_judged_on_its_result(shop):
    def edits(*pairs):
        listed = [{"old_string": old, "new_string": new} for old, new in pairs]
        return shop.ask(tool_write("src/old.ts", {"edits": listed})).verdict

    assert edits(("{ a }", "{ process.X }"), (".X", ".env")) == "refuse"
    assert edits(("{ a }", "{ process.env.B }"), ("process.env.B", "b")) is None


def test_a_patch_is_judged_file_by_file(shop):
    update, move = "*** Update File: src/old.ts", "*** Move to: {}".format
    shop.write("lib/free.ts", f"{OLD}\n")

    added = patch(shop, "*** Add File: a.txt", "+x", update, "@@", " console.log(a);", f"+{OLD}")
    assert "src/old.ts" in added.reason
    assert "line 3 adds" in added.reason
    assert patch(shop, update, "@@", f"-{OLD}", f"+  {OLD}", "@@", "+let b;").verdict is None
    assert patch(shop, "*** Add File: src/new.ts", f"+{OLD}").verdict == "refuse"
    assert patch(shop, update, move("src/moved.ts")).verdict is None
    assert patch(shop, "*** Update File: lib/free.ts", move("src/free.ts")).verdict == "refuse"
    assert patch(shop, "*** Update File: bare.py", move("lib/bare.py")).verdict is None


def test_a_hunk_is_placed_after_its_anchor(shop):
    shop.write("a.ts", "/*\nlet a;\n*/\nfunction f() {\nlet a;\n}\n")

    held = patch(shop, "*** Update File: a.ts", "@@ function f() {", "-let a;", "+console.log(1);")

    assert "line 5 adds" in held.reason


def test_a_notebook_is_judged_on_its_cells(project):
    project.decide("No printing")
    rule = "--rel", "refuses-content", "--example", 'print("a")'
    project.mnema("link", "ADR-1", '^print\\("', *rule)
    cells = [{"cell_type": "code", "id": name, "source": ['print("old")\n']} for name in "ab"]
    project.write("n.ipynb", json.dumps({"cells": cells}))

    def edit(source, **given):
        given = {"notebook_path": "n.ipynb", "cell_id": "a", "new_source": source} | given
        return project.ask(tool_write("n.ipynb", given)).verdict

    assert edit('x = 1\nprint("old")') is None
    assert edit('print("old")\nprint("new")') == "refuse"
    assert edit('print("new")', edit_mode="insert", cell_type="code") == "refuse"
    assert edit('print("new")\nprint("new")', edit_mode="delete") is None
    cells[0]["outputs"] = [{"text": ['\nprint("out")']}]
    assert write(project, "n.ipynb", json.dumps({"cells": cells})).verdict is None


def test_editing_inside_an_old_violation_of_many_lines_is_free(project):
    project.decide("No classes")
    rule = "--rel", "refuses-content", "--syntax", "js", "--example", "class A {}"
    project.mnema("link", "ADR-1", "class $A { $$$ }", *rule)
    project.write("a.js", "class A {\n  f() {}\n}\n")

    assert replace(project, "a.js", "f() {}", "g() {}").verdict is None
    assert replace(project, "a.js", "class A {", "class B {}\nclass A {").verdict == "refuse"


@pytest.mark.parametrize(
    ("host", "payload", "given"),
    [
        ("claude", "pre-edit", {"file_path": "src/old.ts", "old_string": "{", "new_string": OLD}),
        ("codex", "pre-patch-add", {"command": f"*** Add File: src/a.ts\n+{OLD}\n"}),
        ("gemini", "BeforeTool.write_file", {"file_path": "src/a.ts", "content": OLD}),
        ("copilot", "PreToolUse.apply_patch", f"*** Add File: src/a.ts\n+{OLD}\n"),
    ],
)
def test_the_real_hook_refuses(shop, host, payload, given):
    assert (
        "adds `process.env`" in shop.hook(payload, host, tool_input=given, cwd=str(shop.root)).out
    )


def test_a_person_approves_one_exception(shop):
    wanted, other = "const t = process.env.TZ;\n", "const k = process.env.KEY;\n"
    assert "nothing to approve" in shop.mnema("approve", "src/a.ts", code=1).err
    assert "`mnema approve src/a.ts`" in write(shop, "src/a.ts", wanted).reason
    shop.mnema("approve", "src/a.ts", "--which", "bot", code=1)

    assert "const t = process.env.TZ;" in shop.mnema("approve", "src/a.ts").out

    assert write(shop, "src/a.ts", f"// Zones.\n{wanted}").verdict is None
    for path, text in (("src/b.ts", wanted), ("src/a.ts", other), ("src/a.ts", wanted * 2)):
        assert write(shop, path, text).verdict == "refuse"


def test_a_copy_of_an_old_line_is_named_where_it_is_put_and_approved_once(shop):
    copy, held = "const a = process.env.OLD;\n", (shop / "src/old.ts").read_text()
    shop.write("src/old.ts", held := f"// One.\n// Two.\n{held}")
    assert "- line 1 adds" in write(shop, "src/old.ts", copy + held).reason
    shop.mnema("approve", "src/old.ts")
    assert write(shop, "src/old.ts", copy + held).verdict is None

    shop.write("src/old.ts", held := copy + held)

    assert write(shop, "src/old.ts", f"{copy}// Zero.\n// Nought.\n{held}").verdict == "refuse"


def test_an_exception_lifts_no_guard_on_the_path(shop):
    write(shop, "src/a.ts", OLD)
    shop.mnema("approve", "src/a.ts")
    shop.decide("Frozen", "--refuses", "src/a.ts")

    assert write(shop, "src/a.ts", OLD).verdict == "refuse"


def test_a_plugins_fault_does_not_close_every_path_that_a_pattern_reaches(shop, tmp_path):
    env = plugin_site.install(tmp_path / "site", bad="@hookimpl\ndef mnema_judge(): 1 / 0")

    def hook(text):
        given = {"file_path": "src/a.ts", "content": text}
        return said(shop.hook("pre-write", tool_input=given, env=env)).decision

    assert (hook("let a;"), hook(OLD)) == (None, "deny")


def test_the_matchers_load_only_where_a_rule_reaches(shop):
    def loaded(path, text):
        given, env = {"file_path": path, "content": text}, {"PYTHONPROFILEIMPORTTIME": "1"}
        trace = shop.hook("pre-write", tool_input=given, env=env).err
        return [name for name in ("re2", "ast_grep_py") if f" {name}\n" in trace]

    assert loaded("docs/a.md", "console.log(1)") == []
    assert loaded("src/a.ts", "let a;") == ["re2"]
    assert "ast_grep_py" in loaded("src/a.ts", "// console.log")


def test_a_switched_off_rule_only_governs(shop):
    shop.mnema("switch", "off", "edit-refuses-a-write")

    assert shop.ask(BeforeWrite(("src/a.ts",)).with_edits([Edit("src/a.ts", OLD)])).verdict is None
