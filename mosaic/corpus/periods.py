"""Periods: subsets of a child's recordings, selected by position, MLU or age."""

import re
from collections.abc import Sequence

from mosaic.corpus.ages import format_age
from mosaic.errors import InvalidValueError

FIFTHS = {
    f"fifth-{number}": f"{ordinal} fifth"
    for number, ordinal in enumerate(["First", "Second", "Third", "Fourth", "Last"], 1)
}
MLU_PERIODS = {f"mlu-{mlu:g}": mlu for mlu in (1.5, 2, 2.5, 3, 3.5, 4)}
PERIODS = (
    {"whole": "Whole period", "first-half": "First half", "latter-half": "Latter half"}
    | FIFTHS
    | {name: f"Near type-based MLU {mlu:g}" for name, mlu in MLU_PERIODS.items()}
)
"""The title of each named period."""
DEFAULT_PERIOD = "latter-half"

_MLU_TOLERANCE = 0.25  # in words
_AGE = r"(\d{1,2})(?:[;:](\d{,2})(?:\.(\d{,2}))?)?"
_AGE_RANGE = re.compile(rf"{_AGE} ?(?:-|–|to) ?{_AGE}")


def normalize_period(period: str) -> str:
    """Return the canonical form of `period`, a key of `PERIODS` or an age range.

    >>> normalize_period("2;0 - 2;6"), normalize_period("24-30")
    ('2;00-2;06', '2;00-2;06')
    """
    period = period.strip().lower()
    if period in PERIODS:
        return period
    start_age, end_age = _parse_age_range(period)
    return f"{format_age(start_age)}-{format_age(end_age)}"


def format_period_title(period: str) -> str:
    """Return the title of `period` with a lower-case initial, for use inside a sentence."""
    title = PERIODS.get(period) or f"Ages {period.replace('-', ' to ')}"
    return title[0].lower() + title[1:]


def select_recording_indices(
    period: str, ages: Sequence[float | None], mlus: Sequence[float]
) -> list[int]:
    """Return the indices of the recordings in `period`, given their `ages` and child `mlus`.

    The halves divide at the midpoint of the age range, or by count if any age is None.

    >>> select_recording_indices("latter-half", [20, 21, 22, 30], [1.5, 1.8, 2.2, 3])
    [3]
    >>> select_recording_indices("mlu-2", [20, 21, 22, 30], [1.5, 1.8, 2.2, 3])
    [1, 2]
    """
    count = len(ages)
    if period == "whole":
        return list(range(count))
    if period == "first-half":
        return list(range(_count_first_half(ages)))
    if period == "latter-half":
        return list(range(_count_first_half(ages), count))
    if period in FIFTHS:
        fifth_index = list(FIFTHS).index(period)
        return list(range(count * fifth_index // 5, count * (fifth_index + 1) // 5))
    if period in MLU_PERIODS:
        target_mlu = MLU_PERIODS[period]
        return [index for index, mlu in enumerate(mlus) if abs(mlu - target_mlu) <= _MLU_TOLERANCE]
    start, end = _parse_age_range(period)
    end += 1 if end.is_integer() else 1 / 30  # "to 2;06" includes the whole of that month
    return [index for index, age in enumerate(ages) if age is not None and start <= age < end]


def _count_first_half(ages: Sequence[float | None]) -> int:
    known_ages = [age for age in ages if age is not None]
    if not known_ages or len(known_ages) < len(ages):
        return len(ages) // 2
    midpoint = (known_ages[0] + known_ages[-1]) / 2
    return sum(age < midpoint for age in known_ages)


def _parse_age_range(period: str) -> tuple[float, float]:
    """Return the start and the end of the age range `period`, in months."""
    if match := _AGE_RANGE.fullmatch(period):
        start_age = _convert_to_months(*match.group(1, 2, 3))
        end_age = _convert_to_months(*match.group(4, 5, 6))
        if start_age <= end_age:
            return start_age, end_age
    raise InvalidValueError(
        f"period must be one of {', '.join(PERIODS)}, or ages such as 2;0-2;6, not {period!r}"
    )


def _convert_to_months(years: str, months: str | None, days: str | None) -> float:
    if months is None:  # a single number is already in months
        return float(years)
    return 12 * int(years) + int(months or 0) + int(days or 0) / 30
