def test_the_tour_tells_the_story_and_leaves_nothing(repo):
    out = repo.mnema("tour").out

    assert '"permissionDecision": "deny"' in out
    assert "src/report.py:1: ADR-1: total = float(cents) / 100" in out
    assert "a value was changed" in out
    assert not (repo / ".mnema").exists()
    assert not (repo.person.mnema_home / "identity").exists()
