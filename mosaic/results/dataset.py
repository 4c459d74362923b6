"""A set of children, from transcripts or from an archive of saved results."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Self

from mosaic.cache import ComputeCache
from mosaic.coding.choices import Choices
from mosaic.corpus import Child, Corpus, Limits, load_corpus, read_files
from mosaic.corpus.children import match_child_name
from mosaic.errors import InsufficientDataError, InvalidValueError, MosaicError, NotSavedError
from mosaic.progress import report_progress
from mosaic.results.archive.reader import (
    is_archive,
    is_archive_file,
    parse_archive,
    read_archive_bytes,
    validate_archive,
)
from mosaic.results.corrections import Corrections
from mosaic.results.results import Results, get_results
from mosaic.results.study import MODEL_CACHE_SIZE, Study

STUDY_CACHE_SIZE = 24


class StudyCache:
    """Bounded caches of studies and of their trained models."""

    def __init__(self, model_cache_size: int = MODEL_CACHE_SIZE) -> None:
        self.models = ComputeCache(model_cache_size)
        self.studies = ComputeCache(STUDY_CACHE_SIZE)


@dataclass(frozen=True, eq=False)
class Dataset:
    """Either a `corpus`, or the `saved_results` that were parsed from `archive_bytes`."""

    name: str
    corpus: Corpus | None = None
    saved_results: dict[str, Results] = field(default_factory=dict)
    archive_bytes: bytes = b""
    study_cache: StudyCache = field(default_factory=StudyCache)
    session_study_cache: StudyCache | None = None
    """If sessions share the dataset: for studies with one user's choices, corrections or input."""

    @classmethod
    def from_paths(
        cls, *paths: Path, child: str | None = None, group_by: str = "auto", jobs: int = 1
    ) -> Self:
        """Open one archive, or pass the arguments to `load_corpus`."""
        if len(paths) == 1 and (path := paths[0]).is_file() and is_archive_file(path):
            data = read_archive_bytes(path)
            return cls(path.name, saved_results=parse_archive(path.name, data), archive_bytes=data)
        corpus = load_corpus(*paths, child=child, group_by=group_by, jobs=jobs)
        return cls(corpus.name, corpus)

    @classmethod
    def from_upload(
        cls, name: str, files: Sequence[tuple[str, bytes]], limits: Limits, group_by: str = "auto"
    ) -> Self:
        """Read `files`, pairs of name and contents: transcripts, or one archive to validate."""
        archive_names = [file_name for file_name, data in files if is_archive(file_name, data)]
        if not archive_names:
            return cls(name, read_files(files, name=name, group_by=group_by, limits=limits))
        if len(files) > 1:
            raise InvalidValueError(
                f"{archive_names[0]}: saved results must be uploaded by themselves"
            )
        [(file_name, data)] = files
        saved_results = parse_archive(file_name, data, limits)
        validate_archive(saved_results.values())
        return cls(name, saved_results=saved_results, archive_bytes=data)

    @property
    def child_names(self) -> list[str]:
        return list(self.corpus.children if self.corpus else self.saved_results)

    def resolve_child_name(self, child: str | None) -> str:
        """Return the name that matches `child` in any letter case or, for None, the only name."""
        return match_child_name(self.name, self.child_names, child)

    def get_default_period(self, child: str | None = None) -> str:
        """Return the period that `child` was saved with, or else one that all children share."""
        saved = self.saved_results
        names = [self.resolve_child_name(child)] if child and saved else saved
        periods = {saved[name].about.choices.period for name in names}
        return periods.pop() if len(periods) == 1 else Choices.period

    def get_results(
        self,
        child: str,
        choices: Choices | None = None,
        corrections: Corrections | None = None,
        input_from: Child | Corpus | None = None,
    ) -> Results:
        """Return the results of `child`, for every period: `choices.period` is ignored."""
        choices = choices or Choices()
        if self.corpus:
            return self.get_study(child, choices, corrections, input_from).results
        results, options = self.saved_results[child], _reset_query_choices(choices).to_options()
        if input_from or not options.items() <= results.about.choices.to_options().items():
            raise self._create_no_transcripts_error()
        return results.under(choices.scheme)

    def get_study(
        self,
        child: str,
        choices: Choices | None = None,
        corrections: Corrections | None = None,
        input_from: Child | Corpus | None = None,
    ) -> Study:
        """Return the cached study of `child` with these arguments, creating it on a miss."""
        choices, children = choices or Choices(), self.require_corpus().children
        study_choices = _reset_query_choices(choices)
        child_corrections = (corrections or {}).get(child, {})
        has_external_input = input_from is not None and input_from not in children.values()
        is_customized = child_corrections or study_choices != Choices() or has_external_input
        cache = self.study_cache
        if is_customized and self.session_study_cache:
            cache = self.session_study_cache

        def create_study() -> Study:
            return Study(
                children[child],
                study_choices,
                input_from=input_from,
                other_corrections=child_corrections,
                models=cache.models,
            )

        key = children[child], study_choices, repr(child_corrections), input_from
        return cache.studies(key, create_study).under(choices.scheme)

    def require_corpus(self) -> Corpus:
        """Return `corpus`, or raise `NotSavedError` if the dataset is an archive."""
        if self.corpus is None:
            raise self._create_no_transcripts_error()
        return self.corpus

    def _create_no_transcripts_error(self) -> NotSavedError:
        return NotSavedError(f"{self.name} holds saved results, and this needs transcripts")


def _reset_query_choices(choices: Choices) -> Choices:
    """Return `choices` with the default period and scheme, since one study serves them all."""
    return replace(choices, period=Choices.period, scheme=None)


def filter_codable_children[T: Results | Study](
    names: Iterable[str], get_child: Callable[[str], T], period: str | None = None
) -> tuple[dict[str, T], list[str]]:
    """Return the codable children by name, and the reason for excluding each of the others.

    With `period`, a child must also have in-scope speech in it. Raise if no child remains.
    """
    children, exclusion_reasons = {}, []
    for name in names:
        try:
            report_progress(0, f"Coding the speech of {name}")
            child = get_child(name)
            get_results(child).check_codable()
            if period:
                get_results(child).require_period(period)
            children[name] = child
        except MosaicError as error:
            exclusion_reasons.append(str(error))
    if not children:
        raise InsufficientDataError(exclusion_reasons[0])
    return children, exclusion_reasons
