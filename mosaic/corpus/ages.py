"""Format and validate ages, which are represented in months."""

from collections.abc import Sequence

_MIN_OUTLIER_GAP_MONTHS = 48


def format_age(months: float) -> str:
    """Return `months` in CHAT's years;months.days notation, with pylangacq's 30-day months.

    >>> format_age(29 + 25 / 30), format_age(27)
    ('2;05.25', '2;03')
    """
    whole_months, days = divmod(round(months * 30), 30)
    years, remaining_months = divmod(whole_months, 12)
    return f"{years};{remaining_months:02}" + (f".{days:02}" if days else "")


def find_outlier_age(ages: Sequence[float]) -> float | None:
    """Return the minimum or maximum of `ages` if it is years outside the range of the others.

    >>> find_outlier_age([26, 27, 228]), find_outlier_age([27, 40, 62])
    (228, None)
    """
    if len(ages) < 3:
        return None
    min_age, *inner_ages, max_age = sorted(ages)
    if _is_outlier(max_age, [min_age, *inner_ages]):
        return max_age
    if _is_outlier(min_age, [*inner_ages, max_age]):
        return min_age
    return None


def _is_outlier(age: float, other_ages: Sequence[float]) -> bool:
    gap = min(abs(age - other_age) for other_age in other_ages)
    age_range = max(other_ages) - min(other_ages)
    return gap > max(_MIN_OUTLIER_GAP_MONTHS, 2 * age_range)
