"""The base class of coding schemes: a set of categories and a finite-state classifier."""

import re
from abc import ABC, abstractmethod
from collections.abc import Collection, Hashable, Mapping
from dataclasses import replace
from functools import cache, cached_property, lru_cache
from typing import Any, ClassVar, NamedTuple, Self

from mosaic.coding.vocabulary import FINITE, Vocabulary
from mosaic.corpus import Child
from mosaic.corpus.tokenizer import strip_vocative, tokenize_text
from mosaic.errors import InvalidValueError, PluginError, format_source_location
from mosaic.formatting import join_names
from mosaic.model.automaton import IGNORED, Automaton

OUT_OF_SCOPE = "out-of-scope"
_WORD_CLASS_CACHE_SIZE = 100_000
_MAX_FIRST_VERB_COUNT = 15
_MIN_SAVED_VERB_TOKEN_COUNT = 5
_REQUIRED_ATTRIBUTES = ("name", "title", "scope", "categories", "headline", "start")


class Category(NamedTuple):
    """One category of a scheme."""

    group: str
    """The bars and the fit sum the categories of each group."""
    meaning: str
    example: str
    error: bool = False
    wexler: str = ""
    """Its status in Wexler's theory: `predicted`, `ruled out` or `no prediction`."""
    why: str = ""
    """The theory's reason for `wexler`."""
    context: str = ""
    """The obligatory context, if any. A proportion's denominator is the total of its context."""


class Scheme(ABC):
    """A classifier of utterances, shared by the child, the input and the model.

    It is a finite-state automaton over word classes, so a transition table can count the model's
    output without enumerating it. A *kind* is a category, a group or the upper bound.
    """

    name: ClassVar[str]
    title: ClassVar[str]
    scope: ClassVar[str]
    """The utterances that it analyses, as a phrase that follows "an utterance that"."""
    categories: ClassVar[dict[str, Category]]
    headline: ClassVar[str]
    """The kind that is shown by default."""
    upper_bound: ClassVar[tuple[str, ...]] = ()
    """The headline category, and the ambiguous categories that may contain more cases of it."""
    labels: ClassVar[dict[str, str]] = {}
    """Display labels by kind, where the default of `get_label` does not suit."""
    statements_only: ClassVar[bool] = False
    uses_transcription: ClassVar[bool] = False
    """Whether terminators, commas and omission marks can exclude a line; see `exclusions`."""
    needs_questions: ClassVar[bool] = False
    """Whether little of the model's output is in scope if the input excludes questions."""
    needs_verbs: ClassVar[bool] = False
    """Whether results are refused if too few verb forms are classed."""
    version: ClassVar[int] = 1
    """Increment it when the coding changes, so that earlier saved counts are marked as older."""
    start: Hashable
    """The automaton's initial state."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        self._category_names = list(self.categories)
        self.automaton = Automaton(
            self.start,
            lru_cache(maxsize=_WORD_CLASS_CACHE_SIZE)(self.word_class),
            cache(self.step),
            cache(self._get_category_index),
            len(self.categories),
        )

    @abstractmethod
    def word_class(self, word: str) -> Hashable:
        """Return the class of `word`, which is all that `step` sees. Classes must be few."""

    @abstractmethod
    def step(self, state: Any, word: Any) -> Hashable:
        """Return the state after `state` on the word class `word`, or None if out of scope."""

    @abstractmethod
    def category(self, state: Any) -> str:
        """Return the category of an utterance that ends in `state`, or `OUT_OF_SCOPE`."""

    @classmethod
    def suits(cls, language: str) -> bool:
        """Return whether the scheme can code `language`, a code such as "eng"."""
        return True

    @classmethod
    def find_words(cls, child: Child | None) -> Mapping[str, Collection[str]]:
        """Return named lists of the words that the scheme needs besides subjects and verbs.

        `child` is None if there is no corpus. The lists are stored in saved results, and are
        available as `self.vocabulary.word_lists`.
        """
        return {}

    @classmethod
    def from_child(cls, child: Child | None, vocabulary: Vocabulary) -> Self:
        """Return an instance over `vocabulary`, extended with `find_words(child)`."""
        word_lists = {name: frozenset(words) for name, words in cls.find_words(child).items()}
        return cls(replace(vocabulary, word_lists=word_lists) if word_lists else vocabulary)

    def saved_words(self) -> Mapping[str, frozenset[str]]:
        """Return the word lists that saved results may store. The writer removes known names."""
        return self.vocabulary.word_lists

    def stand_in(self, utterance: str) -> str:
        """Return the text that replaces the child's `utterance` in saved results.

        It must not reveal a transcript's phrase. The default is the subject and the verbs,
        truncated to two words.
        """
        subjects, verbs = self.vocabulary.subjects, self.vocabulary.verbs
        first_word, *other_words = utterance.split()
        words = [word for word in other_words if word in verbs]
        if first_word in subjects or first_word in verbs:
            words.insert(0, first_word)
        return " ".join(words[:2])

    @cached_property
    def first_words(self) -> tuple[str, ...]:
        """The words whose links are saved: the subjects, or else the most frequent finite verbs."""
        finite = (entry for entry in self.vocabulary.verbs.values() if entry.finiteness == FINITE)
        frequent = sorted(finite, key=lambda entry: -entry.verb_uses)[:_MAX_FIRST_VERB_COUNT]
        return self.vocabulary.subjects or tuple(entry.word for entry in frequent)

    def saved_utterances(self) -> list[str]:
        """Return the only utterances whose derivations saved results store."""
        verbs = self.vocabulary.verbs
        if self.vocabulary.subjects:
            return [f"{subject} {verb}" for subject in self.first_words for verb in verbs]
        untensed = [
            word
            for word, entry in verbs.items()
            if entry.finiteness != FINITE and entry.uses >= _MIN_SAVED_VERB_TOKEN_COUNT
        ]
        return [*verbs, *(f"{first} {verb}" for first in self.first_words for verb in untensed)]

    def describe_saved_utterances(self) -> str:
        """Describe `saved_utterances`, as a phrase that follows "These results can explain"."""
        if type(self).saved_utterances is not Scheme.saved_utterances:
            examples = [f"“{utterance}”" for utterance in self.saved_utterances()[:3]]
            return f"only such as {join_names(examples)}"
        first_words = join_names(self.first_words).replace(" and ", " or ")
        if self.vocabulary.subjects:
            return f"two words: {first_words}, and then a listed verb"
        return f"a verb alone, or a non-finite one after {first_words}"

    def _get_category_index(self, state: Any) -> int:
        """Return the index in `categories` of the category of `state`, or `IGNORED`."""
        category = self.category(state)
        if category == OUT_OF_SCOPE:
            return IGNORED
        if category not in self.categories:
            location = format_source_location(type(self).category)
            raise PluginError(
                f"{location}: {category!r} is not one of the scheme's categories, "
                f"nor {OUT_OF_SCOPE!r}"
            )
        return self._category_names.index(category)

    def code_utterance(self, utterance: str) -> str:
        """Return the category of the tokenized `utterance`, or `OUT_OF_SCOPE`."""
        index = self.automaton.classify(utterance)
        return OUT_OF_SCOPE if index == IGNORED else self._category_names[index]

    def extract_coded_words(self, text: str) -> str:
        """Return `text` tokenized, without any initial vocative."""
        return strip_vocative(text, tokenize_text(text), self.vocabulary.names)

    def explain_category(self, utterance: str) -> str:
        """Return sentences that say why `utterance` has its category."""
        if category := self.categories.get(self.code_utterance(utterance)):
            return category.meaning
        return f"It is not an utterance that {self.scope}."

    @classmethod
    def get_groups(cls) -> dict[str, tuple[str, ...]]:
        """Return the names of each group's categories."""
        groups: dict[str, tuple[str, ...]] = {}
        for name, category in cls.categories.items():
            groups[category.group] = (*groups.get(category.group, ()), name)
        return groups

    @classmethod
    def has_contexts(cls) -> bool:
        return any(category.context for category in cls.categories.values())

    @classmethod
    def get_measured_groups(cls) -> list[str]:
        """Return the groups in the bars and the fit: all, or with contexts only the errors."""
        return [
            group for group in cls.get_groups() if cls.is_error(group) or not cls.has_contexts()
        ]

    @classmethod
    def get_context_categories(cls, kind: str) -> tuple[str, ...]:
        """Return the categories whose total is the denominator of the proportion of `kind`."""
        contexts = {cls.categories[name].context for name in cls.get_member_categories(kind)}
        return tuple(name for name in cls.categories if cls.categories[name].context in contexts)

    @classmethod
    def get_upper_bounds(cls) -> dict[str, tuple[str, ...]]:
        """Return `upper_bound` keyed by its kind's name, or {} if the scheme has none."""
        if not cls.upper_bound:
            return {}
        return {"-or-".join(cls.upper_bound): cls.upper_bound}

    @classmethod
    def get_kinds(cls) -> dict[str, tuple[str, ...]]:
        """Return the member categories of every group, category and upper bound."""
        single_categories = {name: (name,) for name in cls.categories}
        return cls.get_groups() | single_categories | cls.get_upper_bounds()

    @classmethod
    def get_member_categories(cls, kind: str) -> tuple[str, ...]:
        """Return the categories in `kind`. Raise `InvalidValueError` if `kind` is unknown."""
        kinds = cls.get_kinds()
        if kind not in kinds:
            raise InvalidValueError(f"{kind!r} is not a category; use {', '.join(kinds)}")
        return kinds[kind]

    @classmethod
    def is_error(cls, kind: str) -> bool:
        return any(cls.categories[name].error for name in cls.get_member_categories(kind))

    @classmethod
    def get_label(cls, kind: str) -> str:
        return cls.labels.get(kind, kind.replace("-", " ").capitalize())


def validate_scheme(scheme: object) -> type[Scheme]:
    """Return `scheme` if it is a correctly declared `Scheme` subclass, else raise `PluginError`."""
    if not (isinstance(scheme, type) and issubclass(scheme, Scheme)):
        raise PluginError(
            f"a scheme must be a subclass of mosaic.Scheme or its name, not {scheme!r}"
        )
    missing = [name for name in _REQUIRED_ATTRIBUTES if not hasattr(scheme, name)]
    missing += sorted(scheme.__abstractmethods__)
    if missing:
        raise PluginError(f"the scheme {scheme.__name__} lacks {join_names(missing)}")
    prefix = f"{scheme.__name__}."
    for name, category in scheme.categories.items():
        if not isinstance(category, Category) or not re.fullmatch(r"[a-z][a-z0-9-]*", name):
            raise PluginError(
                f"{prefix}categories: the key {name!r} must be lower-case letters, digits and "
                "hyphens, and its value a mosaic.Category"
            )
    if scheme.headline not in scheme.get_kinds():
        raise PluginError(
            f"{prefix}headline must be one of its categories or groups, not {scheme.headline!r}"
        )
    if scheme.has_contexts() and not scheme.get_measured_groups():
        raise PluginError(f"{prefix}categories has contexts, so one must have error=True")
    if scheme.start is None:
        raise PluginError(f"{prefix}start cannot be None, which means out of scope")
    return scheme
