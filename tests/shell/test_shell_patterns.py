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
        ("git push origin release", "git push origin HEAD:release"),
        ("git push origin release", "git push origin fix:refs/heads/release"),
        ("git push origin release", "git push origin +refs/heads/release"),
        ("git push origin v1", "git push origin refs/tags/v1"),
        ("git push --delete", "git push origin :release"),
        ("pip install", "pip3 install left-pad"),
        ("pip install", "pip3.12 --proxy p install left-pad"),
        ("python3 setup.py", "python3.11 setup.py build"),
        ("clang-format", "clang-format-15 a.c"),
        ("npx prettier", "npx prettier@latest ."),
        ("npx @biomejs/biome", "npx -y @biomejs/biome@1.9 check"),
        ("npx prettier@2", "npx prettier@2 ."),
        ("pip install requests", "pip install 'requests[socks]>=2'"),
        ("npm install", "npm i left-pad"),
        ("cargo build --release", "cargo b -r"),
        ("yarn test", "yarn --cwd web test"),
        ("yarn add", "yarn workspace web add left-pad"),
        ("yarn publish", "yarn npm publish"),
        ("composer update", "composer global update"),
        ("rm -rf", "rm -rf a --dry-run"),
        ("cargo publish --dry-run", "cargo publish --dry-run"),
        ("npm publish", "npm publish --dry-run=false"),
        ("npm publish", "npm publish --dry-run false"),
        ("kubectl delete", "kubectl delete pod a --dry-run=none"),
        ("git push", "git push --dry-run --no-dry-run"),
        ("git commit", "git commit -m --help"),
        ("git commit --no-verify", "git commit -n -m tidy"),
        ("docker run", "docker run -h box image tool --help"),
        ("psql", "psql -h prod"),
        ("sudo", "sudo tool --dry-run"),
        ("make test", "make -j4 lint test"),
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
        ("git push origin release", "git push origin release:other"),
        ("git push origin release", "git push origin HEAD:release-notes"),
        ("pip install", "pipx install a"),
        ("python2", "python3 a.py"),
        ("cargo publish", "cargo publish --dry-run"),
        ("cargo publish", "cargo publish --help"),
        ("cargo publish", "cargo publish -h"),
        ("cargo publish", "cargo help publish"),
        ("git push --force", "git push -nf"),
        ("git clean -fd", "git clean -fd --dry-run"),
        ("kubectl delete", "kubectl delete pod a --dry-run=client"),
        ("terraform apply", "terraform apply -help"),
        ("make deploy", "make -n deploy"),
        ("pip", "pip --version"),
        ("git commit --no-verify", "git commit -unormal -m tidy"),
        ("git commit --no-verify", "git commit -Sanna -m tidy"),
        ("git checkout -f", "git checkout -bfix"),
        ("pytest -x", "pytest -kexport"),
        ("tool -f", "tool -o/tmp/file"),
        ("yarn test", "yarn run test"),
        ("yarn test", "yarn add -D test"),
        ("yarn test", "yarn workspace web run test"),
        ("bun test", "bun run test"),
        ("npx prettier", "npx eslint prettier"),
        ("npx prettier@2", "npx prettier@3 ."),
    ],
)
def test_a_pattern_does_not_match(pattern, command):
    assert not matched(pattern, command)


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("git add .", True),
        ("git -C web add .", True),
        ("git add . docs", False),
        ("git add --patch .", False),
    ],
)
def test_an_exact_pattern_matches_nothing_longer(command, expected):
    [run] = read(command, os.getcwd()).runs
    assert matches("git add .", run, exact=True) == expected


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
