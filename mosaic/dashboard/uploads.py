"""Visitors' files. They arrive whole or not at all, stay in memory, and go when their visitor does.

The browser sends a list of the files, and then their bytes in pieces over the page's own
connection. Each answer says how much has arrived, so a lost piece is simply sent again.
"""

import base64
from collections.abc import Hashable, Iterable, Mapping
from pathlib import PurePosixPath
from typing import Any

from mosaic.analysis.rivals import parse_rival_files
from mosaic.corpus import Child
from mosaic.corpus.file_inventory import should_upload
from mosaic.corpus.limits import MB
from mosaic.corpus.loader import format_corpus_name
from mosaic.dashboard import room, screen
from mosaic.dashboard.host import HOST
from mosaic.dashboard.messages import Place
from mosaic.dashboard.transfer import ListedFile, Transfer
from mosaic.dashboard.visitor import Upload, Visitor
from mosaic.dashboard.work import Job, one_line
from mosaic.errors import MosaicError
from mosaic.progress import report_progress
from mosaic.results.dataset import Dataset
from mosaic.views.corpus.corrections import edits_from_file
from mosaic.views.corpus.page import CORRECTIONS
from mosaic.views.rivals import RIVAL, RIVAL_MB
from mosaic.views.selection import other_data
from mosaic.views.sources import Source

MOST_UPLOADS = 10
CORRECTIONS_MB = 5
LONGEST_NAME = 300


def hear(visitor: Visitor, said: Mapping[str, Any]) -> Transfer | None:
    """Take a list of files, or a piece of their bytes. An upload that goes unmentioned is over."""
    if not (visitor.transfer and visitor.transfer.id == said.get("id")):
        visitor.transfer = None
        if "files" in said:
            transfer = Transfer(str(said["id"]), str(said["purpose"]), Place.of(said["view"]))
            files = [
                ListedFile(str(name)[:LONGEST_NAME], max(0, int(size)))
                for name, size in said["files"]
            ]
            try:
                _begin(visitor, transfer, files)
            except MosaicError as error:
                transfer.close(message=str(error))
            visitor.transfer = transfer
    elif visitor.transfer.is_arriving and said.get("offset") == len(visitor.transfer.data):
        lacking = visitor.transfer.size - len(visitor.transfer.data)
        visitor.transfer.data += base64.b64decode(said["piece"])[:lacking]
    return visitor.transfer


def answer(
    said: Mapping[str, Any], transfer: Transfer | None, jobs: Mapping[Hashable, Job]
) -> dict[str, Any]:
    if transfer is None:
        return {"id": said["id"], "received": 0}
    reading = jobs.get(transfer.id)
    return {
        "id": transfer.id,
        "wanted": list(transfer.files),
        "received": len(transfer.data),
        "progress": reading and reading.progress,
        "outcome": transfer.outcome,
    }


def read(visitor: Visitor, transfer: Transfer) -> None:
    try:
        if transfer.purpose == CORRECTIONS:
            selection = screen.select(visitor, transfer.place)
            edits, message = edits_from_file(selection, *transfer.contents()[0])
            transfer.close(edits=edits, message=message)
        elif transfer.purpose == RIVAL:
            _admit(visitor, transfer, _read_rival(transfer))
        else:
            _admit(visitor, transfer, _read(transfer))
    except Exception as error:
        transfer.close(message=one_line(error))


def _begin(visitor: Visitor, transfer: Transfer, files: list[ListedFile]) -> None:
    if not HOST.upload_limits:
        raise MosaicError("This server takes no uploads.")
    limits = HOST.upload_limits
    wanted = {number: file for number, file in enumerate(files) if should_upload(file.name)}
    if not wanted:
        raise MosaicError(
            "There are no transcripts among those files, only recordings or hidden files."
        )
    name = _name(wanted.values())
    size = sum(file.size for file in wanted.values())
    largest = max(wanted.values(), key=lambda file: file.size)
    if transfer.purpose == CORRECTIONS and largest.size > CORRECTIONS_MB * MB:
        raise MosaicError(f"{largest.name}: corrections may take {CORRECTIONS_MB} MB at most.")
    if transfer.purpose == RIVAL and size > RIVAL_MB * MB:
        raise MosaicError(f"{name}: a rival may take {RIVAL_MB} MB at most.")
    limits.check("upload_mb", largest.size / MB, largest.name)
    limits.check("upload_mb", size / MB, name)
    limits.check("files", len(wanted), name)
    with room.admitting:
        if transfer.purpose != CORRECTIONS:
            if len(visitor.uploads) >= MOST_UPLOADS:
                raise MosaicError(f"{name}: no room beside your other uploads. Remove one first.")
            room.check_arriving(visitor, name, size, limits.words)
        transfer.files = wanted
        visitor.transfer = transfer


def _name(files: Iterable[tuple[str, object]]) -> str:
    return format_corpus_name(_tops(files))


def _tops(files: Iterable[tuple[str, object]]) -> tuple[str, ...]:
    """The files and folders that the visitor chose."""
    paths = (PurePosixPath(name) for name, _ in files)
    tops = (path.parts[0] if path.parts else "" for path in paths)
    return tuple(dict.fromkeys(tops))


def _read(transfer: Transfer) -> Upload:
    files = transfer.contents()
    limits = HOST.limits
    name = _name(files)

    def read_grouped(group_by: str) -> Dataset:
        return Dataset.from_upload(name, files, limits, group_by)

    source = Source(name, _tops(files), read_grouped, uploaded=True)
    dataset = source.open()
    source.saved = bool(dataset.saved_results)
    words = list(map(_words, dataset.corpus.children.values())) if dataset.corpus else []
    held_mb = room.held_mb(transfer.size, sum(words), len(dataset.child_names))
    return Upload(source, held_mb, max(words, default=0))


def _read_rival(transfer: Transfer) -> Upload:
    files = transfer.contents()
    first_file, _ = files[0]
    folder = _tops(files)[0] if "/" in first_file else ""
    rival = parse_rival_files(files if folder else files[:1], HOST.limits, folder)
    if not rival.size:
        raise MosaicError(f"{rival.file} has no utterances. Put one on each line.")
    return Upload(rival, room.HELD_A_RIVAL_BYTE * transfer.size, most_words=0)


def _words(child: Child) -> int:
    return sum(" ".join(recording.columns.words).count(" ") + 1 for recording in child.recordings)


def _admit(visitor: Visitor, transfer: Transfer, upload: Upload) -> None:
    with visitor.hearing, room.admitting:
        report_progress(1, "Reading")  # it stops here if it was cancelled
        room.check_upload(visitor, upload)
        visitor.sent += 1
        key = f"{screen.UPLOAD}{visitor.sent}"
        visitor.uploads = visitor.uploads | {key: upload}
        transfer.close(changes=None if transfer.purpose == RIVAL else other_data(key))
