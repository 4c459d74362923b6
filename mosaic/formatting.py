"""Formatting of counts, labels and lists for sentences."""

from collections.abc import Iterable


def format_count(count: float, noun: str, plural: str = "") -> str:
    """Return `count`, rounded, with `noun` or its `plural` (by default, `noun` + "s").

    >>> format_count(1, "verb"), format_count(2000, "verb"), format_count(2, "child", "children")
    ('1 verb', '2,000 verbs', '2 children')
    """
    if round(count) != 1:
        noun = plural or f"{noun}s"
    return f"{count:,.0f} {noun}"


def lowercase_first(label: str) -> str:
    """Return `label` with its first character in lower case.

    >>> lowercase_first("Me-for-I")
    'me-for-I'
    """
    return label[:1].lower() + label[1:]


def join_names(names: Iterable[str], max_count: int | None = None) -> str:
    """Join `names` with commas and "and", replacing any past `max_count` with their number.

    >>> join_names(["a", "b", "c"]), join_names("abcd", max_count=2)
    ('a, b and c', 'a, b and 2 more')
    """
    items = list(names)
    if max_count and len(items) > max_count:
        items = [*items[:max_count], f"{len(items) - max_count:,} more"]
    if not items:
        return ""
    last = items.pop()
    others = ", ".join(items)
    return f"{others} and {last}" if others and last else others or last
