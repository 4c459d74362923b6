"""A public server's memory: whether there is room for an upload, and freeing it afterwards."""

import gc
import time
from collections.abc import Iterable
from functools import cache
from threading import Lock, Thread
from typing import NamedTuple
from weakref import WeakValueDictionary

import streamlit as st
from streamlit import runtime

from mosaic.corpus.limits import MB
from mosaic.dashboard.host import HOST
from mosaic.dashboard.visitor import Upload, Visitor
from mosaic.dashboard.work import WORKERS
from mosaic.errors import MosaicError

# In MB, with some to spare. benchmarks/hosting.py checks that they hold the server to its budget.
SERVER_MB = 470
HELD_A_WORD = 150e-6
HELD_A_CHILD = 12
HELD_A_RIVAL_BYTE = 15e-6
MODELS_A_WORD = 150e-6
WORKING_A_WORD = 550e-6
READING_A_BYTE = 60e-6
ONE_CHILD_MB = 190
"""What a visitor with one Manchester child needs. No visitor may leave less than this to others."""
ABSENT_SECONDS = 5
"""Work stops once its visitor has been away for so long."""

admitting = Lock()
"""Held from finding room until it is taken."""
_visitors: WeakValueDictionary[str, Visitor] = WeakValueDictionary()


class Need(NamedTuple):
    held_mb: float
    working_mb: float
    """It is needed only while a worker is at that visitor's job."""


def held_mb(size: int, words: int, children: int) -> float:
    return size / MB + HELD_A_WORD * words + HELD_A_CHILD * min(children, 6)


def check_arriving(visitor: Visitor, name: str, size: int, most_words: int) -> None:
    reading = min(size * READING_A_BYTE, most_words * 2 * HELD_A_WORD)
    held, working = _need(visitor.uploads.values())
    alone = Need(_arriving_mb(size), reading)
    with_it = Need(held + _arriving_mb(size), max(working, reading))
    _check(visitor, name, alone, with_it)


def check_upload(visitor: Visitor, upload: Upload) -> None:
    alone = _need([upload])
    with_it = _need([*visitor.uploads.values(), upload])
    _check(visitor, upload.source.name, alone, with_it)


def _arriving_mb(size: int) -> float:
    """The bytes are held twice: as they came, and cut into files."""
    return 2 * size / MB


def _need(uploads: Iterable[Upload]) -> Need:
    held = 0.0
    words = 0
    for upload in uploads:
        held += upload.held_mb
        words = max(words, upload.most_words)
    return Need(held + MODELS_A_WORD * words, WORKING_A_WORD * words)


def _check(visitor: Visitor, name: str, alone: Need, with_it: Need) -> None:
    """There must be room for all that is kept, and for the largest work on each worker."""
    room = HOST.memory_mb - SERVER_MB
    share = room - ONE_CHILD_MB if room >= 2 * ONE_CHILD_MB else room
    elsewhere = "or run MOSAIC on your own machine."
    if sum(alone) > share:
        raise MosaicError(
            f"{name} is too large for this server. Send fewer recordings, {elsewhere}"
        )
    if sum(with_it) > share:
        raise MosaicError(
            f"{name} would take more than one visitor's share of this server. "
            f"Remove another of your uploads, {elsewhere}"
        )
    others = [other for other in list(_visitors.values()) if other is not visitor]
    needs = [with_it, *(_need(other.uploads.values()) for other in others)]
    transfers = (other.transfer for other in others)
    arriving = sum(
        _arriving_mb(transfer.size) for transfer in transfers if transfer and not transfer.outcome
    )
    held = sum(need.held_mb for need in needs)
    largest_work = sorted((need.working_mb for need in needs), reverse=True)[:WORKERS]
    if arriving + held + sum(largest_work) > room:
        raise MosaicError(
            f"Sorry, this server has no room for {name} just now. "
            f"Please try again in a few minutes, {elsewhere}"
        )


def watch(session: str, visitor: Visitor) -> None:
    """Count this visitor's uploads, and free them once the visitor has gone."""
    _visitors[session] = visitor
    _start_sweeper()


@cache
def _start_sweeper() -> None:
    Thread(target=_free_departed, daemon=True).start()


def _free_departed() -> None:
    grace = st.get_option("server.disconnectedSessionTTL") / 2
    last_seen: dict[str, float] = {}
    collect_at: list[float] = []
    while True:
        time.sleep(min(grace / 10, 1))
        now = time.monotonic()
        last_seen = {session: last_seen.get(session, now) for session in list(_visitors)}
        for session in last_seen:
            if runtime.get_instance().is_active_session(session):
                last_seen[session] = now
            elif _let_go(session, now - last_seen[session], grace):
                # Trained models are in cycles, and a job that is yet to end may outlast one sweep.
                collect_at = [now + grace * share for share in (0, 0.1, 0.3, 1)]
        if collect_at and collect_at[0] <= now:
            del collect_at[0]
            gc.collect()


def _let_go(session: str, away: float, grace: float) -> bool:
    """Returns whether the visitor has been freed."""
    visitor = _visitors.get(session)
    if visitor and away > min(ABSENT_SECONDS, grace):
        visitor.jobs.want({})
    if visitor and away > grace:
        _visitors.pop(session).free()
    return away > grace
