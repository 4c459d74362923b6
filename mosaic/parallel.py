"""Process and thread pools, with progress and cancellation."""

import os
import signal
import threading
import warnings
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

from mosaic.plugins import wrap_plugin_errors
from mosaic.progress import map_with_progress, report_progress

ALL_CORES = -1
MAX_THREAD_COUNT = 4


@contextmanager
def open_thread_pool() -> Iterator[ThreadPoolExecutor]:
    """Yield a pool for kernels that release the GIL. Leaving the block cancels pending tasks."""
    pool = ThreadPoolExecutor(min(MAX_THREAD_COUNT, os.cpu_count() or 1))
    try:
        yield pool
    finally:
        pool.shutdown(cancel_futures=True)


def map_in_processes[T, R](
    function: Callable[[T], R], items: Sequence[T], jobs: int, description: str
) -> list[R]:
    """Map `function` over `items` in up to `jobs` processes; `description` labels the progress."""
    if jobs == 1 or len(items) < 2:
        return map_with_progress(function, items)
    from joblib import Parallel, delayed

    # joblib takes a worker's growth on loading numba for a leak, and replaces it; no work is lost.
    warnings.filterwarnings("ignore", "A worker stopped while some jobs|.* tasks? .*cancelled")
    # With no memory mapping, nothing of a corpus is written to disk.
    workers = Parallel(jobs, return_as="generator", max_nbytes=None)
    with _ignore_sigint():
        result_iterator = workers(delayed(_call_in_worker)(function, item) for item in items)
    results: list[R] = []
    report_progress(0, description)
    for result in result_iterator:
        results.append(result)
        report_progress(len(results) / len(items), description)
    return results


def _call_in_worker[T, R](function: Callable[[T], R], item: T) -> R:
    with wrap_plugin_errors():  # the parent process does not receive the traceback
        return function(item)


@contextmanager
def _ignore_sigint() -> Iterator[None]:
    """Make processes that start in the block ignore SIGINT, so that only the parent handles it."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)
