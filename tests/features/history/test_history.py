def test_timeline_is_oldest_first_and_keeps_the_newest(guarded):
    kinds = [event["kind"] for event in guarded.json("timeline", "ADR-1")["events"]]
    assert kinds[0] == "decision.recorded"
    assert sorted(kinds[1:]) == ["decision.transitioned"] * 2 + ["knowledge.linked"]
    (last,) = guarded.json("timeline", "--limit", "1")["events"]
    assert (last["label"], last["payload"]["to"]) == ("ADR-3", "accepted")
