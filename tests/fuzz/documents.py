"""Targets for the readers of what people write: decisions, instructions, and a project's files."""

import contextlib
import datetime
import json
import re
import tempfile
from functools import cache, partial
from pathlib import Path

from markdown_it import MarkdownIt

from mnema.decode import decode
from mnema.errors import MnemaError
from mnema.model.terms import Terms
from mnema.policy import edits
from mnema.sdk import Project, installed_plugins
from mnema.session.moments import Edit
from mnema_features.adopt import codeowners, enforceable, finding, generated, generators
from mnema_features.adopt.repository import Repository
from mnema_features.adr import reading, rule_files
from mnema_features.adr.document import NotADecisionError
from mnema_features.content.document import Document
from mnema_features.decisions import editor
from mnema_features.decisions.drafts import MAX_RULE_CHARS
from mnema_features.hosts import instructions
from mnema_lsp import markdown

FILES = "AGENTS.md CODEOWNERS Makefile package.json uv.lock docs/style.md src/a.py src/gen/b.pb.go"
VIEWER = MarkdownIt("commonmark").enable(["table", "strikethrough"])


class Filled(Repository):
    """A small project in which every file holds the same bytes, without a write to the disk."""

    def __init__(self, data):
        vars(self).update(vars(_listed()), data=data)

    def start(self, path, size):
        return self.data[:size]


@cache
def _listed():
    with tempfile.TemporaryDirectory() as folder:
        for file in (Path(folder, name) for name in FILES.split()):
            file.parent.mkdir(parents=True, exist_ok=True)
            file.touch()
        repository = Repository(Project(folder, installed_plugins()))
        assert repository.own_files == sorted(FILES.split())
        return repository


def decision_file(ending, data):
    """A file is refused, or has a title, a rationale and no impossible date."""
    with contextlib.suppress(MnemaError, NotADecisionError):
        found = reading.read(decode(data, "a file", guess=True), f"docs/adr/0007-a{ending}")
        assert found.title.strip()
        assert found.rationale.strip()
        assert found.date is None or datetime.date.fromisoformat(found.date)


def rule_file(data):
    """Each rule has a title that fits, and each guard that is drawn from it can be stored."""
    try:
        found = rule_files.read(decode(data, "a file", guess=True), ".cursor/rules/a.mdc")
    except (MnemaError, NotADecisionError):
        return
    for rule in found:
        assert 0 < len(rule.title.strip()) <= rule_files.MAX_TITLE_CHARS
        assert len(rule.rule or "") <= MAX_RULE_CHARS
        _require_storable(enforceable.of(Filled(b""), rule, ""))
    finding.guideline_files(Filled(data), ["AGENTS.md"])


def owners(data):
    """Each guard can be stored, and none asks about every write."""
    for decision in codeowners.decisions(Filled(data)):
        _require_storable(decision.guards)
        assert all(terms.target != "." for _, terms in decision.guards)


def generated_file(data):
    """Whatever a header, a Makefile or package.json holds, a generator is one simple command."""
    repository = Filled(data)
    makers = generators.Generators(repository)
    for path in ("src/a.py", "src/gen/b.pb.go", "docs/style.md", "uv.lock"):
        commands = makers.of(path, generated._header(repository, path))
        assert len(commands) <= generators.MAX_COMMANDS
        assert all(generators._checked(command) == command for command in commands)


def _require_storable(guards):
    for _, terms in guards:
        assert Terms.loads(terms.dumps()) == terms


def shown(data):
    """No recorded text becomes HTML, a link, an image or a heading of ours in an editor."""
    recorded = data.decode(errors="replace")
    for written in (markdown.line(recorded), markdown.prose(recorded)):
        assert not re.search(r"<(?:a|img|b|h1|h2|!--)\b|\u202e", VIEWER.render(written)), written


def draft(data):
    """A draft is refused or read, and one that is saved as it was offered changes no text."""
    typed = data.decode(errors="replace")
    with contextlib.suppress(MnemaError):
        assert "\n" not in editor.read_draft(typed).title
    texts = editor.Texts("A title", *typed.split("\0")[:3])
    mark = editor._unused_mark(texts)
    assert editor._parse(editor._document(texts, mark), mark, texts) == texts


def instructions_block(data):
    """Adding our block to a file that has none, and taking it out, gives the same bytes back."""
    instructions.without_block(data)
    if b"<!-- mnema:begin" not in data:
        assert instructions.without_block(instructions.with_block(data)) == data


def rule_terms(data):
    """Stored terms are passed over, or can be worded, applied and stored again."""
    if terms := Terms.loads(data.decode(errors="replace")):
        terms.details()
        terms.spares(("src", "a.py"), fold_case=True)
        _require_storable([("", terms)])


def notebook(data):
    """A cell that is written to any notebook is seen by the rules about content."""
    text = data.decode(errors="replace")
    edit = Edit("a.ipynb", old=None, new="forbidden()", cell="cell-0")
    for version in filter(None, (text, edited := edits._applied(edit, text))):
        document = Document("a.ipynb", version)
        found = document.matches(Terms("forbidden"))
        assert found or version is not edited
        assert all(document.line_in_file(match) > 0 for match in found)
        document.matches(Terms("forbidden()", syntax="python"))


def _encoded(*texts):
    return lambda: [text.encode() for text in texts]


TARGETS = {
    "adr": (
        partial(decision_file, ".md"),
        _encoded(
            "---\nstatus: [accepted]\ndate: 14 March 2024\n---\n# 7. A\n\n## Considered Options\n\n"
            '* B\n* C\n\n## Decision Outcome\n\nChosen option: "B", because\n',
            "A\n===\n\n| Status | Date |\n|-|-|\n| Superseded by [ADR-2](2.md) | 14/03/2024 |\n\n"
            "**Status**\n\n~~Proposed~~\n\n## Alternatives\n\n> B\n",
            "---\nmnema-id: a\n---\n# A\n<!-- mnema:rationale -->\nB\n<!-- /mnema:rationale -->\n",
        ),
    ),
    "rst": (
        partial(decision_file, ".rst"),
        _encoded(
            "A\n####\n\n:Status: Accepted\n:Date: 2024-03-14\n\nDecision\n***\n\n#. `B`_ ``c``\n",
            "A\n=\n\n== ==\nB  C\n== ==\n\n.. _b: c\n.. image:: d\n.. e::\n\n:ref:`f <g>`::\n\n  h",
        ),
    ),
    "asciidoc": (
        partial(decision_file, ".adoc"),
        _encoded(
            "= 7. A\n:revdate: 2024-03-14\n:b: c\n\nStatus:: Superseded by <<2.adoc#,ADR-2>>\n\n"
            "== Decision\n\n.D\n** {b} link:e[f] +\n----\ng\n----\ninclude::h[]\n////\n",
            '= A\n[cols="2*"]\n|===\n|Status a|Accepted\n|Date\n|14/03/2024\n|===\n',
        ),
    ),
    "rule-file": (
        rule_file,
        _encoded(
            "---\nglobs: *.py, src/**\n---\n# A\n\nNever:\n\n- use `eval(`\n- edit `uv.lock`\n",
            "## Rules\n\n1. Never run `git push --force`; use `git push` instead.\n"
            "2. Do not edit `src/gen/` by hand; run `make gen`.\n\nFollow @docs/style.md.\n",
            "<rules>\n\n> **Always** run `make test` before committing. It is quick.\n\n"
            "Before you finish, run these commands:\n\n```sh\nmake lint # all\n```\n",
        ),
    ),
    "codeowners": (
        owners,
        _encoded(
            "* @a\n/src/ @b c@d.test # e\nsrc/gen/\n*.md @f\n^[G][2] @h\ndocs/*\na\\ b/** @i\n"
        ),
    ),
    "generated": (
        generated_file,
        _encoded(
            "// Code generated by protoc-gen-go. DO NOT EDIT.\npackage a\n",
            '"""@generated (make a)\nTo update, run:\n# python src/a.py\n"""\na: b\n\tuv lock\n',
            "<!-- DO NOT EDIT: generated with `npm run docs` -->\n",
            '{\n"_": "@generated by a-b",\n"scripts": {"gen": "uv sync", "a-b": 1}}',
        ),
    ),
    "shown": (
        shown,
        _encoded(
            "# A\n\n![b](http://c.test/d) [e](command:f) <img src=g> <http://h.test> `i` &lt;\n",
            "> 1. *a* **b** ~~c~~\n>    - `` ` `` src/**/*.py\n\n| d |\n|-|\n| `e\\|` |\n\n~~~\nf",
        ),
    ),
    "draft": (draft, _encoded(editor.blank_draft("<!-- A -->") + "B\n", "a\0  b\r\n\0# Rule <!--")),
    "block": (instructions_block, lambda: [b"# A\r\nb", b"a\n\n", instructions.with_block(b"a\n")]),
    "terms": (
        rule_terms,
        _encoded(Terms("src/*", ("a",), (), ("**/b",), (".py",), exact=True, instead="c").dumps()),
    ),
    "notebook": (
        notebook,
        _encoded(json.dumps({"cells": [{"id": "a", "cell_type": "code", "source": ["b\n"]}] * 2})),
    ),
}
