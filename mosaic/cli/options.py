"""Conversion of parsed command-line options to settings, choices, rivals and results."""

from argparse import Namespace
from collections.abc import Callable, Sequence
from pathlib import Path

from mosaic.analysis.provenance import Provenance
from mosaic.analysis.rivals import Rival, read_rival
from mosaic.cli.terminal import queue_notes, queue_synthetic_warning
from mosaic.coding.choices import FIELDS_BY_OPTION, PER_CHILD_OPTIONS, Choices
from mosaic.corpus import Child, Corpus
from mosaic.corpus.file_inventory import NOT_A_TRANSCRIPT
from mosaic.errors import InvalidValueError, MosaicError, wrap_file_errors
from mosaic.model import DEFAULT_RULE, Setting, group_parameters_by_key
from mosaic.parallel import ALL_CORES
from mosaic.paths import DEMO_PATHS
from mosaic.results import Results
from mosaic.results.corrections import Corrections, read_corrections
from mosaic.results.dataset import Dataset, filter_codable_children
from mosaic.results.study import Study

MAX_READ_WARNING_COUNT = 10


def parse_setting(options: Namespace, rule: str = DEFAULT_RULE) -> Setting:
    """Return the setting in `options`, with `rule` as the default for `--learning`."""
    values = {key: getattr(options, key) for key in group_parameters_by_key()}
    return Setting.of(options.learning or rule, options.seed, **values)


def parse_choices(options: Namespace) -> Choices:
    values = {option: getattr(options, field) for option, field in FIELDS_BY_OPTION.items()}
    return Choices.from_options(values)


def load_rivals(options: Namespace) -> list[Rival]:
    return [read_rival(path) for path in options.rival]


def open_dataset(
    sources: Sequence[str], child: str | None = None, group_by: str = "auto", jobs: int = 1
) -> Dataset:
    """Open `sources`, which are paths or `demo:` names, and queue any warnings from reading."""
    paths = (DEMO_PATHS.get(source, Path(source)) for source in sources)
    dataset = Dataset.from_paths(*paths, child=child, group_by=group_by, jobs=jobs)
    if dataset.corpus is not None:
        warnings = _collect_read_warnings(dataset.corpus, sources)
        queue_notes(*warnings[:MAX_READ_WARNING_COUNT])
        if (omitted_count := len(warnings) - MAX_READ_WARNING_COUNT) > 0:
            queue_notes(f"And {omitted_count} more; mosaic report lists them.")
    return dataset


def _collect_read_warnings(corpus: Corpus, sources: Sequence[str]) -> list[str]:
    # Directories often contain other files, so a non-transcript is reported only if it was named.
    named_files = {Path(source).name for source in sources}
    skipped_files = [
        f"Skipped {skipped}"
        for skipped in corpus.skipped
        if skipped.cause != NOT_A_TRANSCRIPT or Path(skipped.file).name in named_files
    ]
    cautions = [*child.cautions for child in corpus.children.values()]
    return [*skipped_files, *dict.fromkeys(cautions)]


class CorpusRequest:
    """The dataset that a command's options name, with their choices, corrections and input.

    Args:
        options: The parsed options.
        every_child: Whether to load all children even if `--child` is given.

    Attributes:
        period: `--period`, or else the dataset's default period.
        input_from: The source of the input that `--input-from` names, if any.
    """

    def __init__(self, options: Namespace, *, every_child: bool = False) -> None:
        self._options = options
        self.choices = parse_choices(options)
        self._child = None if every_child else options.child
        needs_other_children = options.corrections or options.input_from or options.child_choices
        child_to_read = None if needs_other_children else self._child
        self.dataset = open_dataset(options.corpus, child_to_read, options.group_by, ALL_CORES)
        self.period = (
            self.choices.period if options.period else self.dataset.get_default_period(self._child)
        )
        self.input_from = self._load_input(options.input_from) if options.input_from else None
        self._corrections: Corrections = {}
        if options.corrections:
            self._corrections = self._read_corrections(Path(options.corrections))

    def load_results(self, child: str | None = None) -> Results:
        """Return the results of `child` (by default, `--child`), and queue their notes."""
        name = self.dataset.resolve_child_name(child or self._child)
        results = self.dataset.get_results(
            name, self._resolve_choices(name), self._corrections, self.input_from
        )
        metadata = results.about
        if metadata.synthetic:
            queue_synthetic_warning(metadata.name)
        provenance = Provenance.from_results(results)
        queue_notes(*metadata.cautions[:1], *provenance.notes, metadata.credit)
        return results

    def load_study(self, child: str | None = None) -> Study:
        """Like `load_results`, but return the study. Saved results raise `NotSavedError`."""
        self.dataset.require_corpus()
        self.load_results(child)  # queues the child's notes
        name = self.dataset.resolve_child_name(child or self._child)
        return self.dataset.get_study(
            name, self._resolve_choices(name), self._corrections, self.input_from
        )

    def load_all_results(
        self, period: str | None = None, scheme: str | None = None
    ) -> list[Results]:
        """Return the results, under `scheme`, of `--child` or else of every child.

        A child that cannot be coded, or cannot be compared in `period`, is excluded with a note.
        """
        return self._load_codable(lambda name: self.load_results(name).under(scheme), period)

    def load_all_studies(self) -> list[Study]:
        """Like `load_all_results`, but return studies. Saved results raise `NotSavedError`."""
        self.dataset.require_corpus()
        return self._load_codable(self.load_study, period=None)

    def _load_codable[T: Results | Study](
        self, load_child: Callable[[str], T], period: str | None
    ) -> list[T]:
        names = self.dataset.child_names
        if self._child:
            names = [self.dataset.resolve_child_name(self._child)]
        children, exclusion_reasons = filter_codable_children(names, load_child, period)
        queue_notes(*(f"Excluded: {reason}" for reason in exclusion_reasons))
        return list(children.values())

    def _read_corrections(self, path: Path) -> Corrections:
        corpus = self.dataset.require_corpus()
        scheme = self.choices.to_options().get("scheme", "")
        with wrap_file_errors(path):
            corrections, warnings = read_corrections(
                path.name, path.read_bytes(), corpus, scheme=scheme
            )
        queue_notes(*warnings)
        return corrections

    def _resolve_choices(self, child: str) -> Choices:
        """Return the choices for `child`, with its `--for` overrides.

        `--child-name` applies only to the child that `--child` selects.
        """
        resolve_name = self.dataset.resolve_child_name
        values = self.choices.to_options()
        if "child-name" in values and child != resolve_name(self._options.child):
            del values["child-name"]
        for target_child, assignment in self._options.child_choices:
            option, _, value = assignment.partition("=")
            if option not in PER_CHILD_OPTIONS or not value:
                raise InvalidValueError(
                    f"--for takes a child and CHOICE=VALUE, not {assignment!r}; "
                    f"CHOICE is one of {', '.join(PER_CHILD_OPTIONS)}"
                )
            if resolve_name(target_child) == child:
                values[option] = value
        return Choices.from_options(values)

    def _load_input(self, sources: Sequence[str]) -> Child | Corpus:
        """Return the child that a single source names, or else the corpus at `sources`."""
        corpus = self.dataset.require_corpus()
        if len(sources) == 1:
            [source] = sources
            try:
                return corpus.child(source)
            except MosaicError as error:
                if source not in DEMO_PATHS and not Path(source).exists():
                    raise InvalidValueError(
                        f"--input-from {source!r} is neither a path nor a child: {error}"
                    ) from None
        return open_dataset(sources).require_corpus()
