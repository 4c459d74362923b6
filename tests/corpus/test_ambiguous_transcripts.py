"""Regression tests for ambiguous transcripts."""

import pytest

import mosaic
from mosaic.cli import main
from mosaic.corpus import report, tokenize_tier
from mosaic.corpus.tokenizer import is_question
from mosaic.errors import MosaicError


def format_transcript(name, month, sex="female"):
    return (
        f"@Participants:\tCHI {name} Target_Child, MOT Mother\n"
        f"@ID:\teng|pond|CHI|2;{month:02}.10|{sex}|||Target_Child|||\n"
        f"*MOT:\tit is {month} .\n*CHI:\the hop {name} .\n"
    )


def count_recordings(corpus):
    return {name: len(child.recordings) for name, child in corpus.children.items()}


def get_input_utterances(corpus):
    return [line.words for line in mosaic.Study(corpus.child()).input_lines]


def test_a_misspelt_or_missing_name_does_not_split_a_child(load_upload):
    names = ["Chloé", "Chloe", "Chloé", "", "Cloé", "Chloé", "Chloé"]
    corpus = load_upload(
        {f"Pond/{index}.cha": format_transcript(name, index) for index, name in enumerate(names)}
    )
    assert (count_recordings(corpus), corpus.cautions) == ({"Chloé": 7}, [])


@pytest.mark.parametrize("month, sex", [(0, "female"), (5, "male")])
def test_similar_name_is_different_child_if_age_or_sex_conflicts(load_upload, month, sex):
    files = {f"Pond/{index}.cha": format_transcript("Anna", index) for index in range(1, 5)}
    assert count_recordings(
        load_upload(files | {"Pond/5.cha": format_transcript("Anne", month, sex)})
    ) == {
        "Anna": 4,
        "Anne": 1,
    }


def test_unnamed_file_is_assigned_to_its_series(load_upload):
    files = {"p1": "Wren", "p2": "", "q1": "Robin", "q2": "Robin", "q3": ""}
    corpus = load_upload(
        {
            f"Pond/{stem}.cha": format_transcript(name, month)
            for month, (stem, name) in enumerate(files.items())
        }
    )
    assert count_recordings(corpus) == {"Robin": 3, "Wren": 2}


@pytest.mark.parametrize(
    "start_months, expected",
    [
        ({"kit": 0, "lou": 1}, {"kit": 3, "lou": 3}),
        ({"kit": 0, "lou": 6}, {"Pond": 6}),
        ({"mother": 0, "father": 1}, {"Pond": 6}),
    ],
)
def test_unnamed_series_over_the_same_ages_are_different_children(
    load_upload, start_months, expected
):
    files = {
        f"Pond/{series}{index}.cha": format_transcript("", start + 2 * index)
        for series, start in start_months.items()
        for index in range(3)
    }
    assert count_recordings(load_upload(files)) == expected


def test_vocative_is_stripped_from_input(load_upload, make_chat):
    lines = ["Pip , come on .", "Pip , Pip goes .", "Pip comes .", "oh , come on .", "Pip !"]
    corpus = load_upload(
        {"a.cha": make_chat(*(f"*MOT:\t{line}" for line in lines), "*CHI:\the go .")}
    )
    assert get_input_utterances(corpus) == ["come on", "pip goes", "pip comes", "oh come on", "pip"]
    baselines = mosaic.Study(corpus.child()).results.get_baseline_counts("whole")
    assert baselines.loc["input", ["correct", "optional-infinitive"]].tolist() == [2, 0]


def test_sentence_initial_capital_is_not_vocative(load_upload):
    assert (
        get_input_utterances(load_upload({"a.txt": "Look, he goes.\n" * 12}))
        == ["look he goes"] * 12
    )


@pytest.mark.parametrize(
    "tier, expected",
    [
        ("them [: they] go .", "them go"),
        ("her's [: she's] going .", "her's going"),
        ("his [: he's] going .", "he's going"),
        ("nein@s:deu danke@s:deu .", ""),
        ("<ça va> [@s] .", ""),
        ("&-uh oui@s [= yes] .", ""),
        ("he wants pain@s .", "he wants pain"),
        ("la@si la@si .", "la la"),
        ("yes@s:eng .", "yes"),
        ('he hops . %snd: "b.wav" 10 20', "he hops"),
        ('he hops . ·%mov:"b"_10_20·', "he hops"),
    ],
)
def test_replaced_pronouns_foreign_words_and_legacy_timestamps(tier, expected):
    assert tokenize_tier(tier) == expected


def test_question_before_legacy_timestamp():
    assert is_question('does he ? %snd:"b"_10_20')


def test_other_languages_are_dropped_and_reported(load_upload, make_chat):
    mixed = "*MOT:\til saute .", "*MOT:\t[- eng] he jumps .", "*CHI:\the@s jump@s ."
    files = {
        f"{index}.cha": make_chat("*MOT:\the hops .", "*CHI:\the hop .", age=f"2;0{index}")
        for index in "012"
    }
    files["3.cha"] = make_chat(*mixed, age="2;03", language="fra, eng")
    files["4.cha"] = make_chat("*MOT:\til court .", "*CHI:\tcourir .", age="2;04", language="fra")
    corpus = load_upload(files)
    assert get_input_utterances(corpus) == ["he hops"] * 3 + ["he jumps"]
    assert corpus.child().get_child_speech()[3:] == [["he jump"]]
    assert [(entry.file, entry.cause[:15]) for entry in corpus.skipped] == [
        ("4.cha", "it is in French")
    ]
    assert report.speakers_table(corpus.child())["Dropped: another language"].tolist() == [0, 1]


def test_retracings_are_removed_from_gloss_and_older_correction_applies(load_upload):
    rows = ["he hops,he hop,Mother", "um it go it goes up,it go up,Target_Child"]
    child = load_upload({"a.csv": "\n".join(["gloss,stem,speaker_role", *rows])}).child()
    assert child.get_child_speech() == [["it goes up"]]
    study = mosaic.Study(child, corrections={"um it go it goes up": "ambiguous"})
    assert study.speech.get_categories() == {"it goes up": "ambiguous"}


@pytest.mark.parametrize(
    "text",
    [
        "Visit one\nMum: he hops.\nPip: he hop.\n",
        "MOT\t00:00:01.000\the hops\nCHI\t00:00:02.000\the hop\n",
        "[00:01] Speaker 1: he hops\n[00:04] Speaker 2: he hop\n",
    ],
)
def test_text_with_speaker_labels_is_rejected(load_upload, text):
    with pytest.raises(MosaicError, match=r"a\.txt: its lines start with speakers' labels"):
        load_upload({"a.txt": text})


def test_a_colon_inside_plain_speech_is_no_label(load_upload):
    assert (
        get_input_utterances(load_upload({"a.txt": "look: a dog\nhe hops\nshe swims"}))[0]
        == "look a dog"
    )


@pytest.mark.parametrize(
    "file, text",
    [
        (
            "a.cha",
            "@Participants:\tKIT Kit Child, LOU Lou Child\n*KIT:\the hop .\n*LOU:\tit go .\n",
        ),
        ("a.csv", "gloss,speaker_role,speaker_name\nhe hop,Child,Kit\nit go,Child,Lou\n"),
    ],
)
def test_with_no_target_each_child_can_be_chosen(tmp_path, file, text):
    (tmp_path / file).write_text(text)
    assert mosaic.load_corpus(tmp_path / file, child="Lou").child().get_child_speech() == [
        ["it go"]
    ]


@pytest.mark.parametrize(
    "people, options, message",
    [
        ("MOT Mother, KIT Participant", [], "no one who speaks is marked as the child"),
        ("MOT Mother, KIT Participant", ["--child", "Kit"], "no one who speaks is marked"),
        ("MOT Mother, CHI Kit Child", [], "the code KIT is not declared"),
    ],
)
def test_missing_child_error_states_remedy(tmp_path, capsys, people, options, message):
    (tmp_path / "a.cha").write_text(
        f"@Participants:\t{people}\n*MOT:\the hops .\n*KIT:\the hop .\n"
    )
    assert main(["compare", str(tmp_path / "a.cha"), *options]) == 1
    error = capsys.readouterr().err
    assert message in error
    assert "Target_Child" in error


def test_unrelated_age_decrease_does_not_split_misspelt_name(load_upload):
    headers = [("Marigold", 1), ("Marigodl", 2), ("Marigold", 3), ("Marigold", 7), ("Marigold", 6)]
    files = {
        f"Pond/{index}.cha": format_transcript(*header) for index, header in enumerate(headers)
    }
    assert count_recordings(load_upload(files)) == {"Marigold": 5}


@pytest.mark.parametrize(
    ("item", "expected"),
    [
        ("verb|gehen-VerbForm=Inf", (0, 0, 1)),
        ("verb|gehen-Mood=Ind-Tense=Past-VerbForm=Fin", (1, 0, 0)),
        ("verb|gehen-Mood=Ind-Tense=Pres-VerbForm=Fin", (1, 1, 0)),
        ("v|gehen-PRES=part", (1, 1, 0)),  # in MOR, a translation follows "="
    ],
)
def test_mor_feature_is_read_after_its_key(load_upload, make_chat, item, expected):
    text = make_chat("*MOT:\tgehen .", f"%mor:\t{item} .", language="deu")
    counts = load_upload({"a.cha": text}).child().count_verb_tags()["gehen"]
    assert (counts.finite, counts.present, counts.infinitive) == expected
