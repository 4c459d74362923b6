"""Start-up latency of commands and of the dashboard's first chart."""

import tempfile
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

from benchmarks.browser_timing import EMPTY_PAGE
from benchmarks.measurement import Measurement, build_ratio, run_python, time_call, time_interleaved
from tests.harness.browser import LAPTOP, Visit, chromium, serving


def time_first_chart(browser: Any, command: list[str]) -> float:
    """Return the seconds from starting the server `command` until it has rendered a chart."""
    visit, start = Visit(browser, ""), time.perf_counter()
    with serving(command) as server:
        visit.page.goto(server.url)
        visit.page.wait_for_selector(".js-plotly-plot .point")
        elapsed_s = time.perf_counter() - start
        visit.context.close()
    return elapsed_s


def run_benchmarks(corpora: Path) -> Iterator[Measurement]:
    with chromium() as browser:
        pairs = [
            [time_first_chart(browser, command) for command in (LAPTOP, EMPTY_PAGE)]
            for _ in range(7)
        ]
    mosaic_s, reference_s = map(median, zip(*pairs, strict=True))
    yield build_ratio("From start to the first chart / an empty app's", mosaic_s, reference_s, 1.2)

    compare = partial(run_python, "-m", "mosaic", "compare", "demo:practice", "--child", "Alpha")
    compare()
    mosaic_s, reference_s = time_interleaved(compare, partial(run_python, "-c", "import pandas"))
    yield build_ratio(
        "`mosaic compare` on a small corpus / importing pandas", mosaic_s, reference_s, None
    )

    with tempfile.TemporaryDirectory() as name:
        (directory := Path(name)).joinpath("four.txt").write_text(
            "he goes\nshe went\nit is\nwe go\n"
        )
        save_s = time_call(
            partial(
                run_python, "-m", "mosaic", "save", directory / "four.txt", "-o", directory / "out"
            )
        )
        yield build_ratio(
            "Saving four untagged lines / that `mosaic compare`", save_s, mosaic_s, None
        )
