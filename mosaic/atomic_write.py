"""Atomic replacement of an output file."""

import secrets
import shutil
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from mosaic.errors import FileAccessError, wrap_file_errors

_HEADER_BYTE_COUNT = 200


def write_atomically(
    path: Path, build_contents: Callable[[], bytes], is_replaceable: Callable[[bytes], bool]
) -> None:
    """Replace `path` with the result of `build_contents`, preserving its mode and any symlink.

    Raises:
        FileAccessError: Before `build_contents` is called, if `path` is not writable, or if it
            is a non-empty file whose header `is_replaceable` rejects.
    """
    with wrap_file_errors(path):
        target = path.resolve()
        with suppress(FileNotFoundError), target.open("r+b", buffering=0) as file:
            if (header := file.read(_HEADER_BYTE_COUNT)) and not is_replaceable(header):
                raise FileAccessError(f"{path} is there already; choose another name")
        # The tempfile module is unsuitable: it creates files with mode 0o600, whatever the umask.
        temporary_path = target.with_name(f".mosaic-{secrets.token_hex(8)}.tmp")
        try:
            # Probe the directory, but leave no file if the process is killed while building.
            temporary_path.touch(exist_ok=False)
            temporary_path.unlink()
            contents = build_contents()
            with temporary_path.open("xb") as temporary_file:
                with suppress(FileNotFoundError):
                    shutil.copymode(target, temporary_path)
                temporary_file.write(contents)
            temporary_path.replace(target)
        finally:
            temporary_path.unlink(missing_ok=True)
