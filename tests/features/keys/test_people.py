def names(clone):
    return [each["name"] for each in clone.json("key", "list")["identities"]]


def test_a_declared_name_stands_beside_the_id(project, teammate):
    project.decide("Docs use plain words", "--governs", "docs")
    project.mnema("key", "name", "Ana")
    project.mnema("key", "name", "Ana Lima")
    project.commit()
    other = project.clone("other", teammate)
    label = f"Ana Lima ({project.json('key', 'list')['anchor'][:17]})"

    for read in ("show ADR-1", "timeline", "audit accountability"):
        assert label in other.mnema(*read.split()).out
    assert other.json("show", "ADR-1")["history"][0]["who_name"] == "Ana Lima"
    assert other.json("audit", "accountability")["writers"][0]["who_name"] == "Ana Lima"
    unlink = "unlink", "ADR-1", "docs", "--rel", "governs", "--reason", "No"
    assert label in other.mnema(*unlink, code=1).err
    assert not project.json("key", "name", "Ana Lima")["created"]


def test_git_gives_a_name_and_nothing_is_written(project, teammate):
    assert names(project) == [None]
    project.git("config", "user.name", "Ana Lima")
    project.commit()
    other = project.clone("other", teammate)

    assert (names(project), names(other)) == (["Ana Lima"], ["author"])
    assert project.git("status", "--porcelain") == ""


def test_a_shallow_clone_credits_nobody(project, teammate):
    project.commit()
    project.commit("Later")

    assert names(project.clone("other", teammate, "--no-local", "--depth=1")) == [None]


def test_an_address_is_no_name(project):
    project.git("config", "user.name", "ana@example.com")

    assert "e-mail" in project.mnema("key", "name", "Ana <ana@example.com>", code=1).err
    assert names(project) == [None]
