"""Grouping transcripts by child, with a caution for each conflict."""

import pytest

from mosaic.corpus import load_corpus
from mosaic.errors import MosaicError

EXPORT_HEADER = (
    "gloss,speaker_role,speaker_name,target_child_name,target_child_id,transcript_id,corpus_name\n"
)


def format_transcript(
    name="", sex="", mother="", age="2;00", role="Target_Child", code="CHI", extra_participants=""
):
    return (
        f"@Participants:\t{code} {name} {role}, MOT {mother} Mother{extra_participants}\n"
        f"@ID:\teng|pond|{code}|{age}|{sex}|||{role}|||\n"
        f"*MOT:\tit is {age[0]}{age[-1]}{sex}{name} .\n*{code}:\the hop .\n*WRE:\tshe swim .\n"
    )


def count_recordings(corpus):
    return {name: len(child.recordings) for name, child in corpus.children.items()}


def test_name_variants_and_missing_name_are_one_child(load_upload):
    names = ["Pip_Family_Name", "Pip", "Pip_Smith", ""]
    corpus = load_upload(
        {f"p1/p1-{index}.cha": format_transcript(name) for index, name in enumerate(names)}
    )
    assert (count_recordings(corpus), corpus.child().first_name, corpus.cautions) == (
        {"Pip": 4},
        "pip",
        [],
    )


def test_file_prefix_overrides_header_name_with_caution(load_upload):
    files = {f"wren{index}.cha": format_transcript("Wren", age=f"2;0{index}") for index in range(3)}
    corpus = load_upload(
        files | {"wren3.cha": format_transcript("Robin"), "pip1.cha": format_transcript("Pip")}
    )
    assert count_recordings(corpus) == {"Pip": 1, "Wren": 4}
    assert "wren3.cha names Robin" in corpus.cautions[0]


def test_unnamed_children_of_both_sexes_are_grouped_by_prefix_across_directories(load_upload):
    files = {
        f"Study/{situation}/{name}.cha": format_transcript(sex=sex, age=age)
        for situation, age in [("Dinner", "2;01"), ("Play", "2;02")]
        for name, sex in [("pip", "male"), ("wren", "female")]
    }
    corpus = load_upload(files)
    assert count_recordings(corpus) == {"pip": 2, "wren": 2}
    assert "both sexes" in " ".join(corpus.cautions)


@pytest.mark.parametrize(
    "files, conflict",
    [
        ({"pip": {}, "bo": {"age": "2;01"}}, "have several prefixes (bo and pip)"),
        ({f"{index}": {"age": f"2;0{age}"} for index, age in enumerate("82736")}, "rise and fall"),
        ({"1": {"mother": "Ada"}, "2": {"mother": "Bea", "age": "3;"}}, "different mothers"),
    ],
)
def test_directory_with_conflicting_metadata_gives_caution(files, conflict, load_upload):
    corpus = load_upload(
        {f"Study/{name}.cha": format_transcript(**headers) for name, headers in files.items()}
    )
    assert list(corpus.children) == ["Study"]
    assert any(conflict in caution and "--group-by" in caution for caution in corpus.cautions)


@pytest.mark.parametrize(
    "path, overrides, expected",
    [
        ("S/a.cha", {"sex": "female"}, ["Robin (a)", "Robin (b)"]),
        ("T/a.cha", {"mother": "Bea"}, ["Robin (S)", "Robin (T)"]),
        ("T/a.cha", {"age": "3;"}, ["Robin"]),
    ],
)
def test_namesakes(path, overrides, expected, load_upload):
    defaults = {"name": "Robin", "sex": "male", "mother": "Ada"}
    corpus = load_upload(
        {
            path: format_transcript(**defaults | {"age": "2;05"} | overrides),
            "S/b.cha": format_transcript(**defaults),
        }
    )
    assert list(corpus.children) == expected
    assert corpus.cautions
    assert {child.first_name for child in corpus.children.values()} == {"robin"}


@pytest.mark.parametrize(
    "group_by, expected",
    [
        ("name", {"Pip": 3}),
        ("none", {"Pip": 3}),
        ("folder", {"Pip (A)": 2, "Pip (B)": 1}),
        ("file-name", {"Pip (x1)": 2, "Pip (y1)": 1}),
        ("file", {"Pip (x1)": 1, "Pip (x2)": 1, "Pip (y1)": 1}),
    ],
)
def test_explicit_group_by(group_by, expected, load_upload):
    names = ["A/x1.cha", "A/y1.cha", "B/x2.cha"]
    files = {name: format_transcript("Pip", age=f"2;0{index}") for index, name in enumerate(names)}
    assert count_recordings(load_upload(files, group_by=group_by)) == expected


def test_unknown_group_by_is_rejected(load_upload):
    with pytest.raises(MosaicError, match="group-by must be one of"):
        load_upload({"a.cha": format_transcript()}, group_by="sex")


def test_each_of_two_target_children_can_be_chosen(tmp_path):
    (tmp_path / "1.cha").write_text(
        format_transcript("Pip", extra_participants=", WRE Wren Target_Child")
    )
    assert load_corpus(tmp_path, child="wren").child().get_child_speech() == [["she swim"]]
    pip = load_corpus(tmp_path, child="pip").child()
    assert (pip.get_child_speech(), pip.adults) == ([["he hop"]], ["Mother"])


def test_only_speaker_with_child_role_is_target(load_upload):
    child = load_upload({"a.cha": format_transcript("Pip", role="Child", code="PIP")}).child("Pip")
    assert (child.get_child_speech(), child.recordings[0].age) == ([["he hop"]], 24)


@pytest.mark.parametrize(
    "first, second, expected",
    [
        ("Pip,,,1,Pond", "Wren,,,1,Pond", ["Pip", "Wren"]),
        ("CHI,CHI,11,1,Pond", "CHI,CHI,12,2,Pond", ["Child 11", "Child 12"]),
        (",Robin,11,1,Lake", ",Robin,12,2,Pond", ["Robin (Lake)", "Robin (Pond)"]),
    ],
)
def test_export_distinguishes_children(first, second, expected, load_upload):
    rows = f"he hop,Target_Child,{first}\nshe swims,Target_Child,{second}\n"
    children = load_upload({"a.csv": EXPORT_HEADER + rows}).children
    assert list(children) == expected
    assert [child.get_child_speech() for child in children.values()] == [
        [["he hop"]],
        [["she swims"]],
    ]
