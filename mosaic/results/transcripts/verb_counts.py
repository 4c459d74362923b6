"""Counts for the verb-by-verb test (Freudenthal, Pine & Gobet, 2009)."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence

import pandas as pd

from mosaic.coding.schemes.finiteness import COMPOUND_FINITE, SIMPLE_FINITE, VerbFormScheme
from mosaic.coding.vocabulary import FINITE, NON_FINITE, VerbEntry, Vocabulary
from mosaic.corpus import Line

VERB_COLUMNS = ["verb", "infinitives", "finite"]
INPUT_VERB_COLUMNS = [*VERB_COLUMNS, "bare", "present", "last", "last_non_finite"]


def find_testable_lemmas(vocabulary: Vocabulary) -> set[str]:
    """Return the main verbs that have both an infinitive and a finite form in `vocabulary`.

    With either missing, a verb would have 0% for child and input alike: a spurious correlation.
    """
    verbs = [verb for verb in vocabulary.verbs.values() if verb.role != "auxiliary" and verb.lemma]
    infinitive_lemmas = {verb.lemma for verb in verbs if _is_infinitive(verb)}
    finite_lemmas = {verb.lemma for verb in verbs if verb.finiteness == FINITE}
    return infinitive_lemmas & finite_lemmas


def _is_infinitive(verb: VerbEntry) -> bool:
    return verb.form == "infinitive" and verb.finiteness == NON_FINITE


def iter_verb_uses(
    vocabulary: Vocabulary, utterance: str, category: str, infinitive_category: str = NON_FINITE
) -> Iterator[tuple[str, str]]:
    """Yield each lemma that `utterance` counts for, with its column: `infinitives` or `finite`.

    An infinitive counts only if `category` is `infinitive_category`.
    """
    words = dict.fromkeys(utterance.split())
    verbs = [vocabulary.verbs[word] for word in words if word in vocabulary.verbs]
    if vocabulary.subjects and infinitive_category == NON_FINITE:
        verbs = verbs[:1]  # in English, the first verb determines the category
    for verb in verbs:
        if category == SIMPLE_FINITE and verb.finiteness == FINITE:
            yield verb.lemma, "finite"
        elif category == infinitive_category and _is_infinitive(verb):
            yield verb.lemma, "infinitives"


def count_produced_verbs(
    vocabulary: Vocabulary, coded_utterances: Iterable[tuple[str, str]]
) -> pd.DataFrame:
    """Count infinitives in non-finite utterances, and finite forms in simple finites, by lemma.

    `coded_utterances` are a child's or a model's, as pairs of utterance and category.
    """
    counts: Counter[tuple[str, str]] = Counter()
    for utterance, category in coded_utterances:
        for lemma_and_column in iter_verb_uses(vocabulary, utterance, category):
            counts[lemma_and_column] += 1
    lemmas = find_testable_lemmas(vocabulary) & {lemma for lemma, _ in counts}
    return _build_table(counts, lemmas, VERB_COLUMNS)


def count_input_verbs(vocabulary: Vocabulary, input_lines: Sequence[Line]) -> pd.DataFrame:
    """Return a row of counts for each lemma in `input_lines`.

    - `infinitives`, `finite`: in compound finites and in simple finites, over distinct statements.
    - `bare`, `present`: all tokens of those forms.
    - `last`, `last_non_finite`: statements that end in the verb, and in a non-finite form of it.
    """
    scheme, verbs = VerbFormScheme(vocabulary), vocabulary.verbs
    statements = [line.words for line in input_lines if not line.is_question]
    counts: Counter[tuple[str, str]] = Counter()
    for text in set(statements):
        category = scheme.code_utterance(text)
        counts.update(iter_verb_uses(vocabulary, text, category, COMPOUND_FINITE))
    word_frequencies = Counter(" ".join(line.words for line in input_lines).split())
    for word, frequency in word_frequencies.items():
        if word in verbs and verbs[word].form:
            column = "present" if verbs[word].form == "present" else "bare"
            counts[verbs[word].lemma, column] += frequency
    for text in statements:
        _, _, last_word = text.rpartition(" ")
        if verb := verbs.get(last_word):
            counts[verb.lemma, "last"] += 1
            if verb.finiteness == NON_FINITE:
                counts[verb.lemma, "last_non_finite"] += 1
    return _build_table(counts, {lemma for lemma, _ in counts}, INPUT_VERB_COLUMNS)


def _build_table(
    counts: Counter[tuple[str, str]], lemmas: set[str], columns: list[str]
) -> pd.DataFrame:
    """Return a row per lemma, from `counts` by lemma and column. `columns[0]` holds the lemma."""
    rows = [[lemma, *(counts[lemma, column] for column in columns[1:])] for lemma in sorted(lemmas)]
    return pd.DataFrame(rows, columns=columns)


def concat_verb_tables(tables: Mapping[str, pd.DataFrame], key_column: str) -> pd.DataFrame:
    """Concatenate `tables` from `count_produced_verbs`, with their keys in `key_column`."""
    rows = [(key, *row) for key, table in tables.items() for row in table.to_numpy().tolist()]
    return pd.DataFrame(rows, columns=[key_column, *VERB_COLUMNS])
