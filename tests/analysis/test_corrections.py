import pytest

import mosaic
from mosaic.corpus import read_files
from mosaic.csv_output import to_csv
from mosaic.errors import InvalidValueError, ReadError
from mosaic.results.corrections import build_corrections_table, read_corrections
from tests.samples import make_chat, make_study

INPUT_SPEECH, CHILD_SPEECH = ["he goes"], ["he go", "it go"]


def make_corpus(name="Zed"):
    return read_files([("a.cha", make_chat(INPUT_SPEECH, CHILD_SPEECH, name=name))], name="made")


def test_a_study_normalizes_corrections():
    corrected = make_study(INPUT_SPEECH, CHILD_SPEECH, corrections={"He go.": "Correct"})
    assert corrected.speech.get_categories() == {"he go": "correct", "it go": "optional-infinitive"}


@pytest.mark.parametrize(
    "corrections, message",
    [({"he go": "no-error"}, "is not a category"), ({"he went": "correct"}, "never says")],
)
def test_a_study_rejects_corrections_that_it_cannot_apply(corrections, message):
    with pytest.raises(InvalidValueError, match=message):
        make_study(INPUT_SPEECH, CHILD_SPEECH, corrections=corrections)


def test_a_row_set_back_to_the_coders_category_removes_its_correction():
    existing = {"Zed": {"paper": {"he go": "correct", "it go": "correct"}}}
    edited = b"child,utterance,coder,category\nZed,he go,optional-infinitive,optional-infinitive\n"
    assert read_corrections("c.csv", edited, make_corpus(), existing)[0] == {
        "Zed": {"paper": {"it go": "correct"}}
    }


def test_a_download_loads_even_if_the_name_looks_like_a_formula():
    corrections = {"=1+1": {"paper": {"he go": "correct"}, "finiteness": {"it go": "ambiguous"}}}
    download = to_csv(build_corrections_table(corrections)).encode()
    assert read_corrections("c.csv", download, make_corpus("=1+1")) == (corrections, [])


def test_a_correction_puts_no_new_word_among_the_saved_pairs():
    corrected = make_study(
        INPUT_SPEECH, [*CHILD_SPEECH, "more cookie"], corrections={"more cookie": "correct"}
    )
    assert corrected.speech.build_stand_in_table(
        ["whole"], allow_list={"he", "it", "go", "more", "cookie"}
    )["pair"].tolist() == ["(corrected)", "he go", "it go"]


def test_a_csv_exported_from_a_spreadsheet_loads():
    csv_text = "My notes\r\n\r\nChild;Utterance;Category\r\nZED;He go.;Case tensed\r\n"
    corrections, _ = read_corrections("c.csv", csv_text.encode("utf-8-sig"), make_corpus())
    assert corrections == {"Zed": {"paper": {"he go": "case-tensed"}}}


def test_the_scheme_is_inferred_from_the_categories():
    corrections, _ = read_corrections(
        "c.csv", b"child,utterance,category\nZed,he go,simple-finite", make_corpus()
    )
    assert corrections == {"Zed": {"finiteness": {"he go": "simple-finite"}}}


@pytest.mark.parametrize(
    "row, cause",
    [
        ("Zed,he go,wrong", "not a category"),
        ("Bob,he go,correct", "no child called 'Bob'"),
        ("Zed,zib,correct", "never says"),
        ("Zed,,correct", "utterance column is empty"),
    ],
)
def test_bad_corrections_name_the_file_and_cause(row, cause):
    with pytest.raises(ReadError, match=f"c.csv: .*{cause}"):
        read_corrections("c.csv", f"child,utterance,category\n{row}\n".encode(), make_corpus())


def test_a_file_from_the_first_release_loads():
    """It has that release's tokenization, and a file name in place of an unnamed child's name."""
    child_speech = [
        "Mummy (.) he go .",
        "he (is) going .",
        "it go [: goes] .",
        "she go . [+ IMIT]",
        "he xx .",
    ]
    stored = (
        "\ufeffchild,utterance,category,setting:data,setting:synthetic\n"
        "011007,mummy he go,correct,a,false\n011007,he is going,ambiguous,a,false\n"
        "011007,it goes,agreement,a,false\n011007,she go,other-tense,a,false\n"
        "011007,he xx,out-of-scope,a,false\n"
    )
    loaded = read_files(
        [("Zed/011007.cha", make_chat(INPUT_SPEECH, child_speech, name=""))], name="made"
    )
    corrections, [warning] = read_corrections("c.csv", stored.encode(), loaded)
    assert mosaic.Study(
        loaded.child(), None, corrections["Zed"]["paper"]
    ).speech.get_categories() == {
        "mummy he go": "correct",
        "he going": "ambiguous",
        "it go": "agreement",
        "she go": "other-tense",
    }
    assert "'he xx', so 1 row did not apply" in warning  # that line is excluded as unintelligible


EXPORT_HEADER = "target_child_name,speaker_role,gloss,stem\nZed,Mother,he goes,he go\n"


@pytest.mark.parametrize(
    ("file_name", "speech", "stored", "expected"),
    [
        ("a.cha", "dat [: that's] go [: goes] .", "that's go", "that go"),
        ("a.cha", "Mummy , he hafta [: has to] go(es) .", "he has to go", "he hafta go"),
        ("a.csv", "um he him goes up,he go up", "he goes up", "him goes up"),
        ("a.csv", "um it it gonna fall,it go to fall", "it it gonna fall", "it gonna fall"),
    ],
)
def test_correction_stored_under_reading_version_2_applies(file_name, speech, stored, expected):
    data = {
        "a.cha": make_chat(INPUT_SPEECH, [speech], name="Zed"),
        "a.csv": f"{EXPORT_HEADER}Zed,Target_Child,{speech}\n".encode(),
    }[file_name]
    loaded = read_files([(file_name, data)], name="made")
    corrections_csv = f"child,utterance,category\nZed,{stored},ambiguous\n".encode()
    corrections, _ = read_corrections("c.csv", corrections_csv, loaded)
    assert corrections == {"Zed": {"paper": {expected: "ambiguous"}}}


@pytest.mark.parametrize("step", [1, -1])
def test_exact_words_take_precedence_when_two_corrections_name_one_utterance(step):
    corrections = dict([("he's going", "correct"), ("he going", "ambiguous")][::step])
    corrected = make_study(
        INPUT_SPEECH, ["e [: he's] going .", "he going ."], corrections=corrections
    )
    assert corrected.speech.corrections == {"he going": "ambiguous"}
