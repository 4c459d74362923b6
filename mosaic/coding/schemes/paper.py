"""The scheme of Croker, Pine & Gobet (2000): a third person singular subject and its verbs."""

from typing import ClassVar, NamedTuple

from mosaic.coding import english
from mosaic.coding.english import AFTER_BE, NO_FORM, TENSED, UNTENSED, Form, Verb
from mosaic.coding.scheme import OUT_OF_SCOPE, Category, Scheme
from mosaic.corpus.language import ENGLISH

NON_NOMINATIVE_PRONOUNS = frozenset({"him", "her", "his"})
NEUTER_PRONOUNS = frozenset({"it", "that"})
SUBJECT_PRONOUNS = frozenset({"i", "you", "he", "she", "we", "they", "these", "those"})
SUBJECT, FIRST_VERB, NEXT_VERB, TAG_PRONOUN, END = range(5)
"""The values of `State.expected`: the next constituent, or `END` once the category is final."""

_OPTIONAL_TENSE_REASON = "On the theory, a child may leave tense out."
_NO_AGREEMENT_REASON = (
    "On the theory, only agreement gives a subject its case, and this verb shows none."
)
_NO_PREDICTION_REASON = "The theory is about missing tense, so it says nothing of this."
CATEGORIES = {
    "correct": Category("no-error", "It has none of the errors that are coded.", "he goes"),
    "ambiguous": Category(
        "no-error",
        "The verb has no auxiliary, and its past is spelt like its bare form or its participle.",
        "he put it there",
    ),
    "optional-infinitive": Category(
        "optional-infinitive",
        "The verb has no tense where it needs one.",
        "it go",
        error=True,
        wexler="predicted",
        why=_OPTIONAL_TENSE_REASON,
    ),
    "case-untensed": Category(
        "case",
        "The word “him”, “her” or “his” is the subject of an untensed verb.",
        "her sit",
        error=True,
        wexler="predicted",
        why=_NO_AGREEMENT_REASON,
    ),
    "case-tensed": Category(
        "case",
        "The word “him”, “her” or “his” is the subject of a tensed verb that shows no agreement.",
        "her did it",
        error=True,
        wexler="predicted",
        why=_NO_AGREEMENT_REASON,
    ),
    "case-agreeing": Category(
        "case",
        "The word “him”, “her” or “his” is the subject of a verb that agrees with it.",
        "her does",
        error=True,
        wexler="ruled out",
        why="On the theory, agreement is what makes a subject “she” rather than “her”. A child who "
        "says “does” has agreement, so she cannot use “her” with it.",
    ),
    "agreement": Category(
        "other",
        "Am, are or were follows a third person singular subject.",
        "she are",
        error=True,
        wexler="ruled out",
        why="On the theory, children know agreement from the start. They may leave it out, "
        "but never get it wrong.",
    ),
    "overtensing": Category(
        "other",
        "A tensed form follows an auxiliary.",
        "he didn't went",
        error=True,
        wexler="no prediction",
        why=_NO_PREDICTION_REASON,
    ),
    "other-tense": Category(
        "other",
        "The wrong untensed form follows an auxiliary.",
        "he's go",
        error=True,
        wexler="no prediction",
        why=_NO_PREDICTION_REASON,
    ),
}


class Subject(NamedTuple):
    is_non_nominative: bool = False
    is_neuter: bool = False
    is_name: bool = False
    is_request_addressee: bool = False
    has_auxiliary: bool = False


class WordClass(NamedTuple):
    subject: Subject | None
    verb: Verb | None
    is_auxiliary: bool
    is_not: bool
    is_adverb: bool
    is_pronoun: bool
    is_it: bool


class State(NamedTuple):
    expected: int
    category: str = OUT_OF_SCOPE
    """The category if the utterance ends here."""
    subject: Subject = Subject()
    is_after_not: bool = False
    complement_forms: Form = NO_FORM
    """The forms that may follow the preceding auxiliary."""
    category_if_tag: str = ""
    """The category if the last verb is the start of a question tag."""
    inverted_auxiliary: Verb | None = None
    """An auxiliary directly after a name. If a pronoun follows, the name is a vocative."""


class PaperScheme(Scheme):
    """Codes tense, case and agreement errors after an utterance-initial subject.

    >>> from mosaic.coding.choices import Choices
    >>> scheme = PaperScheme(Choices().build_default_vocabulary())
    >>> scheme.code_utterance("her does it"), scheme.code_utterance("mommy are you going")
    ('case-agreeing', 'out-of-scope')
    """

    name = "paper"
    title = "The paper's errors"
    scope = "starts with a subject and a verb"
    categories = CATEGORIES
    headline = "optional-infinitive"
    # Transcribers mark many ambiguous forms as errors.
    upper_bound = ("optional-infinitive", "ambiguous")
    labels: ClassVar = {
        "other": "Other tense or agreement",
        "case-untensed": "Case, untensed",
        "case-tensed": "Case, tensed",
        "case-agreeing": "Case, agreeing",
    }
    needs_verbs = True
    start = State(SUBJECT)

    @classmethod
    def suits(cls, language: str) -> bool:
        return language == ENGLISH

    def word_class(self, word: str) -> WordClass:
        return WordClass(
            subject=self._classify_subject(word),
            verb=english.parse_verb(word) if word in self.vocabulary.verbs else None,
            is_auxiliary=word in english.AUXILIARIES,
            is_not=word == "not",
            is_adverb=word in english.ADVERBS,
            is_pronoun=word in SUBJECT_PRONOUNS,
            is_it=word == "it",
        )

    def _classify_subject(self, word: str) -> Subject | None:
        if word not in self.vocabulary.subjects:
            return None
        stem = word.removesuffix("'s")
        return Subject(
            is_non_nominative=stem in NON_NOMINATIVE_PRONOUNS,
            is_neuter=stem in NEUTER_PRONOUNS,
            is_name=word in self.vocabulary.names,
            is_request_addressee=word in self.vocabulary.request_addressees,
            has_auxiliary=stem != word,
        )

    def step(self, state: State, word: WordClass) -> State | None:
        next_state = _advance_state(state, word)
        return None if next_state == _make_final_state(OUT_OF_SCOPE) else next_state

    def category(self, state: State) -> str:
        return state.category

    def explain_category(self, utterance: str) -> str:
        # Consume words until the category is final, and retain the state before the last one.
        state = self.start
        consumed: list[str] = []
        for word in utterance.split():
            if state.expected == END and not state.inverted_auxiliary:
                break
            previous_state = state
            state = _advance_state(state, self.word_class(word))
            consumed.append(word)
        if not consumed:
            return "It has no words."
        first_word, last_word = consumed[0], consumed[-1]
        verbs = self.vocabulary.verbs
        if state.category != OUT_OF_SCOPE:
            coded_words = consumed[1:]
            if previous_state.expected == END:
                coded_words.pop()  # it was consumed only to rule out a question
            forms = (
                f"“{word}” ({english.parse_verb(word).describe_forms()})"
                for word in coded_words
                if word in verbs
            )
            meaning = CATEGORIES[state.category].meaning
            return f"The subject is “{first_word}”, with {' then '.join(forms)}. {meaning}"
        if first_word not in self.vocabulary.subjects:
            return f"“{first_word}” is not one of the subjects."
        if state.expected != END:
            return "No verb follows the subject."
        if previous_state.inverted_auxiliary:
            return f"It is a question put to “{first_word}”, and its subject is “{last_word}”."
        if previous_state.expected == TAG_PRONOUN:
            return "No verb follows the subject: a question tag does not count."
        if last_word in verbs:
            return "An adult's name with a bare verb may be a request, which is no error."
        return self.vocabulary.explain_non_verb(last_word)


def _make_final_state(category: str) -> State:
    return State(END, category)


def _advance_state(state: State, word: WordClass) -> State:
    """Return the state after `state` on `word`. An out-of-scope result is a state, not None."""
    if auxiliary := state.inverted_auxiliary:
        # After "have" and "do", "it" is the object: "Anne did it".
        takes_object = not (auxiliary.complement_forms == AFTER_BE or Form.MODAL in auxiliary.forms)
        if word.is_pronoun or (word.is_it and not takes_object):
            return _make_final_state(OUT_OF_SCOPE)
        state = state._replace(inverted_auxiliary=None)
    if state.expected == SUBJECT:
        return _apply_subject(word.subject) if word.subject else _make_final_state(OUT_OF_SCOPE)
    if state.expected == END:
        return state
    if state.expected == TAG_PRONOUN:
        is_tag = word.is_pronoun or (word.is_it and state.subject.is_neuter)
        return _make_final_state(state.category_if_tag if is_tag else state.category)
    if word.is_not and state.expected == FIRST_VERB:
        return state._replace(is_after_not=True)
    if word.is_not or word.is_adverb:
        return state
    if word.verb is None:
        return _make_final_state(state.category)
    if state.expected == NEXT_VERB:
        return _apply_next_verb(state, word.verb)
    if state.subject.is_request_addressee and Form.BARE in word.verb.forms:
        return _make_final_state(OUT_OF_SCOPE)
    inverted_auxiliary = word.verb if state.subject.is_name and word.is_auxiliary else None
    return _apply_first_verb(state, word.verb)._replace(inverted_auxiliary=inverted_auxiliary)


def _apply_subject(subject: Subject) -> State:
    if subject.has_auxiliary:
        return State(NEXT_VERB, subject=subject, complement_forms=AFTER_BE)
    return State(FIRST_VERB, subject=subject)


def _apply_first_verb(state: State, verb: Verb) -> State:
    is_tensed = bool(verb.forms & TENSED)
    is_ambiguous = is_tensed and bool(verb.forms & UNTENSED) and not verb.complement_forms
    if state.subject.is_non_nominative:
        if is_ambiguous or not is_tensed:
            return _make_final_state("case-untensed")
        return _make_final_state("case-agreeing" if Form.S in verb.forms else "case-tensed")
    if not is_tensed or (is_ambiguous and state.is_after_not):
        return _make_final_state("optional-infinitive")
    if is_ambiguous:
        return _make_final_state("ambiguous")
    if Form.NOT_THIRD_SINGULAR in verb.forms:
        return _make_final_state("agreement")
    if verb.complement_forms:
        subject = Subject(is_neuter=state.subject.is_neuter)
        return State(NEXT_VERB, "correct", subject, complement_forms=verb.complement_forms)
    return _make_final_state("correct")


def _apply_next_verb(state: State, verb: Verb) -> State:
    if state.subject.is_non_nominative:  # "her's going": the 's is an agreeing verb
        return _make_final_state("case-agreeing")
    if verb.forms & state.complement_forms and not verb.is_negative:
        return _make_final_state("correct")
    if not (verb.forms & TENSED or verb.is_negative):
        return _make_final_state("other-tense")
    # A question tag is negative, or repeats the auxiliary: "it is isn't it", "it's not is it".
    if verb.is_negative or verb.complement_forms & state.complement_forms:
        tag_subject = Subject(is_neuter=state.subject.is_neuter or verb.is_negative)
        return State(TAG_PRONOUN, "overtensing", tag_subject, category_if_tag=state.category)
    return _make_final_state("overtensing")


SCHEME = PaperScheme
GROUPS = PaperScheme.get_groups()
