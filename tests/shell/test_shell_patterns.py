import os

import pytest

from mnema.errors import MnemaError
from mnema.shell import check, matches, read


def matched(pattern, command):
    return any(matches(pattern, run) for run in read(command, os.getcwd()).runs)


@pytest.mark.parametrize(
    ("pattern", "command"),
    [
        ("git push --force", "git -C x push origin main --force"),
        ("git push --force", "git --no-pager -c a=b push -uf origin main"),
        ("git push --force", "git push origin +main"),
        ("git push main", "git push origin main"),
        ("git clean -fd", "git clean --force -xd"),
        ("git commit --no-verify", "git commit -nm wip"),
        ("rm -rf", "rm -r -f a"),
        ("rm -rf", "sudo /bin/rm a -fR"),
        ("rm -rf", "rm --recursive --force a"),
        ("rm -rf build", "rm -rf dist build"),
        ("npm publish", "npm -w web --loglevel silent publish"),
        ("npm publish --tag", "npm publish --tag=next"),
        ("kubectl delete --namespace=prod", "kubectl --namespace prod delete pod a"),
        ("terraform apply -auto-approve", "terraform -chdir=a apply --auto-approve"),
        ("pip install", "python -m pip install a"),
    ],
)
def test_a_pattern_matches(pattern, command):
    assert matched(pattern, command)


@pytest.mark.parametrize(
    ("pattern", "command"),
    [
        ("git push --force", 'git commit -m "push --force"'),
        ("git push --force", "echo git push --force"),
        ("git push --force", "git log --grep push --force"),
        ("git push --force", "git push --force-with-lease"),
        ("git push --force", "git push -- --force"),
        ("git push", "git stash push"),
        ("git push", "git -C push status"),
        ("git push origin main", "git push main origin"),
        ("git commit -n", "git commit -mnothing"),
        ("rm -rf", "rm -r a"),
        ("npm publish", "npm run publish"),
        ("npm publish", "npm --silent run publish"),
        ("npm publish --tag=latest", "npm publish --tag=next"),
        ("make --force", "make -f a"),
        ("find -delete", "find . -depth -links 1"),
        ("ls | wc", "ls"),
    ],
)
def test_a_pattern_does_not_match(pattern, command):
    assert not matched(pattern, command)


@pytest.mark.parametrize(
    ("pattern", "normal"),
    [
        ("  /usr/bin/git   'push' --force\n", "git push --force"),
        ('psql -c "drop table"', "psql -c 'drop table'"),
        ('echo "it\'s"', "echo 'it'\\''s'"),
    ],
)
def test_check_normalises(pattern, normal):
    assert check(pattern) == check(normal) == normal


@pytest.mark.parametrize(
    "pattern",
    ["", "a | b", "a; b", "a\nb", "a &", "a > b", "a $b", "a $(b)", "(a)", "a 'b", "A=1 b", "-f"],
)
def test_check_refuses_anything_but_one_simple_command(pattern):
    with pytest.raises(MnemaError, match="not one simple command"):
        check(pattern)
