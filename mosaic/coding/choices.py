"""The coding and input options of a study, and the vocabulary that they produce."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from itertools import chain
from typing import Any, Self

from mosaic.coding import english
from mosaic.coding.scheme import Scheme
from mosaic.coding.schemes import BUILT_IN_SCHEME_NAMES, SCHEMES, get_default_scheme_name
from mosaic.coding.tables import read_shipped_uses
from mosaic.coding.vocabulary import (
    DEFAULT_VERB_SHARE,
    FORM_CLASSES,
    VerbEntry,
    Vocabulary,
    build_subjects,
    build_verb_entries,
    find_pet_names,
    has_usable_tags,
    validate_subjects,
)
from mosaic.corpus import ALL_ADULTS, Child, tokenize_text
from mosaic.corpus.language import ENGLISH
from mosaic.corpus.periods import DEFAULT_PERIOD, normalize_period
from mosaic.corpus.speakers import strip_placeholder_name
from mosaic.corpus.tags import VerbTagCounts
from mosaic.errors import InvalidValueError

WORD_LIST_FIELDS = ("add_subjects", "remove_subjects", "add_verbs", "remove_verbs")
REQUEST_MODES = ("skipped", "counted")


def _define_option(default: Any, metavar: str, help: str) -> Any:
    """Return a dataclass field whose metadata has the `metavar` and `help` that `--help` shows."""
    return field(default=default, metadata={"kind": metavar, "help": help})


@dataclass(frozen=True)
class Choices:
    """The coding and input options of a study.

    The word lists modify each child's own vocabulary, so one `Choices` suits a whole corpus.

    Args:
        input_speaker: The speaker whose speech is the input: a role, a name, a code or `all`.
        period: The recordings to compare, such as `whole` or `mlu-2`.
        verb_share: The minimum percentage of a word's input tokens that are tagged as a verb, for
            the word to count as one.
        add_subjects: Words to count as third person singular subjects.
        remove_subjects: Words not to count as subjects.
        add_verbs: Words to count as verbs, whatever their tags.
        remove_verbs: Words not to count as verbs, whatever their tags.
        scheme: A `Scheme`, or its name. The default is `paper` for English, else `finiteness`.
        requests: `skipped` excludes "Mummy sit down". `counted` codes it as an error, as the paper
            did.
        class_forms: Overrides of verb forms' classes, as in "fait=finite, tu=not-a-verb".
        child_name: The child's name, if the transcripts omit it.
    """

    input_speaker: str | None = _define_option(
        None,
        "SPEAKER",
        "Use this speaker's speech as the input: a role, a name, a speaker code, or 'all' for "
        "every adult. By default it is the main carer, or else every adult.",
    )
    period: str = _define_option(
        DEFAULT_PERIOD,
        "PERIOD",
        "Analyse the child's recordings in this period, such as whole, fifth-1, the MLU stage "
        "mlu-2, or the age range '2;0-2;6'.",
    )
    verb_share: float = _define_option(
        DEFAULT_VERB_SHARE,
        "PERCENT",
        "Count a word as a verb if at least PERCENT (1 to 100) of its input tokens are tagged as "
        "one.",
    )
    add_subjects: tuple[str, ...] = _define_option(
        (), "WORDS", "Count these comma-separated words as third person singular subjects."
    )
    remove_subjects: tuple[str, ...] = _define_option(
        (), "WORDS", "Do not count these comma-separated words as subjects."
    )
    add_verbs: tuple[str, ...] = _define_option(
        (), "WORDS", "Count these comma-separated words as verbs, whatever their tags."
    )
    remove_verbs: tuple[str, ...] = _define_option(
        (), "WORDS", "Do not count these comma-separated words as verbs, whatever their tags."
    )
    scheme: str | type[Scheme] | None = _define_option(  # noqa: RUF009
        None,
        "NAME",
        f"Code utterances with this scheme: {', '.join(BUILT_IN_SCHEME_NAMES)}, or a plugin's. "
        "By default it is paper for English, and finiteness for other languages.",
    )
    requests: str = _define_option(
        REQUEST_MODES[0],
        "MODE",
        "Set how an adult's name with a bare verb, such as “Mummy sit down”, is coded: skipped "
        "excludes it as a possible request, and counted codes it as an error.",
    )
    class_forms: tuple[str, ...] = _define_option(
        (),
        "PAIRS",
        "Override the class of verb forms, as in fait=finite,tu=not-a-verb. "
        f"The classes are {', '.join(FORM_CLASSES)}.",
    )
    child_name: str | None = _define_option(
        None, "NAME", "Set the child's name if the transcripts omit it. It counts as a subject."
    )

    def __post_init__(self) -> None:
        if not 1 <= self.verb_share <= 100:
            raise InvalidValueError(
                f"verb-share must be a percentage from 1 to 100, not {self.verb_share}"
            )
        if self.requests not in REQUEST_MODES:
            raise InvalidValueError(
                f"requests must be {' or '.join(REQUEST_MODES)}, not {self.requests!r}"
            )
        normalized: dict[str, object] = {"period": normalize_period(self.period)}
        if self.scheme is not None:
            scheme = SCHEMES.resolve_entry(self.scheme, "scheme")
            normalized["scheme"] = scheme.name if SCHEMES.get(scheme.name) is scheme else scheme
        for field_name in WORD_LIST_FIELDS:
            words = tokenize_text(_join_words(getattr(self, field_name))).split()
            normalized[field_name] = tuple(sorted(set(words)))
        normalized["class_forms"] = _parse_class_forms(_join_words(self.class_forms))
        for field_name, value in normalized.items():
            object.__setattr__(self, field_name, value)  # the class is frozen

    @classmethod
    def from_options(cls, options: Mapping[str, Any]) -> Self:
        """Parse `options`, which maps command-line or URL names to text. Ignore unknown names."""
        values = {
            field_name: options[option]
            for option, field_name in FIELDS_BY_OPTION.items()
            if options.get(option)
        }
        for field_name in {"scheme", "requests"} & values.keys():
            values[field_name] = values[field_name].strip().lower()
        if text := values.get("verb_share"):
            try:
                values["verb_share"] = float(text.removesuffix("%"))
            except ValueError:
                raise InvalidValueError(f"verb-share must be a number, not {text!r}") from None
        choices = cls(**values)
        first_name = tokenize_text(choices.child_name or "").split()[:1]
        validate_subjects([*choices.add_subjects, *first_name])
        return choices

    def to_options(self) -> dict[str, str]:
        """Return the non-default values as text, keyed by their command-line and URL names."""
        values = {option: getattr(self, name) for option, name in FIELDS_BY_OPTION.items()}
        values["scheme"] = getattr(self.scheme, "name", self.scheme)
        return {
            option: f"{value:g}" if isinstance(value, int | float) else _join_words(value)
            for option, value in values.items()
            if value != getattr(Choices, FIELDS_BY_OPTION[option])
        }

    def get_scheme(self, language: str) -> type[Scheme]:
        """Return the chosen scheme class, or else the default for `language`."""
        if isinstance(self.scheme, type):
            return self.scheme
        return SCHEMES[self.scheme or get_default_scheme_name(language)]

    def build_default_vocabulary(self, language: str = ENGLISH) -> Vocabulary:
        """Return a vocabulary that needs no corpus: pronouns, parents' names and shipped verbs."""
        tag_counts = read_shipped_uses(language)
        return self._build_from_tags(language, tag_counts, english.PARENT_NAMES, frozenset())

    def build_vocabulary(self, child: Child) -> tuple[Vocabulary, bool]:
        """Return the vocabulary of `child`, and whether its verbs come from the corpus's own tags.

        It ignores `input_speaker`, so changing the input never changes how the child is coded.
        """
        speaker = None if child.language == ENGLISH else ALL_ADULTS
        corpus_counts = child.count_verb_tags(speaker) if child.adults else {}
        uses_corpus_tags = has_usable_tags(child.language, corpus_counts)
        tag_counts = corpus_counts if uses_corpus_tags else read_shipped_uses(child.language)
        names = [*self._get_child_subject_names(child), *_find_adult_names(child)]
        vocabulary = self._build_from_tags(child.language, tag_counts, names, child.proper_nouns)
        return vocabulary, uses_corpus_tags

    def _get_child_subject_names(self, child: Child) -> list[str]:
        """Return a list of the first name of `child`, or [] if that cannot be a subject."""
        name = child.first_name
        if self.child_name:
            name = tokenize_text(strip_placeholder_name(self.child_name))
        return [
            word
            for word in name.split()[:1]
            if word.isalpha() and word not in english.NOT_THIRD_SINGULAR
        ]

    def _build_from_tags(
        self,
        language: str,
        tag_counts: Mapping[str, VerbTagCounts],
        subject_names: Sequence[str],
        other_names: frozenset[str],
    ) -> Vocabulary:
        candidates = []
        if language == ENGLISH:
            candidates = [*build_subjects(subject_names), *self.add_subjects]
        validate_subjects(candidates)
        subjects = tuple(
            word for word in dict.fromkeys(candidates) if word not in self.remove_subjects
        )
        overrides = dict(pair.split("=") for pair in self.class_forms)
        entries = build_verb_entries(
            language, tag_counts, self.verb_share, self.add_verbs, self.remove_verbs, overrides
        )
        return self.assemble_vocabulary(language, entries, subjects, [*subject_names, *other_names])

    def assemble_vocabulary(
        self,
        language: str,
        verbs: Mapping[str, VerbEntry],
        subjects: tuple[str, ...],
        names: Iterable[str],
    ) -> Vocabulary:
        """Return a vocabulary of `verbs` and `subjects`, in which `names` can be vocatives."""
        vocative_names = english.ADULT_NAMES.union(names).difference(english.PRONOUNS)
        addressees = english.ADULT_NAMES if self.requests == "skipped" else frozenset()
        return Vocabulary(language, verbs, subjects, vocative_names, addressees, self.verb_share)


FIELDS_BY_OPTION = {choice.name.replace("_", "-"): choice.name for choice in fields(Choices)}
"""Maps each option's command-line and URL name to its field of `Choices`."""
PER_CHILD_OPTIONS = [option for option in FIELDS_BY_OPTION if option not in ("period", "scheme")]
"""The options that may differ between the children of one analysis."""


def _find_adult_names(child: Child) -> list[str]:
    """Return the names that `child` uses for the adults, or `PARENT_NAMES` if it has no speech."""
    utterances = list(chain.from_iterable(child.get_child_speech()))
    if not utterances:
        return list(english.PARENT_NAMES)
    adults = child.resolve_speaker_labels() if child.adults else []
    return [*find_pet_names(adult, utterances, child.proper_nouns) for adult in adults]


def _join_words(words: str | Iterable[str]) -> str:
    return words if isinstance(words, str) else ",".join(words)


def _parse_class_forms(text: str) -> tuple[str, ...]:
    """Return the distinct `form=class` pairs in `text`, normalized and sorted."""
    pairs = re.split(r"[,;\s]+", re.sub(r"\s*=\s*", "=", text))
    return tuple(sorted({_normalize_class_form(pair) for pair in pairs if pair}))


def _normalize_class_form(pair: str) -> str:
    form, _, form_class = pair.lower().partition("=")
    if form_class not in FORM_CLASSES or len(tokenize_text(form).split()) != 1:
        raise InvalidValueError(
            f"class-forms must be form=class pairs, not {pair!r}; "
            f"the classes are {', '.join(FORM_CLASSES)}"
        )
    return f"{tokenize_text(form)}={form_class}"
