import re

import pytest

from browser.stories import before_the_policy, decide, doctor, imported, shown
from browser.tab import PHONE
from forge import BEN, swap
from mnema.plugin import Relation
from mnema.sdk import Terms
from mnema_features.site import render, snapshot

HOSTILE = (
    '</script><script>alert(1)</script><img src="x.png" onerror="alert(1)">'
    "{{ 7 * 7 }} &amp; \\u202e \u202e\u200b\x00\r\n\U000e0041 \"'"
)


def test_a_sound_page(tab, tail, publish):
    assert tab.open(publish()).verdict() == ("verified", [])
    assert tab.texts(".standing") == ["proposed", "in force", "superseded"]
    assert tab.texts(".rule code") == ["git push --force", "src/billing"]
    assert tab.texts("#ADR-3 .agent") == ["agent bot"]
    assert tab.texts(".chain .label") == ["ADR-1", "ADR-2"]


def test_a_rules_terms_are_shown_and_checked(tab, tail, publish):
    content = Terms(HOSTILE, within=("src", "lib"), syntax="go", example="a", instead="log")
    tail.link("2", content.dumps(), "refuses-content")
    tail.link(
        "2", Terms("git push --force", instead="rebase").dumps(), "refuses-a-command-narrowed"
    )
    tail.link("2", Terms("db", new_files=True).dumps(), "refuses-a-write-narrowed")
    tail.link("2", '{"target": "a", "unless": "b"}', "requires-content")
    tail.link("2", Terms("make").dumps(), "requires-check")
    retracted = {"target": Terms("make").dumps(), "rel": "requires-check", "reason": "Slow"}
    tail.add("link.retracted", "2", retracted)

    assert tab.open(publish()).verdict() == ("verified", [])
    rules = [" ".join(rule.split()) for rule in tab.texts(".rule")]
    assert sum("git push --force" in rule for rule in rules) == 1
    assert any("db for new files only" in rule for rule in rules)
    assert any("as go in src lib instead use log" in rule for rule in rules)
    assert not any("make" in rule for rule in rules)


def test_an_observation_names_the_decision_that_it_is_about(tab, tail, publish):
    tail.add("observation.recorded", "seen", {"about": "2", "topic": "Cost", "text": "It held"})
    assert tab.open(publish()).verdict() == ("verified", [])
    assert tab.texts(".note a[href^='#ADR-2-']") == ["ADR-2 Money as cents"]


def test_a_tampered_record_is_named_by_file_and_line(tab, tail, publish, record):
    page, before = publish(), render.embedded(snapshot.signed_files(str(record.path)))
    swap(tail.segment, b"floats", b"floaty")
    swap(page, before.encode(), render.embedded(snapshot.signed_files(str(record.path))).encode())
    problem = f"tails/{tail.id}/000001.jsonl:2: the entry does not match its hash"
    assert tab.open(page).verdict() == ("failed", [problem])
    assert "ADR-1 Money as floats is altered." in tab.texts(".alarm")[0]


def test_unsigned_events_are_left_out(tab, tail, publish):
    tail.move("3", "accept", signed=False)
    assert tab.open(publish()).verdict() == ("partial", [])
    assert tab.texts("#ADR-3 .standing") == ["proposed"]


ALTERED = "decisions: altered ADR-3 Cache prices"
IMPORT = "decisions: altered ADR-4 Imported 4"
GONE = "decisions: missing ADR-3 Cache prices"
WHY = r'<span class="said markdown">Why</span>'
DOCTORED = {
    "reason": (r">Why</span>", ">Why not</span>", ALTERED),
    "state": (r'(class="standing">)proposed', r"\1in force", ALTERED),
    "colour": (r'(id="ADR-3".*?data-tone=")proposed', r"\1in force", ALTERED),
    "badge": (r'<span class="agent">.*?</span></span>', "", ALTERED),
    "author": (r'(class="id">mnid:)\w', r"\1x", ALTERED),
    "markup by a name": (r'<span class="id">', r"<b>Overruled</b> \g<0>", ALTERED),
    "extra words": (r"</article>", "<p>Urgent</p></article>", ALTERED),
    "link": (r'href="#ADR-3-\w+"', 'href="#ADR-2"', "timeline: altered ADR-3 Cache prices"),
    "anchor": (r'id="ADR-3"', 'id="ADR-9"', ALTERED),
    "anchor taken": (r"<main>", '<main><p id="ADR-3"></p>', ALTERED),
    "guard": (
        r">src/billing<",
        ">src/other<",
        "rules: altered ADR-2 Money as cents, refuses-a-write src/billing",
    ),
    "removed": (r"<article.*?</article>", "", GONE),
    "hidden": (r'class="panel note"', 'class="panel note" hidden', "notes: missing note"),
    "copied": (r'<article class="panel note".*?</article>', r"\g<0>\g<0>", "notes: added note"),
    "loose text": (r'(data-list="rules".*?>)', r"\1<li>Anything goes</li>", "rules: added text"),
    "stray card": (r"<main>", "<main><article>Go</article>", "outside the lists: added text"),
    "count": (r"<dd>1</dd>", "<dd>9</dd>", "figures: altered In force"),
    "word in Markdown": (r"\*\*never\*\*", "**always**", IMPORT),
    "target of a link": (r"example\.org/a", "example.net/a", IMPORT),
    "markup in Markdown": (r"\*\*never\*\*", "<span hidden>**never**</span>", IMPORT),
    "rendering slipped in": (WHY, r'\g<0><div class="rendered prose"></div>', ALTERED),
    "drawn rule": (r"(We will )never( cache)", r"\1\2", IMPORT),
    "claimed date": (r">2017-06-30</time>, its", ">2018-06-30</time>, its", IMPORT),
    "date that is drawn": (r'(id="ADR-4".*?datetime=")2017', r"\g<1>2018", IMPORT),
    "timeline's date": (r">2017-06-30<", ">2018-06-30<", "timeline: altered ADR-4 Imported 4"),
    "claim passed as fact": (r", its document claims", "", IMPORT),
    "document": (r"0004-cache\.md", "0005-cache.md", IMPORT),
    "read aloud only": (WHY, r'<span class="spoken">\g<0></span>', ALTERED),
    "folded away": (WHY, r"<details>\g<0></details>", ALTERED),
    "in a dialog": (WHY, r"<dialog>\g<0></dialog>", ALTERED),
    "as a popover": (WHY, r"<span popover>\g<0></span>", ALTERED),
    "struck out": (WHY, r"<s>\g<0></s>", ALTERED),
    "by the filter's class": (
        r'class="panel decision"',
        'class="panel decision filtered"',
        ALTERED,
    ),
    "hidden section": (r'<section id="decisions"', r"\g<0> hidden", GONE),
    "hidden page": (r"<main>", '<main class="spoken">', GONE),
}
DOCUMENT = "## Decision\n\nWe will **never** cache a price. See [a](https://example.org/a)."


@pytest.mark.parametrize("case", DOCTORED)
def test_a_doctored_list_is_caught(tab, tail, publish, case):
    old, new, problem = DOCTORED[case]
    imported(tail, "4", "0004-cache.md", "2017-06-30", DOCUMENT, accept=False)
    state, problems = tab.open(doctor(publish(), old, new)).verdict()
    assert state == "failed"
    assert problem in problems


@pytest.mark.parametrize("size", [PHONE, (1200, 800)])
def test_an_altered_page_warns_wherever_it_is_opened(tab, tail, publish, size):
    for number in range(4, 20):
        decide(tail, str(number), f"Choice {number}", f"Reason {number}.")
    page = doctor(publish(), r"Reason 17\.", "Another reason.")
    with tab.device(size):
        assert tab.open(page, "#ADR-5").verdict()[0] == "failed"
        assert tab.in_view("#ADR-5 h3")
        assert tab.in_view(".alarm")
        assert tab.in_view("#seal")
        assert "ADR-17 Choice 17 is altered." in tab.texts(".alarm")[0]
        tab.click(".alarm span a")
        assert tab.in_view("#ADR-17.differs h3")


def test_the_alarm_does_not_rest_on_the_pages_own_bar(tab, tail, publish):
    page = doctor(doctor(publish(), 'class="bar"', 'class="bar" hidden'), ">Why<.span>", "></span>")
    assert tab.open(page, "#ADR-1").verdict()[0] == "failed"
    assert tab.in_view(".alarm")


def test_a_drawn_rule_must_be_in_the_text_even_if_the_builder_says_so(
    tab, tail, publish, monkeypatch
):
    monkeypatch.setattr("mnema_features.site.cards._drawn", lambda item, _: "Cache everything.")
    assert ALTERED in tab.open(publish()).verdict()[1]


def test_a_long_check_shows_its_progress_and_lets_the_page_run(tab, tail, publish):
    for number in range(4, 40):
        decide(tail, str(number))
    # This clock ends a slice of work at every other look, however fast the machine is.
    watching = b"""
        let clock = 0;
        performance.now = () => (clock += 15);
        var seen = new Set();
        const {port1, port2} = new MessageChannel();
        port1.onmessage = () => {
            seen.add(document.getElementById("seal")?.textContent);
            if (!seen.has("Verified")) port2.postMessage(null);
        };
        port2.postMessage(null);
    """
    tab.verified(before_the_policy(publish(), watching))
    said = " ".join(tab.run("() => [...seen].filter(Boolean)"))
    percents = [int(percent) for percent in re.findall(r"(\d+)%", said)]
    assert len(percents) > 30
    assert percents == sorted(percents)


def test_dates_switches_seals_and_attested_agents(tab, tail, publish, record):
    at = "2026-02-01T00:00:00.000Z"
    for id, rel, date in (("4", "valid-until", "2001"), ("5", "valid-from", "2999")):
        tail.decide(id, at=at)
        tail.link(id, f"{date}-01-01T00:00:00.000Z", rel, at=at)
        tail.link(id, "idle")
        tail.move(id, "accept")
    tail.add("channel.switched", "edit-refuses-a-write", {"on": False})
    tail.note("sealed", "mnema-sealed:1:AAAA")
    enrolled = tail.enrol_agent(BEN)
    record.tail(BEN, found=False, who=tail.who).note("ci", which="bot", after=[enrolled])
    assert tab.open(publish()).verdict() == ("verified", [])
    assert tab.texts("#ADR-4 .standing, #ADR-5 .standing") == ["not yet valid", "expired"]
    assert tab.texts(".rule .warning") == tab.texts("#ADR-2 .warning") == ["switched off"] * 2
    assert tab.attributes("#ADR-2 .effect", "data-tone") == ["off"] * 2
    assert tab.texts(".note .agent") == ["attested agent bot"]
    assert tab.texts(".note .none") == ["Sealed: its text is encrypted."]


def test_hostile_text_stays_text(tab, tail, publish):
    fields = dict.fromkeys(("title", "rationale", "alternatives", "adr"), HOSTILE)
    tail.add("decision.recorded", HOSTILE, fields, which=HOSTILE)
    tail.decide(HOSTILE)
    tail.move(HOSTILE, "accept", change={"fields": {"note": HOSTILE}})
    tail.move("3", "supersede", change={"by": HOSTILE})
    tail.link(HOSTILE, HOSTILE)
    tail.add("observation.recorded", "seen", dict.fromkeys(("about", "topic", "text"), HOSTILE))
    for rel in ("tag", "recall-at", "recall-before"):
        tail.link("seen", HOSTILE, rel)
    for rel in ("amends-title", "amends-rationale", "amends-rule", "amends-label", "changes-with"):
        tail.link(HOSTILE, f"{HOSTILE}!", rel)
    imported(tail, "4", HOSTILE, HOSTILE)
    assert tab.open(publish()).verdict() == ("verified", [])
    assert tab.texts("img") == []
    assert len(tab.attributes("script", "id")) == 2
    assert tab.texts(".note h3")[0].startswith("</script><script>alert(1)</script><img")
    assert not set("\u202e\u200b\x00\r\U000e0041") & set(tab.texts("html")[0])


def assert_the_policy_objected(tab):
    assert re.search("Content.Security.Policy", tab.until(tab.complaints)[0])


def test_the_policy_stops_a_script_that_was_slipped_in(tab, tail, publish):
    tab.open(doctor(publish(), "<main>", "<main><script>document.title = 'ran'</script>")).verdict()
    assert tab.texts("title") == ["shop: decision record"]
    assert_the_policy_objected(tab)


@pytest.mark.parametrize(
    ("effect", "words"),
    [
        ("refuses `{}` in any file", "Refuses TODO in any file"),
        ("{} is banned", "TODO is banned"),
        ("", "Refuses-a-word TODO"),
        ("</script><!-- &amp; \u202e {} <b>", "</script><!-- &amp; \\u202e TODO <b>"),
    ],
)
def test_a_plugins_relation_is_listed_and_checked(tab, tail, publish, effect, words):
    tail.link("2", "TODO", "refuses-a-word")
    page = publish(Relation("refuses-a-word", effect, "text"))
    assert tab.open(page).verdict() == ("verified", [])
    assert words in [row.strip() for row in tab.texts(".rule > span")]

    page.write_bytes(page.read_bytes().replace(b">TODO<", b">FIXME<"))
    assert tab.open(page).verdict()[0] == "failed"


def test_a_guard_reworded_in_the_lists_and_the_table_is_not_verified(tab, tail, publish):
    page = publish()
    page.write_bytes(page.read_bytes().replace(b"Refuses writes to", b"Allows writes to"))
    assert tab.open(page).texts("#verdict strong") == ["Not checked in this browser"]
    assert tab.texts("#seal") == ["Not checked"]
    assert_the_policy_objected(tab)


def test_without_javascript_on_a_dark_phone(tab, tail, publish):
    tail.note("long", "x" * 400)
    with tab.device(PHONE, dark=True, scripts=False):
        assert tab.open(publish()).texts("#verdict strong") == ["Not checked in this browser"]
        assert shown(tab) == ["ADR-3", "ADR-2", "ADR-1"]
        assert tab.visible("#filters") == []
        assert tab.visible("#ADR-3 .markdown") == ["Why"]
        assert tab.run("() => document.documentElement.scrollWidth") == 360
        assert tab.run("() => getComputedStyle(document.body).backgroundColor") == "rgb(18, 20, 23)"


def test_a_browser_that_cannot_check_says_so_and_still_reads(tab, tail, publish):
    page = before_the_policy(publish(), b"delete Crypto.prototype.subtle")
    assert tab.open(page).verdict() == ("unable", [])
    tab.type("src/billing/invoice.py")
    assert tab.attributes(".answer", "data-tone") == ["refuse"]
