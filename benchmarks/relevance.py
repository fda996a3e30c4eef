"""Precision and recall on the model-labelled sets in benchmarks/recall/."""

import json
import os
import tempfile
from pathlib import Path

from bench import table
from mnema.project.actor import Actor
from mnema.project.project import Project
from mnema.sdk import installed_plugins
from mnema_features.notes.notes import add_memory
from mnema_features.recall.cues import Cues
from mnema_features.recall.preview import preview
from mnema_features.setup.init import init

DATA = Path(__file__).parent / "recall"
SETS = ("everyday", "hard")


def lines(name: str) -> list[dict]:
    return [json.loads(line) for line in (DATA / name).read_text(encoding="utf-8").splitlines()]


def answers(notes: list[dict], prompts: list[dict]) -> list[set[str]]:
    with tempfile.TemporaryDirectory() as folder:
        os.environ["MNEMA_HOME"], root = f"{folder}/home", os.path.realpath(folder)
        init(root, Actor())
        with Project(root, installed_plugins()) as project:
            ids = {
                add_memory(project, Actor(), e["text"], Cues(e["recall"]), project.root).id: e["id"]
                for e in notes
            }
            return [{ids[hit.id] for hit in preview(project, e["prompt"]).results} for e in prompts]


def scores(set_name: str) -> dict[str, list[str]]:
    notes, prompts = lines(f"{set_name}/notes.jsonl"), lines(f"{set_name}/prompts.jsonl")
    pairs = list(zip(answers(notes, prompts), (set(e["relevant"]) for e in prompts), strict=True))
    rows = {}
    for name, cued in (("with cues", {True}), ("without", {False}), ("all", {True, False})):
        own = {each["id"] for each in notes if bool(each["recall"]) in cued}
        right = sum(len(got & wanted & own) for got, wanted in pairs)
        sent, due = (sum(len(each & own) for each in side) for side in zip(*pairs, strict=True))
        quiet = [not got & own for got, wanted in pairs if not wanted]
        shares = right / max(sent, 1), right / due, sum(quiet) / len(quiet)
        rows[f"{set_name.capitalize()}, {name} ({len(own)})"] = [f"{each:.2f}" for each in shares]
    return rows


def main() -> None:
    rows = {name: cells for each in SETS for name, cells in scores(each).items()}
    table(["Precision", "Recall", "Silent when nothing is relevant"], rows)
