"""What this server offers to every visitor. It is public, unless `mosaic dashboard` ran it."""

import os
import sys
from collections.abc import Sequence
from dataclasses import dataclass, field, fields, replace
from functools import lru_cache, partial
from math import inf
from pathlib import Path

from mosaic.cache import ComputeCache
from mosaic.corpus import HOSTED, LAPTOP, Limits
from mosaic.corpus.formats import CHAT_SUFFIXES
from mosaic.corpus.limits import MB
from mosaic.errors import MosaicError
from mosaic.parallel import ALL_CORES
from mosaic.paths import (
    DATA_DIRECTORY,
    DEMO_PATHS,
    LANGUAGES,
    MANCHESTER,
    PRACTICE,
    PROJECT_DIRECTORY,
    USER_TRANSCRIPTS_DIRECTORY,
)
from mosaic.results.archive.parts import ARCHIVE_SUFFIX
from mosaic.results.dataset import Dataset
from mosaic.results.study import MODEL_CACHE_SIZE
from mosaic.views.sources import Source

SAVED_KEY = "manchester"
LANGUAGES_KEY = "languages"
PRACTICE_KEY = "practice"
LOOSE_KEY = "own-cha-files"
USUAL_MEMORY_MB = 1000
CLOUD_MEMORY_MB = 690
_ON_COMMUNITY_CLOUD = PROJECT_DIRECTORY.parent == Path(
    "/mount/src"
)  # where that service puts an app


@dataclass
class Host:
    local: bool = False
    first_data: str = SAVED_KEY
    first_choices: dict[str, str] = field(default_factory=dict)
    """The child and the grouping that the first data opens with."""
    named: dict[str, Source] = field(default_factory=dict)
    views: ComputeCache = field(default_factory=lambda: ComputeCache(32 * MB, sys.getsizeof))
    """Packed views of the saved results that are offered here, and of nothing else."""
    shipped_data = SAVED_KEY

    @property
    def kept_models(self) -> int:
        """For each visitor. An input and its latest model are the least that work needs."""
        return MODEL_CACHE_SIZE if self.local else 2

    @property
    def jobs(self) -> int:
        """More processes would multiply a public server's memory."""
        return ALL_CORES if self.local else 1

    @property
    def upload_limits(self) -> Limits | None:
        """None if this server takes no uploads."""
        is_on = os.environ.get("MOSAIC_UPLOADS", "on").strip().lower() in ("on", "1", "true", "yes")
        return self.limits if is_on else None

    @property
    def limits(self) -> Limits:
        limits = LAPTOP if self.local else HOSTED
        changes = {}
        for limit in fields(Limits):
            value = _setting(f"MOSAIC_LIMIT_{limit.name.upper()}")
            if value is not None:
                changes[limit.name] = value
        return replace(limits, **changes)

    @property
    def memory_mb(self) -> float:
        if megabytes := _setting("MOSAIC_MEMORY_MB"):
            return megabytes
        if self.local:
            return inf
        return CLOUD_MEMORY_MB if _ON_COMMUNITY_CLOUD else USUAL_MEMORY_MB

    def sources(self) -> dict[str, Source]:
        """A URL can name only a key of this, never a path."""
        sources = {
            SAVED_KEY: _source("Manchester (saved)", "demo:manchester", MANCHESTER),
            LANGUAGES_KEY: _source("Other languages (saved)", "demo:languages", LANGUAGES),
            PRACTICE_KEY: _source("Practice (synthetic)", "demo:practice", PRACTICE),
        }
        for path in sorted(
            set(DATA_DIRECTORY.glob(f"[!.]*{ARCHIVE_SUFFIX}")) - {MANCHESTER, LANGUAGES}
        ):
            sources[path.name] = _source(f"{path.stem} (saved)", path.name, path)
        # Transcripts that happen to lie on a public server stay private.
        transcripts = sorted(USER_TRANSCRIPTS_DIRECTORY.glob("[!.]*")) if self.local else []
        if loose := [path for path in transcripts if path.suffix.lower() in CHAT_SUFFIXES]:
            sources[LOOSE_KEY] = _source("Your .cha files", str(USER_TRANSCRIPTS_DIRECTORY), *loose)
        for path in transcripts:
            if path not in loose and path.name != "README.md":
                sources[f"own-{path.name}"] = _source(path.name, str(path), path)
        return sources | self.named

    def run_locally(
        self, arguments: Sequence[str], dataset: Dataset, child: str | None, group_by: str
    ) -> None:
        self.local = True
        self.first_choices = {"group-by": group_by}
        if child:
            self.first_choices["child"] = child
        if len(arguments) == 1 and arguments[0] in DEMO_PATHS:
            self.first_data = arguments[0].removeprefix("demo:")
        else:
            self.first_data = f"own-{dataset.name}"
            paths = [DEMO_PATHS.get(argument, Path(argument)) for argument in arguments]
            read = partial(_read, paths)
            self.named[self.first_data] = Source(
                dataset.name, tuple(arguments), read, saved=bool(dataset.saved_results)
            )
        self.sources()[self.first_data].opened[group_by] = dataset


HOST = Host()


def _setting(variable: str) -> int | None:
    if not (text := os.environ.get(variable, "").strip()):
        return None
    if not text.isdecimal():
        raise MosaicError(f"This server's {variable} must be a whole number.")
    return int(text)


def _source(label: str, argument: str, *paths: Path) -> Source:
    """A file that has been replaced is a new source."""
    stats = (path.stat() for path in paths if path.exists())
    stamps = tuple((stat.st_mtime_ns, stat.st_size) for stat in stats)
    return _source_as_of(label, argument, paths, stamps)


@lru_cache(maxsize=256)
def _source_as_of(label: str, argument: str, paths: tuple[Path, ...], stamps: object) -> Source:
    """`stamps` serves only to tell the cache that a file has changed."""
    return Source(
        label, (argument,), partial(_read, paths), saved=paths[0].suffix == ARCHIVE_SUFFIX
    )


def _read(paths: Sequence[Path], group_by: str) -> Dataset:
    return Dataset.from_paths(*paths, group_by=group_by)
