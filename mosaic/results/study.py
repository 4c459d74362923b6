"""A child's transcripts and a researcher's choices, from which results are computed."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from copy import copy
from typing import Self

from mosaic.cache import ComputeCache
from mosaic.coding.choices import Choices
from mosaic.coding.scheme import Scheme
from mosaic.coding.schemes import SCHEMES
from mosaic.coding.vocabulary import Vocabulary
from mosaic.corpus import Child, Corpus, Line, tokenize_text
from mosaic.corpus.childes_db import RETRACING_CAUTION
from mosaic.corpus.speakers import explain_missing_child
from mosaic.errors import InvalidValueError, NotSavedError
from mosaic.formatting import join_names
from mosaic.model import Input, Setting
from mosaic.model.trained import TrainedModel
from mosaic.results.corrections import validate_corrections
from mosaic.results.metadata import ChildMetadata
from mosaic.results.results import Results
from mosaic.results.transcripts.child_speech import CodedSpeech
from mosaic.results.transcripts.store import TranscriptStore
from mosaic.results.transcripts.trainer import ModelTrainer

MODEL_CACHE_SIZE = 8


class Study:
    """One child and its model. Its `results` are computed on demand, and cached.

    Args:
        child: One of a corpus's children.
        choices: How the transcripts are coded, and which speaker supplies the input.
        corrections: Your own category for some of the child's utterances, by utterance.
        input_from: Another child, or a whole corpus, whose adults supply the input instead.
        credit: The corpus's authors and licence. Saved results and exports carry it.
        other_corrections: Corrections under other schemes, by scheme name.
        models: The cache of trained models. Studies that share it share its size limit.

    >>> import mosaic
    >>> study = Study(mosaic.load_corpus(mosaic.PRACTICE).child("Alpha"))
    >>> study.about.speaker, mosaic.compare(study).child_total
    ('Mother', 488)
    """

    def __init__(
        self,
        child: Child,
        choices: Choices | None = None,
        corrections: Mapping[str, str] | None = None,
        *,
        input_from: Child | Corpus | None = None,
        credit: str = "",
        other_corrections: Mapping[str, Mapping[str, str]] | None = None,
        models: ComputeCache | None = None,
    ) -> None:
        choices = choices or Choices()
        self.child, self.input_from = child, input_from
        vocabulary, uses_input_tags = choices.build_vocabulary(child)
        name, speaker = choices.child_name or child.name, choices.input_speaker
        input_lines = _collect_input_lines(self.input_children, speaker, vocabulary)
        model_cache = ComputeCache(MODEL_CACHE_SIZE) if models is None else models
        trainer = ModelTrainer(name, input_lines, vocabulary, model_cache)

        raw_corrections = {SCHEMES[key]: value for key, value in (other_corrections or {}).items()}
        if corrections:
            raw_corrections[choices.get_scheme(child.language)] = corrections
        corrections_by_scheme = {
            scheme.name: validate_corrections(child, scheme, categories.items(), vocabulary.names)
            for scheme, categories in raw_corrections.items()
        }
        # Another child's input has other recordings, so this child's input sizes set the periods.
        input_sizes = _count_input_by_recording(child, None if input_from else speaker)
        self.store = TranscriptStore(child, trainer, corrections_by_scheme, input_sizes)

        speakers = dict.fromkeys(source.resolve_speaker(speaker) for source in self.input_children)
        metadata = ChildMetadata(
            name=name,
            corpus=child.corpus,
            synthetic=any(source.synthetic for source in [child, *self.input_children]),
            language=child.language,
            speaker=join_names(speakers),
            input_size=len(input_lines),
            statements=len(trainer.statements),
            subjects=vocabulary.subjects,
            names=tuple(word for word in vocabulary.subjects if word in vocabulary.names),
            own_tags=uses_input_tags,
            choices=choices,
            input_from=input_from.name if input_from else "",
            from_glosses=RETRACING_CAUTION in child.cautions,
            credit=credit,
            cautions=_collect_cautions(child, choices),
            no_speech_reason=explain_missing_child(child.labels),
            stated_name=_get_stated_name(child, choices),
        )
        self.results = Results(metadata, self.store)

    @property
    def about(self) -> ChildMetadata:
        return self.results.about

    @property
    def vocabulary(self) -> Vocabulary:
        return self.results.vocabulary

    @property
    def scheme(self) -> Scheme:
        return self.results.scheme

    @property
    def speech(self) -> CodedSpeech:
        """The child's utterances, coded under the current scheme."""
        return self.store.get_speech(type(self.scheme))

    @property
    def input_children(self) -> list[Child]:
        """The children whose adults supply the input."""
        if isinstance(self.input_from, Corpus):
            return list(self.input_from.children.values())
        return [self.input_from or self.child]

    @property
    def input_lines(self) -> Sequence[Line]:
        """All of the input, including questions."""
        return self.store.trainer.input_lines

    def under(self, scheme: str | type[Scheme] | None) -> Self:
        """Return this study under the coding `scheme`. The two share their caches."""
        study = copy(self)
        study.results = self.results.under(scheme)
        return study

    def get_input(self, setting: Setting) -> Input:
        """Return the model's input under `setting`."""
        return self.store.trainer.get_input(setting)

    def train(self, setting: Setting) -> TrainedModel:
        """Return the model for the first seed of `setting`, at every strictness and exposure."""
        return self.store.trainer.train(setting)

    def produce(
        self, setting: Setting, starting_with: Collection[str] = ()
    ) -> Iterator[tuple[str, str]]:
        """Yield each utterance that the model produces under `setting`, with its route.

        If `starting_with` has any words, yield only the utterances that start with one of them.
        """
        texts = [starting_with] if isinstance(starting_with, str) else list(starting_with)
        first_words = [tokenize_text(text) for text in texts]
        for text, word in zip(texts, first_words, strict=True):
            if len(word.split()) != 1:
                raise InvalidValueError(f"each word to start with must be one word, not {text!r}")
        return self.store.create_utterance_source(self.results).iter_output(setting, first_words)


def require_study(child: Study | Results) -> Study:
    """Return `child`, or raise `NotSavedError` if it is only results, with no transcripts."""
    if isinstance(child, Results):
        raise NotSavedError(
            f"{child.about.name}: results are not enough, since this needs transcripts"
        )
    return child


def _collect_input_lines(
    children: list[Child], speaker: str | None, vocabulary: Vocabulary
) -> list[Line]:
    """Return the lines of `speaker`, without initial vocatives, as for the child's own lines."""
    input_lines: list[Line] = []
    for child in children:
        names = vocabulary.names.union(child.proper_nouns, [child.first_name])
        for lines in child.iter_input_lines(speaker):
            input_lines += [line.strip_vocative(names) for line in lines]
    return input_lines


def _count_input_by_recording(child: Child, speaker: str | None) -> list[int]:
    recordings = child.iter_input_lines(speaker) if child.adults else child.iter_child_lines()
    return [len(lines) for lines in recordings]


def _collect_cautions(child: Child, choices: Choices) -> tuple[str, ...]:
    name_cautions = [] if choices.child_name else child.name_cautions
    return *name_cautions, *(caution for caution in child.cautions if caution != RETRACING_CAUTION)


def _get_stated_name(child: Child, choices: Choices) -> str:
    if choices.child_name and choices.child_name != "unknown":
        return choices.child_name
    return child.name.partition(" (")[0] if child.first_name else ""
