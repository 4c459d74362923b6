"""The loaded corpus, and each child's recordings, speakers and proper nouns."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from hashlib import sha256
from itertools import chain, compress
from typing import Self

from mosaic.corpus.child_metadata import normalize_name
from mosaic.corpus.file_inventory import SkippedFile
from mosaic.corpus.language import ENGLISH, detect_language
from mosaic.corpus.recording import Recording
from mosaic.corpus.speakers import ALL_ADULTS, CHILD, Person, explain_missing_child, label_people
from mosaic.corpus.tags import VerbTagCounts, count_verb_tags, count_word_classes
from mosaic.corpus.tokenizer import get_marked_language, tokenize_text
from mosaic.corpus.transcript import Line
from mosaic.corpus.transcript_group import TranscriptGroup, sort_transcripts
from mosaic.errors import InsufficientDataError, InvalidValueError

_CAPITALISED_WORD = re.compile(r"(?<![\w'’])[A-ZÀ-Þ][a-zß-ÿ]+(?:['’]s)?(?![\w(+])")
_INITIAL_CAPITAL = re.compile(r"^[A-ZÀ-Þ]", re.MULTILINE)
_FIRST_WORD = re.compile(r"^\S+", re.MULTILINE)
_MIN_SENTENCE_CASE_LINE_COUNT = 10  # fewer lines are too small a sample


@dataclass(eq=False)
class Child:
    """One child's recordings, in chronological order."""

    name: str
    corpus: str
    stated_name: str
    """The name in the headers; empty if `name` comes from a directory or a file name."""
    recordings: list[Recording] = field(repr=False)
    language: str
    synthetic: bool
    adults: list[str]
    """The labels of the possible input speakers, by descending utterances, investigators last."""
    utterance_counts: Counter[str] = field(repr=False)
    """The number of utterances with words, by speaker label."""
    labels: dict[Person, str] = field(repr=False)
    cautions: list[str] = field(repr=False)
    """Warnings about the assumptions made in reading the transcripts."""
    version_2_words: dict[tuple[str, str], str] = field(default_factory=dict, repr=False)
    """The union of `Transcript.version_2_words` over the child's transcripts."""

    @classmethod
    def from_group(cls, name: str, corpus: str, group: TranscriptGroup) -> Self:
        """Return the child `name` of the corpus named `corpus`, from the transcripts in `group`."""
        transcripts, age_cautions = sort_transcripts(name, group.transcripts)
        labels = label_people(transcript.people for transcript in transcripts)
        recordings = [Recording.from_transcript(transcript, labels) for transcript in transcripts]
        utterance_counts: Counter[str] = Counter()
        for recording in recordings:
            utterance_counts.update(compress(recording.columns.speakers, recording.columns.words))

        cautions = []
        has_child_metadata = any(any(transcript.target) for transcript in transcripts)
        if has_child_metadata or utterance_counts[CHILD]:  # plain text has no child to misgroup
            cautions += group.cautions
        cautions += age_cautions
        if not utterance_counts[CHILD] and len(labels) > 1:
            cautions.append(f"{name}: {explain_missing_child(labels)}.")
        for transcript in transcripts:
            cautions += transcript.cautions

        declared_languages = (transcript.language for transcript in transcripts)
        utterances = chain.from_iterable(recording.columns.words for recording in recordings)
        return cls(
            name=name,
            corpus=corpus,
            stated_name=group.name if group.name_is_stated else "",
            recordings=recordings,
            language=detect_language(declared_languages, utterances),
            synthetic=any(transcript.synthetic for transcript in transcripts),
            adults=_rank_adults(labels, utterance_counts),
            utterance_counts=utterance_counts,
            labels=labels,
            cautions=list(dict.fromkeys(cautions)),
            version_2_words={**transcript.version_2_words for transcript in transcripts},
        )

    @cached_property
    def proper_nouns(self) -> frozenset[str]:
        """The words that are capitalised in most of their tokens, ignoring sentence case."""
        return _find_capitalised_words(self.recordings, include_sentence_starts=False)

    @cached_property
    def first_name(self) -> str:
        """The tokenized first name, or "". A name from a path must be in `proper_nouns`."""
        name = (self.stated_name or self.name).replace("_", " ")
        word, _, _ = tokenize_text(name).partition(" ")
        return word if self.stated_name or word in self.proper_nouns else ""

    @cached_property
    def fingerprint(self) -> str:
        """The child's key in the browser storage of release 0.2.0, so it must not change.

        It includes the lines that are dropped because all their words are marked `@s`.
        """
        lines = chain.from_iterable(recording.lines for recording in self.recordings)
        child_lines = (line for line in lines if line.speaker == CHILD)
        utterances = sorted(
            line.raw
            for line in child_lines
            if line.words or ("@s" in line.raw and get_marked_language(line.raw))
        )
        return sha256("\n".join(utterances).encode()).hexdigest()[:24]

    @cached_property
    def personal_names(self) -> frozenset[str]:
        """The words that may identify a person: capitalised words, and names in the headers."""
        header_names = " ".join(person.name for person in self.labels).replace("_", " ")
        capitalised_words = _find_capitalised_words(self.recordings, include_sentence_starts=True)
        return capitalised_words.union(tokenize_text(header_names).split())

    @property
    def name_cautions(self) -> list[str]:
        """A warning if the child's name, which English schemes count as a subject, is unknown."""
        if (
            self.stated_name
            or not self.utterance_counts[CHILD]
            or self.language != ENGLISH
            or self.first_name
        ):
            return []
        caution = (
            f"No header names the child, and the transcripts do not use “{self.name}” as a name. "
            "So utterances that start with the child's name are not analysed until you give it "
            "(--child-name)."
        )
        return [caution]

    def resolve_speaker(self, speaker: str | None = None) -> str:
        """Return the label of the adult whose label, role, name or code is `speaker`.

        "all" gives `ALL_ADULTS`. None gives the first of `adults` if that speaker has at least
        half of the adult utterances, and otherwise `ALL_ADULTS`.
        """
        if not self.adults:
            raise InsufficientDataError(
                f"{self.name} has no adult speech to learn from. Give transcripts in which "
                "a speaker has an adult's role, such as Mother, or choose another child."
            )
        if speaker is None:
            main_carer = self.adults[0]
            adult_total = sum(self.utterance_counts[adult] for adult in self.adults)
            has_half = 2 * self.utterance_counts[main_carer] >= adult_total
            return main_carer if has_half else ALL_ADULTS
        query = speaker.strip().casefold()
        if query in ("all", ALL_ADULTS.casefold()):
            return ALL_ADULTS
        matches = [label for label in self.adults if label.casefold() == query]
        if not matches:
            labels = {
                label for person, label in self.labels.items() if person.matches_identifier(query)
            }
            matches = [label for label in self.adults if label in labels]
        if len(matches) != 1:
            raise InvalidValueError(
                f"{self.name} has {'more than one' if matches else 'no'} adult speaker "
                f"{speaker!r}. Choose from {', '.join(self.adults)}, or all."
            )
        return matches[0]

    def resolve_speaker_labels(self, speaker: str | None = None) -> list[str]:
        """Return `resolve_speaker(speaker)` as a list, with `ALL_ADULTS` expanded to `adults`."""
        label = self.resolve_speaker(speaker)
        return self.adults if label == ALL_ADULTS else [label]

    def iter_input_lines(self, speaker: str | None = None) -> Iterator[list[Line]]:
        """Yield the lines of the input speaker `speaker`, as a list for each recording."""
        labels = self.resolve_speaker_labels(speaker)
        return (recording.select_lines(labels) for recording in self.recordings)

    def iter_child_lines(self) -> Iterator[list[Line]]:
        """Yield the child's lines, as a list for each recording."""
        return (recording.select_lines([CHILD]) for recording in self.recordings)

    def input_speech(self, speaker: str | None = None) -> list[list[str]]:
        """Return the utterances of the input speaker `speaker`, as a list for each recording."""
        return [[line.words for line in lines] for lines in self.iter_input_lines(speaker)]

    def get_child_speech(self) -> list[list[str]]:
        """Return the child's utterances, as a list for each recording."""
        return [[line.words for line in lines] for lines in self.iter_child_lines()]

    def count_verb_tags(self, speaker: str | None = None) -> dict[str, VerbTagCounts]:
        """Return the verb tag counts of each word in the speech of the input speaker `speaker`."""
        return count_verb_tags(self._iter_tagged_input(speaker), english=self.language == ENGLISH)

    @cached_property
    def word_class_counts(self) -> dict[str, Counter[str]]:
        """For each word in the adults' speech, its token count by tagged word class."""
        return count_word_classes(self._iter_tagged_input(ALL_ADULTS)) if self.adults else {}

    def _iter_tagged_input(self, speaker: str | None) -> Iterator[list[tuple[str, str]]]:
        for lines in self.iter_input_lines(speaker):
            yield [(line.words, line.tags) for line in lines if line.tags]


def _rank_adults(labels: dict[Person, str], utterance_counts: Counter[str]) -> list[str]:
    def get_sort_key(person: Person) -> tuple[bool, int, str]:
        label = labels[person]
        return person.is_researcher, -utterance_counts[label], label

    adults = [person for person in labels if person.is_adult and utterance_counts[labels[person]]]
    return list(dict.fromkeys(labels[person] for person in sorted(adults, key=get_sort_key)))


def _find_capitalised_words(
    recordings: Iterable[Recording], *, include_sentence_starts: bool
) -> frozenset[str]:
    """Return the words that are capitalised in over half of their tokens in `recordings`.

    Unless `include_sentence_starts`, a recording in sentence case has its first words ignored.
    """
    capitalised_counts: Counter[str] = Counter()
    token_counts: Counter[str] = Counter()
    for recording in recordings:
        columns = recording.columns
        raw = "\n".join(compress(columns.raw, columns.words))  # only the lines that have words
        words = "\n".join(filter(None, columns.words))
        if not include_sentence_starts and _is_sentence_case(raw):
            raw = _FIRST_WORD.sub("", raw)
            words = _FIRST_WORD.sub("", words)
        capitalised_counts.update(_CAPITALISED_WORD.findall(raw))
        token_counts.update(words.split())
    counts = ((tokenize_text(word), count) for word, count in capitalised_counts.items())
    return frozenset(word for word, count in counts if 0 < token_counts[word] < 2 * count)


def _is_sentence_case(text: str) -> bool:
    """Return whether over half of the lines of `text` start with a capital."""
    line_count = text.count("\n") + 1
    return (
        line_count >= _MIN_SENTENCE_CASE_LINE_COUNT
        and 2 * len(_INITIAL_CAPITAL.findall(text)) > line_count
    )


@dataclass(eq=False)
class Corpus:
    """The `children` that were loaded, keyed by name, and the files that were `skipped`."""

    name: str
    children: dict[str, Child]
    skipped: list[SkippedFile]

    @property
    def cautions(self) -> list[str]:
        """The distinct warnings of all the children."""
        cautions = (*(child.name_cautions + child.cautions) for child in self.children.values())
        return list(dict.fromkeys(cautions))

    def child(self, name: str | None = None) -> Child:
        """Return the child that matches `name` in any letter case; None selects the only child."""
        return self.children[match_child_name(self.name, self.children, name)]


def match_child_name(corpus: str, names: Iterable[str], query: str | None) -> str:
    """Return the one of `names` that matches `query`, or the only one if `query` is None.

    Case is ignored. If nothing matches, so are diacritics and a suffix in parentheses. `corpus`
    is the name that an error message uses.
    """
    sorted_names = sorted(names, key=str.casefold)
    if query is None:
        matches = sorted_names
    else:
        matches = [name for name in sorted_names if name.casefold() == query.strip().casefold()]
        if not matches:
            normalized_query = normalize_name(query)
            matches = [name for name in sorted_names if normalize_name(name) == normalized_query]
    if len(matches) == 1:
        return matches[0]
    cause = "several children" if query is None or matches else f"no child called {query!r}"
    raise InvalidValueError(
        f"{corpus} has {cause}. Choose from {', '.join(matches or sorted_names)}."
    )
