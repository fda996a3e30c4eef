"""Runs every command that takes `--json`, and every MCP tool, on a record with much in it."""

import asyncio
import hashlib
import json
import os
import shlex
from unittest import mock

from mcp import Client

import timestampers
from mnema.server import build
from workshop import Clone, Person

KEPT_VARIABLES = ("PATH", "SYSTEMROOT", "TMPDIR", "TEMP")
# These tools answer in prose.
TEXT_TOOLS = ("bootstrap", "premortem")
PASSPHRASE = {"MNEMA_KEY_PASSPHRASE": "a throwaway passphrase"}
FAKE_TOKEN = "ghp_" + "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0iL3oR6"
ADR = """\
# {number}. {title}

Date: 2024-01-0{number}

## Status

{status}

## Decision

{title}, since it is simple.
"""


def results(folder):
    """Yield `(name, parsed JSON)` for each call, made in a new project and home under `folder`.

    A command is named as it is typed, `mnema task list`, and a tool by its own name, `focus`.
    A form with a result of its own is named apart: `mnema why --commit`, `ruminate action=show`.
    A name comes once for each call. A tool that answers in prose gives a string.
    """
    author = Person(folder / "author")
    kept = {name: os.environ[name] for name in KEPT_VARIABLES if name in os.environ}
    with mock.patch.dict(os.environ, kept | author.env, clear=True):
        shop = Recorder(Clone.create(folder / "shop", author), [])
        for step in STEPS:
            step(shop)
    yield from shop.results


def project(folder):
    """Run the scenario, and return the project that it wrote to most. Its record verifies."""
    list(results(folder))
    return Clone(folder / "shop", Person(folder / "author"))


class Recorder:
    """Runs commands and tools in a clone, and keeps their results."""

    def __init__(self, clone, results):
        self.clone, self.results, self.server = clone, results, None

    def __call__(self, command, arguments="", **options):
        """Run `mnema COMMAND ARGUMENTS --json`. The arguments are split as a shell would."""
        result = self.clone.json(*command.split(), *shlex.split(arguments), **options)
        self.results.append((f"mnema {command}", result))
        return result

    def tool(self, form, /, **arguments):
        """Call a tool. `form` is its name, and perhaps the argument that selects a result."""
        self.server = self.server or build(str(self.clone.root))
        name = form.split()[0]

        async def call():
            async with Client(self.server) as client:
                return await client.call_tool(name, arguments)

        reply = asyncio.run(call())
        text = reply.content[0].text
        assert not reply.is_error, f"{name}: {text}"
        result = text if name in TEXT_TOOLS else json.loads(text)
        self.results.append((form, result))
        return result

    def beside(self, name):
        """Another person's new repository, whose results are kept with these."""
        folder = self.clone.root.parent
        return Recorder(Clone.create(folder / name, Person(folder / f"{name}-home")), self.results)

    def cloned(self, name):
        """Another person's clone of this one, whose results are kept with these."""
        person = Person(self.clone.root.parent / f"{name}-home")
        return Recorder(self.clone.clone(name, person), self.results)


def start(shop):
    for path in ("src/billing/a.py", "db/1.sql", "docs/guide.md", "AGENTS.md"):
        shop.clone.write(path, "A line.\n")
    shop("init", "-y --hosts claude,cursor")
    shop("key name", "Author")
    shop("host install", "antigravity")
    shop("host list")
    shop("host remove", "antigravity")
    shop("instructions")
    shop("upgrade")
    shop("uninstall", "--dry-run --purge --home")
    shop("private-names", "--add Nightjar")


def decisions(shop):
    record = "decision record"
    dates = "--valid-from 2020-01-01 --valid-until 2999-01-01"
    shop(record, f"Cents 'Floats drift.' --alternatives Floats --refuses src/billing {dates}")
    shop("decision move", "accept ADR-1 --note Agreed")
    shop(record, "'Migrations are reviewed' 'They are for good.' --asks db --accept Agreed")
    shop(record, "'Docs in Word' Habit --governs docs --accept Agreed")
    shop(record, "'Docs in Markdown' Diffs --governs gone --accept Agreed")
    shop("decision supersede", "ADR-3 ADR-4 --reason Diffs --carry")
    shop("decision pin", "ADR-1 ADR-4")
    shop("decision unpin", "ADR-1")
    shop(record, "'Edit old migrations' Quicker --which bot")
    shop("decision move", "reject ADR-5 --note 'They have run.'")
    shop("decision restore", "ADR-5 --reason 'Not yet.'")
    shop("decision retire", "ADR-5 --reason 'They have now.'")
    shop("decision amend", "ADR-5 --rationale 'They ran.'")
    shop(record, "'Use UTC' Clocks --which bot --accept Agreed")
    shop(record, "'Small commits' Review --scope global")
    shop("link", "ADR-1 'git push --force' --rel refuses-a-command")
    shop("link", "ADR-1 ADR-2 --rel relates-to")
    shop("link", "ADR-4 lib --rel governs")
    shop("unlink", "ADR-4 lib --rel governs --reason Moved")
    shop("approve", "db/1.sql")
    shop("switch", "off dictated-rule --reason Noisy --scope private")
    shop("switch")
    for number, title, status in (
        (1, "Use SQLite", "Superseded by [2. Use Postgres](0002-store.md)"),
        (2, "Use Postgres", "Accepted"),
        (3, "Use a queue", "Unheard of"),
    ):
        text = ADR.format(number=number, title=title, status=status)
        shop.clone.write(f"adr/000{number}-store.md", text)
    shop("decision import", "adr --dry-run")
    shop("decision import", "adr --accept Imported")
    shop.clone.write("web/AGENTS.md", "Never use `console.log()`.\n")
    shop.clone.write("web/app.ts")
    shop("adopt", "--dry-run")
    for action in ("accept", "reject"):
        label = shop(record, f"'One to {action}' 'It shows the command.' --scope private")["label"]
        shop(f"decision {action}", f"{label} 1..2 --reason Tried")
    shop("decision show", "1..2")
    shop("rules")
    shop("diagram", "ADR-1")


def notes(shop):
    cues = "--recall tests --at src --before 'go test' --tag ci"
    old = shop("memory", f"'The tests need the race flag' {cues} --type tip")["id"]
    new = shop("memory", f"'The tests need both flags' {cues} --replaces {old}")["id"]
    shop("show", old)
    shop("show", new)
    shop("promote", new)
    shop("observe", "ADR-1 --topic rounding --text 'Half goes to even' --which bot")
    mistaken = shop("memory", "'The port is 80'")["id"]
    shop("retract", f"{mistaken} --reason Wrong")
    shop("forget", shop("memory", "'A passing thought' --sealed")["id"])
    shop("suppress", shop("memory", "'Lunch is at noon' --recall lunch")["id"] + " --reason Noise")
    shop.clone.write("MEMORY.md", "The staging database resets nightly.\n")
    shop("notes import", "MEMORY.md")
    watched = shop("memory", "'Deploy on weekdays' --recall deploy --type tip")["id"]
    shop("canary add", f"{watched} --prompt 'deploy it'")
    shop("canary list")
    shop("canary remove", f"{watched} --reason Done")


def learning(shop):
    def correct(tried):
        why = "--wrong-because 'It has run' --fix 'Add a new migration' --tag migrations"
        shop("correct", f"--tried '{tried}' {why}")

    def adopt(skill):
        shop("skill move", f"review {skill} --note Read")
        shop("skill move", f"adopt {skill} --note Good")

    for tried in ("Edited an old migration", "Renamed a migration", "Deleted a migration"):
        correct(tried)
    first = shop("dream")["proposals"][0]["id"]
    adopt(first)
    shop("skill export")
    correct("Squashed two migrations")
    second = shop("dream")["proposals"][0]["id"]
    adopt(second)
    shop("skill provenance", second)
    correct("Reordered the migrations")
    shop("skill move", f"reject {shop('dream')['proposals'][0]['id']} --note Enough")
    correct("Skipped a migration")
    shop("dream")
    release = shop("skill create", "Release --body 'Tag, then push.' --recall release")["id"]
    adopt(release)
    shop("skill export")
    shop("skill move", f"deprecate {release} --reason Automated")
    shop("skill export")
    shop("skill list")
    shop("premortem", "'Edit an old migration in db/1.sql'")

    flag, successor = contradiction(shop, "cache")
    shop("ruminate list")
    shop("ruminate show", flag)
    shop("ruminate resolve", f"{flag} --by {successor} --prediction 'It holds' --prompt cache")
    shop("ruminate dismiss", f"{contradiction(shop, 'queue')[0]} --reason 'Both hold'")


def contradiction(shop, topic):
    """Record a note and its contradiction. Returns the flag that this raises, and the second."""
    before = {flag["id"] for flag in shop("ruminate list")["flags"]}
    claim = shop("memory", f"'The {topic} is fast' --recall {topic}")["id"]
    against = shop("memory", f"'The {topic} crawls under load' --recall {topic}")["id"]
    shop("link", f"{against} {claim} --rel contradicts")
    (flag,) = {flag["id"] for flag in shop("ruminate list")["flags"]} - before
    return flag, against


def work(shop):
    run = shop("run start", "--goal 'Mend the invoice migration' --which bot")["id"]
    in_run = {"env": {"MNEMA_RUN": run}}
    task = shop("task create", "'Round the totals' --which bot", **in_run)["id"]
    shop("memory", "'Invoice totals round late' --which bot", **in_run)
    for move in (f"submit {task}", f"start {task}", f"block {task} --reason Waiting"):
        shop("task move", move)
    shop("task handoff", f"{task} bot helper --brief 'See the totals.'")
    shop("task create", "'Tidy the docs'")
    shop("task guard", f"unblock {task}")
    shop("task guard", f"complete {task}", code=1)
    shop("task next", task)
    shop("task list")
    shop("resume", **in_run)
    shop("run end", f"{run} --status failed --summary 'The migration had run.' --which bot")
    shop("correct", "--tried 'Mend the invoice migration' --wrong-because Ran --fix 'Add one'")
    shop("run start", "--goal 'Try again' --which bot")
    shop("run list")
    shop("resume")
    shop("replay", run)


def inheritance(shop):
    handbook = shop.beside("handbook")
    handbook("init", "-y")
    handbook("decision record", "'Vendored code stays' Upstream --refuses vendor --accept Agreed")
    handbook.clone.commit()
    shop("inherit")
    shop("inherit set", "../handbook --at main")
    handbook("decision record", "'Pin vendored code' Drift --accept Agreed")
    handbook("decision supersede", "ADR-1 ADR-2 --reason Drift --carry")
    handbook.clone.commit()
    shop("inherit update")
    shop("inherit fetch")
    shop("inherit")
    shop("why", "vendor/a.py")
    shop("inherit remove")


def lapsed_guards(shop):
    old, new = (shop.clone.decide(title) for title in ("Tax by order", "Tax by line"))
    shop.clone.commit()
    other = shop.cloned("auditor").clone
    for path in ("tax", "vat"):
        other.mnema("link", old, path, "--rel", "refuses-a-write")
    other.commit()
    shop("decision supersede", f"{old} {new} --reason Rounding")
    shop.clone.commit()
    shop.clone.git("pull", "-q", "--no-rebase", "--no-edit", other.root)
    shop("decision carry", f"{old} --only tax")
    shop("decision drop", f"{old} --reason Unused")


def checks(shop):
    id = shop.clone.decide("Work is tested")
    shop("check declare", f"{id} --on tests git version")
    for command in ("check trust", "check run", "check list", "scan", "scan --history 3"):
        shop(command)
    shop("check withdraw", id)


def renames(shop):
    id = shop.clone.decide("Reports are generated", "--refuses", "report", "--governs", "sheet")
    shop("readdress", "report reports")
    shop("unlink", f"{id} sheet --rel governs --reason Gone --everyone")
    shop("decision renumber", f"{id} --to 90")


def history(shop):
    base = shop.clone.commit()
    trailer = shop("trailer", "ADR-1")["trailer"]
    shop.clone.write("src/billing/a.py", "Another line.\n")
    shop("decision record", "'Keep a changelog' Users --asks CHANGES.md --accept Agreed")
    shop.clone.commit(f"Round in cents\n\n{trailer}\nMnema-Decision: ADR-99")
    shop("commits", "ADR-1")
    shop("why --commit", "HEAD")
    shop("ci", f"--base {base} --approved-by Reviewer")
    shop("ci", "--staged")


def reading(shop):
    shop.clone.hook("prompt-submit", prompt="Why do the tests fail?")
    shop.clone.hook("post-write", tool_input={"file_path": str(shop.clone / "docs/guide.md")})
    cases = [
        {"path": "db/1.sql", "expect": "ask", "rule": "ADR-2"},
        {"command": "git push --force", "expect": "refuse"},
    ]
    shop.clone.write("cases.json", json.dumps(cases))
    shop("rules test", "cases.json")
    for path in ("src/billing/a.py", "db/1.sql", ".mnema/a"):
        shop("why", path)
        shop("rules", path)
    shop("why --command", "'git push --force'")
    for label in ("ADR-1", "ADR-3", "ADR-4", "ADR-6"):
        shop("show", label)
    shop("refs", "ADR-1 --depth 2")
    shop("timeline", "ADR-1")
    shop("timeline", "--limit 500")
    shop("search", "migration tests cents docs totals --limit 100")
    shop("recall", "'Why do the tests fail?' --explain")
    shop("rules-file", "--host claude")
    shop("rules-file", "--host codex")
    shop("export", "--format madr --out exported")
    shop("export --format json")
    shop("site")
    shop("verify", "--global --since HEAD")
    for command in ("decision list", "notes", "review", "brief", "status", "stats", "aging"):
        shop(command)
    shop("doctor", code=None)
    shop("pages")
    shop("audit accountability")
    shop("audit antipatterns")


def writing_tools(shop):
    tool = shop.tool
    tool("track_run", goal="Tidy the store")
    old = tool("record_decision", title="Tabs", rationale="Habit.", paths=["src"])["id"]
    new = tool("record_decision", title="Spaces", rationale="Tools.", alternatives="Tabs")["id"]
    for decision in (old, new):
        tool("decision_transition", id=decision, action="accept", note="Agreed.")
    tool("decision_transition", id=old, action="supersede", by=new, reason="Tools.")
    tool("change_decision", id=new, action="amend", title="Spaces, four of them")
    tool("link_knowledge", subject=new, target="lib", rel="governs")
    tool("retract_link", subject=new, target="lib", rel="governs", reason="Moved.")
    note = tool("capture_memory", content="The linter is slow", recall=["linter"])["id"]
    tool("retract_note", id=note, reason="Mended.")
    tool("record_observation", about="src", topic="size", text="It has one file.")
    tool("record_correction", tried="Used tabs", wrong_because="Tools differ", fix="Use spaces")
    skill = tool("create_skill", name="Format", body="Run the formatter.", recall=["format"])["id"]
    tool("skill_transition", id=skill, action="review", note="Read.")
    tool("skills id=ID", id=tool("skills")["skills"][0]["id"])
    task = tool("create_task", title="Reindent")["id"]
    tool("task_transition", id=task, action="submit")
    tool("record_handoff", **{"task": task, "from": "bot", "to": "helper", "brief": "Go on."})
    tool("next_actions", id=task)
    tool("guard", id=task, action="start")
    tool("guard", id=task, action="reopen")
    tool("focus")
    tool("resume")
    flag, successor = contradiction(shop, "index")
    tool("ruminate")
    tool("ruminate action=show", action="show", id=flag)
    tool("ruminate action=resolve", action="resolve", id=flag, by=successor, prediction="It holds")
    flag, _ = contradiction(shop, "parser")
    tool("ruminate action=dismiss", action="dismiss", id=flag, reason="Both hold.")
    tool("track_run", status="ok", summary="Tidied.")


def reading_tools(shop):
    tool = shop.tool
    for label in ("ADR-1", "ADR-3", "ADR-4", "ADR-6"):
        tool("read_record", id=label)
    for path in ("src/billing/a.py", "docs/guide.md", ".mnema/a"):
        tool("governing_rules", path=path)
        tool("rules_before_an_edit", path=path)
    tool("bootstrap")
    tool("premortem", plan="Edit an old migration")
    tool("search", term="migration tests cents docs totals", limit=100)
    tool("audit_timeline", id="ADR-1")
    tool("audit_refs", id="ADR-1")
    tool("audit_accountability")
    tool("audit_antipatterns")


def keys(shop):
    anchor = shop("key list")["anchor"]
    shop("key enroll", "--agent ci " + shop("key request", f"--anchor {anchor} --agent ci")["line"])
    shop("key backup")
    shop("key github", "author")
    shop("key sigstore", "author@example.com")
    shop.clone.run("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", "../ssh-key", code=0)
    shop("key ssh", "../ssh-key")
    shop.clone.commit()
    laptop = shop.cloned("laptop")
    laptop("key request", f"--anchor {anchor}")
    laptop("key request --withdraw", f"--anchor {anchor}")
    asked = laptop("key request", f"--anchor {anchor}")
    shop("key enroll", asked["line"])
    shop("key revoke", f"{asked['key']} --reason Sold")
    shop("key list")
    shop("backup create", "../shop.mnema-backup", env=PASSPHRASE)
    laptop("backup restore", "../shop.mnema-backup", env=PASSPHRASE)
    (spare,) = shop.clone.person.mnema_home.glob("identity/backup/*.key")
    replacement = shop.cloned("replacement")
    replacement("key restore", shlex.quote(str(spare)))
    replacement("key protect", env=PASSPHRASE)
    replacement("key unprotect", env=PASSPHRASE)


def stacks(shop):
    source = shop.clone.root.parent / "kit"
    hook = {"name": "lint", "event": "after-edit", "file": "hooks/lint.sh", "description": "Lints."}
    manifest = {"name": "kit", "version": "1", "description": "A kit.", "license": "MIT"}
    manifest |= {"author": {"name": "A publisher"}, "hooks": [hook]}
    files = {
        "stack.json": json.dumps(manifest),
        "LICENSE": "MIT",
        "hooks/lint.sh": "echo linted",
        "skills/review/SKILL.md": "---\nname: review\ndescription: Reviews.\n---\n",
        "agents/critic.md": "---\nname: critic\ndescription: Finds faults.\ntools: Read\n---\n",
        "decisions/dist.md": "---\ntitle: Leave dist alone\n"
        "guards: [{rel: refuses-a-write, target: dist}]\n---\nIt is built.\n",
    }

    def install(command, arguments):
        for path, said in files.items():
            Clone(source, shop.clone.person).write(path, said)
        digest = shop(command, f"{arguments} --dry-run")["digest"]
        return shop(command, f"{arguments} --expect {digest}")

    (proposal,) = install("stack add", "../kit")["decisions"]
    shop("decision accept", f"{proposal['recorded']['id']} --note Agreed")
    files["decisions/dist.md"] += "Every time.\n"
    entry = {key: manifest[key] for key in ("name", "version", "description")}
    digest = install("stack update", "kit ../kit")["digest"]
    entry |= {"link": "kit", "path": "kit", "digest": digest}
    (source.parent / "index.json").write_text(json.dumps({"stacks": [entry]}))
    shop("stack index", "..")
    with mock.patch("mnema.sdk.cli.at_terminal"), mock.patch("click.prompt", return_value="lint"):
        shop("stack enable", "kit lint")
    shop("stack list")
    shop("stack export", "kit ../exported-kit")
    shop.clone.write(".claude/skills/review/SKILL.md", "Edited.\n")
    shop("stack show", "kit")
    shop("stack diff", "kit", code=1)
    shop("stack check", code=1)
    shop("stack disable", "kit lint")
    shop("stack remove", "kit")


def model(shop):
    shop("model")
    # This runs with no network and without the model's libraries. tests/meaning has both.
    with mock.patch("mnema_meaning.manage.set_up"):
        shop("model install")
    shop("model remove")


def damage(shop):
    ours = shop.beside("damaged")
    theirs = Recorder(ours.clone.clone("second-init"), shop.results)
    for side in (ours, theirs):
        side("init", "-y")
        side("decision record", f"'Work in {side.clone.root.name}' Habit --accept Agreed")
        side.clone.commit()
    ours.clone.git("pull", "-q", "--no-rebase", "--no-edit", theirs.clone.root, "main")
    ours("tail relink")
    ours.clone.commit()
    for segment in ours.clone.segments():
        segment.write_bytes(segment.read_bytes().replace(b"Habit", b"Whims"))
    ours("verify", code=1)
    ours("status", code=None)
    ours("tail repair")
    ours("decision record", "Dropped 'By a reset.'")
    ours.clone.commit()
    ours.clone.git("reset", "-q", "--hard", "HEAD~")
    ours("tail restore")


def proofs_and_tails(shop):
    shop("prove", "ADR-1 --out ../adr-1.proof.json")
    shop("prove", "ADR-3")
    shop("prove --check", "../adr-1.proof.json")
    shop("export --format ocsf")
    hasty = shop.beside("hasty")
    hasty("init", "-y")
    hasty("record commit")
    hasty("decision record", "Mistaken 'In haste.' --refuses src --accept Agreed")
    hasty("record commit")
    tail = hasty("tail list")["tails"][0]["id"]
    hasty("tail prune", f"{tail} --reason Mistaken --yes")


def alone(shop):
    trial = shop.beside("trial")
    trial("init", "--private")
    trial("decision record", "Cents 'Floats drift.'")
    trial("init", "--share ADR-1")


def exposure(shop):
    leaky = shop.beside("leaky")
    leaky("init", "-y")
    (segment,) = leaky.clone.root.glob(".mnema/tails/*/0*.jsonl")
    append_unsigned_note(segment, f"Use {FAKE_TOKEN}")
    leaky("audit exposure")
    leaky.tool("audit_exposure")


def append_unsigned_note(segment, content):
    """Chain a note on to a tail by the format's rules, since mnema would refuse its text."""

    def canonical(value):
        return json.dumps(value, sort_keys=True, separators=(",", ":"))

    last = json.loads(segment.read_bytes().splitlines()[-1])
    event = {key: last["event"][key] for key in ("v", "at", "who", "signerFp")}
    event |= {"kind": "memory.captured", "subject": "leak", "payload": {"content": content}}
    tail, seq, previous = last["link"]["tail"], last["link"]["seq"] + 1, last["link"]["hash"]
    parts = ("mnema.entry.v1", canonical(event), tail, str(seq), previous, "linked")
    framed = b"".join(len(part).to_bytes(4) + part.encode() for part in parts)
    link = {"hash": hashlib.sha256(framed).hexdigest(), "prev": previous, "seq": seq, "tail": tail}
    with segment.open("ab") as file:
        file.write(canonical({"event": event, "link": link}).encode() + b"\n")


def stamps(shop):
    ours = shop.beside("stamped")
    ours("init", "-y")
    with timestampers.Calendar() as calendar:
        ours("witness stamp", f"--calendar {calendar.url}")
        calendar.mine()
        with mock.patch("mnema_witness.bitcoin.EASIEST_BITS", timestampers.EASY_BITS):
            ours("witness upgrade", f"--calendar {calendar.url} --explorer {calendar.url}")
            ours("verify", "--require witnessed")
    with mock.patch.multiple(
        "mnema_witness.sigstore_bundles", require_library=list, sign=lambda messages: [b"{}"]
    ):
        ours("witness sigstore")
    ours("verify --workspace", ".")


STEPS = (
    start,
    decisions,
    notes,
    learning,
    work,
    inheritance,
    history,
    reading,
    writing_tools,
    reading_tools,
    lapsed_guards,
    checks,
    renames,
    stacks,
    keys,
    model,
    damage,
    proofs_and_tails,
    alone,
    stamps,
    exposure,
)
