import shutil

import pytest

import plugin_site
from mnema.plugin import BeforeCommand, BeforeWrite
from mnema_features.pages import attributes, page

WITHOUT = {"MNEMA_DISABLE_PLUGINS": "pages"}


@pytest.fixture
def work(project):
    """A branch `work`, from a `main` on which ADR-1 refuses src."""
    project.decide("Keep cents", "--refuses", "src")
    project.commit()
    project.git("switch", "-qc", "work")
    return project


def pages(clone, pattern="*"):
    return sorted(clone.root.glob(f".mnema/pages/{pattern}"))


def judged(clone, *options):
    return clone.json("ci", *(options or ("--base", "main")), code=None)


def codes(clone, *options):
    return [(row["code"], row["level"]) for row in judged(clone, *options)["findings"]]


def swap(path, old, new):
    assert old in path.read_text(encoding="utf-8")
    path.write_text(path.read_text(encoding="utf-8").replace(old, new), encoding="utf-8")


def test_an_open_tail_has_one_page_which_its_first_decision_names(work):
    before = set(pages(work))
    work.mnema("promote", work.json("memory", "An agent's words", "--which", "bot")["id"])
    (first,) = set(pages(work)) - before
    work.decide("Stream exports", "--asks", "export")
    work.mnema("memory", "The password hint", "--scope", "public", "--sealed")
    work.mnema("decision", "retire", "ADR-1", "--reason", "Gone")

    (only,) = set(pages(work)) - before
    said, report = (
        only.read_text(encoding="utf-8"),
        judged(work, "--base", "main", "--approved-by", "x"),
    )
    assert (first.name[10:-11], only.name[10:-11]) == ("-note-", "-decision-stream-exports-")
    assert "with text by the agent `bot`" in said
    assert "## Decision retired: `ADR-1: Keep cents`" in said
    assert "> - It refuses an agent's writes to `src`." in said
    assert "end-of" not in said
    assert (report["ok"], report["unpaged"]) == (True, [])
    assert "hint" not in said + str(report) + work.mnema("ci", "--base", "main", code=1).out


def test_a_write_words_only_its_own_events(work, monkeypatch):
    work.decide("First")
    worded, of_entries = [], page.of_entries
    monkeypatch.setattr(page, "of_entries", lambda t, e: worded.append(len(e)) or of_entries(t, e))

    work.mnema("memory", "One more", "--scope", "public")

    assert worded == [1]


def test_a_staged_page_is_left_alone_and_private_writes_make_none(work):
    work.decide("Staged")
    work.git("add", "-A")
    work.mnema("memory", "Mine alone", "--scope", "private")
    assert work.git("status", "--porcelain", ".mnema/pages")[:2] == "A "
    work.decide("Later")

    status = work.git("status", "--porcelain", ".mnema/pages").splitlines()
    assert [row[:2] for row in status] == ["A ", "??"]
    assert codes(work, "--staged") == []


def test_a_page_that_cannot_be_written_loses_no_act(work, tmp_path):
    shutil.move(work / ".mnema/pages", outside := tmp_path / "outside")
    (work / ".mnema/pages").symlink_to(outside)
    held = sorted(outside.iterdir())

    done = work.mnema("decision", "record", "Stream exports", "They are large.")

    assert "Recorded, but pages failed" in done.err
    assert "mnema pages" in done.err
    assert sorted(outside.iterdir()) == held
    (work / ".mnema/pages").unlink()
    assert len(work.json("pages")["written"]) == len(held) + 1
    assert judged(work)["unpaged"] == codes(work) == []


def test_every_kind_of_bad_page_fails_and_one_command_mends_them(work):
    for title in ("Edited", "Renamed"):
        work.decide(title)
        work.commit()
    good = work.git("rev-parse", "HEAD^{tree}")
    (edited,), (renamed,), (changed,), (deleted,) = (
        pages(work, f"*{word}*") for word in ("edited", "renamed", "cents", "joins")
    )
    swap(edited, "The reason", "No reason")
    swap(changed, "`src`", "`lib`")
    renamed.rename(renamed.with_name("2020-01-01-harmless.md"))
    deleted.unlink()
    work.write(".mnema/pages/._forged.md", "## New decision\n")
    work.write(".mnema/pages/orphan.md", page.FOOTER.format(1, 1, f"{'0' * 64}-{'0' * 32}"))
    assert "`mnema pages`" in work.mnema("doctor", code=None).out
    work.commit()

    for options in ((), ("--head", "HEAD")):
        report = judged(work, "--base", "main", "--approved-by", "x", *options)
        assert [(row["code"], row["level"]) for row in report["findings"]] == [("page", "fail")] * 6
    fix = report["findings"][0]["message"].split("`")[1].split()
    saved = work.json(*fix[1:])["saved"]
    work.commit()

    assert work.git("rev-parse", "HEAD^{tree}") == good
    assert (work / saved / "pages/._forged.md").exists()
    assert "`mnema pages`" not in work.mnema("doctor", code=None).out


def test_events_with_no_page_or_a_newer_one_are_shown(work):
    work.decide("Forged <b>", "--governs", "docs")
    work.commit()
    (newer,) = pages(work, "*forged*")
    swap(newer, "version 1", "version 2")
    swap(newer, "Forged", "Harmless")
    work.mnema("memory", "From before pages", "--scope", "public", env=WITHOUT)

    summary = work.mnema("ci", "--base", "main", "--markdown", code=1).out

    assert codes(work) == [("page-newer", "fail")]
    assert "#### New decision: `ADR-2: Forged <b>`" in summary
    assert "\n    From before pages\n" in summary
    assert "no page: New note" in work.mnema("ci", "--base", "main", "--approved-by", "Ben").out
    work.mnema("pages", "--base", "main")
    assert codes(work) == []


def test_a_merged_page_that_could_not_be_checked_can_be_corrected(work):
    work.decide("Forged")
    (page,) = pages(work, "*forged*")
    true = page.read_bytes()
    swap(page, "version 1", "version 2")
    base = work.commit()

    page.write_bytes(true)

    assert work.json("pages")["written"] == []
    assert codes(work, "--base", base) == []


def test_a_page_says_when_a_guard_does_not_do_what_its_heading_says(work, teammate):
    theirs, guard = work.clone("theirs", teammate), ("ADR-1", "src", "--rel", "refuses-a-write")
    theirs.mnema("link", *guard)
    theirs.mnema("unlink", *guard, "--reason", "Mine.")
    theirs.mnema("decision", "retire", "ADR-1", "--reason", "Old.")
    theirs.mnema("link", "ADR-1", "lib", "--rel", "refuses-a-write")
    dated = theirs.decide("Dated", "--refuses", "db", "--valid-until", "2020-01-01", accept=False)
    theirs.mnema("decision", "accept", dated, "--note", "Yes.")

    said = pages(theirs, "*dated*")[0].read_text(encoding="utf-8")

    assert "> Someone else has set it too, so it still holds." in said
    assert "> The decision has ended, so this has no effect." in said
    assert "> It counts only until `2020-01-01" in said
    assert codes(theirs, "--base", "origin/work", "--approved-by", "Ana") == [
        ("retired", "approved")
    ]


def test_pages_match_after_a_squash_with_crlf_in_another_zone(work, teammate):
    other = work.clone("other", teammate, "-b", "main")
    for clone in (work, other):
        clone.decide("The same title")
        clone.mnema("link", "ADR-1", "lib", "--rel", "refuses-a-write")
        clone.commit()
    work.mnema("decision", "amend", "ADR-1", "--title", "Keep integer cents")
    work.mnema("key", "name", "tester")
    work.commit()
    work.git("pull", "-q", "--no-rebase", "--squash", other.root, "main")
    work.commit()
    for file in pages(work):
        file.write_bytes(file.read_bytes().replace(b"\n", b"\r\n"))

    env = {"TZ": "Pacific/Kiritimati", "MNEMA_DISABLE_PLUGINS": "content,recall,pages"}
    report = work.run("mnema", "ci", "--base", "main", "--json", env=env).json

    assert [row for row in report["findings"] if row["code"].startswith("page")] == []
    assert report["unpaged"] == []
    assert len(pages(work, "*the-same-title*")) == 2


def test_a_page_picked_without_what_it_quotes_is_checked_as_far_as_can_be(work):
    work.mnema("decision", "amend", "ADR-1", "--title", "Left behind")
    work.commit()
    work.mnema("link", "ADR-1", "lib", "--rel", "refuses-a-write")
    picked = work.commit()
    work.git("switch", "-qc", "picked", "main")
    work.git("cherry-pick", picked)

    assert codes(work) == [("page-unchecked", "warn")]
    assert "`ADR-1: Keep cents`" in judged(work)["unpaged"][0]["markdown"]
    swap(*pages(work, "*left-behind*"), "`lib`", "`docs`")
    assert codes(work) == [("page", "fail")]


def test_a_successor_is_named_as_it_stood(work):
    work.decide("Use Decimal")
    work.commit()
    work.decide("Something between")
    work.commit()

    work.mnema("decision", "supersede", "ADR-1", "ADR-2", "--reason", "Tax", "--lift-guards")

    (made,) = pages(work, "*superseded-keep-cents*")
    assert "superseded by `ADR-2: Use Decimal`" in made.read_text(encoding="utf-8")


def test_two_branches_that_mark_the_tails_as_generated_merge(project):
    project.decide("Frozen", "--refuses", ".")
    project.write(".mnema/.gitattributes", "* -text\n")
    project.write(".mnema/.gitignore", "/locks/\n")
    project.write(".gitignore", "pages/\n")
    project.commit()
    for branch in ("one", "two"):
        project.git("switch", "-qc", branch, "main")
        project.decide(f"On {branch}")
        project.commit()

    project.git("merge", "-q", "one")

    assert len(project.git("ls-files", ".mnema/pages/*-on-*").split()) == 2
    marks = project.git("check-attr", "-a", ".mnema/tails/t/000001.jsonl", ".mnema/pages/a.md")
    assert [row.split(": ", 1)[1] for row in marks.splitlines() if "generated" in row] == [
        "linguist-generated: set",
        "gitlab-generated: set",
    ]
    assert (project / ".mnema/.gitattributes").read_text().splitlines()[1:] == attributes.LINES
    assert [code for code, _ in codes(project) if code.startswith(("page", "guarded"))] == []


def test_a_reissue_replaces_the_page_and_a_restore_brings_one_back(work, teammate):
    other = work.clone("other", teammate)
    other.decide("From a container")
    for key in other.git("ls-files", "-o", ".mnema/keys").split():
        (other / key).unlink()
    other.commit()
    work.git("pull", "-q", other.root, "work")
    (old,) = pages(work, "*container*")

    work.mnema("tail", "repair")
    work.commit()

    (new,) = pages(work, "*container*")
    assert new != old
    assert codes(work, "--base", "HEAD~", "--approved-by", "x") == [
        *[("reissued", "approved")] * 2,
        ("base-broken", "approved"),
    ]
    assert judged(work)["unpaged"] == codes(work) == []
    work.git("reset", "-q", "--hard", "main")
    work.mnema("tail", "restore")
    assert new.name in work.git("diff", "--cached", "--name-only")


def test_a_repair_undoes_a_revert_with_its_page(work):
    work.decide("Reverted")
    before = work.commit()
    work.git("revert", "--no-edit", "HEAD")

    work.mnema("tail", "repair")

    assert work.git("diff", "--cached", before) == ""


def test_an_agent_cannot_edit_a_page_and_is_not_blamed_for_mnemas(project):
    project.decide("Markdown is reviewed", "--refuses", "**/*.md")
    path = str(pages(project)[0])

    for moment in (BeforeWrite((path,)), BeforeCommand(f"rm '{path}'", str(project.root))):
        assert "mnema's own files" in project.ask(moment).reason
    assert "guarded files changed" not in project.shell("mnema memory Words --scope public")
    assert "Words" in pages(project, "*reviewed*")[0].read_text(encoding="utf-8")


def test_a_plugin_hears_of_public_tails_alone(project, tmp_path):
    source = "@hookimpl\ndef mnema_tail_written(tail): raise ValueError(tail)"
    env = plugin_site.install(tmp_path / "site", loud=source)

    public, private = (
        project.run("mnema", "memory", "Words", "--scope", scope, env=env, code=0)
        for scope in ("public", "private")
    )

    assert f"loud failed: ValueError: {project.segments()[0].parent.name}" in public.err
    assert "loud" not in private.err
    assert len(pages(project, "*-note-words-*")) == 1
