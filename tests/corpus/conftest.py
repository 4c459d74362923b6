import io
from zipfile import ZIP_DEFLATED, ZipFile

import pytest

from mosaic.corpus import read_files


@pytest.fixture
def make_chat():
    """Return a function that builds the text of a CHAT file from its tiers."""

    def build_text(
        *tiers, name="Pip", age="2;03.04", others="MOT Mother", language="eng", code="CHI"
    ):
        headers = [
            "@UTF8",
            "@Begin",
            f"@Languages:\t{language}",
            f"@Participants:\t{code} {name} Target_Child, {others}",
            f"@ID:\t{language}|Test|{code}|{age}||||Target_Child|||",
        ]
        body = tiers or ("*MOT:\tthat's the café over there .", f"*{code}:\the go there .")
        return "\n".join([*headers, *body, "@End", ""])

    return build_text


@pytest.fixture
def make_zip():
    """Return a function that builds a zip from a dict of paths and contents."""

    def build_zip(files, method=ZIP_DEFLATED):
        buffer = io.BytesIO()
        with ZipFile(buffer, "w", method) as archive:
            for name, contents in files.items():
                archive.writestr(name, contents)
        return buffer.getvalue()

    return build_zip


@pytest.fixture
def load_upload():
    """Return a function that loads a corpus from a dict of paths and their text or bytes."""

    def load_files(files, **options):
        pairs = [
            (name, data.encode() if isinstance(data, str) else data) for name, data in files.items()
        ]
        return read_files(pairs, name="Upload", **options)

    return load_files
