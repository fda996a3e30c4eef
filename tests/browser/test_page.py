import random
import re

import pytest

from forge import BEN, CAL, swap
from mnema.plugin import Relation
from mnema.sdk import Terms
from mnema_features.site import render, snapshot

HOSTILE = (
    '</script><script>alert(1)</script><img src="x.png" onerror="alert(1)">'
    "{{ 7 * 7 }} &amp; \\u202e \u202e\u200b\x00\r\n\U000e0041 \"'"
)


@pytest.fixture
def tail(record):
    """ADR-1 gave way to ADR-2, which guards; an agent proposed ADR-3."""
    made = record.tail()
    for id, title in (("1", "Money as floats"), ("2", "Money as cents")):
        made.decide(id, title)
        made.move(id, "accept")
    made.move("1", "supersede", "accepted", change={"by": "2"})
    made.link("2", "src/billing")
    made.link("2", "git push --force", "refuses-a-command")
    made.decide("3", "Cache prices", which="bot")
    made.note("note", "Staging resets nightly")
    return made


def shown(tab):
    return tab.texts(".decision:visible h3 a")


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
    assert tab.texts(".note a[href='#ADR-2']") == ["ADR-2 Money as cents"]


def test_a_tampered_record_is_named_by_file_and_line(tab, tail, publish, record):
    page, before = publish(), render.embedded(snapshot.signed_files(str(record.path)))
    swap(tail.segment, b"floats", b"floaty")
    swap(page, before.encode(), render.embedded(snapshot.signed_files(str(record.path))).encode())
    problem = f"tails/{tail.id}/000001.jsonl:2: the entry does not match its hash"
    assert tab.open(page).verdict() == ("failed", [problem])


def test_unsigned_events_are_left_out(tab, tail, publish):
    tail.move("3", "accept", signed=False)
    assert tab.open(publish()).verdict() == ("partial", [])
    assert tab.texts("#ADR-3 .standing") == ["proposed"]


DOCTORED = {
    "reason": (r">Why</span>", ">Why not</span>", 'decisions: altered ["3"]'),
    "state": (r'(class="standing">)proposed', r"\1in force", 'decisions: altered ["3"]'),
    "colour": (r'(id="ADR-3".*?data-tone=")proposed', r"\1in force", 'decisions: altered ["3"]'),
    "badge": (r'<span class="agent">.*?</span></span>', "", 'decisions: altered ["3"]'),
    "author": (r'(class="id">mnid:)\w', r"\1x", 'decisions: altered ["3"]'),
    "extra words": (r"</article>", "<p>Urgent</p></article>", 'decisions: altered ["3"]'),
    "link": (r'href="#ADR-3"', 'href="#ADR-2"', 'timeline: altered ["3"]'),
    "guard": (
        r">src/billing<",
        ">src/other<",
        'rules: altered ["decision","2","refuses-a-write","src/billing"]',
    ),
    "removed": (r"<article.*?</article>", "", 'decisions: missing ["3"]'),
    "hidden": (r'class="panel note"', 'class="panel note" hidden', 'notes: missing ["note"]'),
    "copied": (r'<article class="panel note".*?</article>', r"\g<0>\g<0>", 'notes: added ["note"]'),
    "loose text": (r'(data-list="rules".*?>)', r"\1<li>Anything goes</li>", "rules: added text"),
    "stray card": (r"<main>", "<main><article>Go</article>", "outside the lists: added text"),
    "count": (r"<dd>1</dd>", "<dd>9</dd>", 'figures: altered ["In force"]'),
}


@pytest.mark.parametrize("case", DOCTORED)
def test_a_doctored_list_is_caught(tab, tail, publish, case):
    old, new, problem = DOCTORED[case]
    page = publish()
    page.write_bytes(re.sub(old, new, page.read_bytes().decode(), count=1, flags=re.S).encode())
    state, problems = tab.open(page).verdict()
    assert state == "failed"
    assert problem in problems


def test_both_readers_fold_a_tangled_history_alike(tab, record, publish):
    chance = random.Random(1)
    tails = [record.tail(), record.tail(BEN), record.tail(CAL)]
    states = ["proposed", "proposed", "accepted"]
    for round in range(30):
        ids = [f"{round}{letter}" for letter in "ab"]
        for _ in range(14):
            tail, id, pick = chance.choice(tails), chance.choice(ids), chance.choice
            after = {"after": [pick(tails).head] if chance.random() < 0.4 else ()}
            by = {"by": pick(ids)}
            act, *args = pick(
                [
                    (tail.decide, id, f"Title {chance.random()}"),
                    (tail.decide, id),
                    (tail.move, id, "accept"),
                    (tail.move, id, pick(["accept", "reject"]), pick(states)),
                    (tail.move, id, "supersede", pick(states), "decision", by),
                    (tail.link, id, pick("xy")),
                    (tail.unlink, id, pick("xy")),
                    (tail.note, id, f"Words {chance.random()}"),
                    (tail.add, "note.retracted", id, {"reason": "Old"}),
                ]
            )
            act(*args, **after)
    assert tab.open(publish()).verdict() == ("verified", [])
    assert {"in force", "not in force", "superseded", "rejected"} <= set(tab.texts(".standing"))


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
    assert tab.texts(".rule .warning") == ["switched off"] * 2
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
    tail.link("seen", HOSTILE, "tag")
    assert tab.open(publish()).verdict() == ("verified", [])
    assert tab.page.locator("img").count() == 0
    assert tab.page.locator("script").count() == 2
    assert tab.texts(".note h3")[0].startswith("</script><script>alert(1)</script><img")
    assert not set("\u202e\u200b\x00\r\U000e0041") & set(tab.page.content())


def test_the_policy_stops_a_script_that_was_slipped_in(new_tab, tail, publish):
    page = publish()
    swap(page, b"<main>", b"<main><script>document.title = 'ran'</script>")
    tab = new_tab().open(page)
    assert tab.page.title() == "shop: decision record"
    assert "Content Security Policy" in tab.complaints[0]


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


def test_a_guard_reworded_in_the_lists_and_the_table_is_not_verified(new_tab, tail, publish):
    page = publish()
    page.write_bytes(page.read_bytes().replace(b"Refuses writes to", b"Allows writes to"))
    tab = new_tab().open(page)
    assert tab.texts("#verdict strong") == ["Not checked in this browser"]
    assert "Content Security Policy" in tab.complaints[0]


def test_without_javascript_on_a_dark_phone(new_tab, tail, publish):
    tail.note("long", "x" * 400)
    phone = {"width": 360, "height": 700}
    tab = new_tab(java_script_enabled=False, viewport=phone, color_scheme="dark").open(publish())
    assert tab.texts("#verdict strong") == ["Not checked in this browser"]
    assert shown(tab) == ["ADR-3", "ADR-2", "ADR-1"]
    assert tab.page.is_hidden("#filters")
    assert tab.page.evaluate("document.documentElement.scrollWidth") == 360
    assert tab.page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(18, 20, 23)"


def test_a_browser_that_cannot_check_says_so(new_tab, tail, publish):
    tab = new_tab()
    tab.page.add_init_script("delete Crypto.prototype.subtle")
    assert tab.open(publish()).verdict() == ("unable", [])


def test_filters(tab, tail, publish):
    page = tab.open(publish()).page
    page.fill("[name=words]", "BILLING cents")
    assert shown(tab) == ["ADR-2"]
    assert tab.texts(".rule:visible code") == ["src/billing"]
    assert tab.texts("output") == ["2 of 6"]
    page.fill("[name=words]", "")
    page.select_option("[name=author]", "agent")
    assert shown(tab) == ["ADR-3"]
    page.select_option("[name=author]", "")
    page.select_option("[name=standing]", "superseded")
    assert shown(tab) == ["ADR-1"]
    page.click("#ADR-1 .reference")
    assert len(shown(tab)) == 3
    assert tab.texts(":target h3 a") == ["ADR-2"]
    assert tab.verdict() == ("verified", [])
