"""The archive reader, which opens saved results."""

import json
import sys
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from mosaic.cache import ComputeCache
from mosaic.coding.scheme import Scheme
from mosaic.corpus import LAPTOP, Limits
from mosaic.corpus.file_inventory import list_zip_files
from mosaic.corpus.limits import MB
from mosaic.errors import ReadError, wrap_file_errors
from mosaic.progress import map_with_progress
from mosaic.results.archive import parts
from mosaic.results.archive.format_1 import Format1PartReader, parse_format_1_entry
from mosaic.results.archive.manifest import ArchiveContents, parse_child_entry
from mosaic.results.archive.part_reader import PartReader, wrap_corruption_errors
from mosaic.results.archive.store import ArchiveStore
from mosaic.results.results import Results

_PART_CACHE_BYTES = 64 * MB
_LIMIT_MULTIPLIER = 20
"""Raises the limits on zips: parts are many and compress well, but are unpacked one at a time."""
_ZIP_HEADER_BYTES = 30


def is_archive(file_name: str, data: bytes) -> bool:
    """Return whether `data` starts with a manifest, or `file_name` has the archive suffix."""
    return has_manifest(data) or file_name.lower().endswith(parts.ARCHIVE_SUFFIX)


def has_manifest(data: bytes) -> bool:
    """Return whether `data`, all or the start of a zip, has the manifest as its first member."""
    return data.startswith(parts.MANIFEST_PATH.encode(), _ZIP_HEADER_BYTES)


def is_archive_file(path: Path) -> bool:
    with wrap_file_errors(path), path.open("rb") as file:
        return is_archive(path.name, file.read(_ZIP_HEADER_BYTES + len(parts.MANIFEST_PATH)))


def open_results(path: str | Path, scheme: str | type[Scheme] | None = None) -> dict[str, Results]:
    """Read saved results.

    Args:
        path: A file written by `mosaic save`, in this release or an earlier one.
        scheme: The coding scheme to apply; by default, the one that each child was saved with.

    Returns:
        Each child's results, by name.

    >>> from mosaic import MANCHESTER
    >>> list(open_results(MANCHESTER))[:3]
    ['Anne', 'Aran', 'Becky']
    """
    children = parse_archive(Path(path).name, read_archive_bytes(Path(path)))
    return {name: child.under(scheme) for name, child in children.items()}


def read_archive_bytes(path: Path) -> bytes:
    """Return the contents of `path`, after checking its size against the local upload limit."""
    with wrap_file_errors(path):
        LAPTOP.check("upload_mb", path.stat().st_size / MB, path.name)
        return path.read_bytes()


def parse_archive(file_name: str, data: bytes, limits: Limits = LAPTOP) -> dict[str, Results]:
    """Return each child's results in `data`, by name. Only the manifest is read now."""
    zip_limits = replace(
        limits,
        files=_LIMIT_MULTIPLIER * limits.files,
        unpacked_mb=_LIMIT_MULTIPLIER * limits.unpacked_mb,
    )
    with wrap_corruption_errors(file_name):
        members = list_zip_files(file_name, data, zip_limits)
        manifest = json.loads(members[parts.MANIFEST_PATH].read())
        if manifest["format"] != parts.FORMAT_NAME:
            raise ValueError(f"format is {manifest['format']!r}, not {parts.FORMAT_NAME!r}")
        version = int(manifest["version"])
    if version > parts.FORMAT_VERSION:
        raise ReadError(
            f"{file_name}: saved by a newer MOSAIC (format {version}; this one reads up to "
            f"{parts.FORMAT_VERSION}). Upgrade MOSAIC to open it."
        )
    with wrap_corruption_errors(file_name):
        cache, children = ComputeCache(_PART_CACHE_BYTES, sys.getsizeof), {}
        for entry in manifest["children"]:
            prefix = f"{entry['folder']}/"
            child_members = {
                path.removeprefix(prefix): member
                for path, member in members.items()
                if path.startswith(prefix)
            }
            reader: PartReader
            if version == 1:
                metadata = parse_format_1_entry(entry, file_name)
                reader = Format1PartReader(metadata, child_members, cache)
            else:
                metadata = parse_child_entry(entry, file_name)
                contents = ArchiveContents.from_manifest(manifest)
                reader = PartReader(metadata, child_members, contents, cache)
            children[metadata.name] = Results(metadata, ArchiveStore(reader))
        if not 0 < len(children) == len({entry["folder"] for entry in manifest["children"]}):
            raise ValueError("children must be non-empty, with unique values of name and folder")
    return children


def validate_archive(children: Iterable[Results]) -> None:
    """Read every part of `children` now, and raise `ReadError` if any is corrupt."""
    readers = [child.store.reader for child in children if isinstance(child.store, ArchiveStore)]
    map_with_progress(PartReader.validate_parts, readers)
