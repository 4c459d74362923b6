"""In-browser timing of an action, for both the dashboard and the empty reference apps."""

import time
from collections.abc import Callable, Sequence
from typing import Any

from tests.harness.browser import LAPTOP, Visit, hosted, serving

# Both run under the app's own config.toml.
EMPTY_PAGE = hosted("benchmarks/empty_page.py")
EMPTY_APP = hosted("benchmarks/empty_app.py")
EMPTY_RENDERED_JS = """() => document.querySelector('[data-test-script-state="notRunning"]')
  && !document.querySelector('[data-testid="stSkeleton"], [data-stale="true"]')
  && [...document.querySelectorAll('[data-testid="stPlotlyChart"]')]
       .every(chart => chart.querySelector('.gtitle'))"""

_TIMER_JS = """([event, selector]) => {
  const isRendered = PREDICATE;
  const getText = () => [...document.querySelectorAll(selector)].map(e => e.textContent).join();
  const oldText = getText();
  window.seconds = null;
  addEventListener(event, async () => {
    const start = performance.now();
    do await new Promise(requestAnimationFrame);
    while (!isRendered() || getText() === oldText);
    setTimeout(() => (window.seconds = (performance.now() - start) / 1000));
  }, {once: true, capture: true});
}"""


def create_empty_app_visit(browser: Any, url: str) -> Any:
    visit = Visit(browser, url)
    visit.drawn, visit.main = EMPTY_RENDERED_JS, visit.page.locator("body")
    return visit


def time_browser_action(
    visit: Any, action: Callable[[], object], event: str, selector: str, rendered_js: str
) -> float:
    """Run `action`, and return the seconds from its DOM `event` to the end of the updated frame.

    That is the first frame in which the JavaScript predicate `rendered_js` is true and the text of
    the elements matching `selector` has changed.
    """
    visit.page.evaluate(_TIMER_JS.replace("PREDICATE", rendered_js), [event, selector])
    action()
    return float(visit.page.wait_for_function("window.seconds", polling=100).json_value())


def time_cold_page(
    browser: Any,
    server_arguments: Sequence[object],
    url_path: str,
    after_open: Callable[[Any], None] | None = None,
) -> float:
    """Return the seconds to open `url_path` and run `after_open` on the visit.

    Each call starts a dashboard with `server_arguments`, which has only read its corpus.
    """
    with serving([*LAPTOP, *server_arguments]) as server:
        visit, start = Visit(browser, server.url), time.perf_counter()
        visit.open(url_path)
        if after_open:
            after_open(visit)
        elapsed_s = time.perf_counter() - start
        visit.context.close()
    return elapsed_s
