"""`mnema diagram`."""

import re


def drawn(clone, *args):
    """The arrows of a diagram, each as the first lines of its ends and its label."""
    found = clone.json("diagram", *args)
    assert clone.mnema("diagram", *args).out == found["mermaid"]
    names = {box["key"]: box["lines"][0] for box in found["boxes"]}
    return [(names[one["source"]], one["label"], names[one["target"]]) for one in found["arrows"]]


def test_a_decision_is_drawn_with_its_history_succession_and_links(project):
    for title in ("First", "Second", "Third"):
        project.decide(title, "--refuses", title.lower(), "--recall", "money")
    project.decide("Secret", "--scope", "private")
    project.mnema("link", "ADR-2", "secret", "--rel", "governs", "--scope", "private")
    project.mnema("link", "ADR-3", "ADR-2", "--rel", "relates-to")
    project.mnema("decision", "amend", "ADR-2", "--title", "2nd", "--rule", "Do it.")
    project.mnema("decision", "amend", "ADR-2", "--title", "Proposed only", "--which", "bot")
    project.mnema("decision", "retire", "ADR-2", "--reason", "Done")
    project.mnema("decision", "restore", "ADR-2", "--reason", "Not done")
    project.mnema("decision", "supersede", "ADR-1", "ADR-2", "--reason", "Newer")
    project.mnema("decision", "supersede", "ADR-2", "ADR-3", "--reason", "Newer")
    first, second, third = "ADR-1 (superseded)", "ADR-2 (superseded)", "ADR-3 (accepted)"
    between = {(first, "superseded by", second), (second, "superseded by", third)}
    between.add((third, "relates-to", second))

    arrows = drawn(project, "2")

    steps = [target for _, label, target in arrows if not label]
    assert steps == [
        "accepted",
        "amended title, rule",
        "retired",
        "restored",
        "superseded by ADR-3",
    ]
    assert {arrow for arrow in arrows if arrow[1]} == between | {
        (second, "history", "recorded"),
        (second, "rule, not in force", "refuses writes to second"),
    }
    assert set(drawn(project)) == between
    assert "Secret" not in project.mnema("diagram").out
    assert "Secret" in project.mnema("diagram", "--scope", "private").out


def test_recorded_text_holds_nothing_that_mermaid_reads(project):
    title = '"] click n0 <b>`a`</b> %%{init}%% fa:fa-x $$x$$ #35; direction TB'
    project.decide(title)

    said = project.mnema("diagram").out.splitlines()[1]

    label = re.fullmatch(r'  n0\["ADR-1 \(accepted\)<br>((?:[\w /-]|#\d+;)*)"\]', said)[1]
    assert "direction TB" not in label
    assert re.sub(r"#(\d+);", lambda code: chr(int(code[1])), label) == title
