"""A base class for English schemes that are declared as a list of utterance-initial patterns."""

from collections.abc import Collection, Iterable, Mapping
from functools import cached_property
from itertools import product
from typing import ClassVar, NamedTuple

from mosaic.coding.scheme import OUT_OF_SCOPE, Scheme
from mosaic.coding.tables import read_shipped_word_lists
from mosaic.coding.vocabulary import Vocabulary
from mosaic.coding.word_classes import (
    PLACEHOLDER_CLASSES,
    get_word_classes,
    get_word_lists,
    split_contraction,
)
from mosaic.corpus import Child
from mosaic.corpus.language import ENGLISH

THIRD_SINGULAR = "THIRD-SINGULAR | this one | that one | NAME | NOUN | DETERMINER NOUN"
"""The alternatives for a third person singular subject."""
PRENOMINAL = "this | that | her | NAME | NOUN | DETERMINER NOUN"
"""The third singular subjects that can also modify a noun: "this flap", "the bubble wrap"."""
_SKIPPED_CLASSES = frozenset({"ADVERB", "NOT"})
_OPENER = "OPENER"
_SAVED_VERBS_PER_CLASS = 40


class Pattern(NamedTuple):
    symbols: tuple[str, ...]
    """Each is a literal word, or the name of a class in `word_classes`."""
    category: str


def expand_patterns(category: str, *slots: str) -> list[Pattern]:
    """Return a pattern of `category` for each combination of the "|" alternatives in `slots`.

    >>> [pattern.symbols for pattern in expand_patterns("finite", "he | that one", "S-FORM")]
    [('he', 'S-FORM'), ('that', 'one', 'S-FORM')]
    """
    combinations = product(*(slot.split("|") for slot in slots))
    return [Pattern(tuple(" ".join(parts).split()), category) for parts in combinations]


class MatchState(NamedTuple):
    remainders: tuple[Pattern, ...]
    """The unmatched suffix of each pattern that matches so far."""
    category: str = OUT_OF_SCOPE
    """The category of the longest complete match."""
    has_started: bool = True


class PatternScheme(Scheme):
    """A scheme in which the longest pattern that matches an utterance's prefix gives its category.

    A tie goes to the earlier pattern. An exclusion is a pattern whose category is `OUT_OF_SCOPE`.
    Matching skips "not", some adverbs, and utterance-initial words such as "and".
    """

    patterns: ClassVar[list[Pattern]]
    excluding_words: ClassVar[frozenset[str]] = frozenset()
    """Words that put an utterance out of scope, at any position."""
    needs_verbs = True
    start = MatchState((), has_started=False)

    def __init__(self, vocabulary: Vocabulary) -> None:
        pattern_symbols = (pattern.symbols for pattern in self.patterns)
        self._alphabet = _SKIPPED_CLASSES.union([_OPENER], self.excluding_words, *pattern_symbols)
        super().__init__(vocabulary)

    @classmethod
    def suits(cls, language: str) -> bool:
        return language == ENGLISH

    @classmethod
    def find_words(cls, child: Child | None) -> Mapping[str, Collection[str]]:
        return get_word_lists(child)

    def word_class(self, word: str) -> tuple[frozenset[str], ...]:
        """Return the symbols that match each part of `word`; a contraction has two parts."""
        parts = split_contraction(word)
        symbol_sets = ({part, *get_word_classes(part, self.vocabulary)} for part in parts)
        return tuple(map(self._alphabet.intersection, symbol_sets))

    def step(self, state: MatchState, word: tuple[frozenset[str], ...]) -> MatchState | None:
        for symbols in word:
            if symbols & self.excluding_words:
                return None
            if not _should_skip(symbols, state.has_started):
                state = self._advance_state(state, symbols)
        is_final = state.has_started and not state.remainders
        return None if is_final and state.category == OUT_OF_SCOPE else state

    def _advance_state(self, state: MatchState, symbols: frozenset[str]) -> MatchState:
        """Return the state after `state` on a word that matches `symbols`."""
        candidates = state.remainders if state.has_started else self.patterns
        advanced = [
            Pattern(expected[1:], category)
            for expected, category in candidates
            if expected[0] in symbols
        ]
        matched = [pattern.category for pattern in advanced if not pattern.symbols]
        remainders = dict.fromkeys(pattern for pattern in advanced if pattern.symbols)
        return MatchState(tuple(remainders), matched[0] if matched else state.category)

    def category(self, state: MatchState) -> str:
        return state.category

    def explain_category(self, utterance: str) -> str:
        explanation = super().explain_category(utterance)
        if self.code_utterance(utterance) == OUT_OF_SCOPE:
            return explanation
        return f"It goes by “{' '.join(self._find_matched_words(utterance))}”. {explanation}"

    def saved_words(self) -> Mapping[str, frozenset[str]]:
        """Return only the words that are also in the shipped table, so that none is a name."""
        word_lists, shipped = self.vocabulary.word_lists, read_shipped_word_lists()
        if all(word_lists[name] == shipped[name] for name in shipped):
            return {}  # saved results without lists fall back to the shipped table
        return {name: word_lists[name] & shipped[name] for name in shipped}

    def stand_in(self, utterance: str) -> str:
        """Return the matched words, with a placeholder for all but verbs and function words."""
        return " ".join(
            "".join(map(self._mask_word, split_contraction(word)))
            for word in self._find_matched_words(utterance)
        )

    @cached_property
    def first_words(self) -> tuple[str, ...]:
        words = dict.fromkeys(utterance.split()[0] for utterance in self.saved_utterances())
        return tuple(word for word in words if word not in self.vocabulary.verbs)

    def build_in_scope_utterances(self, *slots: Iterable[str]) -> list[str]:
        """Return the in-scope utterances in the Cartesian product of `slots`."""
        utterances = (" ".join(words).strip() for words in product(*slots))
        return [text for text in utterances if self.code_utterance(text) != OUT_OF_SCOPE]

    def get_frequent_verbs(self, *class_names: str) -> list[str]:
        """Return the most frequent verb forms of each of `class_names`, without duplicates."""
        entries = sorted(self.vocabulary.entries.values(), key=lambda entry: -entry.verb_uses)
        classes = {entry.word: get_word_classes(entry.word, self.vocabulary) for entry in entries}
        by_class = ([word for word in classes if name in classes[word]] for name in class_names)
        return list(dict.fromkeys([*words[:_SAVED_VERBS_PER_CLASS] for words in by_class]))

    def _find_matched_words(self, utterance: str) -> list[str]:
        """Return the shortest prefix with the category of `utterance`, without skipped words."""
        category = self.code_utterance(utterance)
        words: list[str] = []
        for word in utterance.split():
            if self.code_utterance(" ".join(words)) == category != OUT_OF_SCOPE:
                break
            if not all(_should_skip(symbols, bool(words)) for symbols in self.word_class(word)):
                words.append(word)
        return words

    def _mask_word(self, word: str) -> str:
        """Return the placeholder for `word`, or `word` if it is a verb or a function word."""
        classes = get_word_classes(word, self.vocabulary)
        if "OTHER" not in classes or "MAIN" in classes or word in self._alphabet:
            return word
        return next(text for text, name in PLACEHOLDER_CLASSES.items() if name in classes)


def _should_skip(symbols: frozenset[str], has_started: bool) -> bool:
    return bool(symbols & _SKIPPED_CLASSES) or (_OPENER in symbols and not has_started)
