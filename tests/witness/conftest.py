import pytest

import timestampers
from mnema.sdk import web
from mnema_witness import bitcoin, calendars, sigstore_bundles


@pytest.fixture(autouse=True)
def no_real_service(monkeypatch):
    """Whatever a test forgets to name, it reaches nothing but loopback."""
    fetch = web.fetch

    def on_loopback(url, *args, **options):
        assert url.startswith("http://127.0.0.1:") or "//" not in url
        return fetch(url, *args, **options)

    monkeypatch.setattr(web, "fetch", on_loopback)
    monkeypatch.setattr(calendars, "PUBLIC_CALENDARS", ())
    monkeypatch.setattr(sigstore_bundles, "sign", None)


@pytest.fixture
def calendar(monkeypatch):
    """A calendar whose easily mined blocks are taken for Bitcoin's."""
    monkeypatch.setattr(bitcoin, "EASIEST_BITS", timestampers.EASY_BITS)
    with timestampers.Calendar() as service:
        yield service


@pytest.fixture
def authority(tmp_path_factory):
    with timestampers.Authority(tmp_path_factory.mktemp("authority")) as service:
        yield service


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(web, "TIMEOUT_SECONDS", 0.3)
