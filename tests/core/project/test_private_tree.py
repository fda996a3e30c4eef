"""The private tree survives edits, moves and shared clones, and its log of refusals is bounded."""

import gzip
import shutil
import zlib
from contextlib import suppress

import pytest

from forge import extend, snapshot
from mnema.plugin import BeforeWrite
from mnema.project import gate_log
from workshop import Clone, Person

RENAME = "grep -rl {0} . | xargs sed -i s/{0}/Gadget/g"


def notes(clone):
    return sorted(note["text"] for note in clone.json("notes")["notes"])


@pytest.fixture
def mine(project):
    """A project with private notes, and a private guard that was recorded after them."""
    project.mnema("memory", "The Widget cache needs warming")
    project.mnema("memory", "Lunch is at noon")
    project.decide("Mine", "--scope", "private", "--refuses", "secret")
    project.commit()
    return project


def private(clone):
    return clone / ".git/mnema/%2E/private"


def forget_indexes(clone):
    shutil.rmtree(clone.person.mnema_home / "cache")


@pytest.mark.parametrize(
    "harm",
    [
        RENAME.format("Widget"),
        "grep -rl noon . | xargs sed -i /noon/d",
        "sed -i s/PUBLIC/OPEN/ .git/mnema/*/private/keys/*",
        "sed -i 's/$/\\r/' .git/mnema/*/private/tails/*/*",
        "find .git -name '*.jsonl' -delete",
    ],
)
def test_an_edited_tree_is_restored_whole(mine, harm):
    before = snapshot(private(mine) / "tails")
    mine.run("bash", "-c", harm, code=0)
    forget_indexes(mine)

    reply = mine.before_write("free.py")

    assert (reply.decision, "restored" in reply.warning) == (None, True)
    assert snapshot(private(mine) / "tails") == before
    assert (len(notes(mine)), mine.verdict("secret/a")) == (2, "refuse")
    assert mine.json("verify")["ok"]


def test_a_tree_from_before_there_were_copies_gets_them_when_read(mine):
    shutil.rmtree(private(mine) / "copies")
    forget_indexes(mine)
    expected = notes(mine)
    mine.run("bash", "-c", RENAME.format("Widget"), code=0)

    assert notes(mine) == expected


def test_without_a_copy_its_last_good_guards_bind(mine):
    shutil.rmtree(private(mine) / "copies")
    mine.run("bash", "-c", RENAME.format("Widget"), code=0)

    first, second = mine.before_write("free.py"), mine.before_write("free.py")
    assert (first.decision, "`mnema tail repair`" in first.warning, any(second)) == (
        None,
        True,
        False,
    )
    assert mine.before_write("secret/a").decision == "deny"
    assert notes(mine) == []
    mine.decide("Public work goes on")
    assert mine.json("tail", "repair")["reissued"] == []
    assert notes(mine) == ["Lunch is at noon", "The Widget cache needs warming"]


def test_with_no_copy_and_no_index_a_repair_keeps_the_edited_lines(mine):
    shutil.rmtree(private(mine) / "copies")
    mine.run("bash", "-c", RENAME.format("Widget"), code=0)
    forget_indexes(mine)

    assert len(mine.json("tail", "repair")["reissued"]) == 1
    assert notes(mine) == ["Lunch is at noon", "The Gadget cache needs warming"]
    assert mine.verdict("secret/a") == "refuse"
    mine.mnema("unlink", "private:ADR-1", "secret", "--rel", "refuses-a-write", "--reason", "Done.")


def test_lines_that_the_copy_lacks_are_not_overwritten(mine):
    older = snapshot(private(mine) / "copies")
    mine.mnema("memory", "Written by an older release")
    shutil.rmtree(private(mine) / "copies")
    (private(mine) / "copies").mkdir()
    for path, data in older.items():
        path.write_bytes(data)
    mine.run("bash", "-c", RENAME.format("Widget"), code=0)
    forget_indexes(mine)

    assert mine.json("tail", "repair")["reissued"] == []
    assert {"Written by an older release", "The Widget cache needs warming"} < {*notes(mine)}


def test_a_torn_line_that_is_cut_does_not_come_back(mine):
    (segment,) = private(mine).glob("tails/*/0*.jsonl")
    whole = segment.read_bytes()
    extend(segment, b'{"event":{"at"')
    notes(mine)
    segment.write_bytes(whole)

    assert mine.mnema("notes").err == ""
    assert segment.read_bytes() == whole


def test_forgotten_words_are_in_no_file_compressed_or_not(mine):
    id = mine.json("memory", "The zebra password hint", "--sealed")["id"]
    mine.run("bash", "-c", RENAME.format("Widget"), code=0)
    mine.mnema("tail", "repair")
    mine.mnema("forget", id)

    held = [*snapshot(mine.root).values(), *snapshot(mine.person.home).values()]
    for data in [*held]:
        for unpack in (zlib.decompress, gzip.decompress):
            with suppress(zlib.error, OSError, EOFError):
                held.append(unpack(data))
    assert any(b"Widget" in data and b"mnema-sealed" in data for data in held)
    assert not any(b"zebra" in data for data in held)


def test_homes_that_share_a_clone_found_one_private_record(project, tmp_path):
    """Each writes as if the others had not yet, which is what a race comes to."""
    aside = tmp_path / "aside"
    for number in range(3):
        Clone(project.root, Person(tmp_path / f"box{number}")).mnema("memory", f"Note {number}")
        shutil.copytree(private(project), aside, dirs_exist_ok=True)
        shutil.rmtree(private(project))
    aside.rename(private(project))

    assert project.json("verify")["ok"]
    assert len(notes(project)) == 3


@pytest.fixture
def web(repo):
    """A project in apps/web, with a private note and guard."""
    repo.write("apps/web/a.py")
    web = Clone(repo / "apps/web", repo.person)
    web.mnema("init", "-y")
    web.mnema("memory", "My note")
    web.decide("Mine", "--scope", "private", "--refuses", "secret")
    repo.commit()
    return web


def move(repo):
    repo.git("switch", "-qc", "moved")
    repo.git("mv", "apps/web", "apps/site")
    repo.commit()
    return Clone(repo / "apps/site", repo.person)


def test_it_follows_a_moved_project_there_and_back(repo, web):
    site = move(repo)
    assert site.before_write("secret/a").decision == "deny"
    site.mnema("memory", "Later")

    repo.git("switch", "-q", "main")

    assert (notes(web), web.verdict("secret/a")) == (["Later", "My note"], "refuse")


@pytest.mark.parametrize("moved_one_is_opened_first", [True, False])
def test_a_new_project_at_the_old_path_does_not_take_it(repo, web, moved_one_is_opened_first):
    site = move(repo)
    other = repo.clone("other")
    other.write("apps/web/b.py")
    other.mnema("init", "-y", cwd="apps/web")
    other.commit()
    repo.git("pull", "-q", other.root)
    if moved_one_is_opened_first:
        assert notes(site) == ["My note"]

    web.mnema("memory", "The new one's")

    for _ in range(2):
        assert (notes(web), web.verdict("secret/a")) == (["The new one's"], "none")
        assert (notes(site), site.verdict("secret/a")) == (["My note"], "refuse")
    repo.git("switch", "-q", "main")
    assert (notes(web), web.verdict("secret/a")) == (["My note"], "refuse")


def test_it_stays_with_a_project_whose_record_is_begun_again(repo, web):
    repo.git("rm", "-rq", "apps/web/.mnema")
    repo.commit()
    web.mnema("init", "-y")

    assert notes(web) == ["My note"]


def test_worktrees_on_both_sides_of_a_move_share_it(repo, web, tmp_path):
    repo.git("worktree", "add", "-q", "--detach", tmp_path / "old")
    old, site = Clone(tmp_path / "old/apps/web", repo.person), move(repo)
    site.mnema("memory", "Later")

    assert notes(old) == notes(site) == ["Later", "My note"]
    assert [folder.name for folder in (repo / ".git/mnema").iterdir()] == ["apps%2Fweb"]


def test_it_follows_neither_a_copy_nor_another_project(repo, web):
    copy = Clone(shutil.copytree(web.root, repo / "apps/copy"), repo.person)
    assert notes(copy) == []
    shutil.rmtree(web.root), shutil.rmtree(copy.root)
    repo.write("apps/other/a.py")
    other = Clone(repo / "apps/other", repo.person)
    other.mnema("init", "-y")

    assert notes(other) == []
    assert "apps/web" not in other.mnema("doctor", code=None).out


def test_one_that_an_older_release_left_behind_is_reported_and_taken_in(repo, web):
    (repo / ".git/mnema/apps%2Fweb/record").unlink()
    site = move(repo)
    site.mnema("memory", "Later")

    assert "at apps/web is not in use" in site.mnema("doctor", code=None).out
    site.mnema("tail", "repair")
    assert (notes(site), site.verdict("secret/a")) == (["Later", "My note"], "refuse")
    assert "apps/web" not in site.mnema("doctor", code=None).out


def test_the_log_of_refusals_is_bounded_and_takes_nothing_else_with_it(mine, tmp_path, monkeypatch):
    monkeypatch.setattr(gate_log, "MAX_TAILS", 3)
    sizes = []
    for number in range(8):
        box = Clone(mine.root, Person(tmp_path / f"box{number}"))
        for _ in range(2):
            assert box.ask(BeforeWrite((f"secret/{number}",))).verdict == "refuse"
        if number == 0:
            box.mnema("memory", "From the first box")
        sizes.append(len(snapshot(private(mine))))

    assert sizes[-1] == sizes[3]
    assert mine.json("verify")["ok"]
    assert "absent" not in [note["code"] for note in mine.json("verify")["trees"][1]["notes"]]
    assert (len(notes(mine)), mine.verdict("secret/a")) == (3, "refuse")
    logged = b"".join(snapshot(private(mine) / "tails").values())
    assert [b"secret/%d" % number in logged for number in (4, 5, 7)] == [False, True, True]
