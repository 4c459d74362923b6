"""A bounded cache of computed values."""

from collections.abc import Callable, Hashable
from threading import Condition
from typing import Any

from cachetools import LRUCache, cached


class ComputeCache:
    """A thread-safe LRU cache. Concurrent requests for one key share a single computation.

    Args:
        max_size: The maximum number of values or, with `get_size`, their maximum total size.
        get_size: Returns the size of a value.
    """

    def __init__(self, max_size: int, get_size: Callable[[Any], int] | None = None) -> None:
        self._values: LRUCache[Hashable, Any] = LRUCache(max_size, get_size)
        self._lock, self._init_arguments = Condition(), (max_size, get_size)
        decorator = cached(self._values, key=lambda key, _: key, condition=self._lock)
        self._get_or_compute = decorator(lambda _, compute: compute())

    def __call__[T](self, key: Hashable, compute: Callable[[], T]) -> T:
        """Return the cached value for `key`, calling `compute` on a cache miss."""
        value: T = self._get_or_compute(key, compute)
        return value

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle only the bounds, so that a copy in another process starts empty."""
        return ComputeCache, self._init_arguments

    def __contains__(self, key: Hashable) -> bool:
        with self._lock:
            return key in self._values

    def __len__(self) -> int:
        with self._lock:
            return len(self._values)
