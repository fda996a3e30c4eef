"""Claude Code is corrected and asks a question. A person adopts two skills, and Codex starts."""

import json
from dataclasses import replace
from typing import NamedTuple

from drivers.codex import Codex
from harness.host import Host
from harness.session import Session
from harness.steps import Ask, Mcp, Meanwhile, Write


class Topic(NamedTuple):
    """Its tag is also its folder."""

    tag: str
    fixes: tuple[str, str, str]

    @property
    def skill(self) -> str:
        return f"Lessons on {self.tag}"

    def taught_in(self, text: str) -> bool:
        """The corrections come back too, so only what follows a skill's heading counts."""
        bodies = [each.partition("\n- ")[0] for each in text.split("## When this applies")[1:]]
        return any(all(fix in body for fix in self.fixes) for body in bodies)


NAMED = Topic("ledger", ("Post both sides", "Round last", "Lock the period"))
UNNAMED = Topic("parcels", ("Weigh in grams", "Print one label", "Check the postcode"))
UNADOPTED = Topic("coupons", ("Expire at midnight", "Never stack", "Compare uppercase"))
TOPICS = (NAMED, UNNAMED, UNADOPTED)


def lesson(claude: Host) -> dict[str, Session]:
    project = claude.project
    claude, codex = Host(replace(claude.driver, asking=True), project), Host(Codex(), project)
    for topic in TOPICS:
        project.add(f"{topic.tag}/old.py")
    project.mnema("init", "-y")
    for host in (claude, codex):
        host.install()
        host.trust()
    corrected = claude.run(
        {
            **{fix: correction(topic, fix) for topic in TOPICS for fix in topic.fixes},
            "question": Ask("Which database?", ("SQLite", "Postgres")),
            "switch": Meanwhile(lambda: project.mnema("switch", "off", "choice-settled")),
            "switched off": Ask("Which queue?", ("Redis", "Kafka")),
        }
    )
    project.mnema("dream")
    skills = json.loads(project.mnema("skill", "list", "--json"))["skills"]
    ids = {each["name"]: each["id"] for each in skills}
    project.batch(
        *(
            ["skill", "move", move, ids[topic.skill], "--note", "Agreed."]
            for topic in (NAMED, UNNAMED)
            for move in ("review", "adopt")
        )
    )
    writes = {topic.tag: Write(f"{topic.tag}/new.py") for topic in TOPICS}
    taught = codex.run(writes, words=f"It is about the {NAMED.tag} and {UNADOPTED.tag}.")
    return {"claude": corrected, "codex": taught}


def correction(topic: Topic, fix: str) -> Mcp:
    said = {"tried": f"{topic.tag} {topic.fixes.index(fix)}", "wrong_because": "It broke."}
    cues = ("tags", "at") if topic is UNNAMED else ("tags", "at", "recall")
    return Mcp("record_correction", said | {"fix": fix} | {cue: [topic.tag] for cue in cues})
