"""Parallel precomputation of several children's counts."""

from collections.abc import Sequence
from functools import partial

from mosaic.coding.scheme import Scheme
from mosaic.model import Setting
from mosaic.parallel import map_in_processes
from mosaic.progress import map_with_progress
from mosaic.results.results import Results
from mosaic.results.store import CountArrays
from mosaic.results.transcripts.store import TranscriptStore


def precompute_grids(
    children: Sequence[Results], settings: Sequence[Setting], jobs: int = 1
) -> None:
    """Count and cache the grids of `settings` in `jobs` processes, for `children` that lack any."""
    tasks = []
    for child in children:
        if isinstance(child.store, TranscriptStore) and not all(
            map(child.is_precomputed, settings)
        ):
            child.check_codable()
            tasks.append((child.store, child.scheme_type))
    seeded_settings = [*setting.split_by_seed() for setting in settings]
    count_task = partial(_count_grids, settings=seeded_settings, release_models=len(children) > 1)
    grids_by_task = map_in_processes(count_task, tasks, jobs, "Studying the children")
    for (store, scheme), grids in zip(tasks, grids_by_task, strict=True):
        for setting, arrays in zip(seeded_settings, grids, strict=True):
            store.cache_full_grid(scheme, setting, arrays)


def _count_grids(
    task: tuple[TranscriptStore, type[Scheme]], settings: Sequence[Setting], release_models: bool
) -> list[CountArrays]:
    store, scheme = task
    if release_models:
        store = store.copy_with_private_cache()
    return map_with_progress(partial(store.count_full_grid, scheme), settings)
