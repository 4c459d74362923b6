"""The registry of rules and schemes by name, and the reporting of exceptions in plugins."""

import logging
import re
import traceback
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Protocol
lazy from importlib.metadata import entry_points

from mosaic.errors import InvalidValueError, MosaicError, PluginError

PLUGIN_MODULE_NAME = "mosaic_plugin"
"""The `__name__` of a plugin file, which identifies its frames in a traceback."""
_VALID_NAME = re.compile(r"[a-z][a-z0-9-]*")


class Named(Protocol):
    @property
    def name(self) -> str: ...


class Registry[T: Named](Mapping[str, T]):
    """Rules or schemes by name: built in, from plugin files, and from installed packages.

    Args:
        group: The entry point group in which packages declare theirs, such as `mosaic.rules`.
        built_in: The built-in entries, in display order.
        validate: Returns its argument if that is a valid entry, and otherwise raises.
    """

    def __init__(self, group: str, built_in: Iterable[T], validate: Callable[[object], T]) -> None:
        self._group, self._validate = group, validate
        self._by_name = {entry.name: entry for entry in built_in}
        self._entry_points_loaded = False
        self._load_errors: dict[str, str] = {}
        """The error message of each entry point that failed to load, by entry point name."""

    def register_entry(self, candidate: object) -> None:
        """Validate `candidate`, and make it available by its name."""
        entry = self.validate_entry(candidate)
        self._by_name[entry.name] = entry

    def validate_entry(self, candidate: object) -> T:
        """Return `candidate` if it is valid and no other entry has its name."""
        entry = self._validate(candidate)
        if not _VALID_NAME.fullmatch(entry.name):
            raise PluginError(
                f"the name {entry.name!r} must have only lower-case letters, digits and hyphens"
            )
        if self._by_name.get(entry.name, entry) is not entry:
            raise PluginError(f"the name {entry.name!r} is taken; choose another")
        return entry

    def resolve_entry(self, name_or_entry: str | T, option: str) -> T:
        """Look up a name in any letter case, or validate an entry that need not be registered.

        `option` is the parameter that an error message names.
        """
        if not isinstance(name_or_entry, str):
            return self.validate_entry(name_or_entry)
        if (name := name_or_entry.strip().lower()) not in self:
            if name in self._load_errors:
                raise PluginError(self._load_errors[name])
            raise InvalidValueError(
                f"{option} must be one of {', '.join(self)}, not {name_or_entry!r}; "
                "one of your own needs its --plugin"
            )
        return self[name]

    def __getitem__(self, name: str) -> T:
        if name not in self._by_name:
            self._load_entry_points()
        return self._by_name[name]

    def __iter__(self) -> Iterator[str]:
        self._load_entry_points()
        return iter(self._by_name)

    def __len__(self) -> int:
        self._load_entry_points()
        return len(self._by_name)

    def _load_entry_points(self) -> None:
        """Register each entry point of the group, and log a warning for each that fails.

        This runs on first use, not at import, since the plugins import this package.
        """
        if self._entry_points_loaded:
            return
        self._entry_points_loaded = True
        for entry in entry_points(group=self._group):
            try:
                self.register_entry(entry.load())
            except (Exception, SystemExit) as error:
                cause = " ".join(f"{type(error).__name__}: {error}".split())
                message = f"the installed plugin {entry.value} failed to load: {cause}"
                self._load_errors[entry.name] = message
                logging.getLogger("mosaic").warning("mosaic: warning: %s", message)


@contextmanager
def wrap_plugin_errors() -> Iterator[None]:
    """Re-raise an exception from a plugin's code as a `PluginError` with its file and line."""
    try:
        yield
    except Exception as error:
        if location := _find_plugin_location(error):
            prefix = "" if isinstance(error, MosaicError) else f"{type(error).__name__}: "
            raise PluginError(f"{location}: {prefix}{error}") from None
        raise


def _find_plugin_location(error: Exception) -> str:
    """Return the file and line of the innermost plugin frame of `error`, or "" if it has none."""
    locations = [
        f"{frame.f_globals['__file__']}, line {line_number}"
        for frame, line_number in traceback.walk_tb(error.__traceback__)
        if frame.f_globals.get("__name__") == PLUGIN_MODULE_NAME
    ]
    return locations[-1] if locations else ""
