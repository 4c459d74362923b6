"""The cold-cache time of every feature in each interface, on a small corpus and a large one.

`python -m benchmarks.features CORPORA` prints each duration. The table reports the slowest.
"""

import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import mosaic
from benchmarks.browser_timing import time_cold_page
from benchmarks.measurement import Measurement, build_worst_ratio, run_python, time_call
from mosaic import Setting, Study
from mosaic.views.pages import PAGES
from tests.harness.browser import chromium

CORPUS_FILES = {"Betty": "Wells-three-children.zip", "Nina": "Suppes-Nina.zip"}
BOTH_EDGES_SETTING = Setting.of("both-edges")
API_CALLS: dict[str, Callable[[Study], object]] = {
    "compare": mosaic.compare,
    "compare --learning right-edge": lambda study: mosaic.compare(study, Setting.of("right-edge")),
    "compare --learning both-edges": lambda study: mosaic.compare(study, BOTH_EDGES_SETTING),
    "compare --scheme finiteness": lambda study: mosaic.compare(study.under("finiteness")),
    "sweep": mosaic.sweep,
    "landscape": lambda study: mosaic.landscape(mosaic.compare(study)),
    "development": mosaic.development,
    "predictions": lambda study: mosaic.predictions(mosaic.compare(study), 2),
    "explain he": lambda study: mosaic.explain(study, "he"),
    "network he": lambda study: mosaic.neighbourhood(study, "he"),
    "children": lambda study: mosaic.children([study]),
    "languages": lambda study: mosaic.languages([study]),
    "verbs": mosaic.verbs,
    "audit": mosaic.audit,
    "forms": mosaic.forms,
    "produce": mosaic.produce,
    "children --table standings": lambda study: mosaic.standings([study]),
}


def time_api_calls(path: Path, child: str) -> dict[str, float]:
    def call_uncached(call: Callable[[Study], object]) -> None:
        call(Study(mosaic.load_corpus(path, child=child).child()))

    for name in "compare", "verbs":
        call_uncached(API_CALLS[name])  # warm-up: imports the libraries
    return {name: time_call(partial(call_uncached, call)) for name, call in API_CALLS.items()}


def time_commands(path: Path, child: str) -> dict[str, float]:
    def time_command(name: str, *arguments: str) -> float:
        return time_call(
            partial(run_python, "-m", "mosaic", name, path, *arguments, "--child", child)
        )

    with tempfile.TemporaryDirectory() as output_directory:
        write_durations = {
            name: time_command(name, "-o", f"{output_directory}/{name}")
            for name in ("export", "save")
        }
    return {name: time_command(*name.split()) for name in API_CALLS} | write_durations


def time_pages(path: Path, child: str) -> dict[str, float]:
    """Return the cold load time of each dashboard page, in seconds."""
    with chromium() as browser:
        return {page: time_cold_page(browser, [path, "--child", child], page) for page in PAGES}


def time_all_interfaces(corpora: Path) -> Iterator[tuple[str, str, dict[str, float]]]:
    timers = {"API": time_api_calls, "command": time_commands, "page": time_pages}
    for interface, time_interface in timers.items():
        for child, file in CORPUS_FILES.items():
            yield interface, child, time_interface(corpora / file, child)


def run_benchmarks(corpora: Path) -> Iterator[Measurement]:
    cases: dict[str, dict[str, list[float]]] = {}
    for interface, child, durations in time_all_interfaces(corpora):
        interface_cases = cases.setdefault(interface, {})
        for name, elapsed_s in durations.items():
            interface_cases[f"`{name}` on {child}"] = [elapsed_s, durations["compare"]]
    for interface, interface_cases in cases.items():
        yield build_worst_ratio(
            f"The slowest feature by {interface} / `compare`", interface_cases, None
        )


if __name__ == "__main__":
    for interface, child, durations in time_all_interfaces(Path(sys.argv[1]).resolve()):
        print(
            interface,
            child,
            *(f"{name}: {elapsed_s:.2f} s" for name, elapsed_s in durations.items()),
            sep="\n  ",
        )
