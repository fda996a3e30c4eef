import pytest

from snapshots import snapshot
from terminals import at_terminal
from workshop import Clone


@pytest.fixture
def used(project):
    project.decide("Cents", "--refuses", "src")
    project.mnema("memory", "Only for me")
    project.mnema("check", "declare", "ADR-1", "--", "git", "version")
    project.mnema("check", "trust", "ADR-1")
    return project


def test_it_deletes_this_projects_data_and_no_key_and_nothing_of_another(used, tmp_path):
    used.write("web/a.js")
    used.mnema("init", "-y", "--here", cwd="web")
    used.mnema("memory", "About the web", cwd="web")
    next(used.root.glob(".mnema/pages/*.md")).write_text("Spoilt.")
    used.mnema("pages")
    other = Clone.create(tmp_path / "other", used.person)
    other.mnema("init", "-y")
    other.mnema("memory", "Sealed", "--sealed")
    other.mnema("memory", "Everywhere", "--scope", "global")
    home = used.person.mnema_home
    kept = [snapshot(home / name) for name in ("identity", "seals", "global")]

    plan = used.mnema("uninstall", "--purge", "--dry-run").out
    assert "! .mnema: the record" in plan
    assert "mnema backup create" in plan
    used.mnema("uninstall", "--purge", "-y")

    assert not (used / ".mnema").exists()
    assert [path.name for path in (used / ".git/mnema").iterdir()] == ["web"]
    assert list(home.glob("repairs/*/*")) == []
    held = str(snapshot(home))
    assert "Only for me" not in held
    assert "Cents" not in held
    assert [snapshot(home / name) for name in ("identity", "seals", "global")] == kept
    assert "About the web" in used.mnema("search", "web", cwd="web").out
    assert "Sealed" in other.mnema("search", "Sealed").out


def test_the_home_goes_only_when_a_person_types_that(used):
    home, asked = used.person.mnema_home, ("uninstall", "--purge", "--home", "-y")
    used.mnema("host", "install", "claude")
    (home / "mine.txt").write_text("Not mnema's.")

    assert "terminal" in used.mnema(*asked, code=1).err
    assert (used / ".mnema").exists()
    assert "your signing keys" in " ".join(at_terminal(used, *asked, typed="y\n").split())
    assert (home / "identity").exists()

    at_terminal(used, *asked, typed="delete my keys\n")
    assert [path.name for path in home.iterdir()] == ["mine.txt"]


def test_a_key_inside_the_record_stops_it(project):
    project.write(".mnema/keys/old.key", "A secret.")
    before = snapshot(project.root, [".git"])

    assert "old.key" in project.mnema("uninstall", "--purge", "-y", code=1).err
    assert snapshot(project.root, [".git"]) == before


@pytest.mark.parametrize("link", [".mnema", ".mnema/tails", ".git/mnema"])
def test_no_link_is_followed(used, tmp_path, link):
    (used / link).rename(tmp_path / "elsewhere")
    (used / link).symlink_to(tmp_path / "elsewhere")
    before = snapshot(tmp_path / "elsewhere")

    used.mnema("uninstall", "--purge", "-y")

    assert snapshot(tmp_path / "elsewhere") == before
    assert not (used / ".mnema").exists()
