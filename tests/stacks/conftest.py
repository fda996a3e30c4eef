from itertools import count

import pytest

from stacks.publishing import Published


@pytest.fixture
def publish(tmp_path):
    """Writes the usual stack, with some files changed, to a new folder."""
    numbers = count()
    return lambda changes=None: Published(tmp_path / f"published {next(numbers)}", changes)


@pytest.fixture
def kit(publish):
    return publish()


@pytest.fixture
def shop(repo):
    """A project that uses Claude Code."""
    repo.mnema("init", "-y", "--hosts", "claude")
    return repo


@pytest.fixture
def installed(shop, kit):
    shop.mnema("stack", "add", *kit.agreed)
    return shop
