"""Click latency for views that the server has not yet rendered, relative to an empty app.

Each duration is printed to standard error. The table reports the slowest of each kind.
"""

import sys
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

from benchmarks.browser_timing import (
    EMPTY_APP,
    EMPTY_RENDERED_JS,
    create_empty_app_visit,
    time_browser_action,
)
from benchmarks.measurement import Measurement, build_worst_ratio
from mosaic.coding.schemes import SCHEMES
from mosaic.model import RULES
from mosaic.views.pages import PAGES
from tests.harness.browser import DRAWN, LAPTOP, Visit, chromium, serving

ROUND_COUNT = 3
PAUSE_MS = 1000  # simulates a user reading the page
PAGE = "page"
SELECT_LABELS = {"child": "Child", "rule": "Learning rule", "scheme": "Coding scheme"}
CHOICES = {
    "child": ["Anne", "Aran", "Becky", "Carl"],
    "rule": [rule.title for rule in RULES.values()],
    "scheme": [scheme.title for scheme in SCHEMES.values()],
    PAGE: [page.title for page in PAGES.values()],
}
"""The options of each control. The first is the app's default."""


class Click(NamedTuple):
    kind: str
    choice: str


def time_dashboard_clicks(browser: Any) -> Iterator[tuple[Click, float, int]]:
    """Yield each click on a new server, with its duration in seconds and its chart count."""
    with serving(LAPTOP) as server:
        visit = Visit(browser, server.url)
        for kind, (_, *choices) in CHOICES.items():
            visit.open()
            for choice in choices:
                visit.page.wait_for_timeout(PAUSE_MS)
                if kind == PAGE:
                    link = visit.page.get_by_role("link", name=choice, exact=True).first
                    elapsed_s = time_browser_action(visit, link.click, "click", "main", DRAWN)
                else:
                    select_option = partial(visit.pick, SELECT_LABELS[kind], choice)
                    elapsed_s = time_browser_action(visit, select_option, "change", "main", DRAWN)
                yield Click(kind, choice), elapsed_s, visit.page.locator(".plot").count()
        visit.context.close()


def time_empty_app_click(visit: Any, kind: str, chart_count: int) -> float:
    page = visit.page
    visit.open("" if kind == PAGE else f"{chart_count}")
    if kind == PAGE:
        target = page.get_by_role("link", name=f"{chart_count} charts", exact=True)
    else:
        page.get_by_role("combobox").click()
        target = page.get_by_role("option", name="1")
    page.wait_for_timeout(PAUSE_MS)
    return time_browser_action(visit, target.click, "click", "pre", EMPTY_RENDERED_JS)


def time_all_clicks() -> dict[Click, list[float]]:
    """Return each click's median seconds in the dashboard and in the empty app."""
    samples = defaultdict(list)
    with chromium() as browser, serving(EMPTY_APP) as empty_server:
        for _ in range(ROUND_COUNT):
            clicks = list(time_dashboard_clicks(browser))
            visit = create_empty_app_visit(browser, empty_server.url)
            reference_durations = {}
            for click, elapsed_s, chart_count in clicks:
                cache_key = click.kind == PAGE, chart_count
                if cache_key not in reference_durations:
                    reference_durations[cache_key] = time_empty_app_click(
                        visit, click.kind, chart_count
                    )
                samples[click].append((elapsed_s, reference_durations[cache_key]))
            visit.context.close()
    return {click: list(map(median, zip(*pairs, strict=True))) for click, pairs in samples.items()}


def run_benchmarks(corpora: Path) -> Iterator[Measurement]:
    durations = time_all_clicks()
    for click, (elapsed_s, reference_s) in durations.items():
        print(f"{click.choice}: {elapsed_s:.2f} s / {reference_s:.2f} s", file=sys.stderr)
    for kind in CHOICES:
        cases = {click.choice: pair for click, pair in durations.items() if click.kind == kind}
        yield build_worst_ratio(
            f"Another {kind}, for the first time / the same click in an empty app", cases, 2
        )
