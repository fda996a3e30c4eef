"""Writes fixture/. Run it from tests/ with the released install: `python -m released.make_fixture`.

Every key in the fixture is a throwaway test key, and its passphrases are in the manifest.
"""

import json
import os
import shutil
import tarfile
from importlib import import_module
from pathlib import Path
from unittest import mock

import mnema
from released import ARCHIVE, MANIFEST, VERSION
from workshop import Clone, Person

# Receipts are named after absolute paths, so the fixture is made where none says whose machine.
MADE_IN = Path("/tmp/mnema-released")
KEY_PASSPHRASE, BACKUP_PASSPHRASE = "throwaway test key", "throwaway test backup"
# Folders of the mnema home that link to the install, or that mnema rebuilds.
DISPOSABLE = ("bin", "cache", "writers")
ENTRY_FIELDS = ("kind", "scope", "state", "title", "body")
# Settings that were there before mnema, in layouts that a rewrite would lose.
OWN_SETTINGS = {
    "shop/.claude/settings.json": '{\r\n\t"model":   "opus"\r\n}',
    "home/.gemini/settings.json": '{\n  // Dark suits the office.\n  "theme": "dark",\n}\n',
    "shop/.codex/config.toml": '# Mine.\nmodel   = "large"\n',
}


def write_record(shop):
    """Fill the three trees, and return the id of each entry by a name for it."""

    def new(*command):
        return shop.json(*command)["id"]

    shop.mnema("init", "-y")
    shop.mnema("key", "name", "Author")
    shop.mnema("private-names", "--add", "Nightjar")
    mistake = "--tried", "Edited a migration", "--wrong-because", "It has run", "--fix", "Add one"
    ids = {
        "refusing rule": shop.decide("Keep money as integer cents", "--refuses", "src/billing"),
        "asking rule": shop.decide("Migrations are reviewed", "--asks", "db"),
        "superseded decision": shop.decide("Prices are in £"),
        "successor": shop.decide("Prices are in € (価格)", "--governs", "docs"),
        "private decision": shop.decide("Try SQLite", "--scope", "private", accept=False),
        "global decision": shop.decide("Commits are small", "--scope", "global"),
        "public note": new("memory", "Deploy on weekdays", "--scope", "public"),
        "private note": new("memory", "The tests need the race flag", "--recall", "flaky"),
        "global note": new("memory", "Two lines,\nwith a tab\there", "--scope", "global"),
        "sealed note": new("memory", "Staging resets nightly", "--sealed", "--recall", "staging"),
        "observation": new("observe", "ADR-1", "--topic", "rounding", "--text", "Half to even"),
        "correction": new("correct", *mistake, "--tag", "migrations", "--which", "bot"),
        "skill": new("skill", "create", "Release", "--body", "Tag, then push.", "--recall", "ship"),
        "task": new("task", "create", "Round the totals"),
    }
    shop.mnema("decision", "supersede", "ADR-3", "ADR-4", "--reason", "We moved.")
    shop.mnema("link", "ADR-1", "git push --force", "--rel", "refuses-a-command")
    shop.mnema("task", "move", "submit", ids["task"])
    for move in ("review", "adopt"):
        shop.mnema("skill", "move", move, ids["skill"], "--note", "Good.")
    return ids


def inherit(shop):
    handbook = Clone.create(MADE_IN / "handbook", shop.person)
    handbook.mnema("init", "-y")
    handbook.decide("Vendored code is not edited", "--refuses", "vendor")
    handbook.commit()
    shop.mnema("inherit", "set", "../handbook", "--at", "main")


def install_hosts(shop):
    """Install every host, and return what each install wrote."""
    for path, text in OWN_SETTINGS.items():
        (MADE_IN / path).parent.mkdir(parents=True, exist_ok=True)
        (MADE_IN / path).write_bytes(text.encode())
    installs = []
    for host in import_module("mnema.hooks.plugins").hosts():
        done = shop.json("host", "install", host.name, "--scope", host.scope)
        installs.append(
            {
                "host": host.name,
                "scope": host.scope,
                "files": [Path(file).relative_to(MADE_IN).as_posix() for file in done["files"]],
                "guarded_write": host.example("src/billing/a.py", str(shop.root)),
            }
        )
    return installs


def make():
    shop = Clone.create(MADE_IN / "shop", Person(MADE_IN / "home"))
    ids = write_record(shop)
    inherit(shop)
    installs = install_hosts(shop)
    shop.commit()
    secrets = {"MNEMA_KEY_PASSPHRASE": KEY_PASSPHRASE, "MNEMA_BACKUP_PASSPHRASE": BACKUP_PASSPHRASE}
    shop.mnema("key", "protect", env=secrets)
    shop.mnema("backup", "create", MADE_IN / "shop.mnema-backup", env=secrets)
    entries = {}
    for name, entry_id in ids.items():
        shown = shop.json("show", entry_id)
        entries[name] = {"id": entry_id} | {field: shown[field] for field in ENTRY_FIELDS}
    trees = shop.json("verify", "--global")["trees"]
    return {
        "notice": "Every key in the archive is a throwaway test key. Trust nothing that one signs.",
        "made_in": str(MADE_IN),
        "passphrases": secrets,
        "identity": shop.json("key", "list")["anchor"],
        "events": {tree["scope"]: tree["events"] for tree in trees},
        "entries": entries,
        "own_settings": OWN_SETTINGS,
        "installs": installs,
    }


def anonymous(member):
    """A member of the archive, without its owner or the long header for a fractional time."""
    member.uid = member.gid = 0
    member.uname = member.gname = ""
    member.mtime = int(member.mtime)
    return member


def main():
    if mnema.__version__ != VERSION:
        raise SystemExit(f"this is mnema {mnema.__version__}; run it with {VERSION}")
    MADE_IN.mkdir()
    try:
        # With no template, git adds no sample hooks.
        clean = {"PATH": os.environ["PATH"], "GIT_TEMPLATE_DIR": ""}
        with mock.patch.dict(os.environ, clean, clear=True):
            manifest = make()
        for folder in DISPOSABLE:
            shutil.rmtree(MADE_IN / "home" / ".mnema" / folder)
        with tarfile.open(ARCHIVE, "w:gz") as archive:
            for path in sorted(MADE_IN.iterdir()):
                archive.add(path, path.name, filter=anonymous)
    finally:
        shutil.rmtree(MADE_IN)
    MANIFEST.write_text(json.dumps(manifest, indent=1, ensure_ascii=False) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
