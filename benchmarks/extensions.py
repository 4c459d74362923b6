"""The cold-cache time of the wider schemes, a rival and plugins, relative to a default comparison.

Each duration is printed to standard error. The table reports the slowest of each kind.
"""

import runpy
import sys
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

import mosaic
from benchmarks.browser_timing import time_cold_page
from benchmarks.coder.samples import WIDER_SCHEMES
from benchmarks.measurement import Measurement, build_worst_ratio, run_python, time_call
from tests.harness import manual
from tests.harness.browser import chromium

CORPUS_FILES = {"Eve": "Brown-2019-Eve.zip", "Nina": "Suppes-Nina.zip"}
RIVAL_FILE = "anne-mother.txt"  # 36,000 lines, so it is far larger than most


class Case(NamedTuple):
    kind: str
    learning: str = "every-word"
    scheme: str = "paper"
    plugin: Path | None = None
    rival: Path | None = None

    def get_plugin_flags(self) -> list[object]:
        return ["--plugin", self.plugin] if self.plugin else []


def build_cases(corpora: Path, plugin_directory: Path) -> dict[str, Case]:
    return {
        **{name: Case("wider scheme", scheme=name) for name in WIDER_SCHEMES},
        RIVAL_FILE: Case("rival", rival=corpora / RIVAL_FILE),
        "last-three": Case("plugin", "last-three", plugin=plugin_directory / "last_three.py"),
        "forgetful": Case("plugin", "forgetful", plugin=plugin_directory / "forgetful.py"),
        "negation": Case("plugin", scheme="negation", plugin=plugin_directory / "negation.py"),
    }


def time_api_call(path: Path, case: Case) -> float:
    def compare() -> None:
        namespace = runpy.run_path(str(case.plugin)) if case.plugin else {}
        study = mosaic.Study(mosaic.load_corpus(path).child())
        setting = mosaic.Setting.of(namespace.get("RULE", case.learning))
        rivals = [mosaic.read_rival(case.rival)] if case.rival else []
        coded_study = study.under(namespace.get("SCHEME", case.scheme))
        mosaic.accounts(mosaic.compare(coded_study, setting, rivals=rivals))

    return time_call(compare)


def time_command(path: Path, case: Case) -> float:
    flags = ["--learning", case.learning, "--scheme", case.scheme, *case.get_plugin_flags()]
    if case.rival:
        flags += ["--rival", case.rival]
    return time_call(partial(run_python, "-m", "mosaic", "compare", path, *flags))


def time_page(browser: Any, path: Path, case: Case) -> float:
    """Return the seconds until the Compare page's sliders are live, on a new server."""

    def wait_until_live(visit: Any) -> None:
        if case.rival:
            visit.upload({RIVAL_FILE: case.rival.read_bytes()})
        visit.button("Play").wait_for()

    query = f"?learning={case.learning}&scheme={case.scheme}"
    return time_cold_page(browser, [path, *case.get_plugin_flags()], query, wait_until_live)


def run_benchmarks(corpora: Path) -> Iterator[Measurement]:
    durations_by_kind: dict[str, dict[str, list[float]]] = defaultdict(dict)
    default_case = Case("plain")
    time_api_call(corpora / CORPUS_FILES["Eve"], default_case)  # warm-up: imports the libraries
    with tempfile.TemporaryDirectory() as plugin_directory, chromium() as browser:
        manual.write_files(Path(plugin_directory))
        timers: dict[str, Callable[[Path, Case], float]] = {
            "API": time_api_call,
            "command": time_command,
            "page": partial(time_page, browser),
        }
        for child, interface in product(CORPUS_FILES, timers):
            time_case = partial(timers[interface], corpora / CORPUS_FILES[child])
            reference_s = time_case(default_case)
            for name, case in build_cases(corpora, Path(plugin_directory)).items():
                description, elapsed_s = f"`{name}` by {interface} on {child}", time_case(case)
                print(f"{description}: {elapsed_s:.1f} s / {reference_s:.1f} s", file=sys.stderr)
                durations_by_kind[case.kind][description] = [elapsed_s, reference_s]
    for kind, durations in durations_by_kind.items():
        yield build_worst_ratio(f"The slowest {kind} / a plain comparison", durations, None)
