import pytest

LINT = "echo run >> ../runs; ! grep -r BAD src"


@pytest.fixture
def checked(project):
    """ADR-1's check fails while src holds BAD, and adds a line to ../runs each time."""
    project.decide("Code is linted")
    project.write("src/a.py", "x = 1\n")
    project.write("../runs")
    project.mnema("check", "declare", "ADR-1", "--on", "src/**", "--", "sh", "-c", LINT)
    project.commit()
    return project


@pytest.fixture
def runs(checked):
    return lambda: (checked / "../runs").read_text().count("run")
