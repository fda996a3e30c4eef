"""The page reads Markdown as markdown-it-py does, and no text stops it."""

import re
from html import unescape

from markdown_it import MarkdownIt

from browser.stories import decide

REFERENCE = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])
STRUCTURE = "blockquote code em hr li ol p pre s strong table td th ul"
CASES = [
    "Title\n===\n\nPart\n---\n\n## Closed ##\n\n***\n\n#hash",
    "- a\n- b\n\n  c\n\n* d\n  1) e\n  2) f\nruns on\n\n\t- tabbed\n\n7. seven",
    "> quoted\nruns on\n>\n> - item\n\n    indented\n\n    code\n\n~~~\n```\n~~~\n````\nunclosed",
    "a | b\n:-:|--:\n`x\\|y` | **z**\n\nno | table\n---",
    "***both***, **a *b* c**, _x_y_, snake_case_name, 2 * 3 * 4, ~~gone~~, ~one~, \\*kept\\*",
    "`` a`b ``, `open, [text](to_(it) 'tip'), [by name][Ref], [ref], [none], &lt;\n\n[ref]: <to>",
    "a  \nb\\\nc\nd != -5 > 3 [x] and ![ and *open",
]
NESTING = ("> ", ""), ("- ", ""), ("[", "](a)"), ("*a ", " b*"), ("[a](    ", "")
SHAPE = """([selector, tags]) => [...document.querySelectorAll(selector)].map((prose) => [
    [...prose.querySelectorAll(tags)].map((one) => one.localName),
    prose.textContent.replace(/\\s/g, ""),
])"""


def reference(text):
    """The tags and the visible characters that the reference gives."""
    html = REFERENCE.render(text)
    tags = [tag for tag in re.findall(r"<(\w+)", html) if tag in STRUCTURE.split()]
    return [tags, "".join(unescape(re.sub(r"<[^>]*>", "", html)).split())]


def shapes(tab, tail, publish, texts):
    for number, text in enumerate(texts, 4):
        decide(tail, str(number), why=text)
    tab.verified(publish())
    tags = STRUCTURE.replace(" ", ",")
    return [tab.run(SHAPE, [f"#ADR-{n} .prose", tags])[0] for n in range(4, 4 + len(texts))]


def test_each_kind_of_markup(tab, tail, publish):
    assert shapes(tab, tail, publish, CASES) == [reference(text) for text in CASES]


def test_real_documents(tab, tail, publish, shared):
    texts = [file.read_text("utf-8") for file in sorted(shared.glob("adr-samples/**/0*.md"))]
    # The page names an image where the reference would show it.
    texts = [text for text in texts if "![" not in text]

    assert len(texts) > 30
    assert shapes(tab, tail, publish, texts) == [reference(text) for text in texts]


def test_markup_nested_without_end_is_still_shown(tab, tail, publish):
    texts = [f"{mark * 5000}end{closer * 5000}" for mark, closer in NESTING]

    assert all("end" in shown for _, shown in shapes(tab, tail, publish, texts))
