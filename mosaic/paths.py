"""The paths of the app and its data: beside the package in a clone, inside it in a wheel."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
PROJECT_DIRECTORY = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parent
DATA_DIRECTORY = PROJECT_DIRECTORY / "data"

MANCHESTER = DATA_DIRECTORY / "manchester.mosaic"
"""Saved results for the twelve Manchester children."""
LANGUAGES = DATA_DIRECTORY / "languages.mosaic"
"""Saved results for six children who are learning Spanish, French or German."""
PRACTICE = DATA_DIRECTORY / "practice"
"""A synthetic corpus."""
USER_TRANSCRIPTS_DIRECTORY = DATA_DIRECTORY / "transcripts"

DEMO_PATHS = {"demo:manchester": MANCHESTER, "demo:languages": LANGUAGES, "demo:practice": PRACTICE}
"""The shipped data, by the names that commands accept in any working directory."""
