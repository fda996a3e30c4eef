import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from mnema_features.search import search

NOTES = {
    "C++": "The engine is in C++",
    "NOT": "Columns are NOT NULL",
    "src/billing/tax.py": "See src/billing/tax.py",
    "decision cafe": "La décision du café",
    "résumé": "A resume parser",
    "缓存": "我们使用缓存来加速",
    "user": "Call getUserName",
    "retry_count": "The RetryCount field",
    '"migrating': "Migrations run nightly",
}


@pytest.fixture
def shop(project):
    project.mnema("memory", "Written in C")
    for said in NOTES.values():
        project.mnema("memory", said)
    project.decide("Keep cents")
    return project


def texts(project, *args):
    return [each["text"] for each in project.json("search", *args)["results"]]


def test_each_kind_of_query_finds_its_note(shop):
    assert {query: texts(shop, query)[:1] for query in NOTES} == {
        query: [said] for query, said in NOTES.items()
    }
    assert texts(shop, "adr-1")[0].startswith("Keep cents")


def test_words_are_joined_by_or_and_stop_words_dropped(shop):
    assert sorted(texts(shop, "what is the engine or the parser")) == [
        "A resume parser",
        "The engine is in C++",
    ]


def test_filters(shop):
    assert len(texts(shop, "--kind", "decision")) == len(texts(shop, "--state", "accepted")) == 1
    assert texts(shop, "cents", "--scope", "private") == texts(shop, "--to", "2020-01-01") == []
    assert len(texts(shop, "--from", "2020-01-01", "--limit", "3")) == 3
    assert "not an ISO date" in shop.mnema("search", "--from", "01/02/2024", code=1).err


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=40)
@given(st.text(st.sampled_from("a*\"'(-^:.\\\0 é缓_") | st.characters()))
def test_any_text_is_a_valid_query(shop, query):
    assert shop.mnema("search", "--", query, code=None).code == 0
    assert shop.mnema("recall", "--", query, code=None).code == 0


def test_where_every_word_is_common_the_newest_are_ranked_and_then_all(project, monkeypatch):
    monkeypatch.setattr(search, "MAX_ENTRIES_A_WORD", 3)
    for number in range(5):
        project.mnema("memory", f"cache {number}")

    assert texts(project, "cache", "--limit", "2") == ["cache 4", "cache 3"]
    assert len(texts(project, "cache")) == 5
