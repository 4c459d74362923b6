import pytest

from mosaic.corpus import read_table
from mosaic.errors import MosaicError

HEADER = (
    "gloss,speaker_role,target_child_name,target_child_age,"
    "transcript_id,utterance_order,part_of_speech\n"
)
ROWS = [
    "he goes,Father,Pip,24.5,7,1,pro v\n",
    "NA,Father,Pip,24.5,7,2,NA\n",
    "null,Father,Pip,24.5,7,10,\n",
    "he go,Target_Child,Pip,24.5,7,11,pro v\n",
    "true,Father,Pip,30.25,3,1,\n",
]
EXPORT = HEADER + "".join(ROWS)
EXPORT_VARIANTS = {
    "as exported": EXPORT,
    "semicolons and decimal commas": EXPORT.replace(",", ";").replace(".", ","),
    "tabs in UTF-16": EXPORT.replace(",", "\t").encode("utf-16"),
    "headers in another case": HEADER.replace("_", " ").title() + "".join(ROWS),
    "empty rows": HEADER + "\n,,,,,,\n".join(ROWS),
    "a title row": "My export,,\n\n" + EXPORT,
    "a total row": EXPORT + "Total,,,128.25,,,\n",
    "a role spelt another way": EXPORT.replace("Father", "father.", 1),
    "shuffled rows": HEADER + "".join(reversed(ROWS)),
    "an age left out": EXPORT.replace("24.5", "NA", 1),
    "ages in days": EXPORT.replace("24.5", "745.72").replace("30.25", "920.73"),
    "thousands in the order": EXPORT.replace(",10,", ',"1,010",').replace(",11,", ",1.011,"),
    "pasted in twice": EXPORT + "".join(ROWS),
}


@pytest.mark.parametrize("name", ["export.csv", "export.txt"])
@pytest.mark.parametrize("variant", EXPORT_VARIANTS)
def test_export_variants_parse_identically(variant, name, load_upload):
    child = load_upload({name: EXPORT_VARIANTS[variant]}).child("Pip")
    assert child.input_speech() == [["he goes", "na", "null"], ["true"]]
    assert child.get_child_speech() == [["he go"], []]
    assert [recording.age for recording in child.recordings] == pytest.approx(
        [24.5, 30.25], abs=0.01
    )
    assert {word: counts[:2] for word, counts in child.count_verb_tags().items()} == {
        "he": (1, 0),
        "goes": (1, 1),
    }


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("hi,Father,Pip,two,7,12,\n", "line 7 has 'two' as its target_child_age"),
        ("hi,Father,Pip,471,8,1,\n", "line 6 has '30.25' as an age, but line 7 has '471'"),
        ("hi,Father,Pop,24.5,7,12,\n", "line 7 assigns transcript 7 to 'Pop'"),
        ("hi, you,Father,Pip,24.5,7,12,co\n", "line 7 is damaged"),
        ('"hi,Father,Pip,24.5,7,12,co\nho,Father,Pip,24.5,7,13,co\n', "is damaged"),
    ],
)
def test_invalid_row_error_names_line(row, message, load_upload):
    with pytest.raises(MosaicError, match=message):
        load_upload({"export.csv": EXPORT + row})


@pytest.mark.parametrize("other", ["745", '"1,100"'])
def test_days_with_thousands_separator_are_rejected(other, load_upload):
    with pytest.raises(MosaicError, match="thousands separator"):
        load_upload({"export.csv": EXPORT.replace("24.5", other).replace("30.25", '"1,034"')})


@pytest.mark.parametrize("first, second", [(ROWS, ROWS[:3]), (ROWS[3:], ROWS[:3])])
def test_exports_of_same_transcript_are_merged(first, second, load_upload):
    corpus = load_upload({"a.csv": HEADER + "".join(first), "b.csv": HEADER + "".join(second)})
    assert corpus.child().input_speech() == [["he goes", "na", "null"], ["true"]]
    assert corpus.child().get_child_speech() == [["he go"], []]
    retracing_caution, merge_caution = corpus.cautions
    assert "keeps some retracings" in retracing_caution
    assert "counted once" in merge_caution
    assert not corpus.skipped


def test_different_transcripts_with_same_id_are_not_merged(load_upload):
    other = HEADER + "it fits,Father,Pip,24.5,7,1,\n"
    child = load_upload({"a.csv": HEADER + ROWS[0], "b.csv": other}).child()
    assert child.input_speech() == [["he goes"], ["it fits"]]


def test_read_table_keeps_strings():
    data = b"Corrections\r\nUtterance;Category;Note\r\nNA;true;007\r\n;;\r\nnull;x\r\n"
    assert read_table("c.csv", data, ["utterance", "category"]).to_dict("list") == {
        "utterance": ["NA", "null"],
        "category": ["true", "x"],
        "note": ["007", ""],
    }
    with pytest.raises(MosaicError, match=r"c\.csv: .*child, utterance"):
        read_table("c.csv", data, ["child", "utterance"])
