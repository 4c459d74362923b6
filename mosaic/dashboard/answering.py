"""Answering one message from the browser."""

import base64
from collections.abc import Hashable
from functools import partial
from typing import Any

from mosaic.dashboard import screen, uploads
from mosaic.dashboard.messages import Message, Place, Request
from mosaic.dashboard.transfer import Transfer
from mosaic.dashboard.visitor import Visitor
from mosaic.dashboard.work import Job, Lane, Task
from mosaic.views.document import pack, warning

PATIENCE = 0.7
"""Seconds for which an answer waits for work. After that it tells of the progress instead."""
LONG_DOWNLOADS = ("save",)


def answer(visitor: Visitor, message: Message) -> dict[str, Any]:
    """All that is ready of what the message wants. The browser asks again for the rest."""
    with visitor.hearing:
        if message.number < visitor.last_heard:
            return {"number": message.number, "requests": []}
        visitor.last_heard = message.number
        visitor.remove(*(request.removes for request in message.requests))
        transfer = uploads.hear(visitor, message.upload)
        tasks, wants_kept = _tasks(visitor, message, transfer)
        jobs = visitor.jobs.want(tasks)
    is_arriving = transfer and transfer.is_arriving
    if jobs and not wants_kept and not is_arriving:
        visitor.jobs.wait(jobs, PATIENCE)
    view_job = jobs.get(_view_key(visitor, message.place))
    return {
        "number": message.number,
        "wantsKept": wants_kept,
        "view": view_job and _view(visitor, message, view_job),
        "requests": [
            _request(request, jobs.get(request.id))
            for request in message.requests
            if request.removes or request.id in jobs
        ],
        "upload": message.upload and uploads.answer(message.upload, transfer, jobs),
    }


def _tasks(
    visitor: Visitor, message: Message, transfer: Transfer | None
) -> tuple[dict[Hashable, Task], bool]:
    """What to work on, and whether any of it must wait to hear what the browser keeps."""
    wanted: list[tuple[Hashable, Place, Task]] = []
    if place := message.place:
        draw = Task(_lane(visitor, place), partial(screen.draw, visitor, place))
        wanted.append((_view_key(visitor, place), place, draw))
    for request in message.requests:
        if request.download:
            lane = _lane(visitor, request.place)
            if lane == Lane.QUEUED and request.download in LONG_DOWNLOADS:
                lane = Lane.LONG
            wanted.append(
                (request.id, request.place, Task(lane, partial(_download, visitor, request)))
            )
    tasks = {
        key: task
        for key, place, task in wanted
        if place.kept is not None or (task.lane == Lane.QUICK and not visitor.uploads)
    }
    wants_kept = len(tasks) < len(wanted)
    if transfer and transfer.is_whole:
        tasks[transfer.id] = Task(Lane.QUEUED, lambda _: uploads.read(visitor, transfer))
    return tasks, wants_kept


def _view_key(visitor: Visitor, place: Place | None) -> Hashable:
    return place, *visitor.uploads


def _lane(visitor: Visitor, place: Place) -> Lane:
    source = visitor.sources.get(screen.data_of(place))
    has_work = visitor.rivals or (source and not source.saved)
    return Lane.QUEUED if has_work else Lane.QUICK


def _download(visitor: Visitor, request: Request, _: object) -> dict[str, str]:
    name, contents = screen.download(visitor, request.place, request.download)
    return {"name": name, "base64": base64.b64encode(contents).decode()}


def _view(visitor: Visitor, message: Message, job: Job) -> dict[str, Any]:
    assert message.place
    is_finished = job.is_finished  # read first, so that a finished job's result is its last
    drawn = job.result
    progress = None if is_finished else job.progress
    if drawn is None and (is_finished or not message.has):
        drawn = screen.waiting(visitor, message.place)
        drawn.main.append(pack(job.fault and warning(job.fault)))
    if drawn is None:
        return {"progress": progress, "packed": {}}
    ids = {part: f"{hash(part):x}" for part in [drawn.side, *drawn.main]}
    return {
        "progress": progress,
        "side": ids[drawn.side],
        "main": [ids[part] for part in drawn.main],
        "packed": {name: part for part, name in ids.items() if name not in message.has},
        "tidy": drawn.tidy,
        "edits": drawn.edits,
    }


def _request(request: Request, job: Job | None) -> dict[str, Any]:
    if job is None:
        return {"id": request.id}
    if not job.is_finished:
        return {"id": request.id, "progress": job.progress}
    return {"id": request.id, "file": job.result, "fault": job.fault}
