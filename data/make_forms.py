"""Rebuild a shipped table of verb forms: python data/make_forms.py LANGUAGE CORPUS

data/README.md names each table's corpus. German needs `pip install HanTa`.
"""

import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path

import lemminflect

from mosaic.coding import english
from mosaic.coding.tables import TABLE_DIRECTORY
from mosaic.coding.word_classes import build_word_lists
from mosaic.corpus import ALL_ADULTS, Child, Corpus, load_corpus, tokenize_text
from mosaic.corpus.tags import ADJECTIVE, NOUN, VerbTagCounts, count_verb_tags

CREDITS = {
    "eng": "the mothers of the Manchester corpus: Theakston, Lieven, Pine & Rowland (2001),\n"
    "# doi 10.21415/T54G6D. Lemmas and inflections are from LemmInflect",
    "spa": "the adults with Magín, in the Aguirre corpus",
    "fra": "the adults with Tim and Anaïs, in the Lyon corpus: Demuth & Tremblay (2008)",
    "deu": "the adults in an excerpt of the Leo corpus: Behrens (2006).\n"
    "# They were tagged by the program HanTa (Wartena, 2019)",
}
VERB_TABLE_HEADER = """\
# How often each word was used as a verb, and in which ways, by
# {}.
# The transcripts are in CHILDES (MacWhinney, 2000). Like them, these counts are under
# CC BY-NC-SA 3.0: https://creativecommons.org/licenses/by-nc-sa/3.0/
"""
CLASS_TABLE_HEADER = """\
# The words that were nouns or adjectives in 90% of their uses, by the adults of the Manchester
# corpus: Theakston, Lieven, Pine & Rowland (2001), doi 10.21415/T54G6D.
# The transcripts are in CHILDES (MacWhinney, 2000). Like them, these lists are under
# CC BY-NC-SA 3.0: https://creativecommons.org/licenses/by-nc-sa/3.0/
"""
MIN_TOKEN_COUNT = 2
MIN_FAMILY_COUNT = 3
_STTS_VERB_TAG = re.compile(r"V([VAM])\((\w+)\)")
_STRONG_PAST = re.compile(r"(war|kam|ging|gab|sah|stand|lag|fand|wurde|fiel|hieß)(st|n|en|t)?")


def build_verb_table(language: str, corpus: Corpus) -> str:
    """Return the CSV text of the verb table of `language`, counted from `corpus`."""
    children = corpus.children.values()
    rows: list[tuple[object, ...]]
    if language == "eng":
        tag_counts = _pool_tag_counts(child.count_verb_tags("Mother") for child in children)
        verbs = (word for word in tag_counts if tag_counts[word].verb_uses)
        words = {form for word in verbs for form in _get_table_forms(word)}
        words |= {word.partition("_")[0] for word in words} | {*english.AUXILIARIES}
        words -= {
            word for word in find_capitalised_words(corpus) if not english.query_lexicon(word)[0]
        }
        rows = [
            (word, *tag_counts.get(word, (0, 0))[:2], *english.query_lexicon(word))
            for word in sorted(words)
        ]
        columns = ["uses", "verb_uses", "lemma", "inflections"]
    else:
        tag_counts = _pool_tag_counts(
            _count_german_tags(child) if language == "deu" else child.count_verb_tags(ALL_ADULTS)
            for child in children
        )
        rows = [(word, *counts) for word, counts in sorted(tag_counts.items()) if counts.verb_uses]
        columns = list(VerbTagCounts._fields)
    lines = (",".join(map(str, row)) + "\n" for row in [("word", *columns), *rows])
    return VERB_TABLE_HEADER.format(CREDITS[language]) + "".join(lines)


def build_class_table(corpus: Corpus) -> str:
    """Tabulate the English nouns and adjectives, without the words that may be names.

    A word must be in the lexicon or be used in several families, since a name can be in lower case.
    """
    children = corpus.children.values()
    names = find_capitalised_words(corpus)
    class_counts: dict[str, Counter[str]] = defaultdict(Counter)
    family_counts: Counter[str] = Counter()
    for child in children:
        for word, counts in child.word_class_counts.items():
            if word not in child.personal_names and word not in names and "_" not in word:
                class_counts[word] += counts
                family_counts[word] += 1
    frequent_words = {
        word: counts
        for word, counts in class_counts.items()
        if counts.total() >= MIN_TOKEN_COUNT
        and (family_counts[word] >= MIN_FAMILY_COUNT or lemminflect.getAllLemmas(word))
    }
    word_lists = build_word_lists(frequent_words, frozenset())
    rows = (f"{word},{name}\n" for name in (NOUN, ADJECTIVE) for word in sorted(word_lists[name]))
    return CLASS_TABLE_HEADER + "word,class\n" + "".join(rows)


def find_capitalised_words(corpus: Corpus) -> set[str]:
    """Return the words of `corpus` that have a capital letter in over a third of their tokens."""
    capitalised: Counter[str] = Counter()
    total: Counter[str] = Counter()
    for child in corpus.children.values():
        text = " ".join(raw for recording in child.recordings for raw in recording.columns.raw)
        for token, count in Counter(re.findall(r"[\w+']+", text)).items():
            word = token.lower().replace("+", "_")
            total[word] += count
            capitalised[word] += 0 if token.islower() else count
    return {word for word in total if 3 * capitalised[word] > total[word]}


def _get_table_forms(word: str) -> set[str]:
    return {word} if word in english.AUXILIARIES else english.get_present_forms(word)


def _pool_tag_counts(tables: Iterable[Mapping[str, VerbTagCounts]]) -> dict[str, VerbTagCounts]:
    """Sum each word's counts over `tables`, retaining its first non-empty lemma."""
    pooled: dict[str, VerbTagCounts] = {}
    for child_counts in tables:
        for word, counts in child_counts.items():
            previous = pooled.get(word, VerbTagCounts(0, 0))
            sums = (a + b for a, b in zip(previous[:-1], counts[:-1], strict=True))
            pooled[word] = VerbTagCounts._make([*sums, previous.lemma or counts.lemma])
    return pooled


def _count_german_tags(child: Child) -> dict[str, VerbTagCounts]:
    """Tag the untagged German input of `child` with HanTa, and count the verb tags."""
    from HanTa.HanoverTagger import HanoverTagger

    tagger, pairs = HanoverTagger("morphmodel_ger.pgz"), []
    for lines in child.iter_input_lines(ALL_ADULTS):
        for line in lines:
            tagged = tagger.tag_sent([*line.raw.split(), "?" if line.is_question else "."])[:-1]
            pairs.append((line.words, " ".join(_convert_to_ud_tag(*token) for token in tagged)))
    return count_verb_tags([pairs], english=False)


def _convert_to_ud_tag(word: str, lemma: str, tag: str) -> str:
    """Convert the STTS `tag` of `word` to a %mor item in Universal Dependencies style."""
    if not (verb_match := _STTS_VERB_TAG.fullmatch(tag)):
        return "noun"
    # STTS does not mark tense, so infer the past from the spelling.
    weak_past = re.search(r"te(st|n|t)?\Z", word) and not lemma.endswith("ten")
    form = {"INF": "inf", "IZU": "part", "PP": "part"}.get(verb_match[2], "fin")
    past = "-past" * bool(weak_past or _STRONG_PAST.fullmatch(word))
    return f"{'verb' if verb_match[1] == 'V' else 'aux'}|{tokenize_text(lemma)}-{form}{past}"


if __name__ == "__main__":
    language, corpus_path = sys.argv[1:]
    corpus = load_corpus(Path(corpus_path))
    tables = {language: build_verb_table(language, corpus)}
    if language == "eng":
        tables["eng-classes"] = build_class_table(corpus)
    for name, text in tables.items():
        (TABLE_DIRECTORY / f"{name}.csv").write_text(text, encoding="utf-8", newline="\n")
