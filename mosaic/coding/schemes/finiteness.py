"""The scheme of Freudenthal, Pine & Gobet (2009), which codes by verb form in any language.

English shows the error only in the third person singular, so there it is the measure of their 2005
paper: the scope is the paper scheme's, without him, her and his, and the first verb decides.
"""

from collections.abc import Hashable
from typing import Any, ClassVar, NamedTuple

from mosaic.coding import english
from mosaic.coding.scheme import OUT_OF_SCOPE, Category, Scheme
from mosaic.coding.schemes import paper
from mosaic.coding.vocabulary import AMBIGUOUS, FINITE, NON_FINITE, Vocabulary
from mosaic.corpus.language import ENGLISH

SIMPLE_FINITE, COMPOUND_FINITE = "simple-finite", "compound-finite"
_AUXILIARIES_WITH_MAIN_USE = frozenset(
    {"has", "have", "had", "having", "does", "do", "don't", "did", "done", "doing"}
)
PREPOSITIONS = {
    "spa": {"a", "al", "para", "pa", "por", "sin", "de", "hasta"},
    "fra": {"pour", "à", "de", "sans"},
    "deu": {"zum", "beim"},  # "zu" is as often a verb's own particle: "Tür zu machen"
    "nld": {"te"},
}
"""An infinitive after one of these needs no tense: "para jugar" is a grammatical answer."""
_INTERVENING_WORDS = {
    "spa": {"no"},
    "fra": {"ne", "pas", "le", "la", "les", "me", "te", "se", "y", "en", "lui", "leur", "tout"},
}
"""The words that can occur between a preposition and its infinitive."""


class VerbFlags(NamedTuple):
    """The verb classes present in an utterance's prefix, or in one word."""

    has_finite: bool = False
    has_non_finite: bool = False
    has_ambiguous: bool = False
    has_main: bool = False

    @classmethod
    def from_finiteness(cls, finiteness: str, has_main: bool) -> VerbFlags:
        return cls(
            has_finite=finiteness == FINITE,
            has_non_finite=finiteness == NON_FINITE,
            has_ambiguous=finiteness == AMBIGUOUS,
            has_main=has_main,
        )

    def merge(self, other: VerbFlags) -> VerbFlags:
        return VerbFlags(
            has_finite=self.has_finite or other.has_finite,
            has_non_finite=self.has_non_finite or other.has_non_finite,
            has_ambiguous=self.has_ambiguous or other.has_ambiguous,
            has_main=self.has_main or other.has_main,
        )

    @property
    def category(self) -> str:
        if not self.has_main:
            return OUT_OF_SCOPE
        if self.has_finite:
            return COMPOUND_FINITE if self.has_non_finite or self.has_ambiguous else SIMPLE_FINITE
        return AMBIGUOUS if self.has_ambiguous else NON_FINITE


class WordClass(NamedTuple):
    verbs: VerbFlags = VerbFlags()
    is_infinitive: bool = False
    is_preposition: bool = False
    can_intervene: bool = False
    """Whether it can occur between a preposition and its infinitive: "pour le mettre"."""


class State(NamedTuple):
    verbs: VerbFlags = VerbFlags()
    is_after_preposition: bool = False
    is_prepositional_infinitive: bool = False
    """Whether the first verb was an infinitive after a preposition."""


class VerbFormScheme(Scheme):
    """Codes an utterance by the forms of all its verbs."""

    name = "finiteness"
    title = "Finiteness"
    scope = "has a main verb"
    categories: ClassVar = {
        NON_FINITE: Category(
            NON_FINITE,
            "Its verbs are infinitives, participles or gerunds. "
            "These are the optional infinitives.",
            "he go",
            error=True,
            wexler="predicted",
            why="On the theory, a child may leave tense out.",
        ),
        SIMPLE_FINITE: Category(SIMPLE_FINITE, "Its verbs are all finite.", "he goes"),
        COMPOUND_FINITE: Category(
            COMPOUND_FINITE, "It has a finite verb and a non-finite one.", "he can go"
        ),
        AMBIGUOUS: Category(
            AMBIGUOUS, "No verb is surely finite, and one can be read both ways.", "he put it there"
        ),
    }
    headline = NON_FINITE
    upper_bound = (NON_FINITE, AMBIGUOUS)
    labels: ClassVar = {
        NON_FINITE: "Non-finite",
        "non-finite-or-ambiguous": "Non-finite or ambiguous",
    }
    statements_only = True
    needs_verbs = True
    version = 2
    start: Hashable = State()

    def word_class(self, word: str) -> Hashable:
        language = self.vocabulary.language
        if entry := self.vocabulary.verbs.get(word):
            verbs = VerbFlags.from_finiteness(entry.finiteness, has_main=entry.role != "auxiliary")
            return WordClass(
                verbs,
                is_infinitive=entry.form == "infinitive",
                is_preposition=word.startswith("d'"),
            )
        return WordClass(
            VerbFlags(has_finite=language == ENGLISH and word in english.CONTRACTIONS),
            is_preposition=word in PREPOSITIONS.get(language, ()),
            can_intervene=word in _INTERVENING_WORDS.get(language, ()),
        )

    def step(self, state: Any, word: Any) -> Hashable:
        is_after_preposition = word.is_preposition or state.is_after_preposition
        if any(state.verbs):
            return State(
                state.verbs.merge(word.verbs),
                is_prepositional_infinitive=state.is_prepositional_infinitive,
            )
        if any(word.verbs):
            return State(
                word.verbs, is_prepositional_infinitive=word.is_infinitive and is_after_preposition
            )
        remains_governed = word.can_intervene and is_after_preposition
        return State(is_after_preposition=word.is_preposition or remains_governed)

    def category(self, state: Any) -> str:
        if state.is_prepositional_infinitive and not state.verbs.has_finite:
            return OUT_OF_SCOPE
        return str(state.verbs.category)

    def explain_category(self, utterance: str) -> str:
        entries = self.vocabulary.verbs
        verbs = [entries[word] for word in utterance.split() if word in entries]
        if not verbs:
            return "None of its words is on the list of verbs."
        is_english = self.vocabulary.language == ENGLISH
        has_main_verb = any(verb.role != "auxiliary" for verb in verbs)
        if not is_english and has_main_verb and self.code_utterance(utterance) == OUT_OF_SCOPE:
            explanation = "An infinitive after a preposition needs no tense."
        else:
            explanation = super().explain_category(utterance)
        forms = ", ".join(f"“{verb.word}” ({verb.finiteness})" for verb in verbs)
        return f"Its verb forms are {forms}. {explanation}"


class FinitenessScheme(VerbFormScheme):
    """A `VerbFormScheme` that in English codes only the verbs directly after a subject."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        is_english = vocabulary.language == ENGLISH
        self._paper_scheme = paper.PaperScheme(vocabulary) if is_english else None
        if self._paper_scheme:
            self.start = self._paper_scheme.start, VerbFlags()
        super().__init__(vocabulary)

    def word_class(self, word: str) -> Hashable:
        if not self._paper_scheme:
            return super().word_class(word)
        entry = self.vocabulary.verbs.get(word)
        is_main = word not in english.AUXILIARIES or word in _AUXILIARIES_WITH_MAIN_USE
        flags = VerbFlags.from_finiteness(entry.finiteness, is_main) if entry else VerbFlags()
        return self._paper_scheme.word_class(word), flags

    def step(self, state: Any, word: Any) -> Hashable:
        if not self._paper_scheme:
            return super().step(state, word)
        # `state` and `word` each pair the paper scheme's value with a `VerbFlags`.
        paper_state, verbs = state
        paper_word, word_flags = word
        next_state = self._paper_scheme.step(paper_state, paper_word)
        if next_state is None or next_state.subject.is_non_nominative:
            return None
        if paper_state.expected == paper.SUBJECT:
            verbs = VerbFlags(has_finite=next_state.subject.has_auxiliary)
        elif paper_state.expected == paper.FIRST_VERB:
            verbs = word_flags
            # In "he not put it", the verb cannot be a past.
            if paper_state.is_after_not and word_flags.has_ambiguous:
                verbs = VerbFlags.from_finiteness(NON_FINITE, word_flags.has_main)
        elif paper_state.expected == paper.NEXT_VERB and next_state.expected != paper.TAG_PRONOUN:
            verbs = verbs.merge(word_flags)
        return next_state, verbs

    def category(self, state: Any) -> str:
        if not self._paper_scheme:
            return super().category(state)
        paper_state, verbs = state
        return OUT_OF_SCOPE if paper_state.category == OUT_OF_SCOPE else str(verbs.category)

    def explain_category(self, utterance: str) -> str:
        if self._paper_scheme:
            if self._paper_scheme.code_utterance(utterance) == OUT_OF_SCOPE:
                return self._paper_scheme.explain_category(utterance)
            if utterance.split()[0].removesuffix("'s") in paper.NON_NOMINATIVE_PRONOUNS:
                return "This scheme leaves out the subjects him, her and his."
        return super().explain_category(utterance)


SCHEME = FinitenessScheme
