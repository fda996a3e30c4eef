"""Each target takes bytes, and raises if a parser breaks a promise. No command is ever run."""

import contextlib
import io
import json
import os
import re
import shlex
import tempfile
import unicodedata
from functools import cache, partial
from pathlib import Path

import rfc8785

from forge import ANA, Record
from fuzz import documents, ssh_formats, stack_formats, stamps
from mnema import shell
from mnema.errors import LimitError, MnemaError
from mnema.hooks import payload
from mnema.plugin import PowerShellCommand, patch_write
from mnema.record import canonical, kinds
from mnema.record.entry import BreakError
from mnema.record.layout import CHECKPOINTS, PROOF
from mnema.record.tail import TailReader
from mnema.sdk import installed_plugins
from mnema.session.moments import AfterWrite, BeforeWrite
from mnema_features.hosts.formats import jsonc, toml, yaml
from mnema_features.proof import checking as proof_checking
from mnema_features.proof import file as proof_file
from mnema_features.proof import ranges as proof_ranges
from mnema_features.proof import reading as proof_reading
from mnema_shell.patch import patch_paths
from shells import powershell_table

TESTS = Path(__file__).parents[1]
FILES = (PROOF, CHECKPOINTS, "000001.jsonl")
KEYS = ("servers", "mnema")
VALUE = {"command": "mnema", "args": ["serve", 'a "b" \\'], "on": True, "timeout": 1}
hosts = cache(lambda: installed_plugins().all_hosts())


def line(data):
    """Exactly what rfc8785 would write, in NFC and within the depth, is accepted."""
    try:
        wanted = json.loads(data.decode(), parse_int=float)
        sound = rfc8785.dumps(wanted) == data and _normal(wanted, canonical.MAX_DEPTH)
    except (ValueError, RecursionError):
        sound = False
    try:
        value = canonical.loads(data)
    except ValueError:
        assert not sound
    else:
        assert sound
        assert value == wanted
        kinds.shape_error(value)


def _normal(value, room):
    if isinstance(value, dict):
        value = [*value, *value.values()]
    if isinstance(value, list):
        return room > 0 and all(_normal(each, room - 1) for each in value)
    return not isinstance(value, str) or unicodedata.is_normalized("NFC", value)


@cache
def signed():
    """A tail's id, and its three files joined by NUL."""
    with tempfile.TemporaryDirectory() as folder:
        made = Record(Path(folder)).tail()
        made.note("one", "Caf\u00e9")
        made.note("two", signed=False)
        return made.id, b"\0".join((made.folder / name).read_bytes() for name in FILES)


@cache
def signed_proof():
    """The proof of an accepted decision."""
    with tempfile.TemporaryDirectory() as folder:
        made = Record(Path(folder)).tail()
        made.decide("one", "Caf\u00e9")
        made.move("one", "accept")
        held = {name: (made.folder / name).read_bytes() for name in FILES}
    whole = proof_ranges.verified(made.id, ANA.public, held)
    manifest = proof_reading.manifest(proof_reading.read("one", whole.entries), made.name)
    return proof_file.dumps(proof_file.Contents({ANA.fingerprint: ANA.public}, [whole], manifest))


def proof(data):
    """Only the bytes that were written pass, and any others are refused by name."""
    try:
        proof_checking.check(data)
    except MnemaError:
        assert data != signed_proof()
    else:
        assert data == signed_proof()


def _covered(data, every):
    held = dict(zip(FILES, data.split(b"\0", 2), strict=False))
    reader = TailReader(
        signed()[0], ANA.public, held, lambda name: io.BytesIO(held[name]), every_signature=every
    )
    return [body for entry, body in reader if entry.covered]


def tail(data):
    """Whatever is done to a tail, nothing but a start of what was signed is read as signed."""
    for every in (False, True):
        with contextlib.suppress(BreakError):
            found = _covered(data, every)
            assert found == _covered(signed()[1], every)[: len(found)]


def hook(data):
    """A payload reads as the json module reads it, and a write to any path is seen as that."""
    path = f"/project/a{data[-24:].decode(errors='replace')}z"
    for host in hosts() if path.isprintable() else ():
        if example := host.example(path, "/project"):
            writes = [each for each in host.read(example).moments if type(each) is BeforeWrite]
            assert [each.paths for each in writes] == [(path,)], host.name
    with tempfile.TemporaryFile(buffering=0) as file:
        file.write(data)
        file.seek(0)
        try:
            given = payload.read(file.fileno())
        except MnemaError:
            return
    assert given == json.loads(data.decode("utf-8-sig", "surrogateescape")) or b"NaN" in data
    for host in hosts():
        try:
            call = host.read(given)
        except (LookupError, TypeError, AttributeError, ValueError):
            # The hook turns these into a warning.
            continue
        seen = {type(each) for each in call.moments} if call else set()
        assert not {BeforeWrite, AfterWrite} <= seen, host.name


def patch(data):
    """No text hides a later header, and no added line passes for one."""
    text = data.decode(errors="replace")
    assert "last" in patch_paths(f"{text}\n*** Delete File: last\n")
    added = "".join(f"+{each}\n" for each in text.split("\n"))
    assert patch_paths(f"*** Add File: only\n{added}") == ("only",)
    for write in (patch_write(text), patch_write(f"*** Update File: a\n{text}")):
        assert {edit.path for edit in write.edits} <= {*write.paths, ""}


def command(data):
    """No text hides a write on the line before it, or one on the line after it when quoted."""
    text = data.decode(errors="surrogateescape").replace("\0", "")
    cwd = os.path.abspath("/no such folder")
    with contextlib.suppress(LimitError):
        found = shell.read(f"touch first\n{text}", cwd)
        assert os.path.join(cwd, "first") in [each.path for each in found.writes]
        assert all(os.path.isabs(each.path) and "\0" not in each.path for each in found.writes)
        for run in found.runs:
            for pattern in ("git push --force", "npx prettier", "pip install a"):
                shell.matches(pattern, run)
        found = shell.read(f"echo {shlex.quote(text)}\ntouch last", cwd)
        assert [each.path for each in found.writes] == [os.path.join(cwd, "last")]


def powershell(data):
    """The same promise as for bash, and the input of every run can be had."""
    text = data.decode(errors="surrogateescape").replace("\0", "")
    cwd = os.path.abspath("/no such folder")
    with contextlib.suppress(LimitError):
        found = shell.read(PowerShellCommand(f"ni first;\n{text}"), cwd)
        assert os.path.join(cwd, "first") in [each.path for each in found.writes]
        assert all(os.path.isabs(each.path) and "\0" not in each.path for each in found.writes)
        for run in found.runs:
            shell.matches("Remove-Item -Recurse", run)
            shell.input_of(run)
        quoted = re.sub("['\u2018-\u201b]", r"\g<0>\g<0>", text)
        found = shell.read(PowerShellCommand(f"echo '{quoted}'\nni last"), cwd)
        assert [each.path for each in found.writes] == [os.path.join(cwd, "last")]


def settings(module, data):
    """An edit is refused, or changes our entry and nothing else."""
    with contextlib.suppress(MnemaError, UnicodeDecodeError):
        text = data.decode()
        before = _theirs(module.load(text))
        for edit, wanted in ((partial(module.put, value=VALUE), VALUE), (module.drop, None)):
            with contextlib.suppress(MnemaError):
                edited = edit(text, KEYS)
                try:
                    after = module.load(edited)
                except MnemaError as error:
                    raise AssertionError(edited) from error
                parent = after.get(KEYS[0])
                ours = parent.get(KEYS[1]) if isinstance(parent, dict) else None
                assert _spelt(ours) == _spelt(wanted)
                assert _theirs(after) == before


def _theirs(loaded):
    rest = dict(loaded)
    if isinstance(parent := rest.pop(KEYS[0], None), dict):
        parent = {key: each for key, each in parent.items() if key != KEYS[1]}
    return _spelt(rest), _spelt(parent or None)


def _spelt(value, room=8):
    """A form to compare by, in which NaN equals itself, true is not 1 and a cycle ends."""
    if isinstance(value, dict):
        return room and {repr(key): _spelt(each, room - 1) for key, each in value.items()}
    if isinstance(value, list):
        return room and [_spelt(each, room - 1) for each in value]
    return repr(value)


def _encoded(*texts):
    return lambda: [text.encode() for text in texts]


def _lines():
    values = '[1e+21,0.1,-5,9007199254740992,null,"\\u001f"]', '{"\U0001f600":[],"\ufb33":true}'
    entries = signed()[1].split(b"\0")[2].splitlines()
    events = [canonical.dumps(json.loads(each)["event"]) for each in entries]
    return events + _encoded(*values)()


TARGETS = {
    "stack-archive": (stack_formats.stack_archive, stack_formats.archive_seeds),
    "stack-text": (stack_formats.stack_text, stack_formats.text_seeds),
    "ssh": (ssh_formats.ssh, ssh_formats.seeds),
    "line": (line, _lines),
    "tail": (tail, lambda: [signed()[1]]),
    "proof": (proof, lambda: [signed_proof()]),
    "hook": (hook, lambda: [p.read_bytes() for p in sorted(TESTS.glob("payloads/*/*.json"))]),
    "patch": (
        patch,
        _encoded("*** Begin Patch\n*** Update File: a\n*** Move to: b\n@@\n-x\n+y\n*** End Patch"),
    ),
    "command": (
        command,
        lambda: [
            row.split(None, 1)[-1]
            for row in (TESTS / "shell/commands.txt")
            .read_bytes()
            .replace(b"\n|", b"\0")
            .splitlines()
            if row and not row.startswith(b"#")
            for row in [row.replace(b"\0", b"\n")]
        ],
    ),
    "powershell": (powershell, lambda: [row.encode() for _, row in powershell_table()]),
    "jsonc": (
        partial(settings, jsonc),
        _encoded(
            '\ufeff{\r\n\t// Ours\r\n\t"servers": {"a": [1,], /* b */ "mnema": {},},\r\n}',
            '{"a": "//", "servers": {"mnema": 1}, "servers": {"mnema": 2} // c\n}',
            f'{{"servers": {{"mnema": {json.dumps(VALUE)}}}}}',
        ),
    ),
    "toml": (
        partial(settings, toml),
        _encoded(
            '# Ours\nx = 1979-05-27\n[servers.a]\nb = """\nc"""\n[[d]]\n[servers.mnema]\non = 1\n',
            "servers = { a = 1, mnema = { on = true } }\r\n",
            "servers.a.b = 1\nc = 'd'\nservers.mnema.on = nan\n[e]\n",
            toml.put("", KEYS, VALUE),
        ),
    ),
    "yaml": (
        partial(settings, yaml),
        _encoded(
            "# Ours\n---\nservers:\n  a: &b\n    - |\n      c\n  mnema: {on: 1}\nd: *b\n",
            "a: &a {b: !!int 1, c: !!bool yes}\r\nservers:\r\n  <<: *a\r\n? d\r\n: 2001-01-01\r\n",
            "a: &a\n  b: !!timestamp 2001-01-01\nservers: *a\nc: !!float 1\n",
            yaml.put("", KEYS, VALUE),
        ),
    ),
    **documents.TARGETS,
    **stamps.TARGETS,
}
