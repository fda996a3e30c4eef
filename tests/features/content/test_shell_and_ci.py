"""What a command adds is caught after it, at the turn's end, and at the pull request."""

import json

from mnema.plugin import AfterCommand, AfterWrite, BeforeCommand, PromptSubmitted, TurnEnd
from mnema_features.post_check import post_check, turn

ADD = "echo 'let b = process.env.NEW;' >> src/old.ts"


def run(project, command):
    assert project.ask(BeforeCommand(command)).verdict is None
    project.run("bash", "-c", command, code=0)
    return project.ask(AfterCommand(command)).text


def test_the_agent_is_told_and_then_sent_back_once(shop):
    assert "- src/old.ts: line 4 adds `process.env` in `let b" in run(shop, ADD)

    assert "src/old.ts: line 4" in shop.ask(TurnEnd()).reason
    let_go = shop.ask(TurnEnd(again=True))
    assert (let_go.verdict, "still in src/old.ts" in let_go.warning) == (None, True)
    assert not any(shop.ask(TurnEnd()))


def test_what_is_mended_or_approved_lets_the_turn_end(shop):
    run(shop, ADD)
    run(shop, "sed -i /NEW/d src/old.ts")
    assert not any(shop.ask(TurnEnd()))

    run(shop, ADD)
    shop.mnema("approve", "src/old.ts")
    assert not any(shop.ask(TurnEnd()))


def test_what_was_there_before_is_not_blamed(shop):
    shop.write("src/draft.ts", "process.env.DRAFT\n")
    shop.git("switch", "-qc", "other")
    shop.write("src/theirs.ts", "process.env.THEIRS\n")
    shop.git("add", "src/theirs.ts")
    shop.git("commit", "-qm", "Theirs")
    shop.git("switch", "-q", "main")

    for command in (
        "sed -i 's/^/  /' src/old.ts src/draft.ts bare.py",
        "mv src/old.ts src/moved.ts && git mv bare.py moved.py",
        "git merge -q other && sed -i 's/^/  /' src/theirs.ts",
    ):
        assert "breaks a rule" not in run(shop, command), command
    assert shop.ask(TurnEnd()).verdict is None


def test_undoing_an_edit_or_renaming_in_two_steps_is_not_blamed(shop):
    for command in ("sed -i /OLD/d src/old.ts", "rm bare.py", "git restore src/old.ts bare.py"):
        assert "breaks a rule" not in run(shop, command)
    assert "breaks a rule" in run(shop, "cp src/old.ts src/new.ts")
    run(shop, "rm src/old.ts")

    assert not any(shop.ask(TurnEnd()))


def test_what_the_person_agreed_to_at_the_gate_is_not_blamed(shop):
    run(shop, "sleep 0")
    shop.write("src/a.ts", "console.log(1)\n")
    shop.ask(AfterWrite(("src/a.ts",)))
    run(shop, "echo 'let a;' >> src/a.ts")

    assert not any(shop.ask(TurnEnd()))


def test_files_past_a_commands_limit_are_judged_at_the_turns_end(shop, monkeypatch):
    monkeypatch.setattr(post_check, "MAX_JUDGED", 1)
    run(shop, "touch src/a.ts; echo process.env > src/z.ts")
    assert "src/z.ts" in shop.ask(TurnEnd()).reason

    monkeypatch.setattr(turn, "MAX_JUDGED", 1)
    shop.ask(PromptSubmitted("Go on."))
    run(shop, "touch src/b.ts src/c.ts")
    assert "too many files" in shop.ask(TurnEnd()).warning


def test_a_commit_or_an_uncommitted_file_hides_nothing(shop):
    shop.write("src/draft.ts", "process.env.DRAFT\n")

    assert "src/draft.ts: line 2" in run(shop, "echo process.env.B >> src/draft.ts")
    assert "src/old.ts: line 4" in run(shop, f"{ADD} && git commit -qam Work")
    assert "new.py: it lacks" in run(shop, "echo x > new.py")


def test_a_write_after_its_command_returned_is_caught_at_the_turns_end(shop):
    run(shop, "echo 'let c;' >> src/old.ts")
    shop.run("bash", "-c", ADD)
    assert shop.ask(TurnEnd()).verdict == "refuse"
    shop.ask(PromptSubmitted("Go on."))

    run(shop, "sleep 0")
    shop.write("src/the persons.ts", "process.env.A")
    shop.ask(PromptSubmitted("Go on."))
    assert shop.ask(TurnEnd()).verdict is None


def test_ci_gives_file_and_line_in_every_form(shop):
    shop.git("mv", "src/old.ts", "src/moved.ts")
    shop.write("src/a,b.ts", "let a;\nlet b = process.env['100%'];\n")
    shop.write("new.py", "x = 1\n")
    shop.commit()
    ci = "ci", "--base", "HEAD~"

    found = shop.json(*ci, code=1)["findings"]
    assert [(f["code"], f["path"], f["line"], f["rule"]) for f in found] == [
        ("content", "new.py", 1, "ADR-3"),
        ("content", "src/a,b.ts", 2, "ADR-1"),
    ]
    printed = shop.mnema(*ci, code=1, env={"GITHUB_ACTIONS": "true"}).out
    assert "::error file=src/a%2Cb.ts,line=2,title=mnema%3A ADR-1::src/a,b.ts: line 2" in printed
    assert "100%25" in printed
    assert "::" not in shop.mnema(*ci, "--sarif", "../out.sarif", code=1).out
    sarif = shop.mnema(*ci, "--sarif", code=1).json
    assert sarif == json.loads((shop / "../out.sarif").read_text())
    result = sarif["runs"][0]["results"][1]
    assert (sarif["version"], result["ruleId"], result["level"]) == ("2.1.0", "ADR-1", "error")
    assert result["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "src/a%2Cb.ts"},
        "region": {"startLine": 2},
    }
    shop.mnema(*ci, "--approved-by", "Reviewer")


def test_ci_names_a_file_that_is_too_large_to_judge(shop):
    shop.write("src/big.ts", " " * (4 << 20) + "process.env")
    shop.git("rm", "-q", "src/old.ts")
    shop.commit()

    found = shop.json("ci", "--base", "HEAD~")["findings"]

    assert {(finding["code"], finding["path"]) for finding in found} == {("not-read", "src/big.ts")}


def test_ci_holds_a_change_to_the_rule_that_it_widens(shop):
    rule = "--rel", "refuses-content", "--example", "process.env", "--in", "src/**"
    shop.mnema("link", "ADR-1", "process\\.env", *rule, "--except", "src/a.ts")
    shop.write("src/a.ts", "process.env.A\n")
    shop.commit()

    found = shop.json("ci", "--base", "HEAD~", code=1)["findings"]

    assert [finding["code"] for finding in found] == ["unlinked", "content"]
