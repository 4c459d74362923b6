"""Loading a user's rule or scheme from a file that `--plugin` names.

A URL or an upload never loads code: it can only name a rule or scheme that is already registered.
"""

import runpy
from pathlib import Path

from mosaic.errors import MosaicError, PluginError, wrap_file_errors
from mosaic.plugins import PLUGIN_MODULE_NAME, wrap_plugin_errors
lazy from mosaic.coding.schemes import SCHEMES
lazy from mosaic.model import RULES

loaded_files: list[str] = []
"""The paths as the user gave them, for the commands that the pages show."""


def load_plugin_file(path: str) -> None:
    """Run the Python file at `path` once, and register the `RULE` or `SCHEME` that it defines."""
    if path in loaded_files:
        return
    with wrap_file_errors(Path(path)):
        Path(path).read_bytes()
    try:
        with wrap_plugin_errors():
            namespace = runpy.run_path(path, run_name=PLUGIN_MODULE_NAME)
    except SyntaxError as error:
        raise PluginError(f"{path}, line {error.lineno or 1}: {error.msg}") from None
    if "RULE" not in namespace and "SCHEME" not in namespace:
        raise PluginError(f"{path}: it defines neither RULE nor SCHEME")
    try:
        if "RULE" in namespace:
            RULES.register_entry(namespace["RULE"])
        if "SCHEME" in namespace:
            SCHEMES.register_entry(namespace["SCHEME"])
    except MosaicError as error:
        has_path = str(error).startswith(path)
        raise PluginError(str(error) if has_path else f"{path}: {error}") from None
    loaded_files.append(path)
