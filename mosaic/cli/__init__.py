"""The `mosaic` command: argument parsing, subcommands and terminal output."""

from mosaic.cli.parser import main, script

__all__ = ["main", "script"]
