"""Each fix that `doctor` prints, run by a second person in a subfolder while labels clash."""

import re

import pytest

from mnema.sdk import Actor, Project, Terms, Transaction, installed_plugins
from workshop import SCRIPTS

ABOUT_THE_RECORD = {
    *("renamed", "address", "terms", "pattern", "check", "switch", "label", "lapsed"),
    *("instructions", "formatter", "uncommitted"),
}


def fixes(clone):
    found = clone.json("doctor", cwd="docs", code=None)["findings"]
    own = (row for row in found if row["about"] == "record" and row["level"] != "ok")
    return [(row["check"], row["fix"]) for row in own]


def follow(clone, fix):
    """Run a fix in a shell. Of several commands, take the last that needs nothing filled in."""
    *_, command = (one for one in re.findall("`(.*?)`", fix) or [fix] if "NEW" not in one)
    env = {"PATH": f"{SCRIPTS}:/usr/bin:/bin", "GIT_EDITOR": "echo Mended >"}
    done = clone.run("sh", "-c", command, cwd="docs", env=env)
    assert done.code == 0, (command, done)
    return done.out


@pytest.fixture
def mate(project, teammate):
    for path in ("docs/src/guide.md", "src/main.py", "billing/invoice.py"):
        project.write(path, f"{path}\n")
    project.commit()
    return project.clone("mate", teammate)


def test_every_fix_mends_what_it_is_printed_for(project, mate):
    id = project.decide("Cents", "--refuses", "billing", "--asks", "./-gone  for good")
    project.mnema("check", "declare", id, "--", "git", "version")
    with Project(str(project.root), installed_plugins()) as own, Transaction(own, Actor()) as act:
        act.link("public", id, "refuses-a-write-narrowed", '{"target": "src", "later": true}')
        act.link("public", id, "refuses-content", Terms("-x", ("src",), example="y").dumps())
    old = project.decide("Drafts are frozen", "--refuses", "src")
    project.commit()
    project.git("branch", "ending")
    project.mnema("link", old, "docs", "--rel", "refuses-a-write")
    project.mnema("switch", "off", "edit-asks-a-person")
    project.mnema("instructions", "--remove")
    project.git("mv", "billing", "src/pay")
    project.write(".mnema/.gitattributes")
    project.commit()
    project.git("switch", "-q", "ending")
    project.mnema("decision", "supersede", old, project.decide("Drafts are free"), "--reason=Yes")
    project.commit()
    project.git("switch", "-q", "main")
    project.git("merge", "-q", "--no-edit", "ending")
    mate.decide("Use a queue")
    mate.mnema("switch", "off", "edit-asks-a-person", "--scope", "private")
    mate.git("pull", "-q", "--no-rebase", "origin", "main")

    printed = fixes(mate)

    assert {check for check, _ in printed} == ABOUT_THE_RECORD
    for _, fix in sorted(printed, key=lambda row: (row[0] == "uncommitted", row[0] == "label")):
        follow(mate, fix)
    assert fixes(mate) == []


def test_the_fix_for_an_ignored_record_names_the_line(mate):
    mate.write(".gitignore", ".mnema\n")
    mate.decide("Cents")

    [fix] = (fix for check, fix in fixes(mate) if check == "git")

    assert ".gitignore:1:.mnema" in follow(mate, fix)


def test_only_a_person_retracts_a_link_for_everyone(project, mate):
    project.decide("Plain words", "--governs", "docs")
    project.commit()
    mate.git("pull", "-q")
    unlink = "unlink", "ADR-1", "docs", "--rel", "governs", "--reason", "Gone."

    refusal = mate.mnema(*unlink, code=1).err

    for way in ("unlink --everyone ADR-1 docs", "readdress OLD NEW", "retire ADR-1 --reason WHY"):
        assert way in refusal
    assert "a person's act" in mate.mnema(*unlink, "--everyone", "--which", "bot", code=1).err
    assert mate.before_command(f"mnema {' '.join(unlink)} --everyone").decision == "deny"
    mate.mnema(*unlink, "--everyone")
    assert mate.verdict("docs/a.md") == "none"
