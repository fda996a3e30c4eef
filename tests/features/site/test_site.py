"""What `mnema site` writes, and what it never does. The page's script is tested in browser/."""

import base64
import json
import re
from pathlib import Path

import pytest

from forge import Record, swap


def built(project, *options):
    return Path(project.json("site", *options)["path"]).read_text(encoding="utf-8")


def embedded(page):
    held = json.loads(re.search(r'id="files">(.*?)</script>', page, re.S)[1])
    return {path: base64.b64decode(data) for path, data in held.items()}


def test_the_default_page_leaves_git_clean(guarded):
    guarded.commit()
    found = guarded.json("site")
    assert Path(found["path"]) == guarded / ".mnema/site/index.html"
    assert found["level"] == "fully-signed"
    assert found["decisions"] == found["rules"] == 3
    assert guarded.git("status", "--porcelain") == ""
    assert "3 decisions, 3 rules, 0 notes" in guarded.mnema("site").out


def test_out_gets_the_page_alone(project):
    project.mnema("site", "--out", "public/record")
    assert [file.name for file in (project / "public/record").iterdir()] == ["index.html"]


@pytest.mark.parametrize(
    ("out", "why"), [("README.md", "cannot write"), (".mnema/tails/x", "inside the signed record")]
)
def test_a_bad_out_is_refused(project, out, why):
    assert why in project.mnema("site", "--out", out, code=1).err


def test_a_link_at_the_default_place_is_not_followed(project):
    (project / ".mnema/site").symlink_to(project.root)
    assert "symbolic link" in project.mnema("site", code=1).err
    assert not (project / ".gitignore").exists()


def test_outside_a_project(repo):
    assert "mnema init" in repo.mnema("site", code=1).err


def test_a_broken_record_is_refused(guarded):
    segment = next(file for file in guarded.segments() if b"cents" in file.read_bytes())
    swap(segment, b"cents", b"x")
    assert "does not verify" in guarded.mnema("site", code=1).err
    assert not (guarded / ".mnema/site").exists()


def test_only_the_public_tree_is_in_the_page(guarded, tmp_path):
    guarded.decide("Unshared choice", "--scope", "private", "--refuses", "unshared/path")
    guarded.mnema("memory", "Unshared habit", "--scope", "global")
    guarded.mnema("switch", "off", "edit-refuses-a-write", "--scope", "private")
    guarded.write(".mnema/keys/mine.key", "Unshared key")
    (guarded.segments()[0].parent / "notes.orig").write_text("Unshared stray")
    page = built(guarded)
    everything = page + b"".join(embedded(page).values()).decode()
    assert "unshared" not in everything.lower()
    assert tmp_path.name not in everything
    assert ">switched off<" not in page


def test_a_sealed_note_stays_sealed_though_its_key_is_here(project):
    options = "--scope", "public", "--sealed", "--tag", "walrus", "--recall", "walrus"
    id = project.json("memory", "The walrus retires", *options)["id"]
    assert "walrus" in project.mnema("show", id).out
    page = built(project)
    assert 'data-tone="sealed"' in page
    assert "walrus" not in page + b"".join(embedded(page).values()).decode()


def test_the_signed_files_are_embedded_byte_for_byte(guarded):
    tree = guarded / ".mnema"
    signed = [*tree.glob("keys/*.pub"), *tree.glob("tails/*/*")]
    expected = {path.relative_to(tree).as_posix(): path.read_bytes() for path in signed}
    assert embedded(built(guarded)) == expected


def test_a_person_is_named_beside_their_id(guarded):
    guarded.commit()
    assert '>author</span> <span class="id">mnid:' in built(guarded)


def test_colliding_labels_get_an_anchor_each(repo):
    tail = Record(repo / ".mnema").tail()
    for id in "ab":
        tail.add("decision.recorded", id, {"title": id, "rationale": "Why", "adr": "ADR-1"})
    page = built(repo)
    newer, older = re.findall(r'decision" id="(ADR-1-[0-9a-f]{8})"', page)
    assert newer != older
    assert re.findall(r'class="([^"]*)" id="ADR-1"', page) == ["panel holders"]


def test_only_its_own_page_is_overwritten(project):
    for _ in range(2):
        project.mnema("site", "--out", "public")
    project.write("public/index.html", "Mine")

    assert "not a page that mnema wrote" in project.mnema("site", "--out", "public", code=1).err
    assert (project / "public/index.html").read_text() == "Mine"
