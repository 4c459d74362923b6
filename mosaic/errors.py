"""The exceptions for input that MOSAIC cannot use."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path


class MosaicError(Exception):
    """A file or a value cannot be used. The message is one line that names the cause."""


class InvalidValueError(MosaicError):
    """An argument, option or URL parameter is outside its allowed values."""


class ReadError(MosaicError):
    """A file's contents cannot be decoded or parsed."""


class FileAccessError(MosaicError):
    """A path cannot be opened, written or replaced."""


class InsufficientDataError(MosaicError):
    """A child lacks the speech, input or classed verbs that an analysis needs."""


class NotSavedError(MosaicError):
    """Saved results do not contain the requested part."""


class PluginError(MosaicError):
    """A user's rule or scheme is declared incorrectly, or raised an exception."""


@contextmanager
def wrap_file_errors(path: Path) -> Iterator[None]:
    """Re-raise any `OSError` in the block as a `FileAccessError` that names `path`."""
    try:
        yield
    except OSError as error:
        raise FileAccessError(f"{path}: {error.strerror}") from error


def format_source_location(function: Callable[..., object]) -> str:
    """Return the file and line at which `function` is defined, for an error message."""
    code = getattr(function, "__code__", None)
    if code is None:
        return repr(function)
    # After unpickling in a worker process, only the module's globals have the original path.
    path = function.__globals__.get("__file__", code.co_filename)
    return f"{path}, line {code.co_firstlineno}"
