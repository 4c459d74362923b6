"""The result type of a benchmark, and helpers that measure time and memory."""

import gc
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from statistics import median
from typing import NamedTuple

import psutil


class Measurement(NamedTuple):
    description: str
    value: float
    unit: str
    target: float | None = None
    """The maximum acceptable value."""
    detail: str = ""


def build_ratio(
    description: str, value: float, reference: float, target: float | None, unit: str = "s"
) -> Measurement:
    """Return the measurement `value / reference`, both of which are in `unit`."""
    detail = f"{_format_number(value)} {unit} / {_format_number(reference)} {unit}"
    return Measurement(description, value / reference, "×", target, detail)


def _format_number(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def build_worst_ratio(
    description: str, cases: Mapping[str, Sequence[float]], target: float | None
) -> Measurement:
    """Return the highest ratio in `cases`, which maps names to (value, reference) pairs."""
    ratios = {name: value / reference for name, (value, reference) in cases.items()}
    value, reference = cases[name := max(ratios, key=ratios.__getitem__)]
    measurement = build_ratio(description, value, reference, target)
    detail = (
        f"{name}, {measurement.detail}; the best of {len(cases)} is {min(ratios.values()):.2f}×"
    )
    return measurement._replace(detail=detail)


def run_python(*arguments: object) -> None:
    """Run Python with `arguments` in a subprocess, and raise if it fails."""
    subprocess.run([sys.executable, *map(str, arguments)], capture_output=True, check=True)


def time_call(task: Callable[[], object]) -> float:
    """Return the wall-clock seconds that `task` takes."""
    gc.collect()
    gc.freeze()  # excludes corpora loaded by earlier tasks from garbage collection
    start = time.perf_counter()
    task()
    elapsed_s = time.perf_counter() - start
    gc.unfreeze()
    return elapsed_s


def time_interleaved(*tasks: Callable[[], object], rounds: int = 5) -> list[float]:
    """Return each task's median seconds. Interleaving spreads changes in load over all `tasks`."""
    durations = [[time_call(task) for task in tasks] for _ in range(rounds)]
    return [median(column) for column in zip(*durations, strict=True)]


class MemoryUsage:
    """The peak resident memory of a process and its descendants."""

    def __init__(self) -> None:
        self.peak_mb = 0.0


@contextmanager
def monitor_memory(pid: int) -> Iterator[MemoryUsage]:
    """Poll the memory of process `pid` and its descendants for the duration of the block."""
    usage, finished, parent = MemoryUsage(), threading.Event(), psutil.Process(pid)

    def poll_memory() -> None:
        while not finished.wait(0.05):
            with suppress(psutil.Error):
                processes = [parent, *parent.children(recursive=True)]
                rss_bytes = sum(process.memory_info().rss for process in processes)
                usage.peak_mb = max(usage.peak_mb, rss_bytes / 1e6)

    thread = threading.Thread(target=poll_memory)
    thread.start()
    try:
        yield usage
    finally:
        finished.set()
        thread.join()
