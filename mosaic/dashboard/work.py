"""Work runs apart from the threads that answer the browser, for as long as it is wanted."""

import gc
import logging
import time
from collections.abc import Callable, Hashable, Mapping
from contextlib import AbstractContextManager, ExitStack
from enum import Enum, auto
from functools import partial
from threading import Condition, Lock, Semaphore, Thread
from typing import Any, NamedTuple

from mosaic.errors import MosaicError
from mosaic.plugins import wrap_plugin_errors
from mosaic.progress import capture_progress

WORKERS = 2
FAULT = "Something went wrong in MOSAIC itself. The server's log has the details."

_workers = Semaphore(WORKERS)
_long_work = Lock()


class Lane(Enum):
    QUICK = auto()
    """Looking up saved results, which waits for no other visitor."""
    QUEUED = auto()
    """Work on transcripts. A visitor has one worker for it, if one is free."""
    LONG = auto()
    """Work that can take minutes. A server does one at a time, which leaves a worker for pages."""


class Task(NamedTuple):
    lane: Lane
    run: Callable[[Callable[[Any], None]], Any]
    """Returns its result. It is given a function to call with a rougher one to show meanwhile."""


class _Abandoned(BaseException):
    pass


class Job:
    def __init__(self) -> None:
        self.result: Any = None
        self.fault = ""
        self.is_finished = False
        self.is_abandoned = False
        self.progress = {"done": 0.0, "doing": "Waiting for other work to finish"}

    def report(self, done: float, doing: str) -> None:
        if self.is_abandoned:
            raise _Abandoned
        self.progress = {"done": min(done, 1.0), "doing": doing}


class Jobs:
    """One visitor's."""

    def __init__(self) -> None:
        self._jobs: dict[Hashable, Job] = {}
        self._news = Condition()
        self._gates: dict[Lane, list[AbstractContextManager[Any]]] = {
            Lane.QUICK: [Lock()],
            Lane.QUEUED: [Lock(), _workers],
            Lane.LONG: [_long_work, _workers],
        }

    def want(self, tasks: Mapping[Hashable, Task]) -> dict[Hashable, Job]:
        """A job for each task. One with the same key goes on, and any other is abandoned."""
        with self._news:
            for key in self._jobs.keys() - tasks.keys():
                self._jobs.pop(key).is_abandoned = True
            for key, task in tasks.items():
                if key not in self._jobs:
                    job = Job()
                    self._jobs[key] = job
                    Thread(target=self._run, args=(job, task), daemon=True).start()
            self._news.notify_all()
            return dict(self._jobs)

    def wait(self, jobs: Mapping[Hashable, Job], seconds: float) -> None:
        """Until one of some jobs ends or has a new result, but for no longer than this."""
        before = [job.result for job in jobs.values()]

        def has_news() -> bool:
            return any(
                job.is_finished or job.is_abandoned or job.result is not result
                for job, result in zip(jobs.values(), before, strict=True)
            )

        with self._news:
            self._news.wait_for(has_news, seconds)

    def _run(self, job: Job, task: Task) -> None:
        start = time.monotonic()
        result = None
        try:
            with ExitStack() as stack, capture_progress(job.report), wrap_plugin_errors():
                for gate in self._gates[task.lane]:
                    stack.enter_context(gate)
                job.report(0, "Working")
                result = task.run(partial(self._announce, job))
        except _Abandoned:
            return
        except Exception as error:
            job.fault = one_line(error)
        self._announce(job, result, is_last=True)
        if task.lane != Lane.QUICK and time.monotonic() - start > 1:
            gc.collect()  # the models that it displaced are large, and some are in cycles

    def _announce(self, job: Job, result: Any, is_last: bool = False) -> None:
        with self._news:
            job.result = result
            job.is_finished = is_last
            self._news.notify_all()


def one_line(error: Exception) -> str:
    """What a visitor is told of a failure, whatever the host's setting for errors."""
    if isinstance(error, MosaicError):
        return f"{str(error).rstrip('.')}."
    logging.getLogger("mosaic").error("A page failed", exc_info=error)
    return FAULT
