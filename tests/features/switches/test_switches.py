def channel(project, name):
    return next(row for row in project.json("switch")["channels"] if row["channel"] == name)


def test_a_channel_stays_off_while_any_tree_has_it_off(project):
    project.mnema("switch", "off", "last-session", "--scope", "private")

    assert "stays off while the private tree" in project.mnema("switch", "on", "last-session").out

    assert not channel(project, "last-session")["on"]
    assert channel(project, "last-session")["off_in"] == ["private"]


def test_switching_again_writes_nothing(project):
    assert project.json("switch", "off", "last-session")["created"]
    assert not project.json("switch", "off", "last-session")["created"]


def test_only_known_channels_are_switched(project):
    assert "there is no channel" in project.mnema("switch", "off", "nothing", code=1).err
    assert "Only the TypeScript" in project.mnema("switch", "off", "session-tally").out
