"""A child's coded utterances, and the tables that are built from them."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import accumulate

import numpy as np
import pandas as pd

from mosaic.arrays import Array
from mosaic.coding.exclusions import get_exclusion_reason
from mosaic.coding.scheme import OUT_OF_SCOPE, Scheme
from mosaic.coding.word_classes import split_contraction
from mosaic.corpus import CHILD, Child, Line, format_age
from mosaic.corpus.periods import select_recording_indices
from mosaic.corpus.tokenizer import strip_vocative
from mosaic.results.transcripts.baselines import truncate_utterances
from mosaic.results.utterance_source import CORRECTED_PLACEHOLDER

CONTEXT_LINE_COUNT = 3
NAME_PLACEHOLDER, WORD_PLACEHOLDER = "(name)", "(word)"
_AUDIT_COLUMNS = ["utterance", "category", "reason", "line", "before", "file", "turn", "age"]


class CodedSpeech:
    """The utterances of `child`, coded by `scheme` unless `corrections` gives their category."""

    def __init__(self, child: Child, scheme: Scheme, corrections: Mapping[str, str]) -> None:
        self._child = child
        self._scheme = scheme
        self.corrections = corrections
        self._code_utterance = cache(scheme.code_utterance)
        # Each of these four lists is indexed by recording.
        self._frequencies: list[Counter[str]] = []
        self._categories: list[dict[str, str]] = []
        for lines in child.iter_child_lines():
            self._frequencies.append(Counter(line.words for line in lines))
            self._categories.append(dict(_filter_in_scope(map(self.code_line, lines))))
        self._ages = [recording.age for recording in child.recordings]
        self._type_mlus = list(map(_compute_mlu, self._frequencies))

    def code_line(self, line: Line, apply_corrections: bool = True) -> tuple[str, str]:
        """Return the words of `line` that are coded, and their category."""
        if apply_corrections and line.words in self.corrections:
            return line.words, self.corrections[line.words]
        text = strip_vocative(line.raw, line.words, self._scheme.vocabulary.names)
        if apply_corrections and text in self.corrections:
            return text, self.corrections[text]
        if get_exclusion_reason(self._scheme, line):
            return text, OUT_OF_SCOPE
        return text, self._code_utterance(text)

    def code_lines(self, lines: Iterable[Line]) -> Iterator[tuple[str, str]]:
        """Yield the words and category of any speaker's in-scope `lines`, without corrections."""
        return _filter_in_scope(self.code_line(line, apply_corrections=False) for line in lines)

    def get_recording_indices(self, period: str) -> list[int]:
        return select_recording_indices(period, self._ages, self._type_mlus)

    def count_utterances(self, period: str = "whole") -> Counter[str]:
        """Return the frequency of each of the child's utterances in `period`."""
        frequencies: Counter[str] = Counter()
        for index in self.get_recording_indices(period):
            frequencies.update(self._frequencies[index])
        return frequencies

    def count_occurrences(self, utterance: str) -> int:
        """Return how many of the child's lines are `utterance`, after any initial vocative."""
        names = self._scheme.vocabulary.names
        lines = (line for line in self.iter_lines("whole") if line.words.endswith(utterance))
        return sum(utterance in (line.words, line.strip_vocative(names).words) for line in lines)

    def get_categories(self, period: str = "whole") -> dict[str, str]:
        """Return the category of each of the child's distinct in-scope utterances in `period`."""
        return {**self._categories[index] for index in self.get_recording_indices(period)}

    def iter_lines(self, period: str) -> Iterator[Line]:
        for index in self.get_recording_indices(period):
            yield from self._child.recordings[index].select_lines([CHILD])

    def iter_included_lines(self) -> Iterator[Line]:
        """Yield the child's lines that the scheme does not exclude before coding their words."""
        for line in self.iter_lines("whole"):
            if not get_exclusion_reason(self._scheme, line):
                yield line

    def build_period_table(
        self, periods: Iterable[str], input_sizes: Sequence[int]
    ) -> pd.DataFrame:
        """Return a row for each of `periods`. `input_sizes` counts each recording's input."""
        cumulative_sizes = list(accumulate(input_sizes))
        rows = []
        for period in periods:
            indices = self.get_recording_indices(period)
            frequencies, categories = self.count_utterances(period), self.get_categories(period)
            ages = [age for index in indices if (age := self._ages[index]) is not None] or [np.nan]
            counts = self._count_categories(categories.values())
            rows.append(
                {
                    "period": period,
                    "recordings": len(indices),
                    "first_age": round(float(ages[0]), 6),
                    "last_age": round(float(ages[-1]), 6),
                    "heard": cumulative_sizes[indices[-1]] if indices else 0,
                    "mlu": round(_compute_mlu(frequencies), 6),
                    "token_mlu": round(_compute_mlu(frequencies.elements()), 6),
                    "corrections": sum(
                        text in frequencies or text in categories for text in self.corrections
                    ),
                    **dict(zip(self._scheme.categories, counts, strict=True)),
                }
            )
        return pd.DataFrame(rows)

    def build_stand_in_table(
        self, periods: Sequence[str], allow_list: Container[str]
    ) -> pd.DataFrame:
        """Count the utterances in scope by stand-in, with words outside `allow_list` masked."""
        period_utterances = [self.get_categories(period) for period in periods]
        counts: dict[tuple[str, str], Array] = defaultdict(lambda: np.zeros(len(periods), int))
        for text, category in self.get_categories().items():
            # An utterance that only a correction put in scope has no stand-in to save.
            is_in_scope = self._code_utterance(text) != OUT_OF_SCOPE
            masked = self._mask_stand_in(text, allow_list) if is_in_scope else CORRECTED_PLACEHOLDER
            counts[masked, category] += [text in utterances for utterances in period_utterances]
        rows = [
            (masked, category, int(self._code_utterance(masked) == category), *period_counts)
            for (masked, category), period_counts in sorted(counts.items())
        ]
        return pd.DataFrame(rows, columns=["pair", "category", "decides", *periods])

    def build_recording_table(self, periods: Iterable[str]) -> pd.DataFrame:
        """Return a row of counts for each recording with in-scope speech, in each of `periods`.

        An utterance in n recordings counts 1/n in each, so a period's rows sum to its counts.
        """
        rows = []
        for period in periods:
            recordings = [self._categories[index] for index in self.get_recording_indices(period)]
            recording_counts = Counter([*recording for recording in recordings])
            categories = self.get_categories(period)
            for recording in filter(None, recordings):
                counts = dict.fromkeys(self._scheme.categories, 0.0)
                for utterance in recording:
                    counts[categories[utterance]] += 1 / recording_counts[utterance]
                rows.append((period, *(round(count, 3) for count in counts.values())))
        return pd.DataFrame(rows, columns=["period", *self._scheme.categories])

    def build_baseline_table(
        self, periods: Iterable[str], input_lines: Sequence[Line], bigram_utterances: Iterable[str]
    ) -> pd.DataFrame:
        """Return the counts of the input, truncation and bigram baselines in each of `periods`."""
        scheme = self._scheme
        code_utterance = cache(scheme.code_utterance)
        included = {line.words for line in input_lines if not get_exclusion_reason(scheme, line)}
        input_counts = self._count_categories(map(code_utterance, included))
        bigram_counts = self._count_categories(map(code_utterance, bigram_utterances))
        tokenized_input = [line.words.split() for line in input_lines]
        rows = []
        for period in periods:
            child_lengths = sorted(text.count(" ") + 1 for text in self.count_utterances(period))
            truncated = truncate_utterances(tokenized_input, child_lengths)
            rows += [
                ("input", period, *input_counts),
                ("truncation", period, *self._count_categories(map(code_utterance, truncated))),
                ("bigram", period, *bigram_counts),
            ]
        return pd.DataFrame(rows, columns=["predictor", "period", *scheme.categories])

    def build_audit_table(self, period: str, include_out_of_scope: bool = False) -> pd.DataFrame:
        """Return a row for each of the child's lines in `period`, with its category and reason.

        By default, omit a line if neither its words nor a correction puts it in scope.
        """
        explain_category = cache(self._scheme.explain_category)
        rows = []
        for recording_index in self.get_recording_indices(period):
            recording = self._child.recordings[recording_index]
            lines, location = recording.lines, recording.location
            age = format_age(recording.age) if recording.age else ""
            for index, line in enumerate(lines):
                if line.speaker != CHILD or not line.words:
                    continue
                text, category = self.code_line(line)
                is_out_of_scope = category == OUT_OF_SCOPE == self._code_utterance(text)
                if is_out_of_scope and not include_out_of_scope:
                    continue
                reason = get_exclusion_reason(self._scheme, line) or explain_category(text)
                if text in self.corrections:
                    reason = "A researcher corrected it."
                elif text != line.words:
                    reason = f"The name at the start is a vocative. {reason}"
                context = _format_preceding_lines(lines, index)
                rows.append((text, category, reason, line.raw, context, location, index + 1, age))
        return pd.DataFrame(rows, columns=_AUDIT_COLUMNS)

    def _mask_stand_in(self, utterance: str, allow_list: Container[str]) -> str:
        """Return the stand-in of `utterance`, with a class for each word outside `allow_list`."""
        transcript_words = {*split_contraction(word) for word in utterance.split()}

        def mask_part(part: str) -> str:
            if part not in transcript_words or part in allow_list or part.startswith("'"):
                return part
            is_subject = part in self._scheme.vocabulary.subjects
            return NAME_PLACEHOLDER if is_subject else WORD_PLACEHOLDER

        words = self._scheme.stand_in(utterance).split()
        return " ".join("".join(map(mask_part, split_contraction(word))) for word in words)

    def _count_categories(self, categories: Iterable[str]) -> list[int]:
        """Return the frequencies of `categories`, in the scheme's order."""
        counts = Counter(categories)
        return [counts[category] for category in self._scheme.categories]


def _filter_in_scope(coded: Iterable[tuple[str, str]]) -> Iterator[tuple[str, str]]:
    return ((text, category) for text, category in coded if category != OUT_OF_SCOPE)


def _format_preceding_lines(lines: Sequence[Line], index: int) -> str:
    preceding_lines = lines[max(0, index - CONTEXT_LINE_COUNT) : index]
    return " / ".join(f"{line.speaker}: {line.raw}" for line in preceding_lines)


def _compute_mlu(utterances: Iterable[str]) -> float:
    """Return the mean length of `utterances` in words, or 0 if there are none."""
    lengths = [utterance.count(" ") + 1 for utterance in utterances]
    return sum(lengths) / max(len(lengths), 1)
