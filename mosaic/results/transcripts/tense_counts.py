"""The input's rate of tense marking, for the variational learner (Legate & Yang, 2007).

The rate is over input utterances with a verb. The higher it is, the fewer errors the theory
predicts. The rules for English and German are those of Freudenthal, Pine & Gobet (2009). The French
and Spanish ones are our reconstruction.
"""

from collections import Counter
from collections.abc import Callable, Iterable

import pandas as pd

from mosaic.coding import english
from mosaic.coding.english import Form
from mosaic.coding.vocabulary import FINITE, VerbEntry, Vocabulary
from mosaic.corpus.language import ENGLISH

TENSE_COLUMNS = ["with_verb", "with_tense"]
_PAST_MODALS = ("could", "might", "should", "would")
_PARTICIPLE_AUXILIARIES = ("have", "haven't", "be", "been", "being")


def count_tense_marking(vocabulary: Vocabulary, utterances: Iterable[str]) -> pd.DataFrame:
    """Count the `utterances` with a verb, and those in which a verb marks tense.

    Return one row, or none if there are no rules for the language.
    """
    language = vocabulary.language
    if language != ENGLISH and language not in _PRESENT_TENSE_PREDICATES:
        return pd.DataFrame(columns=TENSE_COLUMNS)
    has_tense = _has_english_tense if language == ENGLISH else _has_non_english_tense
    verb_count = tense_count = 0
    for utterance, frequency in Counter(utterances).items():
        if verbs := [word for word in utterance.split() if _contains_verb(word, vocabulary)]:
            verb_count += frequency
            tense_count += frequency if has_tense(verbs, vocabulary) else 0
    return pd.DataFrame([(verb_count, tense_count)], columns=TENSE_COLUMNS)


def _contains_verb(word: str, vocabulary: Vocabulary) -> bool:
    is_contraction = vocabulary.language == ENGLISH and word in english.CONTRACTIONS
    return is_contraction or word in vocabulary.verbs


def _has_english_tense(verbs: list[str], _: Vocabulary) -> bool:
    """Return whether `verbs` has an -s form, a past, a past modal, or inflected "be" or "have"."""
    may_be_participle = False
    for word in verbs:
        is_past_modal = word in english.AUXILIARIES and word.startswith(_PAST_MODALS)
        if is_past_modal or word.endswith(("'s", "'m", "'re", "'d")):
            return True
        if word not in english.CONTRACTIONS:
            forms = english.parse_verb(word).forms
            if forms & (Form.S | Form.NOT_THIRD_SINGULAR):
                return True
            if Form.PAST in forms and Form.BARE not in forms and not may_be_participle:
                return True
        may_be_participle |= word in _PARTICIPLE_AUXILIARIES or word.endswith("'ve")
    return False


def _has_non_english_tense(verbs: list[str], vocabulary: Vocabulary) -> bool:
    """Return whether `verbs` has a finite form, other than a present form that marks no tense."""
    is_marked_present = _PRESENT_TENSE_PREDICATES[vocabulary.language]
    finite_verbs = (verb for word in verbs if (verb := vocabulary.verbs[word]).finiteness == FINITE)
    return any(verb.form != "present" or is_marked_present(verb) for verb in finite_verbs)


def _is_marked_german_present(verb: VerbEntry) -> bool:
    return verb.word.endswith("t")


def _is_marked_french_present(verb: VerbEntry) -> bool:
    return verb.word.endswith(("ons", "ez")) or verb.lemma in ("être", "avoir", "aller")


def _is_marked_spanish_present(verb: VerbEntry) -> bool:
    """Return True for every person but the third singular, which is spelt like the imperative.

    As in English and French, a copula or an auxiliary marks tense in any person.
    """
    if verb.role == "auxiliary":
        return True
    has_enclitic = verb.word.endswith(("lo", "los", "las", "les", "nos"))  # as in "ponlo"
    if has_enclitic or verb.word in ("ven", "pon", "ten"):
        return False
    return verb.word.endswith(("o", "oy", "s", "n")) or verb.word in ("he", "sé")


_PRESENT_TENSE_PREDICATES: dict[str, Callable[[VerbEntry], bool]] = {
    "deu": _is_marked_german_present,
    "fra": _is_marked_french_present,
    "spa": _is_marked_spanish_present,
}
