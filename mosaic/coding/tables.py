"""Readers of the shipped word tables, which substitute for tags in an untagged corpus."""

import csv
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple

from mosaic.corpus.language import ENGLISH
from mosaic.corpus.tags import ADJECTIVE, NOUN, VerbTagCounts

TABLE_DIRECTORY = Path(__file__).with_name("forms")
TABLE_SOURCES = {
    "eng": "the Manchester mothers",
    "spa": "Magín's input",
    "fra": "the input of Tim and Anaïs",
    "deu": "an excerpt of Leo's input",
}
"""The speech from which each language's verb table was counted."""


@cache
def read_shipped_uses(language: str) -> Mapping[str, VerbTagCounts]:
    """Return each word's tag counts in the verb table of `language`, or {} if it has no table."""
    if language not in TABLE_SOURCES:
        return {}
    count_columns = [name for name in VerbTagCounts._fields if name != "lemma"]
    tag_counts = {}
    for row in _read_rows(language):
        counts = [int(row.get(column, 0)) for column in count_columns]
        tag_counts[row["word"]] = VerbTagCounts._make([*counts, row["lemma"]])
    return tag_counts


@cache
def read_shipped_inflections() -> Mapping[str, tuple[str, str]]:
    """Return precomputed `english.query_lexicon` results, which avoid importing lemminflect."""
    return {row["word"]: (row["lemma"], row["inflections"]) for row in _read_rows("eng")}


@cache
def read_shipped_word_lists() -> Mapping[str, frozenset[str]]:
    """Return the English nouns and adjectives, keyed by word class."""
    rows = _read_rows("eng-classes")
    return {
        word_class: frozenset(row["word"] for row in rows if row["class"] == word_class)
        for word_class in (NOUN, ADJECTIVE)
    }


@cache
def read_function_words() -> frozenset[str]:
    """Return the English function words and interjections."""
    rows = _read_rows("eng-function-words")
    return frozenset(word for row in rows for word in row["words"].split())


@cache
def read_shipped_words(language: str) -> frozenset[str]:
    """Return every word in the shipped tables of verbs, nouns and adjectives for `language`."""
    word_lists = read_shipped_word_lists().values() if language == ENGLISH else ()
    return frozenset(read_shipped_uses(language)).union(read_auxiliaries(language), *word_lists)


@cache
def read_noun_homographs() -> frozenset[str]:
    """Return the English bare and -ing verb forms that are also common nouns."""
    return frozenset(row["word"] for row in _read_rows("eng-noun-homographs"))


class Auxiliary(NamedTuple):
    lemma: str
    role: str
    form: str
    """`present`, `other finite`, `infinitive` or `other non-finite`."""


@cache
def read_auxiliaries(language: str) -> Mapping[str, Auxiliary]:
    """Return the copulas, auxiliaries and modals of `language`; English's are in `english`."""
    return {
        word: Auxiliary(row["lemma"], row["role"], row["form"])
        for row in _read_rows("auxiliaries")
        if row["language"] == language
        for word in row["words"].split()
    }


@cache
def read_class_overrides(language: str) -> Mapping[str, str]:
    """Return the correct class of each frequent form of `language` that taggers get wrong."""
    rows = (row for row in _read_rows("mistagged") if row["language"] == language)
    return {word: row["class"] for row in rows for word in row["words"].split()}


def _read_rows(table_name: str) -> list[dict[str, str]]:
    lines = (TABLE_DIRECTORY / f"{table_name}.csv").read_text(encoding="utf-8").splitlines()
    return list(csv.DictReader(line for line in lines if not line.startswith("#")))
