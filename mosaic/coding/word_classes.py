"""The English word classes that patterns refer to. Class names are in upper case."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping

from mosaic.coding import english
from mosaic.coding.english import TENSED, Form
from mosaic.coding.tables import read_noun_homographs, read_shipped_uses, read_shipped_word_lists
from mosaic.coding.vocabulary import DEFAULT_VERB_SHARE, Vocabulary
from mosaic.corpus import Child
from mosaic.corpus.language import ENGLISH
from mosaic.corpus.tags import ADJECTIVE, NAME, NOUN

CLOSED_CLASSES = {
    "OPENER": "and because cos but or so then now oh no yeah yes well okay ah um er uh hey",
    "ADVERB": " ".join(english.ADVERBS),
    "NOT": "not",
    "PRONOUN": "i you he she it we they this that these those me him her",
    "THIRD-SINGULAR": "he she it this that him her",
    "DETERMINER": "a an the another my your his her our their this that",
    "ARTICLE": "a an the another my your our their",
    "POSSESSIVE": "mine yours his hers ours theirs",
    "DEGREE": "too very",
    "WH": "what where why how when",
    "BE": "am is are was were isn't aren't wasn't weren't 'm 's 're",
    "HAVE": "has have had hasn't haven't hadn't 's 've",
    "AGREEING": "am is was has does isn't wasn't hasn't doesn't 'm 's",
}
"""The words of each closed class. The open classes come from the vocabulary."""
PLACEHOLDER_CLASSES = {
    "(name)": "NAME",
    "(noun)": "NOUN",
    "(nouns)": "PLURAL",
    "(adjective)": "ADJECTIVE",
    "(word)": "OTHER",
}
"""Maps each placeholder in saved results to the class of the words that it replaces."""

_CLITICS = frozenset({"'m", "'s", "'re", "'ve", "'ll", "'d"})
_CONTRACTION = re.compile(f"(.+)({'|'.join(_CLITICS)})")
_MAIN_OR_AUXILIARY = frozenset({"do", "does", "have", "has", "doing", "having", "done"})
_OBJECT_STARTS = frozenset(
    {
        "it",
        "them",
        "me",
        "you",
        "him",
        "these",
        "those",
        "some",
        *CLOSED_CLASSES["DETERMINER"].split(),
    }
)
_QUOTATIVES = frozenset(
    {"answered", "asked", "called", "cried", "replied", "said", "shouted", "whispered"}
)
_NON_ADJECTIVAL_PARTICIPLES = frozenset({"done", "gone", "got", "gotta", "hadta"})
_MIN_VERB_TOKEN_COUNT = 5
_IRREGULAR_PLURALS = frozenset(
    {"children", "feet", "fish", "geese", "men", "mice", "people", "sheep", "teeth", "women"}
)


def split_contraction(word: str) -> tuple[str, ...]:
    """Return the host and the clitic of a contracted `word`, or else only `word`.

    >>> split_contraction("they're"), split_contraction("isn't")
    (('they', "'re"), ("isn't",))
    """
    contraction = _CONTRACTION.fullmatch(word)
    return contraction.groups() if contraction and word != "let's" else (word,)


def get_word_classes(word: str, vocabulary: Vocabulary) -> set[str]:
    """Return every class of `word`. OTHER covers any word that is not a verb or closed-class."""
    classes = _get_lexical_classes(word, vocabulary)
    return classes | {"OBJECT-START"} if word in _OBJECT_STARTS else classes


def _get_lexical_classes(word: str, vocabulary: Vocabulary) -> set[str]:
    if word in PLACEHOLDER_CLASSES:
        return {PLACEHOLDER_CLASSES[word], "OTHER"}
    classes = {name for name, words in CLOSED_CLASSES.items() if word in words.split()}
    if word in _CLITICS:
        return classes | {"VERB", "AUXILIARY", "FINITE-AUXILIARY"}
    if classes - {"BE", "HAVE", "AGREEING"}:
        return classes
    if word in vocabulary.verbs:
        return classes | set(_iter_verb_classes(word))
    if _is_mistagged_participle(word, vocabulary):
        return {"OTHER", *_iter_verb_classes(word)} - {"VERB"}
    return {"OTHER", *_iter_open_classes(word, vocabulary)}


def _is_mistagged_participle(word: str, vocabulary: Vocabulary) -> bool:
    """Return whether `word` is a participle that is tagged as a verb in most, but too few, tokens.

    Taggers often class "gone" or "crying" as an adjective or a noun. After a subject, such a word
    needs an auxiliary or a copula either way.
    """
    entry = vocabulary.entries.get(word)
    # At or above `verb_share`, it is a non-verb only because `remove_verbs` has it.
    if entry and 50 <= entry.share < vocabulary.verb_share:
        return english.parse_verb(word).forms in (Form.ING, Form.PARTICIPLE)
    return word == "gonna"


def _iter_verb_classes(word: str) -> Iterator[str]:
    forms = english.parse_verb(word).forms
    yield "VERB"
    if word in english.AUXILIARIES:
        yield "AUXILIARY"
        if forms & TENSED:
            yield "FINITE-AUXILIARY"
        if word not in _MAIN_OR_AUXILIARY:
            return
    yield "MAIN"
    if forms & TENSED:
        yield "FINITE-MAIN"
    if forms == Form.S:
        yield from ("S-FORM", "AGREEING")
    elif Form.BARE in forms and not forms & TENSED:
        yield "BARE"
    elif forms == Form.ING:
        yield "ING"
    elif forms == Form.PARTICIPLE:
        yield "PARTICIPLE"
    elif Form.PAST in forms and Form.BARE not in forms:
        yield "PAST"
        if word not in _QUOTATIVES:
            yield "PAST-OR-ADJECTIVE" if _can_be_adjective(word, forms) else "PAST-ONLY"
    if _can_be_adjective(word, forms):
        yield "ADJECTIVAL"
    if _can_be_noun(word, forms):
        yield "NOMINAL"


def _can_be_adjective(word: str, forms: Form) -> bool:
    """Return whether `word` is a participle that can be an adjective, as in "dressed up"."""
    is_participle = Form.PARTICIPLE in forms and Form.BARE not in forms
    return is_participle and word not in _NON_ADJECTIVAL_PARTICIPLES


def _can_be_noun(word: str, forms: Form) -> bool:
    """Return whether a bare, -s or -ing form is a listed homograph or is not attested as a verb.

    Attestation is by the shipped table, since a corpus's own tags are unreliable for rare words.
    A verb's bare and -s forms get the same result.
    """
    if not forms & (Form.BARE | Form.S | Form.ING) or word in english.VERB_ONLY_FORMS:
        return False
    present_forms = english.get_present_forms(word)
    table = read_shipped_uses(ENGLISH)
    rows = [table[form] for form in present_forms if form in table]
    verb_token_count = sum(row.verb_uses for row in rows)
    token_count = sum(row.uses for row in rows)
    is_attested = verb_token_count >= max(_MIN_VERB_TOKEN_COUNT, token_count / 2)
    return not is_attested or not present_forms.isdisjoint(read_noun_homographs())


def _iter_open_classes(word: str, vocabulary: Vocabulary) -> Iterator[str]:
    word_lists = vocabulary.word_lists
    if word in vocabulary.request_addressees:
        yield from ("NAME", "REQUESTED")
    elif word in vocabulary.subjects or word in english.ADULT_NAMES:
        yield "NAME"
    elif word in word_lists.get(ADJECTIVE, ()):
        yield "ADJECTIVE"
    elif word in word_lists.get(NOUN, ()) or word in word_lists.get(NAME, ()):
        if _can_be_plural(word):
            yield "PLURAL"
        else:
            yield "NAME" if word in word_lists.get(NAME, ()) else "NOUN"


def _can_be_plural(word: str) -> bool:
    """Return whether `word` has a plural's form. Not every tag set marks number."""
    return word in _IRREGULAR_PLURALS or (word.endswith("s") and not word.endswith("ss"))


def get_word_lists(child: Child | None) -> Mapping[str, frozenset[str]]:
    """Return the nouns, names and adjectives in the input tags of `child`, or else shipped ones."""
    class_counts = child.word_class_counts if child else {}
    names = child.proper_nouns if child else frozenset()
    if class_counts:
        return build_word_lists(class_counts, names)
    return {**read_shipped_word_lists(), NAME: names}


def build_word_lists(
    class_counts: Mapping[str, Counter[str]], proper_nouns: frozenset[str]
) -> dict[str, frozenset[str]]:
    """Return the nouns, names and adjectives, given each word's token counts by class.

    A word needs `DEFAULT_VERB_SHARE` percent of its tokens in the class. A noun is a name if it is
    in `proper_nouns` or is more often tagged as one.
    """

    def select_words(*classes: str) -> frozenset[str]:
        return frozenset(
            word
            for word, counts in class_counts.items()
            if 100 * sum(counts[name] for name in classes) >= DEFAULT_VERB_SHARE * counts.total()
            and split_contraction(word) == (word,)
        )

    nouns = select_words(NOUN, NAME)
    names = frozenset(
        word
        for word in nouns
        if word in proper_nouns or class_counts[word][NAME] > class_counts[word][NOUN]
    )
    return {NOUN: nouns - names, NAME: names, ADJECTIVE: select_words(ADJECTIVE)}
