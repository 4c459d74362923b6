"""A shared file names no one but the child, and no file or directory."""

import json
import re
import stat
import sys
import zipfile

import pytest

import mosaic
from mosaic.cli import main
from tests.samples import make_chat
from tests.views.shown import unpacked

PRIVATE_PATTERN = re.compile("philippa|quentin|rosalind|ward-9|diary", re.IGNORECASE)
VERBS = ["goes", "sits", "wants", "sings"]


@pytest.fixture
def private_corpus(tmp_path, monkeypatch):
    """Write a corpus with two aunts, an uncle linked to “he”, and an unnamed child."""
    monkeypatch.chdir(tmp_path)
    input_speech = [f"{subject} {verb}" for subject in ("he", "Quentin") for verb in VERBS] * 3
    input_speech += ["Quentin comes"] * 3
    text = make_chat(input_speech, ["he go"], name="").decode().replace("|Mother|", "|Aunt|")
    text = text.replace("MOT Mother", "MOT Philippa Aunt, AUN Rosalind Aunt")
    (tmp_path / "ward-9").mkdir()
    (tmp_path / "ward-9" / "1.cha").write_text(text.replace("@End", "*AUN:\the sits .\n@End"))
    (tmp_path / "diary.txt").write_text("\n".join(input_speech))


@pytest.mark.parametrize(
    "options", [["--input-speaker", "Philippa"], ["--input-from", "diary.txt"]]
)
def test_saved_results_and_the_exported_page_omit_private_names(
    private_corpus, tmp_path, options, capsys
):
    arguments = ["ward-9", *options, "--period", "whole", "--credit", "The Pond corpus"]
    assert main(["save", *arguments, "-o", "out.mosaic"]) == 0
    assert "ward-9 is “Child”" in capsys.readouterr().err
    with zipfile.ZipFile("out.mosaic") as archive:
        text_paths = [path for path in archive.namelist() if "npy" not in path]
        archive_text = "".join(archive.read(path).decode() for path in text_paths)
    assert not PRIVATE_PATTERN.search(archive_text)
    assert "The Pond corpus" in archive_text
    results = mosaic.open_results("out.mosaic")["Child"]
    story = mosaic.explain(results, "he comes", mosaic.Setting.of(threshold=2)).story
    assert "to a node that was not saved" in story[0]

    assert main(["export", *arguments, "-o", "out.html"]) == 0
    page = (tmp_path / "out.html").read_text(encoding="utf-8")
    content = json.dumps(unpacked(re.search(r'id="part">([^<]*)', page)[1]))
    assert not PRIVATE_PATTERN.search(content + page[:1000])
    assert "The Pond corpus" in content
    assert ("input-speaker Aunt" in content) == ("Philippa" in options)


@pytest.mark.skipif(sys.platform == "win32", reason="these are POSIX permissions")
def test_saving_over_a_file_keeps_its_permissions(tmp_path, manchester):
    (path := tmp_path / "private.html").touch(0o600)
    mosaic.export(manchester["Anne"], path)
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    assert path.stat().st_size > 0
