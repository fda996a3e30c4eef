"""SQLite's own stemmer and BM25, lent to text that is not in an index."""

from collections.abc import Iterable, Sequence

from mnema.index.engine import sqlite3
from mnema.index.schema import WEIGHTS, WORDS
from mnema.model import words


class TempFts:
    def __init__(self) -> None:
        self.db = sqlite3.connect(":memory:")
        self.db.execute(f"CREATE VIRTUAL TABLE words USING {WORDS}")
        self.db.execute("CREATE VIRTUAL TABLE tokens USING fts5vocab(words, instance)")

    def __enter__(self) -> "TempFts":
        return self

    def __exit__(self, *exception: object) -> None:
        self.db.close()

    def phrases(self, sequences: Sequence[Sequence[str]]) -> list[str]:
        """Each sequence of words as its stems with spaces between, articles left out."""
        kept = ([word for word in each if word not in words.ARTICLES] for each in sequences)
        self._load(("", "", " ".join(each)) for each in kept)
        stems: list[list[str]] = [[] for _ in sequences]
        for number, stem in self.db.execute("SELECT doc, term FROM tokens ORDER BY doc, offset"):
            stems[number].append(_evened(stem))
        self.db.rollback()
        return [" ".join(each) for each in stems]

    def scores(self, texts: Sequence[tuple[str, str, str]], terms: Sequence[str]) -> list[float]:
        """BM25 for each of some (cues, title, body), among themselves. Higher is better."""
        self._load((words.indexed(a), words.indexed(b), words.indexed(c)) for a, b, c in texts)
        sql = f"SELECT rowid, -bm25(words, {WEIGHTS}) FROM words WHERE words MATCH ?"
        found = dict(self.db.execute(sql, (any_of(terms),))) if terms else {}
        self.db.rollback()
        return [found.get(number, 0.0) for number in range(len(texts))]

    def _load(self, rows: Iterable[tuple[str, str, str]]) -> None:
        sql = "INSERT INTO words (rowid, cues, title, body) VALUES (?, ?, ?, ?)"
        self.db.executemany(sql, ((number, *row) for number, row in enumerate(rows)))


def any_of(terms: Sequence[str]) -> str:
    """An FTS5 query. Terms hold only letters and digits, and quoting keeps NOT and NEAR words."""
    return " OR ".join(f'"{term}"' for term in terms)


def _evened(stem: str) -> str:
    """Porter's stems tell deploy from deployment, and rebalance from rebalancing."""
    if len(stem) > 7 and stem.endswith(("anc", "enc")):
        return stem[:-3]
    return stem[:-1] + "i" if stem.endswith("y") else stem
