"""All that is kept for one visitor. Nothing that visitors share refers to any of it."""

import sys
from dataclasses import dataclass, field
from threading import RLock
from typing import NamedTuple

from mosaic.analysis.rivals import Rival
from mosaic.cache import ComputeCache
from mosaic.corpus.limits import MB
from mosaic.dashboard.host import HOST
from mosaic.dashboard.transfer import Transfer
from mosaic.dashboard.work import Jobs
from mosaic.results.dataset import StudyCache
from mosaic.views.sources import Source


class Upload(NamedTuple):
    source: Source | Rival
    held_mb: float
    """The memory that keeping it takes."""
    most_words: int
    """In any one child's recordings. Training and counting take memory in proportion."""


def _bench() -> StudyCache:
    return StudyCache(HOST.kept_models)


def _views() -> ComputeCache:
    return ComputeCache((64 if HOST.local else 4) * MB, sys.getsizeof)


@dataclass(eq=False)
class Visitor:
    uploads: dict[str, Upload] = field(default_factory=dict)
    sent: int = 0
    """How many uploads there have been, so that no key is used twice."""
    transfer: Transfer | None = None
    """The upload that is arriving, or that last did."""
    bench: StudyCache = field(default_factory=_bench)
    """For studies of uploads, and of shared transcripts under this visitor's choices."""
    views: ComputeCache = field(default_factory=_views)
    jobs: Jobs = field(default_factory=Jobs)
    last_heard: int = 0
    """The number of the latest message."""
    hearing: RLock = field(default_factory=RLock)

    @property
    def sources(self) -> dict[str, Source]:
        return HOST.sources() | self._uploaded(Source)

    @property
    def rivals(self) -> dict[str, Rival]:
        return self._uploaded(Rival)

    def _uploaded[T](self, kind: type[T]) -> dict[str, T]:
        sources = {key: upload.source for key, upload in self.uploads.items()}
        return {key: source for key, source in sources.items() if isinstance(source, kind)}

    def remove(self, *keys: str) -> None:
        """Let go of some uploads, and of all that may have been made from them."""
        if self.uploads.keys() & keys:
            self.uploads = {key: upload for key, upload in self.uploads.items() if key not in keys}
            self.bench, self.views = _bench(), _views()

    def free(self) -> None:
        """Let go of everything."""
        with self.hearing:
            self.jobs.want({})
            self.uploads = {}
            self.transfer = None
            self.bench, self.views = _bench(), _views()
