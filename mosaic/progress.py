"""Progress reporting and cancellation for long computations."""

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

ProgressCallback = Callable[[float, str], object]
"""Receives the completed fraction, from 0 to 1, and a description. Raising cancels the work."""

_current_callback: ContextVar[ProgressCallback | None] = ContextVar("progress", default=None)


@contextmanager
def capture_progress(callback: ProgressCallback) -> Iterator[None]:
    """Send every `report_progress` call in the block to `callback`."""
    previous_callback = _current_callback.get()
    _current_callback.set(callback)
    try:
        yield
    finally:
        _current_callback.set(previous_callback)


def report_progress(fraction: float, description: str) -> None:
    """Pass `fraction` and `description` to the current callback, if there is one."""
    if callback := _current_callback.get():
        callback(fraction, description)


def map_with_progress[T, R](function: Callable[[T], R], items: Collection[T]) -> list[R]:
    """Apply `function` to `items` in order, scaling each call's progress to an equal fraction."""
    outer_callback = _current_callback.get()
    results: list[R] = []

    def scale_progress(fraction: float, description: str) -> None:
        if outer_callback:
            outer_callback((len(results) + fraction) / len(items), description)

    with capture_progress(scale_progress):
        for item in items:
            results.append(function(item))
    return results
