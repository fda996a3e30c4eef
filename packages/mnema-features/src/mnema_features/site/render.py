"""Fills the template, and inlines the style and scripts under a policy that names their hashes."""

import base64
import hashlib
import json
from importlib import resources

import jinja2
from markupsafe import Markup, escape

from mnema.model.terms import FIELDS, WORDS, Terms
from mnema.sdk import text
from mnema_features.keys.people import person
from mnema_features.site import pictures
from mnema_features.site.contents import Contents
from mnema_features.site.snapshot import Snapshot

SCRIPTS = (
    *(f"reader/{name}.js" for name in ("bytes", "ed25519", "shapes", "tail", "order")),
    *(f"reader/{name}.js" for name in ("roster", "naming", "verify", "fold")),
    *(f"page/{name}.js" for name in ("expected", "compare", "filters", "verdict")),
)


def page(title: str, record: Snapshot, shown: Contents, names: dict[str, str]) -> str:
    """The whole page, as HTML."""
    style = _source("page/style.css")
    # The table says which rules must be listed and how, so it goes under the script's hash.
    relations = f"const RELATIONS = new Map({_inline_json([*shown.relations.items()])});"
    types = {name: type(Terms._field_defaults.get(f, "")).__name__ for name, f in FIELDS.items()}
    options = f"const OPTIONS = {_inline_json({'types': types, 'words': [*WORDS.items()]})};"
    script = "\n".join(['"use strict";', relations, options, *map(_source, SCRIPTS)])
    policy = (
        f"default-src 'none'; style-src {_hash(style)}; script-src {_hash(script)}; "
        "base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'"
    )
    jinja = jinja2.Environment(
        autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    jinja.filters.update(said=said, key=key, person=person)
    return jinja.from_string(_source("page/index.html")).render(
        title=text.line(title),
        record=record,
        shown=shown,
        names=names,
        timeline=pictures.timeline(shown),
        chains=pictures.chains(shown),
        rail=pictures.RAIL_X,
        policy=Markup(policy),
        style=Markup(style),
        script=Markup(script),
        files=Markup(embedded(record.files)),
    )


def said(words: str, tag: str = "span") -> Markup:
    """Recorded text. Each hidden character is spelt out in an element, so it can be read back."""
    inner: str = escape(words)
    if text.visible(words) != words:
        inner = "".join(
            f'<{tag} class="escape">{text.visible(char)}</{tag}>'
            if text.hidden(char)
            else escape(char)
            for char in words
        )
    return Markup(f'<{tag} class="said">{inner}</{tag}>')


def key(*parts: str) -> str:
    """Names a row in ASCII, which an HTML parser leaves as it is."""
    return json.dumps(parts)


def embedded(files: dict[str, bytes]) -> str:
    """The record's files, as the page carries them."""
    return _inline_json({path: base64.b64encode(data).decode() for path, data in files.items()})


def _inline_json(value: object) -> str:
    """JSON in ASCII that cannot end the script element around it."""
    return json.dumps(value, indent=0).replace("<", "\\u003c")


def _source(path: str) -> str:
    return resources.files("mnema_features.site").joinpath(path).read_text(encoding="utf-8")


def _hash(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"
