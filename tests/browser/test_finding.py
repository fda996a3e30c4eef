"""Getting to a decision: links, the filter and the timeline."""

import hashlib

import pytest

from browser.stories import decide, imported, shown
from browser.tab import DESKTOP, PHONE
from forge import BEN


@pytest.fixture
def many(tail):
    """ADR-4 to ADR-39, one a month from 2020 on, and of many lengths."""
    for number in range(4, 40):
        year, month = divmod(number - 4, 12)
        why = f"## Context\n\n{'Odd' if number % 2 else 'Even'}.\n\n" + "More.\n\n" * (number % 9)
        imported(tail, str(number), f"{number}.md", f"{2020 + year}-{month + 1:02}-05", why)


def test_filters(tab, tail, publish):
    tab.verified(publish()).type("BILLING cents")
    assert shown(tab) == ["ADR-2"]
    assert tab.visible(".rule code") == ["src/billing"]
    assert tab.texts("output") == ["2 of 6"]
    tab.type("")
    tab.choose("author", "agent")
    assert shown(tab) == ["ADR-3"]
    tab.choose("author", "")
    tab.choose("standing", "superseded")
    assert shown(tab) == ["ADR-1"]
    tab.click("#ADR-1 .reference")
    tab.until(lambda: len(shown(tab)) == 3)
    assert tab.texts(".decision:has(:target) h3 a") == ["ADR-2"]
    assert tab.verdict() == ("verified", [])


def test_an_empty_result_says_so(tab, tail, publish):
    tab.verified(publish()).type("purple elephants")
    assert tab.visible("output") == ["Nothing matches."]
    assert tab.visible("main h2") == ["Proof"]
    tab.click(".tally button")
    assert len(shown(tab)) == 3


@pytest.mark.usefixtures("many")
@pytest.mark.parametrize("size", [DESKTOP, PHONE])
def test_a_reload_lands_on_the_same_decision(tab, publish, size):
    with tab.device(size):
        tab.verified(publish(), "#ADR-30")
        assert tab.in_view("#ADR-30 h3")
        tab.click("#ADR-14 h3 a")
        for _ in range(2):
            tab.reload()
            tab.verdict()
            assert tab.in_view("#ADR-14 h3")
            assert tab.in_view("[name=words]")


@pytest.mark.usefixtures("many")
def test_the_reader_can_scroll_away_from_where_a_link_led(tab, publish):
    assert tab.verified(publish(), "#ADR-30").in_view("#ADR-30 h3")
    tab.run("() => scrollBy(0, 4000)")
    assert not tab.in_view("#ADR-30 h3")


@pytest.mark.usefixtures("many")
def test_back_never_leads_to_a_hidden_card(tab, publish):
    tab.verified(publish(), "#ADR-10").type("odd")
    assert "ADR-10" not in shown(tab)
    assert tab.in_view("output")
    tab.click("#ADR-21 h3 a")
    assert "ADR-10" not in shown(tab)
    tab.back()
    tab.until(lambda: "ADR-10" in shown(tab))
    assert tab.in_view("#ADR-10 h3")


@pytest.mark.usefixtures("many")
def test_the_timeline_has_an_overview_and_follows_the_filter(tab, publish):
    tab.verified(publish()).type("even")
    assert tab.visible(".life .label") == shown(tab) == [f"ADR-{n}" for n in range(38, 3, -2)]
    assert tab.texts(".ticks span")[::2] == ["2020-01-05", "2022-11-05"]
    assert tab.attributes(".bars button", "title")[:2] == [
        "2020-01: 1 decision",
        "2020-02: 0 decisions",
    ]
    assert tab.visible("#chains") == []
    tab.type("")
    tab.click(".bars [title='2020 Q2: 3 decisions']")
    assert tab.visible(".life .label") == shown(tab) == ["ADR-9", "ADR-8", "ADR-7"]


def lands_on(tab, page, fragment):
    tab.verified(page, fragment)
    return tab.visible(":is(.decision:target, .decision:has(:target)) h3")


def test_a_link_keeps_its_meaning_through_a_clash_and_a_renumbering(tab, tail, publish, record):
    decide(tail, "ours", "Ours", label="ADR-5")
    [link] = tab.verified(publish()).attributes("#ADR-5 h3 a", "href")
    assert lands_on(tab, publish(), "#ADR-5") == ["ADR-5 Ours"]

    decide(record.tail(BEN), "earlier", "Theirs", label="ADR-5", at="2025-01-01T00:00:00.000Z")
    assert lands_on(tab, publish(), link) == ["ADR-5 Ours"]
    assert tab.visible(".decision a.warning") == ["ADR-5 has named another decision too"] * 2
    assert lands_on(tab, publish(), "#ADR-5") == []
    assert tab.in_view(".holders")
    assert tab.visible(".holders .reference") == ["ADR-5 Theirs", "ADR-5 Ours"]

    tail.link("ours", "ADR-6", "amends-label")
    released = f"#decision-{hashlib.sha256(b'ours').hexdigest()[:16]}"
    for fragment in (link, "#ADR-6", released):
        assert lands_on(tab, publish(), fragment) == ["ADR-6 Ours"]
    assert tab.visible(".holders") == []
    assert lands_on(tab, publish(), "#ADR-5") == []
    assert tab.visible(".holders .reference") == ["ADR-5 Theirs", "ADR-6 Ours"]


def test_a_label_that_nobody_else_held_follows_its_decision(tab, tail, publish):
    tail.link("2", "ADR-12", "amends-label")
    assert lands_on(tab, publish(), "#ADR-2") == ["ADR-12 Money as cents"]
    assert "formerly ADR-2" in tab.visible("#ADR-12 > .byline")[0]
