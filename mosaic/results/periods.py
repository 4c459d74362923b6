"""A child's ages, MLU and category counts in one period of the recordings."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mosaic.arrays import Array
from mosaic.corpus.ages import format_age


class Period(NamedTuple):
    """One row of the period table. The fields between `name` and `counts` are its columns."""

    name: str
    recordings: int
    """The number of recordings."""
    first_age: float
    """In months, as is `last_age`; NaN if unknown."""
    last_age: float
    heard: int
    """The cumulative number of input utterances at the period's end."""
    mlu: float
    """The type-based MLU: in words, over distinct utterances. Models are matched by it."""
    token_mlu: float
    """The usual MLU: in words, over all utterances. NaN in results that were saved without it."""
    corrections: int
    """The number of corrections that apply to the period's utterances."""
    counts: Array
    """The number of the child's distinct utterances in each category."""


def format_period_span(periods: Sequence[Period]) -> str:
    """Return the age range and mean MLU of `periods`, such as "2;03 to 2;09, MLU 3.3"."""
    nonempty_periods = [period for period in periods if period.mlu]
    if not nonempty_periods:
        return "no child speech"
    token_mlu = np.mean([period.token_mlu for period in nonempty_periods])
    if np.isnan(token_mlu):
        mlu_text = f"type-based MLU {np.mean([period.mlu for period in nonempty_periods]):.1f}"
    else:
        mlu_text = f"MLU {token_mlu:.1f}"
    if len(nonempty_periods) > 1:
        mlu_text = f"mean {mlu_text}"
    return f"{format_age_range(nonempty_periods) or 'ages unknown'}, {mlu_text}"


def format_age_range(periods: Sequence[Period]) -> str:
    """Return the youngest and oldest ages in `periods`, or "" if no age is known."""
    ages = [*(period.first_age, period.last_age) for period in periods]
    known_ages = [int(age) for age in ages if not np.isnan(age)]
    if not known_ages:
        return ""
    return " to ".join(dict.fromkeys(map(format_age, (min(known_ages), max(known_ages)))))
