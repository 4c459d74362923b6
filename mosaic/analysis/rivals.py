"""Rivals: reading a user's model from its utterances, and coding them."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path, PurePosixPath
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from mosaic.arrays import Array
from mosaic.coding.exclusions import get_exclusion_reason
from mosaic.coding.scheme import Scheme
from mosaic.corpus import CHILD, LAPTOP, Limits, Line, decode_text, tokenize_text
from mosaic.corpus.child_metadata import normalize_name
from mosaic.corpus.file_inventory import FileInventory
from mosaic.corpus.formats import TEXT_SUFFIXES, is_readme
from mosaic.corpus.limits import MB
from mosaic.corpus.utterance_reader import parse_utterances, read_utterances
from mosaic.errors import InvalidValueError, NotSavedError, ReadError, wrap_file_errors
from mosaic.formatting import format_count, join_names
from mosaic.results import Results

MIN_ANALYSED_COUNT = 10
_ALL_CHILDREN_KEY = ""

type Utterances = Iterable[str] | Mapping[str, Iterable[str]]
type Rivals = Mapping[str, Utterances] | Iterable[Rival] | Iterable[str] | None


class RivalCounts(NamedTuple):
    counts: Array
    """Distinct utterances by category; all 0 if there are under MIN_ANALYSED_COUNT."""
    no_fit_reason: str = ""
    """Set if there are too few utterances, or if one of the child's contexts is missing."""


class Rival:
    """A user's model, represented by the utterances that it produces.

    Args:
        name: Its name in tables and charts.
        utterances: As anyone would type them; or a list for each child, by the child's name.
        file: The file or folder that they came from, for messages and commands.

    >>> import mosaic
    >>> anne = mosaic.open_results(mosaic.MANCHESTER)["Anne"]
    >>> print(Rival("mine", ["He go.", "he go", "Go!"]).count_categories(anne).no_fit_reason[:54])
    No fit for mine: it has 1 distinct utterance in scope,
    """

    def __init__(self, name: str, utterances: Utterances, file: str = "") -> None:
        self.name, self.file = name, file or name
        by_child = (
            utterances if isinstance(utterances, Mapping) else {_ALL_CHILDREN_KEY: utterances}
        )
        self._tokens_by_child: dict[str, dict[str, str]] = {}
        for child, texts in by_child.items():
            if (key := _normalize_child_name(child)) in self._tokens_by_child:
                raise InvalidValueError(f"{self.file} has two lists for {child}. Give only one.")
            self._tokens_by_child[key] = _tokenize_utterances(f"{self.file} {child}".strip(), texts)
        self._counts_by_scheme: WeakKeyDictionary[Scheme, RivalCounts] = WeakKeyDictionary()

    @property
    def size(self) -> int:
        """The number of distinct utterances, summed over the children."""
        return sum(map(len, self._tokens_by_child.values()))

    def count_categories(self, child: Results, period: str | None = None) -> RivalCounts:
        """Count the distinct utterances by category, under the scheme and words of `child`.

        `no_fit_reason` names the contexts that the child uses in `period` (by default the chosen
        one) and the rival does not.
        """
        if child.scheme not in self._counts_by_scheme:
            self._counts_by_scheme[child.scheme] = self._code_utterances(child)
        rival_counts = self._counts_by_scheme[child.scheme]
        if rival_counts.no_fit_reason or not child.scheme.has_contexts():
            return rival_counts
        rival_contexts = _find_contexts(child.scheme, rival_counts.counts)
        child_contexts = _find_contexts(child.scheme, child.get_period(period).counts)
        missing = [
            f"“{context}” (as in “{example}”)"
            for context, example in child_contexts.items()
            if context not in rival_contexts
        ]
        if not missing:
            return rival_counts
        return rival_counts._replace(
            no_fit_reason=f"No fit for {self.file}: it has no utterance in "
            f"{format_count(len(missing), 'obligatory context')} that {child.about.name} uses: "
            f"{join_names(missing)}."
        )

    def compute_coverage(self, child: Results, period: str) -> float:
        """Return the proportion of the analysed utterances of `child` in `period` that it produces.

        The result is NaN for saved results, which lack the child's utterances.
        """
        try:
            child_utterances = child.utterance_source.get_child_categories(period)
        except NotSavedError:
            return np.nan
        return (
            len(self._get_analysable_utterances(child) & child_utterances.keys())
            / len(child_utterances)
            if child_utterances
            else np.nan
        )

    def get_lines(self, child: Results) -> dict[str, str] | None:
        """Return the tokens of each utterance for `child`, by its text; None if it has no list."""
        key = _normalize_child_name(child.about.name)
        return self._tokens_by_child.get(key, self._tokens_by_child.get(_ALL_CHILDREN_KEY))

    def _get_analysable_utterances(self, child: Results) -> set[str]:
        words_by_text, names = self.get_lines(child) or {}, child.vocabulary.names
        lines = (Line(CHILD, *item).strip_vocative(names) for item in words_by_text.items())
        return {line.words for line in lines if not get_exclusion_reason(child.scheme, line)}

    def _code_utterances(self, child: Results) -> RivalCounts:
        # A scheme remembers the words that it reads, and the child's may be shared with others.
        scheme = child.scheme_type(child.scheme.vocabulary)
        category_counts = Counter(
            map(scheme.code_utterance, self._get_analysable_utterances(child))
        )
        counts = np.array([category_counts[category] for category in scheme.categories])
        if counts.sum() >= MIN_ANALYSED_COUNT:
            return RivalCounts(counts)
        lines = self.get_lines(child)
        if lines is None:
            cause = f"has nothing for {child.about.name}"
        elif not lines:
            cause = "has no utterances"
        else:
            cause = (
                f"has {format_count(counts.sum(), 'distinct utterance')} in scope, and needs "
                f"{MIN_ANALYSED_COUNT}. To be in scope, an utterance {scheme.scope}"
            )
        return RivalCounts(np.zeros_like(counts), f"No fit for {self.file}: it {cause}.")


def _find_contexts(scheme: Scheme, counts: Array) -> dict[str, str]:
    """Return an example for each context that has an error category and a nonzero count."""
    categories = scheme.categories.values()
    used = {category.context for category, count in zip(categories, counts, strict=True) if count}
    return {
        category.context: category.example
        for category in categories
        if category.error and category.context in used
    }


def _normalize_child_name(name: str) -> str:
    """Return `name` without case, accents or punctuation.

    >>> _normalize_child_name("Lucía (A)"), _normalize_child_name("lucia_a")
    ('lucia a', 'lucia a')
    """
    return " ".join(re.findall(r"[^\W_]+", normalize_name(name.replace("(", " "))))


def _tokenize_utterances(name: str, utterances: Iterable[str]) -> dict[str, str]:
    """Return the words of each distinct utterance, by its text; errors refer to `name`."""
    if isinstance(utterances, str):
        utterances = utterances.splitlines()
    utterances = list(utterances)
    if not all(isinstance(utterance, str) for utterance in utterances):
        raise InvalidValueError("give a rival's utterances as a list of strings")
    texts = set(parse_utterances(name, utterances))
    return {text: words for text in texts if (words := tokenize_text(text))}


def normalize_rivals(rivals: Rivals) -> tuple[Rival, ...]:
    """Convert any accepted form of the `rivals` argument to a tuple of `Rival` objects."""
    if isinstance(rivals, Mapping):
        return tuple(Rival(name, utterances) for name, utterances in rivals.items())
    if isinstance(rivals, Rival):
        return (rivals,)
    if isinstance(rivals, str | Path):
        raise InvalidValueError(f"give utterances, or read_rival({str(rivals)!r}) for a file")
    items = list(rivals or ())
    if all(isinstance(rival, Rival) for rival in items):
        return tuple(items)  # type: ignore[arg-type]
    return (Rival("rival", items),)  # type: ignore[arg-type]


def read_rival(path: str | Path) -> Rival:
    """Read utterances from plain text, JSON Lines, or a table with one text column.

    Args:
        path: A file; or a folder with a file for each child, such as `Anne.txt`.

    Returns:
        A `Rival`, which is named by the file's stem or by the folder.
    """
    path = Path(path)
    with wrap_file_errors(path):
        if not path.is_dir():
            LAPTOP.check("upload_mb", path.stat().st_size / MB, path.name)
            return parse_rival_files([(path.name, path.read_bytes())], LAPTOP)
    directory = path.resolve()
    inventory = FileInventory(directory.name, LAPTOP)
    inventory.add_path(directory)
    return parse_rival_files(
        [(file.name, file.read()) for file in inventory.sources], LAPTOP, directory.name
    )


def parse_rival_files(
    files: Sequence[tuple[str, bytes]], limits: Limits, directory_name: str = ""
) -> Rival:
    """Build a rival from one (path, contents) pair, or from those of `directory_name`."""
    if not directory_name:
        [(file, data)] = files
        return Rival(
            PurePosixPath(file).stem, read_utterances(file, decode_text(data, file), limits), file
        )
    by_child: dict[str, list[str]] = {}
    for file, data in files:
        path = PurePosixPath(file)
        if path.suffix.lower() in ("", *TEXT_SUFFIXES) and not is_readme(file):
            if (key := _normalize_child_name(path.stem)) in by_child:
                raise ReadError(
                    f"{directory_name} has two files for {path.stem}. Give one for each child."
                )
            by_child[key] = read_utterances(file, decode_text(data, file), limits)
            limits.check("utterances", sum(map(len, by_child.values())), directory_name)
    if not by_child:
        raise ReadError(
            f"{directory_name} has no text files. Give one for each child, such as Anne.txt."
        )
    return Rival(directory_name, by_child)
