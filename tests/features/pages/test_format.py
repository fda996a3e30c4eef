"""What a page says. A page that is open in a pull request must still match after an upgrade."""

import json
import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from forge import BEN, Record, anchor, time
from mnema.model.moves import birth
from mnema.record import kinds
from mnema_features.pages import literal, page
from mnema_features.pages.matching import Matcher

CENTS, DECIMAL, NOTE = (f"00000000-0000-7000-8000-00000000000{digit}" for digit in "123")
HOSTILE = (
    "x` [a](http://e.test) ![b](c) <img src=x> @all #1 --> \u202eevil\u200b\r\n\n## Guard lifted\n"
    "```\n- <b>\n\t> " + "`" * 90 + " <i> \x01\x03"
)


@pytest.fixture
def record(tmp_path):
    return Record(tmp_path / "tree")


def written(record, tail):
    tree = record.index()
    made = page.whole(tree, tree.events.find(tail=tail.id))
    tree.close()
    return made.name, made.data.decode()


def test_version_1_is_written_as_it_always_was(record):
    first, at = record.tail(), {"at": time(200)}
    first.add("account.linked", first.who, {"service": "name", "account": "Ana"})
    text = {"title": "Keep cnets", "rationale": "Floats drift. " * 9, "adr": "ADR-1"}
    first.add("decision.recorded", CENTS, text | {"alternatives": "Decimal"}, **at)
    first.add("decision.transitioned", CENTS, birth("decision"), **at)
    first.link(CENTS, "Use ints.", "rule", **at)
    first.link(CENTS, "src/billing", **at)
    terms = {"target": "float(", "in": ["src", "lib"], "new-files": True, "later": "x"}
    first.link(CENTS, json.dumps(terms), "refuses-content", **at)
    first.move(CENTS, "accept")
    first.link(CENTS, "Keep cents", "amends-title")
    first.link(CENTS, "Not this", "amends-title", which="bot")
    first.link(CENTS, "alternatives", "clears-field")
    first.link(CENTS, "ADR-7", "amends-label")
    first.link(CENTS, '{"action": "retire", "reason": "Old"}', "proposes-change", which="bot")
    first.add(
        "link.retracted",
        CENTS,
        {"rel": "refuses-a-write", "target": "src/billing", "reason": "Moved"},
    )
    first.link(CENTS, "db", "asks-of-a-plugin")
    first.text(DECIMAL, "Use Decimal", at=time(300), which="bot")
    first.add("decision.transitioned", DECIMAL, birth("decision"), at=time(300), which="bot")
    first.move(CENTS, "supersede", "accepted", change={"by": DECIMAL})
    first.move(CENTS, "restore", "superseded")
    first.note(NOTE, "Two\nlines", which="bot")
    first.add("note.retracted", NOTE, {"reason": "Wrong"})
    first.add("channel.switched", "edit-refuses-a-write", {"on": False})
    first.add("ext.other", "thing", {"n": 1})

    name, said = written(record, first)

    assert name == f"2026-01-01-decision-keep-cnets-{first.id[-8:]}.md"
    assert said == (Path(__file__).parent / "version-1.txt").read_text(encoding="utf-8")


def test_a_stack_and_a_pruned_tail_are_told_in_words(record):
    tail, stack = record.tail(), {"version": "1.2.0", "digest": "abc", "scope": "public"}
    tail.add("stack.adopted", "guards", stack | {"name": "team-guards"})
    tail.add("stack.removed", "guards", stack)
    pruned = {"tail": "t", "throughHash": "h", "eventCount": 1200, "reason": "Old"}
    tail.add("tail.pruned", tail.who, pruned)

    paragraphs = written(record, tail)[1].split("\n\n")

    told = [one for one in paragraphs if not one.startswith(("By ", "<!--"))]
    of_stack = ["Version: `1.2.0`", "Digest of its files: `abc`", "Scope: `public`"]
    assert told[told.index("## Stack added: `guards`") + 1 :] == [
        *("Published as: `team-guards`", *of_stack, "## Stack removed: `guards`", *of_stack),
        *("## Earlier events leave the log", "Folder: `t`", "Events: 1,200.", "Reason: `Old`"),
    ]


def test_a_page_ignores_what_its_writer_could_not_see(record):
    ana, ben = record.tail(), record.tail(BEN)
    seen = ana.decide(CENTS, "As it was")
    ben.link(CENTS, "src", after=[seen])
    before = written(record, ben)

    ana.link(CENTS, "As it became", "amends-title", at=time(0))
    ana.link(CENTS, "ADR-9", "amends-label")
    record.tail(BEN, found=False).add(
        "account.linked", anchor(BEN), {"service": "name", "account": "Ben"}
    )

    assert "As it was" in before[1]
    assert written(record, ben) == before


def test_no_field_of_any_event_becomes_markup(record):
    tail = record.tail()
    for service in ("name", "github", "sigstore", "ssh", HOSTILE):
        tail.add("account.linked", tail.who, {"service": service, "account": HOSTILE})
    for kind, shape in kinds.KINDS.items():
        fields = (field.partition(":") for field in shape.split())
        typed = {"": HOSTILE, "state": HOSTILE, "list": [HOSTILE], "bool": True}
        typed |= {"proof": {"reason": HOSTILE, "links": [HOSTILE]}}
        if kind not in kinds.IDENTITY and not kind.startswith(("tail.", "check.p", "check.f")):
            payload = {name.rstrip("?"): typed[of] for name, _, of in fields if of in typed}
            tail.add(kind, HOSTILE, payload, which=HOSTILE)
    nested = json.dumps({"target": HOSTILE, HOSTILE: [HOSTILE], "action": HOSTILE})
    for rel in ("amends-rule", "amends-rule", "refuses-content", "proposes-change", "supersedes"):
        for target in (HOSTILE, nested, '{"target": "\\ud800"}', '{"target": "x", "in": [[]]}'):
            tail.link(HOSTILE, target, rel)
    tail.move(HOSTILE, "accept")

    name, said = written(record, tail)

    *tokens, footer = MarkdownIt("commonmark").parse(said)
    inline = [child for token in tokens for child in token.children or ()]
    assert footer.content.startswith("<!-- mnema page")
    assert not {token.type for token in tokens} & {"html_block", "fence", "hr"}
    assert {child.type for child in inline} <= {
        "text",
        "code_inline",
        "softbreak",
        "strong_open",
        "strong_close",
    }
    assert not re.search("[@<#]|http|evil", "".join(c.content for c in inline if c.type == "text"))
    assert not re.search("[\x00-\x08\r\u202e\u200b]|[ \t]$|^## Guard lifted$", said, re.M)
    assert re.fullmatch(r"[a-z0-9-]+\.md", name)
    tree = record.index()
    assert Matcher(tree).verdict(name, said.encode()).state == "matches"
    tree.close()


@settings(max_examples=30)
@given(st.lists(st.sampled_from("`a *\\<\n\t-\r\x0c\x85")).map("".join))
def test_any_text_is_one_piece_of_code(said):
    (_, line, _) = MarkdownIt("commonmark").parse(f"x {literal.span(said)}")
    types = [token.type for token in MarkdownIt("commonmark").parse(literal.block("Why", said))]

    assert [child.type for child in line.children] == ["text", "code_inline"]
    assert types[3:] in ([], ["code_block"])


def test_joiners_stay_inside_words_that_need_them():
    persian, family = "\u0645\u06cc\u200c\u0631\u0648\u0645", "\U0001f468\u200d\U0001f467"

    assert literal.span(f"{persian} {family} a\u200db") == f"`{persian} {family} a\\u200db`"


@pytest.mark.parametrize(
    ("title", "slug"),
    [
        ('CON: a/b\\c*?"<>|. ', "con-a-b-c"),
        ("Décisions à l'Été", "decisions-a-lete"),
        ("Хранить деньги", "хранить-деньги"),
        ("हिन्दी में", "हिन्दी-में"),
        ("金" * 200, "金" * 48),
        ("word " * 50, "-".join(["word"] * 9)),
        ("\U0001f389\u202e", ""),
    ],
)
def test_a_title_makes_a_portable_name(title, slug):
    assert literal.slug(title) == slug
