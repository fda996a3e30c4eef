"""Folders, branches and pulls."""

import shutil

from lsprotocol import types

import plugin_site
from lsp.editor import VS_CODE, folder_of
from workshop import Clone

APP = "src/app.py"


def codes(editor, file):
    return [diagnostic.code for diagnostic in editor.shown(file)]


def test_a_pull_and_a_switch_of_branch_are_followed_with_nothing_typed(shop, teammate, editor):
    assert editor.open("README.md") == []
    theirs = shop.clone("theirs", teammate)
    theirs.decide("The README is frozen", "--refuses", "README.md")
    theirs.commit()
    shop.git("branch", "before")

    shop.git("pull", "-q", "--ff-only", theirs.root, "main")
    editor.until(lambda: codes(editor, "README.md") == ["ADR-3"])
    refreshes = editor.lens_refreshes
    shop.git("switch", "-q", "before")

    editor.until(lambda: codes(editor, "README.md") == [] and editor.lens_refreshes > refreshes)
    assert editor.lenses("README.md") == {}


def test_each_folder_goes_by_its_own_record(shop, sandbox, start):
    other = Clone.create(shop.root.parent / "other", sandbox)
    other.write("service/a.py")
    other.mnema("init", "-y", cwd="service")
    other.mnema(
        "decision", "record", "Frozen", "Why.", "--refuses=.", "--accept=Yes", cwd="service"
    )
    editor = start(shop.root)
    assert [one["name"] for one in editor.overview()] == ["the shop"]

    added = types.WorkspaceFoldersChangeEvent([folder_of(other.root)], [])
    editor.client.workspace_did_change_workspace_folders(
        types.DidChangeWorkspaceFoldersParams(added)
    )

    assert [one["name"] for one in editor.overview()] == ["the shop", "service"]
    assert "Frozen" in editor.open(other / "service/a.py")[0].message
    assert "Log, never print" in editor.open(APP)[0].message
    editor.answers = ["service"]
    assert [one["title"] for one in editor.execute("mnema.list")["decisions"]] == ["Frozen"]


def test_the_repositories_under_a_plain_folder_are_found(shop, start):
    assert [one["name"] for one in start(shop.root.parent).overview()] == ["the shop"]


def test_a_nested_projects_file_shows_and_follows_the_outer_record_too(shop, start):
    shop.write("src/inner/a.py")
    (inner := Clone(shop / "src/inner", shop.person)).write(".mnema/tails/.keep")
    (inner / ".mnema/tails/.keep").unlink()
    inner.decide("The inner one")
    editor = start(inner.root)

    assert [one.code for one in editor.open("a.py", "\nprint(1)")] == ["ADR-1 of the shop"]
    assert "It refuses adding" in editor.hover("a.py", 1, 1)
    editor.execute(editor.lenses("a.py")["ADR-1 of the shop Log, never print"])
    assert "never print" in editor.last_opened.read_text()
    shop.decide("Sources are reviewed", "--asks", "src")
    editor.until(lambda: "ADR-3 of the shop" in codes(editor, "a.py"))


def test_a_commit_message_among_several_projects_means_the_one_that_is_open(repo, start):
    for name in ("api", "web"):
        repo.write(f"{name}/a.py")
        repo.mnema("init", "-y", cwd=name)
        repo.mnema("decision", "record", f"First of {name}", "Why.", cwd=name)

    def hover(folder):
        editor = start(repo / folder)
        editor.open(message := repo / ".git/COMMIT_EDITMSG", "ADR-1", wait=False)
        return editor.hover(message, 0, 1)

    assert "First of web" in hover("web")
    assert hover(".") is None


def test_outside_a_project_nothing_is_said_or_written_until_one_is_started(repo, sandbox, start):
    editor = start(repo.root)
    for file in ("README.md", "untitled:1"):
        editor.open(file, "ADR-1 ADR-", wait=False)

        assert (editor.hover(file, 0, 1), editor.completions(file, 0, 10)) == (None, [])
        assert (editor.lenses(file), editor.actions(file)) == ({}, {})
    assert (editor.overview(), editor.client.diagnostics, editor.messages) == ([], {}, [])
    assert not sandbox.mnema_home.exists()

    repo.mnema("init", "-y")
    repo.decide("The README is frozen", "--refuses", "README.md")
    editor.until(lambda: codes(editor, "README.md") == ["ADR-1"])
    shutil.rmtree(repo / ".mnema")
    editor.until(lambda: codes(editor, "README.md") == [])


def test_a_private_project_and_one_outside_git_are_served(repo, sandbox, tmp_path, start):
    repo.mnema("init", "-y", "--private")
    (plain := Clone(tmp_path / "plain", sandbox)).write("README.md", "TODO\n")
    plain.mnema("init", "-y")
    for project in (repo, plain):
        project.decide("Nothing is left to do")
        project.mnema("link", "ADR-1", "TODO", "--rel=refuses-content", "--example=TODO")
    editor = start(repo.root, plain.root)

    assert [one.severity for one in editor.open("README.md", "TODO")] == [1]
    assert [one.severity for one in editor.open(plain / "README.md", "TODO\nTODO 2")] == [1, 4]
    assert [(one["private"], one["uncommitted"]) for one in editor.overview()] == [
        (True, None),
        (False, None),
    ]


def test_a_folder_that_is_opened_through_a_link_is_the_same_project(shop, tmp_path, start):
    (link := tmp_path / "link").symlink_to(shop.root)

    assert [one.severity for one in start(link).open(APP)] == [types.DiagnosticSeverity.Hint]


def test_the_overview_follows_writes_commits_and_damage(shop, start):
    editor = start(shop.root, options=VS_CODE)
    editor.until(lambda: editor.changes)
    [before], changes = editor.overview(), editor.changes

    shop.decide("A proposal", accept=False)

    editor.until(lambda: editor.changes > changes)
    [after] = editor.overview()
    assert (before["verdict"], before["uncommitted"], after["uncommitted"]) == ("verified", 0, 2)
    assert [one["label"] for one in after["inForce"]] == ["ADR-1", "ADR-2"]
    assert [one["title"] for one in after["proposed"]] == ["A proposal"]
    for segment in shop.segments():
        segment.write_bytes(segment.read_bytes().replace(b"never print", b"often print"))
    [broken] = editor.overview()
    assert (broken["verdict"], broken["inForce"], len(broken["problems"])) == ("broken", [], 1)


def test_an_editor_that_git_started_elsewhere_reads_each_projects_own_commit(shop, sandbox, start):
    other = Clone.create(shop.root.parent / "other", sandbox)
    editor = start(shop.root, env={"GIT_DIR": str(other / ".git")})

    assert [one.severity for one in editor.open(APP)] == [types.DiagnosticSeverity.Hint]


NOISY = """
import os, time

@hookimpl
def mnema_judge(change):
    os.write(1, b"Content-Length: 9\\r\\n\\r\\n")
    while "wait" in (change.new or "") and not os.path.exists(os.path.join(change.cwd, "go")):
        time.sleep(0.01)
    if "raise" in (change.new or ""):
        raise ValueError("no good")
    return Answer("refuse", "It is too long.") if len(change.new or "") > 20 else None
"""


def test_a_plugin_judges_too_and_neither_its_noise_nor_its_fault_ends_the_server(
    shop, tmp_path, start
):
    editor = start(shop.root, env=plugin_site.install(tmp_path / "site", noisy=NOISY))

    [verdict] = editor.open("a.txt", "x" * 21)
    [fault] = editor.open("b.txt", "raise")

    assert verdict.message == "The plugin noisy says: It is too long."
    assert "not judged whole" in fault.message


def test_edits_and_requests_are_taken_while_a_document_is_being_judged(shop, tmp_path, start):
    editor = start(shop.root, env=plugin_site.install(tmp_path / "site", noisy=NOISY))
    editor.open("src/a.py", "wait", wait=False)
    editor.edit("src/a.py", (0, 4), " print(", wait=False)

    assert editor.overview()[0]["verdict"] == "verified"
    assert editor.client.diagnostics == {}
    assert len(editor.open(APP)) == 2
    shop.write("go")

    assert [one.code for one in editor.diagnostics("src/a.py")] == ["ADR-1"]


def test_the_server_ends_with_its_editor_though_a_plugin_hangs(shop, tmp_path, start):
    editor = start(shop.root, env=plugin_site.install(tmp_path / "site", noisy=NOISY))

    editor.open("src/a.py", "wait", wait=False)

    # The fixture sees it end.
    assert editor.open("README.md") == []
