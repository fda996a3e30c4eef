"""What the tests of stamps do to a project."""


def stamp(project, calendar, *options, code=0):
    return project.json("witness", "stamp", "--calendar", calendar.url, *options, code=code)


def upgrade(project, calendar, *options, code=0):
    asked = "--calendar", calendar.url, "--explorer", calendar.url
    return project.json("witness", "upgrade", *asked, *options, code=code)


def confirm(project, calendar, *options):
    stamp(project, calendar, *options)
    calendar.mine()
    return upgrade(project, calendar, *options)


def witnessed(project, *options):
    """The report of `verify --require witnessed`, whether or not it passes."""
    return project.json("verify", "--require", "witnessed", *options, code=None)


def notes(report):
    """The codes of the first tree's notes on stamps."""
    codes = (note["code"] for note in report["trees"][0]["notes"])
    return sorted(code for code in codes if code.startswith(("stamp-", "undated")))


def stamp_files(project, pattern="*"):
    return sorted(project.root.glob(f".mnema/**/witness/{pattern}"))
