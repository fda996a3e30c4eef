import shutil
import sys

import pytest
from markdown_it import MarkdownIt

from mnema.project.actor import Actor
from mnema.project.project import Project
from mnema.project.transaction import Transaction, new_id
from mnema.sdk import installed_plugins

REFUSING = "edit-refuses-a-write"
APPROVED = "--approved-by", "reviewer"


@pytest.fixture
def work(guarded):
    guarded.write("src/billing/a.py", "cents\n")
    fork(guarded)
    return guarded


def fork(clone):
    clone.commit()
    clone.git("switch", "-qC", "work")
    clone.git("branch", "-f", "main")


def on_main(clone, *command):
    clone.commit()
    clone.git("switch", "-q", "main")
    clone.mnema(*command)
    clone.commit()
    clone.git("switch", "-q", "work")


def judged(clone, *options, **more):
    base = () if "--staged" in options else ("--base", "main")
    result = clone.mnema("ci", *base, *options, "--json", code=None, **more)
    assert result.code == (not result.json["ok"])
    return result.json


def failed(clone, *options, **more):
    found = judged(clone, *options, **more)["findings"]
    return sorted({row["code"] for row in found if row["level"] == "fail"})


def paths(clone, *options, **more):
    return [row["path"] for row in judged(clone, *options, **more)["findings"]]


def tamper(clone):
    for file in clone.segments():
        file.write_bytes(file.read_bytes().replace(b"integer", b"decimal"))


def test_appends_and_governed_paths_pass(work):
    work.write("docs/a.md")
    work.decide("Tests are kept", "--refuses", "docs")
    work.commit()

    report = judged(work)

    assert report["findings"] == []
    assert [row["kind"] for row in report["record"]] == ["decision-added", "guard-added"]


def test_a_guard_over_everything_lets_the_record_grow(project):
    project.decide("Frozen", "--refuses", ".")
    fork(project)
    project.decide("Another")
    project.commit()

    assert failed(project) == []


def test_every_kind_of_touch_is_found(work):
    work.decide("Locks are generated", "--refuses", "**/*.lock")
    for name in ("db/mode", "db/gone", "db/unstaged", "outside"):
        work.write(name, name)
    fork(work)
    work.git("mv", "src/billing/a.py", "moved.py")
    work.git("mv", "outside", "db/in")
    work.git("rm", "db/gone")
    work.write("a/-caf\u00e9 [1].lock")
    work.commit()
    work.git("update-index", "--chmod=+x", "db/mode")
    work.write("db/unstaged", "edited")
    committed = ["a/-caf\u00e9 [1].lock", "db/gone", "db/in", "src/billing/a.py"]

    assert paths(work, "--head", "HEAD") == committed
    assert paths(work) == sorted([*committed, "db/mode", "db/unstaged"])
    assert failed(work, "--approved-by", " ") == ["guarded"]
    assert failed(work, *APPROVED) == []


def test_only_a_public_switch_at_the_base_lifts_a_guard(work, tmp_path):
    work.write("src/billing/a.py", "floats")
    work.mnema("switch", "off", REFUSING, "--scope", "private")
    assert failed(work) == ["guarded"]
    work.mnema("switch", "off", REFUSING)
    assert failed(work) == ["guarded", "switched-off"]

    fork(work)
    work.write("src/billing/a.py", "doubles")
    assert failed(work, env={"HOME": str(tmp_path / "absent")}) == []
    assert not (tmp_path / "absent").exists()


@pytest.mark.parametrize("rel", ["asks-for-a-person", "refuses-a-command", "changes-with"])
def test_loosening_needs_approval(work, rel):
    work.mnema("link", "ADR-3", "make", "--rel", rel)
    fork(work)
    work.mnema("unlink", "ADR-3", "make", "--rel", rel, "--reason", "No.")
    assert failed(work) == ["unlinked"]
    work.mnema("decision", "supersede", "ADR-3", "ADR-2", "--reason", "No.")
    assert failed(work) == ["retired"]
    assert failed(work, *APPROVED) == []


def test_the_json_describes_each_decision_as_the_change_leaves_it(work):
    work.write("src/billing/a.py", "floats")
    work.mnema("decision", "supersede", "ADR-2", "ADR-3", "--reason", "No.")

    report = judged(work)

    retired, guarded = report["findings"]
    assert guarded["label"] == guarded["rule"] == "ADR-1"
    assert guarded["rationale"] == "The reason behind: keep money as integer cents."
    assert guarded["standing"] == "accepted by a person"
    assert retired["standing"] == "superseded"
    assert [effect["kind"] for effect in report["record"]] == ["decision-moved", "guard-removed"]
    for effect in report["record"]:
        assert effect["rationale"] == "The reason behind: migrations are reviewed."
        assert effect["standing"] == "superseded"


def test_a_summary_that_cannot_be_saved_prints_one_json_document(work):
    result = work.mnema("ci", "--base", "main", "--json", "--markdown", "src", code=1)

    assert "cannot write src" in result.json["error"]["message"]


def test_a_folder_named_like_the_home_is_judged_as_it_is(work):
    work.decide("Locks are generated", "--refuses", "**/*.lock")
    fork(work)
    work.write("~/a.lock")
    work.write("~/free")
    work.commit()

    assert paths(work) == ["~/a.lock"]


def test_a_companion_that_the_two_bases_differ_on_is_listed_once(work):
    work.mnema("link", "ADR-3", "site", "--rel", "changes-with")
    fork(work)
    on_main(work, "link", "ADR-3", "api", "--rel", "changes-with")
    work.write("docs/a.md")
    work.commit()

    assert [finding["code"] for finding in judged(work)["findings"]] == ["companion"]


def test_companions_bind(work):
    work.mnema("link", "ADR-3", "site", "--rel", "changes-with")
    fork(work)
    work.write("docs/a.md")
    work.commit()
    assert failed(work) == ["companion"]
    work.write("site/a.html")
    work.commit()
    assert failed(work) == []
    work.mnema("unlink", "ADR-3", "docs", "--rel", "governs", "--reason", "No.")
    assert failed(work) == ["unlinked"]


def test_inheritance_needs_approval(work):
    work.write(".mnema/inherit.json", "{}")

    assert failed(work) == ["inheritance"]


def test_a_branch_behind_its_base_is_not_cut_but_is_bound(work):
    on_main(work, "link", "ADR-3", "README.md", "--rel", "refuses-a-write")
    assert judged(work)["findings"] == judged(work)["record"] == []
    work.write("README.md", "edited")
    assert failed(work) == ["guarded"]


def test_a_reject_that_crosses_the_bases_accept_retires_it(work):
    work.decide("Proposed", "--refuses", "lib", accept=False)
    fork(work)
    on_main(work, "decision", "move", "accept", "ADR-4", "--note", "Yes.")
    work.mnema("decision", "move", "reject", "ADR-4", "--note", "No.")

    assert failed(work) == ["lapsed", "retired"]


def test_no_approval_lifts_a_broken_record(work):
    tamper(work)

    assert failed(work, *APPROVED) == ["broken", "cut"]


def test_unsigned_lines_fail(work):
    before = set(work.segments())
    work.decide("Unsigned")
    (set(work.segments()) - before).pop().with_name("checkpoints.jsonl").write_bytes(b"")

    assert failed(work, *APPROVED) == ["broken"]


@pytest.mark.parametrize("how", ["rm -rq .mnema", "rm -rq --cached .mnema", "mv .mnema docs"])
def test_removing_the_record_is_a_cut(work, how):
    work.git(*how.split())

    assert failed(work, *APPROVED) == failed(work, "--staged") == ["cut"]


def test_a_broken_base_is_repaired_with_approval_but_not_cut(work):
    before = set(work.segments())
    tamper(work)
    work.commit()
    work.mnema("tail", "repair")
    work.decide("Beside the damage")
    tamper(work)
    fork(work)
    work.mnema("tail", "repair")
    work.write("src/billing/a.py", "floats")

    assert failed(work) == ["base-broken", "guarded"]
    assert failed(work, *APPROVED) == []
    shutil.rmtree((set(work.segments()) - before).pop().parent)
    assert failed(work, *APPROVED) == ["cut"]


def test_a_base_with_no_record(repo):
    fork(repo)
    assert "mnema init" in repo.mnema("ci", "--base", "main", code=1).err
    repo.mnema("init", "-y")
    repo.commit()
    assert failed(repo) == []


def test_a_project_in_a_subfolder(repo):
    repo.write("app/db/a")
    repo.mnema("init", "-y", cwd="app")
    repo.mnema("decision", "record", "T", "Why.", "--asks", "db", "--accept", "Yes.", cwd="app")
    fork(repo)
    repo.write("db/a")
    repo.write("app/db/a", "edited")
    repo.commit()

    assert paths(repo) == paths(repo, cwd="app/db") == ["app/db/a"]
    repo.git("mv", "app", "moved")
    assert failed(repo, *APPROVED) == ["cut"]


def test_a_shallow_clone_is_told_the_fix(work):
    work.commit()
    work.git("clone", "-q", "--depth=1", "--no-single-branch", work.root.as_uri(), "../shallow")

    assert "--unshallow" in work.mnema("ci", "--base", "origin/main", cwd="../shallow", code=1).err


def test_staged_reads_the_index_and_only_warns_of_guards(work):
    work.write("db/a")
    work.git("add", "db")
    tamper(work)
    assert [row["level"] for row in judged(work, "--staged")["findings"]] == ["warn"]
    work.git("add", ".mnema")
    assert failed(work, "--staged") == ["broken", "cut"]


def test_staged_before_the_first_commit(guarded):
    guarded.git("update-ref", "-d", "HEAD")
    assert failed(guarded, "--staged") == []
    tamper(guarded)
    guarded.git("add", "-A")
    assert failed(guarded, "--staged") == ["broken"]


def test_notes_need_approval_on_request_and_stay_text(work, tmp_path):
    words = "<b>x</b> [a](b) `c` *d* ![e](f) &amp; \\\n# g \u202e"
    with (
        Project(str(work.root), installed_plugins()) as project,
        Transaction(project, Actor(None, None)) as transaction,
    ):
        transaction.add("public", "memory.captured", new_id(), {"content": words})

    assert failed(work) == []
    assert failed(work, "--notes-need-approval", "--markdown", tmp_path / "out.md") == ["note"]
    tokens = MarkdownIt().parse((tmp_path / "out.md").read_text(encoding="utf-8"))
    rows = [row.children for row in tokens if "(b)" in row.content]
    assert [[row.type for row in row] for row in rows] == [["text"], ["text"]]
    assert "<b>x</b> [a](b) `c` *d* ![e](f) &amp; \\ # g \\u202e" in rows[0][0].content


@pytest.mark.parametrize("options", ["", "--staged --base main", "--staged --json --markdown"])
def test_bad_usage(repo, options):
    assert "Usage" in repo.mnema("ci", *options.split(), code=1).err


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_a_name_that_is_not_text(work):
    work.write('db/a\n\t"\udcff')
    work.git("add", "db")

    assert paths(work) == ['db/a\n\t"\udcff']
    assert "db/a" in work.mnema("ci", "--base", "main", "--markdown", code=1).out


def test_a_project_around_the_repository_is_not_its_record(project):
    project.git("init", "-q", "inner")

    assert "mnema init" in project.mnema("ci", "--staged", cwd="inner", code=1).err


def test_a_public_skill_is_listed_and_may_need_approval(work):
    work.mnema("skill", "create", "A way", "--body", "Do it well.")
    work.commit()

    assert [row["kind"] for row in judged(work)["record"]] == ["skill-added"]
    assert [row["code"] for row in judged(work, "--notes-need-approval")["findings"]] == ["note"]
