"""The MCP server over real stdio. A start is slow, so each test walks through a lot."""

from mcp_client import TOKEN, serving

READS = {"bootstrap", "read_record", "governing_rules", "rules_before_an_edit"}
WRITES = {"record_decision", "decision_transition", "link_knowledge", "retract_link"}


def test_tools_read_and_write_the_record(guarded):
    guarded.commit()
    with serving(guarded) as client:
        assert 0 < len(client.greeting["instructions"]) < 2048
        tools = client.ask("tools/list")["tools"]
        hints = {tool["name"]: tool["annotations"]["readOnlyHint"] for tool in tools}
        assert (dict.fromkeys(READS, True) | dict.fromkeys(WRITES, False)).items() <= hints.items()

        assert "ADR-1" in client.text("bootstrap", unknown=1)
        assert client.json("governing_rules", path="db/1.sql")["verdict"] == "ask"
        assert client.json("rules_before_an_edit", path="a.py") == {}
        refusal = client.json("rules_before_an_edit", path="src/billing/a.py")
        assert refusal["hookSpecificOutput"]["permissionDecision"] == "deny"
        link = {"subject": "ADR-3", "target": "notes", "rel": "governs"}
        assert client.json("link_knowledge", **link, scope="private")["scope"] == "private"
        assert guarded.git("status", "--porcelain") == ""
        client.json("retract_link", **link, reason="Moved.")
        assert guarded.verdict("notes") == "none"

        said = {"title": "Use\u200d UTC", "rationale": "Clocks.", "alternatives": '["CET", "PST"]'}
        made = client.json("record_decision", **said, paths=["lib"], accept="Yes.", which="ann")
        assert made["state"] == "proposed"
        client.json("decision_transition", id="ADR-4", action="accept", note="null")
        assert "\u200d" not in client.text("read_record", id="ADR-4") + client.text("bootstrap")
        shown = client.json("read_record", id=made["id"])
        assert said.items() <= shown.items()
        assert (shown["which"], shown["accepted_by_agent"]) == ("claude", "claude")
    assert guarded.verdict("lib/a.py") == "governs"
    assert guarded.json("verify")["ok"]


def test_server_refuses_guards_and_credentials(guarded):
    guarded.decide("Waiting", accept=False)
    guard = {"target": "src/billing", "rel": "refuses-a-write"}
    with serving(guarded, "some-editor") as client:
        client.json("link_knowledge", subject="ADR-4", **guard)
        guarded.commit()
        for tool, arguments in (
            ("decision_transition", {"id": "ADR-4", "action": "accept", "note": "Yes."}),
            ("decision_transition", {"id": "ADR-1", "action": "supersede", "by": "ADR-3"}),
            ("link_knowledge", {"subject": "ADR-3", **guard}),
            ("retract_link", {"subject": "ADR-1", **guard}),
        ):
            said = client.text(tool, refused=True, **arguments, reason="Old.")
            assert "an agent's (some-editor)" in said
        for field in ("title", "rationale", "alternatives", "paths", "scope"):
            given = {"title": "Title", "rationale": "Why.", field: TOKEN}
            said = client.text("record_decision", refused=True, **given)
            assert field.removesuffix("s") in said
            assert TOKEN[-12:] not in said
    assert guarded.git("status", "--porcelain") == ""


def test_a_call_meant_for_another_project_or_tree_does_not_land_here(project):
    project.commit()
    other, said = project.clone("other"), {"title": "Theirs", "rationale": "Why"}
    with serving(project) as client:
        refusal = client.text("record_decision", refused=True, project=str(other.root), **said)
        assert "only the record of" in refusal
        client.text("record_decision", refused=True, project="../other", **said)
        assert project.json("decision", "list")["decisions"] == []
        assert client.json("record_decision", project=str(project.root), **said)["created"]
        assert client.json("create_skill", name="a", body="b", scope="global")["scope"] == "global"
