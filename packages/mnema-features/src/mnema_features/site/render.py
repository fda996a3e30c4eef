"""Fills the template, and inlines the style and scripts under a policy that names their hashes."""

import base64
import hashlib
import json
from collections.abc import Iterator
from functools import cache
from importlib import resources

import jinja2
from markupsafe import Markup

from mnema.sdk import text
from mnema_features.keys.people import person
from mnema_features.site.chains import chains
from mnema_features.site.contents import Contents
from mnema_features.site.said import said
from mnema_features.site.snapshot import Snapshot
from mnema_features.site.tables import tables

SCRIPTS = {
    "reader": "pace bytes ed25519 shapes tail order roster naming verify amendments fold",
    "why": "terms paths companions arguments commands question",
    "markdown": "blocks spans",
    "page": "dom anchors expected compare markdown reading timeline answer filters landing verdict "
    "start",
}


def page(title: str, record: Snapshot, shown: Contents, names: dict[str, str]) -> str:
    """The whole page, as HTML."""
    style, script = _source("page/style.css"), "\n".join(_script(record, shown))
    policy = (
        f"default-src 'none'; style-src {_hash(style)}; script-src {_hash(script)}; "
        "base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'"
    )
    return _template().render(
        title=text.line(title),
        record=record,
        shown=shown,
        names=names,
        chains=chains(shown.decisions),
        policy=Markup(policy),
        style=Markup(style),
        script=Markup(script),
        files=Markup(embedded(record.files)),
    )


def key(*parts: str) -> str:
    """Names a row in ASCII, which an HTML parser leaves as it is."""
    return json.dumps(parts)


def embedded(files: dict[str, bytes]) -> str:
    """The record's files, as the page carries them."""
    return _inline_json({path: base64.b64encode(data).decode() for path, data in files.items()})


@cache
def _template() -> jinja2.Template:
    jinja = jinja2.Environment(
        loader=jinja2.FunctionLoader(lambda name: _source(f"page/{name}")),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    jinja.filters.update(said=said, key=key, person=person)
    return jinja.get_template("index.html")


def _script(record: Snapshot, shown: Contents) -> Iterator[str]:
    yield '"use strict";'
    for name, table in tables(record, shown).items():
        value = _inline_json(table)
        yield f"const {name} = {f'new Map({value})' if isinstance(table, list) else value};"
    for folder, names in SCRIPTS.items():
        yield from (_source(f"{folder}/{name}.js") for name in names.split())


def _inline_json(value: object) -> str:
    """JSON in ASCII that cannot end the script element around it."""
    return json.dumps(value, indent=0).replace("<", "\\u003c")


def _source(path: str) -> str:
    return resources.files("mnema_features.site").joinpath(path).read_text(encoding="utf-8")


def _hash(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"
