"""Record the README's animation, in which each slider on the Compare page is dragged."""

import io
from collections.abc import Iterable, Iterator
from typing import Any

from PIL import Image

from tests.harness.browser import LAPTOP, ROOT, Visit, chromium, serving

THRESHOLD_INDICES = [*range(14, 0, -3), 0, 1, 2, 3, 5, 8, 14, 20, 30, 45, 60, 45, 30, 20, 14]
AMOUNT_INDICES = [*range(49, 0, -8), *range(1, 50, 4)]


def capture_frames(visit: Any, label: str, indices: Iterable[int]) -> Iterator[Image.Image]:
    """Drag the slider `label` through `indices`, and yield a screenshot at each."""
    with visit.rerun(), visit.dragging(label, int(visit.slider(label).input_value()) - 1):
        for index in indices:
            visit.page.mouse.move(*visit.place_of(label, index))
            visit.settle()
            yield Image.open(io.BytesIO(visit.page.screenshot())).convert("RGB")


if __name__ == "__main__":
    with chromium() as browser, serving(LAPTOP) as app:
        visit = Visit(browser, app.url, 1366, 768).open()
        frames = [
            *capture_frames(visit, "Link threshold", THRESHOLD_INDICES),
            *capture_frames(visit, "Amount", AMOUNT_INDICES),
        ]
    # With one palette and no dithering, each frame stores only the pixels that changed.
    palette = frames[0].quantize(128, Image.Quantize.FASTOCTREE)
    first_frame, *other_frames = (
        frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames
    )
    durations_ms = [1200] + [160] * len(other_frames)
    first_frame.save(
        ROOT / "docs" / "drag.gif", append_images=other_frames, duration=durations_ms, loop=0
    )
