import shlex

import pytest

from mnema_features.readdress import detection


def advice(clone):
    found = clone.json("doctor", code=None)["findings"]
    return [row["fix"] for row in found if row["check"] in ("renamed", "address")]


def ci(clone, *options):
    report = clone.json("ci", *options, code=None)
    found = {row["code"]: row["message"] for row in report["findings"]}
    return found, [effect["kind"] for effect in report["record"]]


@pytest.fixture
def shop(project):
    for name in ("invoice", "tax"):
        project.write(f"src/billing/{name}.py", f"{name}\n" * 9)
    project.write("src/main.py", "main\n")
    project.decide("Cents", "--refuses", "src/billing/invoice.py", "--asks", "src/billing/tax.py")
    project.commit()
    return project


def test_doctor_gives_one_command_for_a_folder_staged_or_renamed_twice(shop):
    shop.git("mv", "src/billing", "src/pay")
    assert advice(shop) == ["mnema readdress src/billing src/pay"]
    shop.commit()
    shop.git("mv", "src/pay", "it's  paid")
    shop.commit()
    shop.write(".git/info/exclude", "*.pyc\n")
    shop.write("src/billing/tax.pyc")
    index = (shop / ".git/index").read_bytes()

    [fix] = advice(shop)

    assert shlex.split(fix) == ["mnema", "readdress", "src/billing", "it's  paid"]
    assert f"fix: {fix}\n" in shop.mnema("doctor", code=None).out
    assert (shop / ".git/index").read_bytes() == index
    shop.mnema(*shlex.split(fix)[1:], cwd="src")
    assert (advice(shop), shop.verdict("it's  paid/invoice.py")) == ([], "refuse")


def test_ci_gives_the_command_and_then_calls_the_guards_moved(shop):
    shop.git("switch", "-qc", "rename")
    shop.git("mv", "src/billing", "src/pay")
    command = "run `mnema readdress src/billing src/pay`"
    assert command in ci(shop, "--staged")[0]["renamed"]
    shop.commit()
    assert command in ci(shop, "--base", "main")[0]["renamed"]
    shop.git("switch", "-q", "main")
    assert command in ci(shop, "--base", "main", "--head", "rename")[0]["renamed"]
    shop.git("switch", "-q", "rename")

    shop.mnema("readdress", "src/billing", "src/pay")

    found, effects = ci(shop, "--base", "main")
    assert (found.keys(), effects) == ({"guarded", "moved"}, ["guard-moved"] * 2)
    shop.mnema("unlink", "ADR-1", "src/pay/tax.py", "--rel", "asks-for-a-person", "--reason", "No")
    assert "unlinked" in ci(shop, "--base", "main")[0]


def test_a_guard_that_moves_without_its_files_needs_an_approval(shop):
    shop.mnema("readdress", "src/billing", "elsewhere")

    report = shop.json("ci", "--base", "main", code=1)

    assert {(row["code"], row["level"]) for row in report["findings"]} == {("moved", "fail")}


@pytest.mark.parametrize(
    ("addresses", "renamed", "staying", "expected"),
    [
        ("a/x", "a/x>a/y", "a/z", "a/x>a/y"),
        ("a/x", "a/x>b/x", "a/z", "a/x>b/x"),
        ("a/x", "a/x>b/x a/y>b/y", "", "a>b"),
        ("a a/x", "a/x>b/x", "", "a>b"),
        ("a/*.py a/c", "a/x.py>b/x.py a/c/y>b/c/y", "", "a>b"),
        ("a/x a/y", "a/x>b/x a/y>c/y", "", "a/x>b/x a/y>c/y"),
        ("a a/x", "a/x>b/w a/y>b/y", "", "a/x>b/w a>b"),
        ("a", "a/x>b/x a/y>c/y", "", ""),
        ("a", "a/x>x", "", ""),
        ("a/*.js", "a/x.js>a/x.ts", "", ""),
    ],
)
def test_the_rename_behind_an_address(addresses, renamed, staying, expected):
    files = dict(pair.split(">") for pair in renamed.split())

    found = detection.renames(addresses.split(), files, {*files.values(), *staying.split()})

    assert " ".join(dict.fromkeys(map(">".join, found.values()))) == expected
