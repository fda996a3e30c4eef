"""A bare `mnema rules`."""


def test_every_kind_of_rule_is_listed_and_none_that_is_out_of_force(project):
    assert project.mnema("rules").out == "No rule is in force.\n"
    project.decide("Cents", "--refuses", "src", "--governs", "docs")
    project.mnema("link", "ADR-1", "git push", "--rel", "asks-before-a-command")
    project.mnema("link", "ADR-1", "TODO", "--rel", "refuses-content", "--example", "TODO")
    project.mnema("link", "ADR-1", "db", "--rel", "changes-with")
    project.mnema("check", "declare", "ADR-1", "--on", "src", "--", "true")
    project.decide("Small commits")
    project.decide("Waiting", "--asks", "etc", accept=False)
    project.mnema("switch", "off", "edit-asks-a-person")

    found, said = project.json("rules"), project.mnema("rules").out

    assert {rule["rel"]: rule["verdict"] for rule in found["rules"]} == {
        "refuses-a-write": "refuse",
        "refuses-content": "refuse",
        "requires-check": "refuse",
        "asks-before-a-command": "governs",
        "changes-with": "governs",
        "governs": "governs",
    }
    assert [item["label"] for item in found["unaddressed"]] == ["ADR-2"]
    assert all(rule["effect"] in said for rule in found["rules"])
    assert "only governing: 1 guard" in said
    assert "until a decision is accepted: 1 rule" in said
    assert "ADR-3" not in said
