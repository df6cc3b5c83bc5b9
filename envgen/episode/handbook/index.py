"""Full-text search, by SQLite's FTS5. A query is only ever words: none of it is syntax."""

import re
import sqlite3
import threading
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple
from unicodedata import normalize

from envgen.errors import EnvgenError
from envgen.languages.boundaries import LETTER, TOKEN, UNSPACED

MAX_QUERY, _MAX_WORDS = 500, 24
_NAME = re.compile(rf"{LETTER}+(?:[_-]+{LETTER}+)+")  # such as open_dispute and KB-104233
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3})")
_RANKED = "SELECT rowid FROM pages WHERE pages MATCH ? ORDER BY bm25(pages, 3, 1), rowid LIMIT ?"


class Hits(NamedTuple):
    """Positions among the documents, of which the first `exact` have every word."""

    found: list[int]
    exact: int


class Index:
    """Each document is a heading, which counts for more, and a body. Threads may share it."""

    def __init__(self, documents: Iterable[tuple[str, str]]) -> None:
        self._lock = threading.Lock()
        self._db = sqlite3.connect(":memory:", check_same_thread=False)
        try:
            self._db.execute(
                "CREATE VIRTUAL TABLE pages USING "
                "fts5(heading, body, content='', tokenize='porter unicode61')"
            )
        except sqlite3.OperationalError as error:
            raise EnvgenError(
                f"The handbook needs SQLite's FTS5, which this Python lacks ({error}). Use a "
                "Python from python.org, uv, conda or your distribution."
            ) from None
        rows = [[_terms(_plain(text)) for text in document] for document in documents]
        counts = Counter(term for heading, body in rows for term in {*heading, *body})
        self._known = set(counts)
        # BM25 gives no weight to a word that most documents have, but would take long over it.
        self._common = {term for term, count in counts.items() if 2 * count > len(rows) > 50}
        with self._db:
            self._db.executemany(
                "INSERT INTO pages (rowid, heading, body) VALUES (?, ?, ?)",
                ((at, *map(" ".join, row)) for at, row in enumerate(rows)),
            )
            self._db.execute("INSERT INTO pages (pages) VALUES ('optimize')")

    def __del__(self) -> None:
        self._db.close()

    def search(self, query: str, limit: int) -> Hits:
        """The documents that have every word, and then those that have any, each best first."""
        text = _plain(query[:MAX_QUERY])
        names = [name for name in map(_joined, _NAME.findall(text)) if name in self._known]
        rest = _NAME.sub(lambda name: " " if _joined(name[0]) in names else name[0], text)
        every = list(dict.fromkeys([*names, *_words(rest)]))[:_MAX_WORDS]
        found = self._ranked(" AND ", every, limit)
        exact = len(found)
        if exact < limit:
            terms = dict.fromkeys([*names, *_words(text)])
            telling = [term for term in terms if term not in self._common][:_MAX_WORDS]
            found += self._ranked(" OR ", telling, limit + exact)
        return Hits(list(dict.fromkeys(found))[:limit], exact)

    def _ranked(self, operator: str, terms: list[str], limit: int) -> list[int]:
        if not terms:
            return []
        match = operator.join(f'"{term}"' for term in terms)  # a term has only letters and digits
        with self._lock:
            return [at for (at,) in self._db.execute(_RANKED, (match, limit))]


def _plain(text: str) -> str:
    return _THOUSANDS.sub("", normalize("NFKC", text).casefold())


def _joined(name: str) -> str:
    """With a last letter that keeps the stemmer from making list_pet of list_pets."""
    return re.sub("[_-]", "", name) + "q"


def _words(text: str) -> Iterator[str]:
    """A run of a script without spaces is cut into pairs. A lone hiragana is only a particle."""
    for word in TOKEN.findall(text):
        if len(word) > 2 and UNSPACED.match(word):
            yield from (word[at : at + 2] for at in range(len(word) - 1))
        elif not "\u3041" <= word <= "\u3096":
            yield word


def _terms(text: str) -> list[str]:
    """Chinese characters also stand singly, since one alone may be a word."""
    singles = re.findall("[\u3400-\u9fff]", text)
    return [*map(_joined, _NAME.findall(text)), *_words(text), *singles]
