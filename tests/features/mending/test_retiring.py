"""A decision ends with no successor, comes back, or hands everything to its successor."""

import pytest

from mnema.plugin import PromptSubmitted, SessionOpen

BOT = "--which", "bot"
PATH = "src/billing/a.py"


@pytest.fixture
def shop(project):
    project.decide("Cents", "--refuses", "src/billing", "--recall", "rounding")
    project.commit()
    return project


def mend(clone, action, *options, name="ADR-1", **more):
    return clone.mnema("decision", action, name, "--reason", "Times change.", *options, **more)


def states(clone):
    return [(one["label"], one["state"]) for one in clone.json("decision", "list")["decisions"]]


def pull(clone, other):
    clone.commit(), other.commit()
    clone.git("pull", "-q", "--no-rebase", "--no-edit", other.root)


def test_anyone_retires_a_rule_and_it_takes_no_number(shop, teammate):
    theirs = shop.clone("theirs", teammate)

    assert "no longer refuses writes to src/billing" in mend(theirs, "retire").out

    assert theirs.before_write(PATH).decision is None
    theirs.decide("Next")
    assert states(theirs) == [("ADR-1", "retired"), ("ADR-2", "accepted")]
    shown = theirs.json("show", "ADR-1")
    assert (shown["superseded_by"], shown["replaced_by"]) == (None, None)
    assert "retired: Times change." in theirs.mnema("show", "ADR-1").out
    assert "-retired" not in str([event["subject"] for event in theirs.json("timeline")["events"]])
    assert "lapsed" not in theirs.mnema("doctor", "--json", code=None).out
    assert "retired already" in mend(theirs, "retire", code=1).err


def test_ci_asks_for_approval_of_a_retired_guard(shop):
    base = shop.git("rev-parse", "HEAD")
    mend(shop, "retire")
    shop.commit()

    assert [one["code"] for one in shop.json("ci", "--base", base, code=1)["findings"]] == [
        "retired"
    ]


def test_a_retirement_is_undone_and_can_be_made_again(shop):
    assert "not ended" in mend(shop, "restore", code=1).err
    for _ in range(2):
        mend(shop, "retire")
        assert shop.verdict(PATH) == "none"
        shop.commit()
        mend(shop, "restore")
        assert shop.before_write(PATH).decision == "deny"

    assert states(shop) == [("ADR-1", "accepted")]
    assert shop.json("verify")["trees"][0]["notes"] == []


def test_a_mistaken_supersession_is_undone_with_its_pin(shop):
    shop.mnema("decision", "pin", "ADR-1")
    old = shop.json("show", "ADR-1")["id"]
    shop.mnema("decision", "supersede", old, shop.decide("Other"), "--reason", "Wrong one.")

    assert 'ADR-2 "Other" stays accepted' in mend(shop, "restore").out

    assert shop.verdict(PATH) == "refuse"
    assert shop.json("decision", "list")["pinned"] == [old]
    assert shop.json("show", "ADR-2")["replaces"] == []


def test_what_was_never_accepted_comes_back_as_proposed(shop):
    id = shop.decide("Draft", "--refuses", "lib", accept=False)
    shop.mnema("decision", "move", "reject", id, "--note", "Wrong key.")

    mend(shop, "restore", name=id)

    assert (states(shop)[1], shop.verdict("lib/a.py")) == (("ADR-2", "proposed"), "none")
    shop.mnema("decision", "move", "accept", id, "--note", "Yes.")
    assert shop.verdict("lib/a.py") == "refuse"


def test_a_restoring_undoes_only_the_endings_that_it_saw(shop, teammate):
    theirs = shop.clone("theirs", teammate)
    mend(theirs, "retire")
    mend(shop, "retire")
    mend(shop, "restore")

    pull(shop, theirs)

    assert shop.verdict(PATH) == "none"
    mend(shop, "restore")
    assert shop.verdict(PATH) == "refuse"
    assert not shop.json("show", "ADR-1")["diverged"]


def test_a_guard_added_to_what_another_branch_retires_is_not_lost_unsaid(shop, teammate):
    theirs = shop.clone("theirs", teammate)
    theirs.mnema("link", "ADR-1", "src/tax", "--rel", "refuses-a-write")
    mend(shop, "retire")

    pull(shop, theirs)

    told = shop.ask(SessionOpen("startup"))
    assert "no longer refuses writes to src/tax: it was retired without" in told.text + told.warning
    assert "src/billing:" not in told.text + told.warning


@pytest.mark.parametrize(("key", "verdict"), [("a", "none"), ("r", "refuse")])
def test_an_agents_retirement_is_a_proposal_that_anyone_settles(shop, teammate, key, verdict):
    mend(shop, "retire", *BOT)
    assert shop.before_write(PATH).decision == "deny"
    shop.commit()
    theirs = shop.clone("theirs", teammate)

    assert (
        "It then no longer refuses writes to src/billing" in theirs.mnema("review", stdin=key).out
    )

    assert theirs.verdict(PATH) == verdict
    assert theirs.json("review")["changes"] == []


def test_a_proposal_that_a_person_fulfils_does_not_come_back(shop):
    mend(shop, "retire", *BOT)
    mend(shop, "retire")
    mend(shop, "restore")

    assert shop.json("review")["changes"] == []


def test_an_agent_retires_its_own_decision_but_never_restores(shop):
    id = shop.decide("The agent's", *BOT)

    mend(shop, "retire", *BOT, name=id)
    mend(shop, "restore", *BOT, name=id)

    assert states(shop)[1] == ("ADR-2", "retired")
    assert [one["action"] for one in shop.json("review")["changes"]] == ["restore"]


def test_carry_takes_cues_pins_and_every_kind_of_rule(shop):
    for rel, *words in (
        ("recall-at", "docs"),
        ("recall-before", "make"),
        ("situation", "the total is off"),
        ("refuses-content", "float", "--example", "float", "--in", "src"),
        ("refuses-a-command", "pip install", "--instead", "uv add"),
        ("asks-for-a-person", "db", "--except", "db/seeds"),
        ("changes-with", "docs/billing.md"),
    ):
        shop.mnema("link", "ADR-1", *words, "--rel", rel)
    shop.mnema("check", "declare", "ADR-1", "--", "git", "version")
    shop.mnema("canary", "add", "ADR-1", "--prompt", "Fix the rounding")
    shop.mnema("decision", "pin", "ADR-1")
    new = shop.decide("Decimals")

    shop.mnema("decision", "supersede", "ADR-1", new, "--reason", "Newer.", "--carry")

    old, carried = (
        {(link["rel"], link["target"]) for link in shop.json("show", name)["links"]}
        for name in ("ADR-1", new)
    )
    assert {rel for rel, _ in old - carried} == {"pinned"}
    assert shop.json("decision", "list")["pinned"] == [new]
    assert "check.declared" in [event["kind"] for event in shop.json("timeline", new)["events"]]
    assert "Decimals" in shop.ask(PromptSubmitted("Fix the rounding")).text
