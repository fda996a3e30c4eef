import pytest

from lsp.editor import Editor

OLD = "import os\n\nprint('old')\n"


@pytest.fixture
def start():
    """Starts editors on some folders, and sees each server end cleanly."""
    started = []

    def start(*folders, **options):
        started.append(Editor(*folders, **options))
        return started[-1]

    yield start
    for editor in started:
        editor.close()


@pytest.fixture
def shop(project):
    """ADR-1 refuses `print(` in src, where app.py has an old one. ADR-2 asks about db."""
    why = "Prints are lost in production."
    options = "--alternatives", "A wrapper around print", "--accept", "Agreed."
    project.mnema("decision", "record", "Log, never print", why, *options)
    rule = "--rel=refuses-content", "--in=src", "--example=print(1)", "--instead=log.info"
    project.mnema("link", "ADR-1", r"\bprint\(", *rule)
    project.decide("Migrations are reviewed", "--asks", "db")
    project.write("src/app.py", OLD)
    project.write("db/one.sql", "create table one;\n")
    project.commit()
    return project


@pytest.fixture
def editor(shop, start):
    return start(shop.root)
