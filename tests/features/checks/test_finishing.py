"""An agent cannot finish while a check of its changes fails, and is never kept in a loop."""

from mnema.plugin import AfterCommand, AfterWrite, BeforeCommand, TurnEnd
from mnema_features.checks import finishing


def finish(project, text=None, again=False, path="src/a.py"):
    """End a turn, in which a file was written if there is a `text`."""
    if text is not None:
        project.write(path, text)
        project.ask(AfterWrite((path,)))
    return project.ask(TurnEnd(again))


def test_a_check_runs_only_after_its_paths_changed(checked, runs):
    assert not any(finish(checked))
    assert not any(finish(checked, "BAD", path="docs/a.md"))
    assert runs() == 0

    assert not any(finish(checked, "x = 2\n"))
    checked.commit()
    assert not any(finish(checked, "x = 2\n"))
    assert runs() == 1


def test_it_is_sent_back_once_for_each_distinct_failure(checked):
    assert (
        "exit code 1. The end of its output:\n> src/a.py:BAD one"
        in finish(checked, "BAD one").reason
    )
    assert "> src/a.py:BAD two" in finish(checked, "BAD two", again=True).reason

    for text in ("BAD two\nx = 3\n", None):
        let_go = finish(checked, text, again=True)
        assert (let_go.verdict, "still fails" in let_go.warning) == (None, True)
    assert not any(finish(checked, "x = 1\n", again=True))
    assert finish(checked, "BAD two").verdict == "refuse"


def test_a_failure_is_new_after_any_pass(checked):
    assert finish(checked, "BAD").verdict == "refuse"
    checked.write("src/a.py", "x = 1\n")
    checked.mnema("check", "run")

    assert finish(checked, "BAD").verdict == "refuse"


def test_a_files_mode_is_part_of_its_content(checked, runs):
    finish(checked, "x = 2\n")
    (checked / "src/a.py").chmod(0o755)
    finish(checked, "x = 2\n")

    assert runs() == 2


def test_failures_that_always_differ_end_too(checked):
    verdicts = [finish(checked, f"BAD {name}", name != "a").verdict for name in "abcdefg"]

    assert verdicts == ["refuse"] * finishing.MAX_SENT_BACK + [None, None]


def test_a_timing_does_not_make_a_failure_distinct(checked):
    assert finish(checked, "BAD in 0.12s").verdict == "refuse"
    assert finish(checked, "BAD in 0.31s", again=True).verdict is None


def test_a_shell_commands_change_counts(checked):
    command = "echo BAD > src/b.py"
    checked.ask(BeforeCommand(command))
    checked.run("bash", "-c", command)
    checked.ask(AfterCommand(command))

    assert finish(checked).verdict == "refuse"
    assert checked.git("status", "--porcelain") == "?? src/b.py"


def test_an_untrusted_check_is_skipped_and_reported(checked, teammate, runs):
    theirs = checked.clone("theirs", teammate)

    for text in ("BAD", "BAD again"):
        reply = finish(theirs, text)
        assert (reply.verdict, "`mnema check trust ADR-1`" in reply.warning) == (None, True)
    assert runs() == 0

    theirs.mnema("check", "trust", "ADR-1")
    assert finish(theirs, "BAD").verdict == "refuse"


def test_a_slow_check_is_left_to_the_command_and_remembered_by_content(checked, runs, monkeypatch):
    monkeypatch.setattr(finishing, "BUDGET", 0.5)
    monkeypatch.setattr(finishing, "SLOW", 0.1)
    slow = "echo run >> ../runs; test -e ../go || sleep 60; sleep 0.1"
    checked.mnema("check", "declare", "ADR-1", "--on", "src", "--", "sh", "-c", slow)

    assert "run `mnema check run ADR-1` now" in finish(checked, "x = 2\n").reason
    assert "has not been run" in finish(checked, again=True).warning
    checked.write("../go")
    checked.mnema("check", "run", env={"CLAUDECODE": "1"})
    done = runs()

    assert not any(finish(checked, "x = 2\n"))
    assert finish(checked, "x = 3\n").verdict == "refuse"
    assert not any(finish(checked, "x = 2\n", again=True))
    assert runs() == done
