"""The time of one slider step on each live view, relative to an empty page with as many charts."""

from collections.abc import Iterator
from functools import cache, partial
from itertools import product
from pathlib import Path
from statistics import median
from typing import Any
from urllib.parse import quote

from benchmarks.browser_timing import (
    EMPTY_PAGE,
    EMPTY_RENDERED_JS,
    create_empty_app_visit,
    time_browser_action,
)
from benchmarks.measurement import Measurement, build_ratio
from mosaic.model import RULES, Rule
from tests.harness.browser import LAPTOP, Visit, chromium, serving

STEP_COUNT = 14
VIEWS = {
    "Compare": ["?", "?by=categories&"],
    "Fit landscape": ["landscape?"],
    "Development": ["development?"],
    "Children": ["children?", "children?section=fits&", "children?section=rules&"],
}


def time_empty_redraw(browser: Any, url: str, chart_count: int) -> float:
    visit, durations = create_empty_app_visit(browser, url), []
    visit.open(f"?charts={chart_count}").slider("Link threshold").focus()
    press = partial(visit.page.keyboard.press, "ArrowRight")
    for _ in range(STEP_COUNT):
        durations.append(time_browser_action(visit, press, "keydown", "pre", EMPTY_RENDERED_JS))
        visit.page.wait_for_timeout(50)
    visit.context.close()
    return float(median(durations[2:]))


def time_drag_step(visit: Any, label: str) -> float:
    max_index, durations, run_count = int(visit.slider(label).get_attribute("max")), [], visit.runs
    with visit.rerun(), visit.dragging(label, max_index - 2):
        for index in range(max_index - 3, max_index - 3 - STEP_COUNT, -1):
            move = partial(visit.page.mouse.move, *visit.place_of(label, index))
            durations.append(time_browser_action(visit, move, "input", "output", "() => true"))
        if visit.runs != run_count:
            raise RuntimeError(f"the server reran during a drag of {label!r}")
    return float(median(durations[2:]))


def run_benchmarks(corpora: Path) -> Iterator[Measurement]:
    """Yield each view's ratio for its slowest slider, rule and section, and the peak payload."""
    payload_sizes = []
    with chromium() as browser, serving(EMPTY_PAGE) as empty_server, serving(LAPTOP) as app:

        def time_view(path: str, rule: Rule) -> tuple[float, int]:
            """Return the seconds per step of the slower slider, and the chart count."""
            exposure_query = f"{rule.exposure.key}={quote(rule.exposure.stops[-1])}"
            visit = Visit(browser, app.url, 1366, 768).open(
                f"{path}learning={rule.name}&{exposure_query}"
            )
            payload_sizes.append(visit.received)
            step_s = max(time_drag_step(visit, slider.label) for slider in rule.swept_parameters)
            chart_count = visit.page.locator(".plot").count()
            visit.context.close()
            return step_s, chart_count

        time_redraw = partial(time_empty_redraw, browser, empty_server.url)
        time_redraw_cached = cache(time_redraw)

        def estimate_ratio(case: tuple[str, Rule]) -> float:
            step_s, chart_count = time_view(*case)
            return step_s / time_redraw_cached(chart_count)

        for name, paths in VIEWS.items():
            slowest = max(product(paths, RULES.values()), key=estimate_ratio)
            # The maximum of many noisy timings is biased upwards, so measure that case again.
            samples = (time_view(*slowest) for _ in range(3))
            pairs = [(step_s, time_redraw(chart_count)) for step_s, chart_count in samples]
            step_s, reference_s = map(median, zip(*pairs, strict=True))
            yield build_ratio(
                f"A step of a drag on {name} / an empty page's redraw", step_s, reference_s, 0.25
            )
    yield Measurement("The most that one view sends", max(payload_sizes) / 1e6, "MB", 1)
