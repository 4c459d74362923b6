import runpy
from pathlib import Path

import pytest

import mosaic
from mosaic.corpus import load_corpus

DATA_DIRECTORY = Path(__file__).parents[2] / "data"
PRACTICE_DIRECTORY = DATA_DIRECTORY / "practice"


def test_files_match_generator_output():
    expected = dict(
        runpy.run_path(str(DATA_DIRECTORY / "make_practice.py"))["generate_transcripts"]()
    )
    actual = {
        path.relative_to(PRACTICE_DIRECTORY).as_posix(): path.read_bytes()
        for path in PRACTICE_DIRECTORY.rglob("*.cha")
    }
    assert actual == expected
    assert sum(map(len, actual.values())) <= 1_000_000


@pytest.mark.parametrize("name", ["Alpha", "Beta", "Gamma", "Delta"])
def test_each_child_is_synthetic_and_has_sufficient_data(name):
    child = load_corpus(PRACTICE_DIRECTORY, child=name).child()
    assert child.synthetic
    study = mosaic.Study(child)
    assert mosaic.compare(study, mosaic.Setting.of("first-word")).get_measure("generated_share") > 0
    assert mosaic.explain(study, "her does").route == "generated"

    child_speech = child.get_child_speech()
    mlus = [len(" ".join(recording).split()) / len(recording) for recording in child_speech]
    assert mlus[0] < mlus[5] < mlus[9]
    subjects = {"he", "she", "it", "mummy", name.lower()}
    for early, late in zip(child_speech[::2], child_speech[1::2], strict=True):
        assert len({words for words in early + late if words.split()[0] in subjects}) >= 60
