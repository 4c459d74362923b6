"""List the files in directories and zips, checking size limits before decompression."""

import io
import os
import zlib
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, NamedTuple
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from mosaic.corpus.limits import MB, LimitError, Limits
from mosaic.errors import FileAccessError, MosaicError, ReadError

NOT_A_TRANSCRIPT = "not a transcript."

# Media files often accompany transcripts, and must not count against the limits.
_MEDIA_SUFFIXES = {".wav", ".mp3", ".m4a", ".aif", ".aiff", ".flac", ".ogg", ".opus", ".wma"}
_MEDIA_SUFFIXES |= {".aac", ".mp4", ".mov", ".avi", ".mpg", ".m4v", ".mpeg", ".mkv", ".webm"}
_MEDIA_SUFFIXES |= {".wmv", ".mts"}
_ZIP_ERRORS = (BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OverflowError)
_ZIP_ENTRY_SIGNATURE = b"PK\x01\x02"
_MAX_ZIP_ENTRIES_PER_FILE = 4  # allows for directory entries and macOS's AppleDouble files


class SkippedFile(NamedTuple):
    """A `file` that was not loaded, and the `cause`."""

    file: str
    cause: str

    def __str__(self) -> str:
        return f"{self.file}: {self.cause}"

    @classmethod
    def from_error(cls, file: str, error: MosaicError) -> SkippedFile:
        return cls(file, str(error).removeprefix(f"{file}: "))


@dataclass
class SourceFile:
    """A file on disk, in memory or in a zip, whose contents are read on demand."""

    name: str
    """The path relative to the root directory or upload, including any enclosing zips."""
    size: int
    open: Callable[[], IO[bytes]]

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.name).suffix.lower()

    def read(self, max_bytes: int | None = None) -> bytes:
        """Return the contents, or only their first `max_bytes` bytes."""
        try:
            with self.open() as stream:
                # Bounded by the declared size, which a zip may understate.
                return stream.read(max_bytes or self.size + 1)
        except _ZIP_ERRORS:
            raise ReadError(
                f"{self.name}: damaged, or locked with a password. Download or zip it again."
            ) from None
        except OSError as error:
            raise FileAccessError(f"{self.name}: cannot be read ({error.strerror}).") from None


@dataclass
class FileInventory:
    """The source files of one load, with running totals that are checked against `limits`."""

    name: str
    limits: Limits
    sources: list[SourceFile] = field(default_factory=list)
    skipped: list[SkippedFile] = field(default_factory=list)
    _file_count: int = 0
    _zip_entry_count: int = 0
    _unpacked_bytes: int = 0
    _uploaded_bytes: int = 0

    def add_path(self, path: Path, include_parent: bool = False) -> None:
        """Add the file `path`, or every non-hidden file under the directory `path`.

        With `include_parent`, a file's name keeps its directory, which may identify its child.
        """
        if not path.is_dir():
            name = f"{path.parent.name}/{path.name}" if include_parent else path.name
            self._add_file(path, name)
            return
        for directory, subdirectories, names in os.walk(path):
            subdirectories[:] = sorted(name for name in subdirectories if not _is_hidden(name))
            for file in sorted(Path(directory, name) for name in names if not _is_hidden(name)):
                self._add_file(file, file.relative_to(path.parent).as_posix())

    def add_upload(self, name: str, data: bytes) -> None:
        """Add `data` as the file `name`, counting it towards the total upload size."""
        if should_upload(name):
            self._uploaded_bytes += len(data)
        name = _sanitize_path(name)
        self.limits.check("upload_mb", self._uploaded_bytes / MB, name)
        if not _is_hidden(name):
            self._add_source(SourceFile(name, len(data), partial(io.BytesIO, data)))

    def add_zip(self, name: str, data: bytes) -> None:
        """Add the entries of the zip `data`, regardless of the suffix of `name`."""
        self.limits.check("upload_mb", len(data) / MB, name)
        source = SourceFile(_sanitize_path(name), len(data), partial(io.BytesIO, data))
        self._add_zip_entries(source, depth=1)

    def _add_file(self, path: Path, name: str) -> None:
        name = _sanitize_path(name)
        if path.is_file():
            self._add_source(SourceFile(name, path.stat().st_size, lambda: path.open("rb")))
        else:
            self.skipped.append(SkippedFile(name, "not a regular file. Give a saved copy."))

    def _add_source(self, source: SourceFile, depth: int = 0) -> None:
        """Add `source`, which is nested in `depth` zips, or its entries if it is a zip."""
        if source.suffix in _MEDIA_SUFFIXES:
            self.skipped.append(SkippedFile(source.name, NOT_A_TRANSCRIPT))
            return
        self._file_count += 1
        self.limits.check("files", self._file_count, source.name)
        if depth or source.suffix != ".zip":
            self._unpacked_bytes += source.size
            self.limits.check("unpacked_mb", self._unpacked_bytes / MB, self.name)
        self.limits.check("upload_mb", source.size / MB, source.name)
        if source.suffix != ".zip":
            self.sources.append(source)
            return
        self.limits.check("nesting", depth + 1, source.name)
        try:
            self._add_zip_entries(source, depth + 1)
        except LimitError:
            raise
        except MosaicError as error:
            self.skipped.append(SkippedFile.from_error(source.name, error))

    def _add_zip_entries(self, source: SourceFile, depth: int) -> None:
        data = source.read()
        # Parsing millions of entries would itself be too slow, so count their signatures first.
        self._zip_entry_count += data.count(_ZIP_ENTRY_SIGNATURE)
        self.limits.check("files", self._zip_entry_count / _MAX_ZIP_ENTRIES_PER_FILE, source.name)
        try:
            archive = ZipFile(io.BytesIO(data))
        except _ZIP_ERRORS:
            raise ReadError(
                f"{source.name}: not a whole zip file. Log in and download it again."
            ) from None
        entries = [
            entry
            for entry in archive.infolist()
            if not entry.filename.endswith(("/", "\\"))
            and not _is_hidden(_sanitize_path(entry.filename))
        ]
        if not entries:
            raise ReadError(f"{source.name}: the zip is empty. Give one that contains transcripts.")
        for entry in entries:
            name = _sanitize_path(f"{source.name}/{entry.filename}")
            # `zipfile` decompresses the other methods with no bound on memory.
            if entry.compress_type in (ZIP_STORED, ZIP_DEFLATED):
                open_entry = partial(archive.open, entry)
                self._add_source(SourceFile(name, entry.file_size, open_entry), depth)
            else:
                cause = f"unsupported compression method {entry.compress_type}. Unpack it first."
                self.skipped.append(SkippedFile(name, cause))


def list_zip_files(name: str, data: bytes, limits: Limits) -> dict[str, SourceFile]:
    """Return the files in the zip `data`, keyed by their paths within it, subject to `limits`."""
    inventory = FileInventory(name, limits)
    inventory.add_zip(name, data)
    prefix = f"{_sanitize_path(name)}/"
    return {source.name.removeprefix(prefix): source for source in inventory.sources}


def should_upload(name: str) -> bool:
    """Return whether the path `name` is neither hidden nor a media file."""
    is_media = PurePosixPath(name).suffix.lower() in _MEDIA_SUFFIXES
    return not is_media and not _is_hidden(_sanitize_path(name))


def _sanitize_path(path: str) -> str:
    """Return `path` as a relative POSIX path of printable characters, without `.` or `..`."""
    if not path.isprintable():
        path = "".join(character if character.isprintable() else " " for character in path)
    parts = path.replace("\\", "/").split("/")
    return "/".join(part for part in parts if part not in ("", ".", ".."))


def _is_hidden(path: str) -> bool:
    return any(part.startswith(".") or part == "__MACOSX" for part in path.split("/"))
