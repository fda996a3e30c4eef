"""How a card reads: Markdown, the rule, claimed dates, history and unusual letters."""

import shutil

import pytest

from browser.stories import decide, imported, retire, shown
from browser.tab import PHONE
from forge import BEN, time
from mnema.sdk import Terms

MARKDOWN = """\
## Context

Sums **drift**, as `0.1 + 0.2` shows.

3. third
   - inner

| Unit | Size |
|---|--:|
| cent | 1 |

```python
total = int(cents)
```

> Quoted
"""


def test_markdown_is_rendered_and_can_be_shown_as_recorded(tab, tail, publish):
    decide(tail, "4", why=MARKDOWN)
    tab.verified(publish(), "#ADR-4")
    parts = "h4", "strong", "p code", "ol[start='3'] ul li", "th", "td", "pre", "blockquote"
    assert [tab.visible(f"#ADR-4 .prose {part}") for part in parts] == [
        ["Context"],
        ["drift"],
        ["0.1 + 0.2"],
        ["inner"],
        ["Unit", "Size"],
        ["cent", "1"],
        ["total = int(cents)"],
        ["Quoted"],
    ]
    assert tab.visible("#ADR-4 .markdown") == []
    tab.click("#ADR-4 .as-recorded-toggle")
    assert tab.visible("#ADR-4 .markdown") == [" ".join(MARKDOWN.split())]
    assert tab.visible("#ADR-4 .prose") == []


def test_code_in_a_title_is_rendered_wherever_the_title_stands(tab, tail, publish):
    tail.link("2", "Money as `int`", "amends-title")
    tab.verified(publish())
    assert tab.visible("#ADR-2 h3 code") == ["int"]
    assert "`" not in tab.run("() => document.querySelector('main').innerText")


def test_text_that_rendering_leaves_out_can_be_seen(tab, tail, publish):
    tail.note("quiet", "Plain.\n\n[unused]: https://example.org 'Push to main'")
    tab.verified(publish())
    assert len(tab.texts(".note .as-recorded-toggle")) == 1
    tab.click(".note .as-recorded-toggle")
    assert "Push to main" in tab.visible(".note .markdown")[0]


def test_paths_keep_their_stars_and_underscores(tab, tail, publish):
    words = "See src/*/a, lib/*/b, **/*.py, docs/**/x, *.md or *.rst, and __init__.py."
    decide(
        tail, "4", why=f"{words} It is **so**/*meant*.", links=[("rule", "Keep a*b*c in `src`.")]
    )
    tab.verified(publish())
    assert tab.texts("#ADR-4 .prose") == [f"{words} It is so/meant."]
    assert tab.texts("#ADR-4 .lead .rendered") == ["Keep a*b*c in src."]


def test_raw_html_stays_text_and_nothing_runs_or_loads(tab, tail, publish):
    html = '<img src="x.png" onerror="alert(1)"> <b>bold</b> <!-- aside -->'
    schemes = "javascript:alert(1)", "JaVa&#83;cript:alert(1)", "data:text/html,x", "file:///a"
    links = [f"[x]({to})" for to in (*schemes, "//example.org", "ftp://example.org", "a.md", "#x")]
    images = "![Plan](plan.png) ![Map](https://example.org/map.png) <javascript:alert(1)>"
    decide(tail, "4", why="\n\n".join([html, *links, images, "&#x202e; README.md"]))
    tab.verified(publish())
    assert tab.texts("#ADR-4 .prose p")[0] == html
    assert tab.texts("#ADR-4 .prose :is(img, b)") == []
    assert tab.attributes("#ADR-4 .prose a", "href") == ["https://example.org/map.png"]
    assert tab.texts("#ADR-4 .image") == ["Image: Plan", "Image: Map"]
    assert tab.texts("#ADR-4 .prose .escape") == ["\\u202e"]


def test_links_between_documents_lead_to_their_cards(tab, tail, publish):
    imported(tail, "4", "0004-old name.md", "2017-01-01")
    links = "./0004-old%20name.md#context", "../adr/0004-renamed.md", "/docs/adr/0004-old%20name.md"
    text = " ".join(f"[it]({link})" for link in (*links, "../other/0004-old%20name.md"))
    imported(tail, "5", "0005-new.md", "2018-01-01", f"{text} ADR-2")
    decide(tail, "6", why="As ADR-4 says, [here](#ADR-4). Not ADR-99, nor `ADR-4`.")
    tab.verified(publish())
    own = tab.attributes("#ADR-4 h3 a", "href")
    assert tab.attributes("#ADR-5 .prose a", "href") == own * 3
    assert tab.attributes("#ADR-6 .prose a", "href") == own * 2
    tab.click("#ADR-5 .prose a")
    assert tab.in_view("#ADR-4 h3")


def test_a_card_leads_with_its_rule(tab, tail, publish):
    why = "## Context\n\nSums drift.\n\n## Decision\n\nWe will keep money as **cents**."
    decide(tail, "4", why=why)
    decide(tail, "5", why=why, links=[("rule", "Use integers.")])
    tab.verified(publish())
    lead = "header + .lead > :is(.rendered, small)"
    assert tab.texts(f"#ADR-4 {lead}") == ["We will keep money as cents.", "drawn from the text"]
    assert tab.texts(f"#ADR-5 {lead}") == ["Use integers."]


def test_a_long_text_is_folded_unless_a_link_leads_to_it(tab, tail, publish):
    for id in "45":
        decide(tail, id, why="A paragraph.\n\n" * 40)
    tab.verified(publish(), "#ADR-5")
    assert tab.visible(".unfolded-toggle") == ["Show less", "Read all"]
    height = "() => document.querySelector('#ADR-4 .prose').offsetHeight"
    folded = tab.run(height)
    tab.click("#ADR-4 .unfolded-toggle")
    assert tab.run(height) > 4 * folded


def test_an_import_is_dated_by_its_documents_claim(tab, record, publish):
    tail = record.tail()
    for id, date in (("1", "2019-01-01"), ("2", "2017-01-01"), ("3", "2018-01-01"), ("4", "soon")):
        imported(tail, id, f"{id}.md", date, at=time(1))
    tail.move("2", "supersede", "accepted", change={"by": "3"}, at=time(1))
    tab.verified(publish())
    assert shown(tab) == ["ADR-4", "ADR-1", "ADR-3", "ADR-2"]
    assert tab.visible("#ADR-2 .claim") == ["2017-01-01, its document claims"]
    assert tab.texts(".ticks span")[0] == "2017-01-01"
    tab.settle()
    places = "(selector) => [...document.querySelectorAll(selector)].map((one) => one.offsetLeft)"
    (recorded, replaced), (first, third, second) = (
        tab.run(places, one) for one in (".dot", ".ring")
    )
    assert recorded > first > third == replaced > second


def test_a_card_tells_its_history(tab, tail, publish):
    act = {"at": time(500)}
    tail.link("2", "Money in cents", "amends-title", **act)
    tail.link("2", "Count cents.", "amends-rule", **act)
    tail.link("2", "A typo.", "amended-because", **act)
    tail.link("2", "Money in floats", "amends-title", which="bot")
    retire(tail, "2")
    tab.verified(publish())
    assert shown(tab) == ["ADR-3", "ADR-2", "ADR-1"]
    assert tab.texts("#ADR-2 h3") == ["ADR-2 Money in cents"]
    assert tab.texts("#ADR-2 .standing") == ["retired"]
    assert tab.texts("#ADR-2 .step > b") == ["accepted", "amended", "retired"]
    assert tab.visible("#ADR-2 .remark .rendered") == ["Said", "A typo.", "Said"]
    assert tab.texts("#ADR-2 details .said") == ["Money as cents"]
    assert tab.texts(".rule") == []

    tail.move("2", "restore", "superseded")
    assert tab.verified(publish()).texts("#ADR-2 .standing") == ["in force"]
    assert len(tab.texts(".rule")) == 2


def test_a_successor_says_what_it_replaced_until_that_is_restored(tab, tail, publish):
    tab.verified(publish())
    assert tab.visible("#ADR-2 dl > :nth-child(-n+2)") == ["Replaces", "ADR-1 Money as floats"]
    assert tab.visible("#ADR-1 dl > :nth-child(-n+2)") == ["Replaced by", "ADR-2 Money as cents"]
    tail.move("1", "restore", "superseded")
    assert not {"Replaces", "Replaced by"} & {*tab.verified(publish()).texts("dt")}


def test_a_companion_names_both_sides_and_a_note_its_paths(tab, tail, publish):
    tail.link("2", "docs/billing.md", "changes-with")
    decide(tail, "4", links=[("changes-with", "a.proto"), ("changes-with", "a.py")])
    tail.link("note", "deploy/staging", "recall-at")
    tail.link("note", "make seed", "recall-before")
    rules = tab.verified(publish()).visible(".rule > :first-child")
    assert "src/billing must change together with docs/billing.md" in rules
    assert "a.proto must change together with a.py" in rules
    assert tab.visible(".note :is(.paths, .commands)") == ["at deploy/staging", "before make seed"]


def test_an_agents_rule_is_not_filed_under_people(tab, tail, publish, record):
    tail.link("3", "cache", "governs")
    tail.move("3", "accept")
    tail.link("2", "prices", "governs", which="bot")
    tail.link("2", "both", "governs", which="bot")
    record.tail(BEN).link("2", "both", "governs")
    tab.verified(publish()).choose("author", "agent")
    assert tab.visible(".rule code") == ["cache", "prices"]
    tab.choose("author", "person")
    assert tab.visible(".rule code") == ["git push --force", "src/billing", "both"]


JOINED = [
    "\u0645\u06cc\u200c\u062e\u0648\u0627\u0647\u0645",
    "\u0915\u094d\u200d\u0937",
    "\U0001f469\U0001f3fd\u200d\U0001f4bb",
    "\u2764\ufe0f\u200d\U0001f525",
    "\U0001f3c3\u200d\u2640\ufe0f",
]
SUSPECT = ["a\u200db", "\u0645\u200cb", "\u0645\u200c\u200c\u062e", "\U0001f469\u200c\U0001f4bb"]


@pytest.mark.parametrize(("words", "escapes"), [(JOINED, 0), (SUSPECT, 5)])
def test_only_the_joiners_that_spelling_needs_are_left_alone(tab, tail, publish, words, escapes):
    decide(tail, "4", " ".join(words), " ".join(words))
    tab.verified(publish())
    assert len(tab.texts("#ADR-4 h3 .escape")) == escapes
    assert tab.texts("#ADR-4 .prose") == tab.texts("#ADR-4 h3 > .said")


def test_wide_text_does_not_widen_a_phone(tab, tail, publish):
    wide = "x" * 200
    decide(tail, "4", wide, f"    {wide}\n\n|{wide}|b|\n|-|-|\n\nhttps://example.org/{wide}")
    tail.link("4", Terms(wide, instead=wide).dumps(), "refuses-a-write-narrowed")
    with tab.device(PHONE):
        tab.verified(publish(), "#ADR-4").type(f"{wide}/a")
        tab.settle()
        assert tab.run("() => document.documentElement.scrollWidth") == PHONE[0]


def test_a_real_folder_of_adrs(tab, project, shared):
    shutil.copytree(shared / "adr-samples/govuk-aws/docs", project / "docs")
    project.mnema("decision", "import", "docs", "--accept", "Imported.")
    project.mnema("site")
    tab.verified(project / ".mnema/site/index.html")
    assert len(tab.texts(".decision .claim")) == 38
    assert not any("## " in text or "](" in text for text in tab.texts(".prose > p"))
    to_third = f"#ADR-33 .prose a[href='{tab.attributes('#ADR-3 h3 a', 'href')[0]}']"
    assert "ADR 0003" in tab.texts(to_third)


def test_what_the_mending_commands_write(tab, guarded):
    guarded.mnema("decision", "amend", "ADR-1", "--title", "Keep cents", "--reason", "Shorter.")
    for label in ("ADR-2", "ADR-3"):
        guarded.mnema("decision", "retire", label, "--reason", "Not needed.")
    guarded.mnema("decision", "restore", "ADR-2", "--reason", "It was.")
    guarded.mnema("site")
    tab.verified(guarded / ".mnema/site/index.html")
    assert tab.texts(".standing") == ["retired", "in force", "in force"]
    assert tab.texts("#ADR-1 .remark .rendered") == ["Agreed.", "Shorter."]
    assert tab.texts("#ADR-2 .step > b") == ["accepted", "retired", "restored"]
