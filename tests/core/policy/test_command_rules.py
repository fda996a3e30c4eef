"""Which runs break a rule on commands, and which are a path's generator."""

import pytest

from mnema import shell
from mnema.model.terms import Terms
from mnema.policy import command_rules

MAIN = Terms("git push origin main")
PUSH = Terms("git push", excepted=("git push --dry-run", "make release"))
WIP = Terms("git commit", matching="WIP")
BREAKING = [
    (MAIN, "git push", True),
    (MAIN, "git push -f", True),
    (MAIN, "git push origin", True),
    (MAIN, "git push -u origin", True),
    (MAIN, "git push origin @", True),
    (MAIN, "git push origin fix", False),
    (MAIN, "git push fork", False),
    (MAIN, "git push --tags", False),
    (MAIN, "git status; git push", True),
    (MAIN, "make checkout; bzr switch; git push", True),
    (MAIN, "git checkout fix; git push", False),
    (Terms("git pull origin main"), "git pull", False),
    (Terms("git tag origin main"), "git tag", False),
    (Terms("docker push origin"), "docker push", False),
    (Terms("hg push origin"), "hg push", False),
    (PUSH, "git push --dry-run", False),
    (PUSH, "git push --dry-run; git push", True),
    (WIP, "git commit -m Done", False),
    (WIP, "git commit -m Done; git commit -m WIP", True),
    (WIP, "git commit -F draft", True),
    (WIP, "git commit --file=draft", True),
    (WIP, "git commit draft", False),
    (WIP, "echo WIP; git commit -m Done", False),
    (WIP, "echo WIP > other; git commit -F other", True),
    (WIP, "git commit -F other; echo WIP", False),
    (WIP, "echo WIP; git commit -F - <<< Done", False),
    (WIP, "echo WIP; git commit -F other <<< Done", True),
    (WIP, "echo WIP | sort | git commit -F -", True),
    (WIP, 'git commit -m "$(echo WIP | sort)"', True),
    (Terms("git commit", matching="("), "git commit -m '('", False),
]


def test_what_breaks_a_rule(repo):
    repo.write("draft", "WIP\n")

    def breaks(terms, command):
        return bool(command_rules.breaking(terms, shell.read(command, str(repo.root)).runs))

    assert [(terms, command, breaks(terms, command)) for terms, command, _ in BREAKING] == BREAKING


def test_outside_a_repository_no_branch_is_implied(tmp_path):
    assert command_rules.breaking(MAIN, shell.read("git push", str(tmp_path)).runs) is None


@pytest.mark.parametrize(
    ("command", "among_others", "alone"),
    [
        ("uv lock", True, True),
        ("cd a; sudo uv lock | tee b", True, True),
        ("uv lock; sed -i s/a/b/ uv.lock", True, False),
        ("cd a", False, False),
    ],
)
def test_a_generator_runs_alone_or_among_others(tmp_path, command, among_others, alone):
    terms, runs = Terms("a", generated_by=("uv lock",)), shell.read(command, str(tmp_path)).runs

    assert command_rules.generates(terms, runs) == among_others
    assert command_rules.generates(terms, runs, alone=True) == alone
