from zipfile import ZipFile

import pytest

from mosaic.corpus import format_age, load_corpus, read_files


def test_anne_input_matches_reference(corpora):
    anne = load_corpus(corpora / "Manchester.zip", child="anne").child()
    expected = (corpora / "anne-mother.txt").read_text(encoding="utf-8").splitlines()
    assert [words for recording in anne.input_speech() for words in recording] == expected
    assert load_corpus(corpora / "anne-mother.txt").child().input_speech() == [expected]
    lines = [*recording.lines for recording in anne.recordings]
    assert sum(line.speaker == "Mother" for line in lines) == 37_422
    verbs = {
        word
        for word, counts in anne.count_verb_tags().items()
        if counts.verb_uses >= 0.9 * counts.uses
    }
    assert len(verbs) == pytest.approx(665, abs=10)
    assert verbs.isdisjoint({"like", "look", "gone"})


@pytest.mark.parametrize(
    ("file", "names", "speaker", "recording_count", "first_age"),
    [
        (
            "Manchester.zip",
            "Anne Aran Becky Carl Dominic Gail Joel John Liz Nicole Ruth Warren",
            "Mother",
            408,
            "1;10.07",
        ),
        ("Manchester-2013-Anne.zip", "Anne", "Mother", 68, "1;10.07"),
        ("Brown-2019-Eve.zip", "Eve", "Mother", 20, "1;06"),
        ("Wells-three-children.zip", "Abigail Benjamin Betty", "Mother", 29, "1;05.28"),
        ("Demetras1-childes-db.csv", "Trevor", "Father", 26, "2;00.27"),
        ("OreaPine-Juan-Spanish.zip", "Juan", "Father", 6, "1;10.21"),
    ],
)
def test_children_speaker_and_order(file, names, speaker, recording_count, first_age, corpora):
    children = list(load_corpus(corpora / file, jobs=2).children.values())
    assert [child.name for child in children] == names.split()
    assert sum(len(child.recordings) for child in children) == recording_count
    assert format_age(children[0].recordings[0].age) == first_age
    for child in children:
        order = [(recording.age, recording.name) for recording in child.recordings]
        assert order == sorted(order)
        assert child.resolve_speaker() == speaker
        assert any(child.get_child_speech())
        assert (child.language == "eng", child.synthetic) == ("Spanish" not in file, False)


@pytest.mark.parametrize(
    "directory, child_count, message",
    [
        ("Brent", 16, "Dillon is taken to be one child, though the recordings give both sexes"),
        ("Belfast", 8, "conor11.cha names Christian"),
        ("Gleason-unnamed", 24, "name no child and are of both sexes"),
        ("Valian", 21, "name no child and are of both sexes"),
        ("Fletcher", 72, "Jennifer_D (hnjend)"),
        ("MacWhinney", 2, "Ross is taken to be one child"),
        ("Cruttenden", 2, ""),
        ("Howe", 16, ""),
    ],
)
def test_child_grouping(directory, child_count, message, corpora):
    with ZipFile(corpora / "Openings.zip") as archive:
        names = [name for name in archive.namelist() if name.startswith(directory)]
        files = [(name, archive.read(name)) for name in names if name.endswith(".cha")]
    corpus = read_files(files, name=directory)
    assert len(corpus.children) == child_count
    assert message in " ".join(corpus.cautions) if message else not corpus.cautions


def test_child_role_retains_speech_and_age(corpora):
    magin = load_corpus(corpora / "Spanish-three-children.zip", child="Magín").child()
    assert len(magin.recordings) == 29
    assert all(magin.get_child_speech())
    assert all(recording.age for recording in magin.recordings)
