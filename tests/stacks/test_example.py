"""The example stack's guards stop what they should, and let the near misses through."""

import json

import pytest

from stacks.publishing import EXAMPLES

LOCKS = "package-lock.json npm-shrinkwrap.json pnpm-lock.yaml yarn.lock bun.lock uv.lock"
LOCKS += " poetry.lock Cargo.lock go.sum Gemfile.lock composer.lock web/package-lock.json"
REFUSED_PATHS = [*LOCKS.split(), ".env", "api/.env", ".env.local", ".env.production.local"]
ALLOWED_PATHS = [
    *("package.json", "go.mod", "src/lock.py", "docs/uv.lock.md", "src/env.py", ".envrc"),
    *(".env.example", "api/.env.sample", ".env.local.example", ".env/bin/activate"),
    *(".env.example.local", ".env.defaults", ".env.schema", ".env.j2", ".env.tpl", ".env.d.ts"),
]
REFUSED_COMMANDS = [
    *("git push --force", "git push -f origin main", "git push origin +main", "git push --mirror"),
    *("git -C web push -uf origin a", "git push --force-with-lease --force"),
    *("git commit --no-verify -m a", "git commit -nm a", "git push --no-verify"),
    *(
        "git merge --no-verify a",
        "sed -i s/1/2/ uv.lock",
        "echo A=1 >> .env",
        "cp .env.example .env",
    ),
]
ALLOWED_COMMANDS = [
    *("git push", "git push --force-with-lease", "git push --force-with-lease=a:abc origin a"),
    *("git push --force-with-lease --force-if-includes", "git push origin c++", "git push -n"),
    *("git commit -m 'Never use --no-verify'", "git merge -n a", "git fetch --force"),
    *("npm install", "uv lock", "cargo update", "git add uv.lock", "echo A=1 >> .env.example"),
]


@pytest.fixture
def accepted(shop):
    (listed,) = shop.json("stack", "index", EXAMPLES)["stacks"]
    shop.mnema("stack", "add", EXAMPLES / listed["path"], "--expect", listed["digest"])
    shop.mnema("decision", "accept", "--all", "--note", "Agreed.")
    return shop


def test_each_guard_refuses_what_it_should_and_no_more(accepted):
    groups = [
        ("path", "refuse", REFUSED_PATHS),
        ("path", "allow", ALLOWED_PATHS),
        ("command", "refuse", REFUSED_COMMANDS),
        ("command", "allow", ALLOWED_COMMANDS),
    ]
    cases = [{kind: one, "expect": verdict} for kind, verdict, own in groups for one in own]
    accepted.write("cases.json", json.dumps(cases))

    accepted.mnema("rules", "test", "cases.json")


def test_a_guard_on_a_lock_file_that_the_project_lacks_raises_no_doubt(accepted):
    accepted.decide("Our own", "--refuses", "**/absent.lock")

    assert accepted.mnema("doctor", code=None).out.count("matches nothing") == 1
    assert [flag["label"] for flag in accepted.json("ruminate", "list")["flags"]] == ["ADR-5"]


@pytest.mark.needs("posix")
def test_a_lock_file_that_its_package_manager_wrote_is_not_reported(accepted, monkeypatch):
    accepted.write("package-lock.json", "{}\n")
    for program in ("npm", "other"):
        accepted.write(f"bin/{program}", "#!/bin/sh\necho >> package-lock.json\n")
        (accepted / "bin" / program).chmod(0o755)
    accepted.commit()
    monkeypatch.setenv("PATH", str(accepted / "bin"), prepend=":")

    assert "package-lock.json" not in accepted.shell("npm install")
    assert "package-lock.json" in accepted.shell("other install")


def test_git_may_put_a_lock_file_back(accepted):
    for path in ("uv.lock", "web/yarn.lock"):
        accepted.write(path, "version = 1\n")
    accepted.commit()

    for command in ("git restore web", "git checkout -- uv.lock", "git checkout --theirs uv.lock"):
        assert accepted.before_command(command).decision is None, command
    for command in ("git restore uv.lock && echo >> uv.lock", "git rm uv.lock"):
        assert accepted.before_command(command).decision == "deny", command
