import shutil

import pytest

from mnema_features.backup import archive


@pytest.fixture(autouse=True)
def passphrase(sandbox, monkeypatch):
    monkeypatch.setenv("MNEMA_BACKUP_PASSPHRASE", "correct horse")
    monkeypatch.setattr(archive, "COST", 1 << 8)


@pytest.fixture
def file(project, tmp_path):
    project.mnema("memory", "Invoices round half up")
    project.mnema("memory", "Prefer short commits", "--scope", "global")
    project.mnema("memory", "The auditor comes in March", "--sealed")
    (project.person.mnema_home / "private-names.txt").write_text("Acme\n")
    project.commit()
    project.mnema("backup", "create", tmp_path / "saved")
    return tmp_path / "saved"


@pytest.fixture
def fresh(project, file, teammate):
    return project.clone("fresh", teammate)


def notes(clone):
    return clone.mnema("notes").out


def tails(clone):
    return clone / ".git/mnema/%2E/private/tails"


def state(clone):
    home = clone.person.mnema_home
    roots = tails(clone), home / "global", home / "identity", home / "seals"
    return {path: path.read_bytes() for root in roots for path in root.rglob("*") if path.is_file()}


def restored(clone, file, **options):
    done = clone.json("backup", "restore", file, **options)
    before = state(clone)
    clone.mnema("backup", "restore", file, **options)
    assert state(clone) == before
    assert all(words in notes(clone) for words in ("Invoices", "short commits", "auditor"))
    assert len([*clone.person.mnema_home.glob("identity/keys/*.key")]) == 1
    clone.mnema("verify", "--global")
    return done


def test_a_new_machine_gets_everything(project, fresh, file):
    restored(fresh, file)

    assert fresh.json("key", "list")["key"] == project.json("key", "list")["key"]
    assert fresh.json("private-names")["names"] == ["Acme"]
    assert file.stat().st_mode & 0o777 == 0o600
    assert b"Invoices" not in file.read_bytes()


def test_trees_started_anew_are_joined_and_later_extended(project, fresh, file):
    fresh.mnema("memory", "Written before the restore")
    fresh.mnema("memory", "Tabs are fine", "--scope", "global")
    assert "key restore" in restored(fresh, file)["notes"][0]
    project.mnema("memory", "Refunds take a week")
    project.mnema("backup", "create", f"{file}2")

    assert restored(fresh, f"{file}2")["trees"][0]["extended"]
    restored(fresh, file)
    fresh.mnema("memory", "Zebras cross here")
    assert all(words in notes(fresh) for words in ("before the restore", "Refunds", "Zebras"))


def test_with_a_locked_key_the_local_tails_are_signed_again(project, fresh, file):
    project.mnema("key", "protect", env={"MNEMA_KEY_PASSPHRASE": "another"})
    project.mnema("backup", "create", f"{file}2")
    fresh.mnema("memory", "Written before the restore")

    restored(fresh, f"{file}2")
    fresh.mnema("memory", "Zebras cross here")
    fresh.mnema("verify")


def test_a_tail_that_differs_is_kept(project, file):
    (segment,) = tails(project).glob("*/000001.jsonl")
    segment.write_bytes(segment.read_bytes().replace(b"half up", b"half dn"))
    before = state(project)

    assert "differs" in project.mnema("backup", "restore", file, code=1).out
    assert state(project) == before


def test_a_saved_tree_that_does_not_verify_is_left_out(fresh, file):
    saved = archive.read(file, lambda: "correct horse")
    edited = {k: v.replace(b"half up", b"half dn") for k, v in saved.files.items()}
    archive.write(f"{file}2", saved._replace(files=edited), "correct horse")

    assert "would not verify" in fresh.mnema("backup", "restore", f"{file}2", code=1).out
    assert not tails(fresh).exists()


def test_a_forgotten_note_stays_forgotten(project, file):
    note = project.json("memory", "Zebras cross here", "--sealed")["id"]
    project.mnema("backup", "create", f"{file}2")
    project.mnema("retract", note, "--reason", "Wrong")
    project.mnema("forget", note)
    shutil.rmtree(project.person.mnema_home / "seals")
    assert "auditor" not in notes(project)

    assert restored(project, f"{file}2")["withheld"] == 1
    assert "Zebras" not in project.mnema("show", note).out


def test_another_projects_private_tree_needs_a_flag(project, file, tmp_path):
    other = type(project).create(tmp_path / "other", project.person)
    other.mnema("init", "-y")

    assert "--other-project" in other.mnema("backup", "restore", file, code=1).out
    other.mnema("backup", "restore", file, "--other-project")
    assert "Invoices" in notes(other)


def test_bad_input_is_refused(fresh, project, file):
    data, wrong = file.read_bytes(), {"MNEMA_BACKUP_PASSPHRASE": "no"}
    assert "never overwrites" in project.mnema("backup", "create", file, code=1).err
    assert "passphrase is wrong" in fresh.mnema("backup", "restore", file, code=1, env=wrong).err
    assert "No such file" in fresh.mnema("backup", "restore", "absent", code=1).err

    cases = {data[:-1]: "damaged", data[:40]: "damaged", b"": "not a", b"mnema-backup 2\n": "newer"}
    for content, why in cases.items():
        file.write_bytes(content)
        assert why in fresh.mnema("backup", "restore", file, code=1).err
    assert state(fresh) == {}


@pytest.mark.parametrize("path", ["../x.key", "seals/../../x", "agents/../keys/x.key", "bin/mnema"])
def test_a_path_out_of_place_is_refused(project, tmp_path, path):
    archive.write(tmp_path / "odd", archive.Archive(None, {path: b"x"}), "correct horse")

    assert "no backup does" in project.mnema("backup", "restore", tmp_path / "odd", code=1).err


def test_restored_notes_stay_yours_on_a_machine_with_a_key_of_its_own(fresh, file):
    new = fresh.json("memory", "Written before the restore")["id"]
    restored(fresh, file)
    ids = {note["text"].split()[1]: note["id"] for note in fresh.json("notes")["notes"]}

    fresh.mnema("forget", ids["auditor"])
    fresh.mnema("promote", ids["round"])
    fresh.mnema("memory", "Prefer tiny commits", "--replaces", ids["short"])
    fresh.mnema("retract", new, "--reason", "Done")

    left = {note["text"]: note["scope"] for note in fresh.json("notes")["notes"]}
    assert left == {"Invoices round half up": "public", "Prefer tiny commits": "global"}
    assert fresh.json("verify", "--global")["ok"]
