"""Steps that the tests of `mnema ci` with an allowed-signers file share."""


def land(clone):
    """Commit, and make that the base of the branch `work`."""
    clone.commit()
    clone.git("switch", "-qC", "work")
    clone.git("branch", "-f", "main")


def unlisted(clone, **options):
    """The failures that an approval leaves."""
    clone.commit()
    asked = "ci", "--base", "main", "--head", "HEAD", "--approved-by", "reviewer"
    report = clone.json(*asked, code=None, **options)
    failed = [row for row in report["findings"] if row["level"] == "fail"]
    assert {row["code"] for row in failed} <= {"unlisted"}
    assert report["ok"] == (not failed)
    return [row["message"] for row in failed]
