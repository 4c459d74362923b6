"""Just-in-time compilation with numba, for loops that NumPy cannot vectorise."""

from collections.abc import Callable
from functools import wraps
from typing import Any, cast

from numba import njit


def jit_compile[F: Callable[..., Any]](function: F) -> F:
    """Compile `function` on its first call, so that it runs without the GIL.

    Compilation takes seconds, so the machine code is cached on disk. If the cache fails, `function`
    is compiled without it.
    """
    uncached = njit(function, nogil=True)
    try:
        active = njit(function, nogil=True, cache=True)
    except RuntimeError:  # there is no writable cache directory
        active = uncached

    @wraps(function)
    def call_with_fallback(*arguments: Any) -> Any:
        nonlocal active
        attempted = active
        try:
            return attempted(*arguments)
        except Exception:  # a full disk or a corrupt cache raises many types, before the body runs
            if attempted is uncached:
                raise
            active = uncached
            return uncached(*arguments)

    return cast(F, call_with_fallback)
