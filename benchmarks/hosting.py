"""Peak memory of a public server with ten concurrent uploads and ten readers of saved results."""

import io
from collections.abc import Iterator
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from benchmarks.measurement import Measurement, monitor_memory
from mosaic import MANCHESTER, open_results
from mosaic.model import RULES
from mosaic.views.pages import PAGES
from tests.harness.browser import Visit, chromium, hosted, serving

USER_COUNT = 10
SLIDER_PAGES = list(PAGES)[:7]


def extract_child_zip(manchester: Path, name: str) -> bytes:
    """Return a zip of the transcripts of the child `name` in the `manchester` zip."""
    with (
        ZipFile(manchester) as source,
        ZipFile(buffer := io.BytesIO(), "w", ZIP_DEFLATED) as target,
    ):
        for member in (path for path in source.namelist() if f"/{name}/" in path):
            target.writestr(member, source.read(member))
    return buffer.getvalue()


def run_load_test(corpora: Path, **environment: str) -> tuple[float, int, int]:
    """Return the server's peak MB, its accepted upload count, and the readers' error count."""
    children, rules = list(open_results(MANCHESTER))[:USER_COUNT], list(RULES.values())
    with chromium() as browser, serving(hosted(), **environment) as server:
        with monitor_memory(server.process.pid) as usage:
            uploaders = [Visit(browser, server.url).open("corpus") for _ in children]
            readers = [Visit(browser, server.url) for _ in children]
            uploads = [
                {f"{name}.zip": extract_child_zip(corpora / "Manchester.zip", name)}
                for name in children
            ]
            for uploader, files in zip(uploaders, uploads, strict=True):
                uploader.send(files)
            error_count = 0
            for index, (reader, child) in enumerate(zip(readers, children, strict=True)):
                rule = rules[index % len(rules)]
                page = SLIDER_PAGES[index % len(SLIDER_PAGES)]
                reader.open(f"{page}?child={child}&learning={rule.name}")
                reader.slide(rule.strictness.label, "ArrowRight")
                error_count += (
                    reader.page.locator(".warning").filter(has_not_text="Small sample").count()
                )
            for uploader in uploaders:
                uploader.settle()
            accepted = [user for user in uploaders if user.parameters["data"].startswith("upload")]
            # All accepted uploaders then request the most expensive computation concurrently.
            for rule in rules:
                for uploader in accepted:
                    uploader.page.evaluate(
                        _NAVIGATE_JS, f"compare?data=upload-1&learning={rule.name}"
                    )
                for uploader in accepted:
                    uploader.sees(f"--learning {rule.name}")
                    uploader.button("Play").wait_for()
        return usage.peak_mb, len(accepted), error_count


_NAVIGATE_JS = (
    "to => { history.pushState({}, '', to); dispatchEvent(new PopStateEvent('popstate')); }"
)


def run_benchmarks(corpora: Path) -> Iterator[Measurement]:
    for budget_mb in 1000, 690:
        peak_mb, upload_count, error_count = run_load_test(corpora, MOSAIC_MEMORY_MB=str(budget_mb))
        detail = f"it took {upload_count} of the uploads, and the readers saw {error_count} errors"
        description = f"Ten uploading and ten reading, on a {budget_mb:,} MB server"
        yield Measurement(description, peak_mb, "MB", budget_mb, detail)
