import pytest

from mosaic.corpus import ALL_ADULTS, CHILD, load_corpus, report
from mosaic.errors import MosaicError


def format_tiers(code, words="hello", count=1):
    return "\n".join([f"*{code}:\t{words} ."] * count)


def test_children_are_grouped_by_name_or_else_directory(make_chat, tmp_path):
    files = {
        "Mixed/1.cha": make_chat(name="Pip", code="PIP"),
        "Mixed/2.cha": make_chat(name="Bo"),
        "Kit/1.cha": make_chat(name=""),
        "Kit/2.cha": make_chat(name="", age="3;"),
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text, encoding="utf-8")
    corpus = load_corpus(tmp_path)
    assert list(corpus.children) == ["Bo", "Kit", "Pip"]
    assert corpus.child("PIP").get_child_speech() == [["he go there"]]
    assert len(load_corpus(tmp_path, child="KIT").child().recordings) == 2
    for select_child in (
        corpus.child,
        lambda: corpus.child("Al"),
        lambda: load_corpus(tmp_path, child="Al"),
    ):
        with pytest.raises(MosaicError, match="Choose from Bo, Kit, Pip"):
            select_child()


def test_unnamed_top_level_files_are_one_child(make_chat, load_upload):
    child = load_upload(
        {"1.cha": make_chat(name=""), "2.cha": make_chat(name="", age="3;")}
    ).child()
    assert (len(child.recordings), child.first_name) == (2, "")


def test_order_is_by_age_then_name(make_chat, load_upload):
    ages = {"a10": "", "a9": "", "b": "2;05.25", "c": "2;4.14", "e": "2;3.", "d": "2;3.", "f": "2;"}
    files = {
        f"{name}.cha": make_chat(format_tiers("MOT", name), age=age) for name, age in ages.items()
    }
    speech = load_upload(files).child().input_speech()
    assert speech == [["f"], ["d"], ["e"], ["c"], ["b"], ["a9"], ["a10"]]


@pytest.mark.parametrize("age, caution_count", [("2;05", 0), ("", 1), ("2.5", 2)])
def test_missing_or_invalid_age_gives_caution(age, caution_count, make_chat, load_upload):
    corpus = load_upload({"a.cha": make_chat(age=age), "b.cha": make_chat()})
    assert len(corpus.child().recordings) == 2
    assert len(corpus.cautions) == caution_count
    assert all("a.cha" in caution for caution in corpus.cautions)


@pytest.mark.parametrize("directory, name", [("Pip", "pip"), ("Downloads", ""), ("My child", "")])
def test_directory_name_is_first_name_only_if_proper_noun(directory, name, make_chat, load_upload):
    text = make_chat(
        format_tiers("MOT", "Pip goes in my bag"), format_tiers("CHI", "Pip go"), name=""
    )
    corpus = load_upload({f"{directory}/a.cha": text})
    assert corpus.child().first_name == name
    assert ["--child-name" in caution for caution in corpus.cautions] == [True] * (not name)


def test_undated_recordings_sort_by_name_if_it_matches_age_order(make_chat, load_upload):
    ages = {"1": "", "2": "2;02", "3": "2;03"}
    files = {
        f"{name}.cha": make_chat(format_tiers("MOT", f"a{name}"), age=age)
        for name, age in ages.items()
    }
    assert load_upload(files).child().input_speech() == [["a1"], ["a2"], ["a3"]]


def test_outlier_age_is_cleared_with_caution(make_chat, load_upload):
    ages = {"1": "19;", "2": "2;02", "3": "2;03"}
    corpus = load_upload({f"{name}.cha": make_chat(age=age) for name, age in ages.items()})
    assert [recording.age for recording in corpus.child().recordings] == [None, 26, 27]
    assert "1.cha gives Pip's age as 19;00" in corpus.cautions[0]


def test_a_range_of_ages_gives_its_start(make_chat, load_upload):
    corpus = load_upload({"a.cha": make_chat(age="1;10.15 - 1;11.18")})
    assert (corpus.child().recordings[0].age, corpus.cautions) == (22.5, [])


@pytest.mark.parametrize("count, speaker, utterance_count", [(2, "Mother", 2), (3, ALL_ADULTS, 5)])
def test_main_carer_is_default_input_with_half_of_adult_utterances(
    count, speaker, utterance_count, make_chat, load_upload
):
    tiers = (
        format_tiers("MOT", count=2),
        format_tiers("INV", count=count),
        format_tiers("TVN", count=9),
    )
    child = load_upload(
        {"a.cha": make_chat(*tiers, others="MOT Mother, INV Investigator, TVN LENA")}
    ).child()
    assert (child.resolve_speaker(), len(child.input_speech()[0])) == (speaker, utterance_count)


def test_a_code_may_have_a_hyphen(make_chat, load_upload):
    tiers = format_tiers("T-MOT", "hi"), format_tiers("CHI-2", "me"), format_tiers("CHI", "ho")
    child = load_upload(
        {"a.cha": make_chat(*tiers, others="T-MOT Mother, CHI-2 Sam Sibling")}
    ).child()
    assert (child.input_speech(), child.get_child_speech()) == ([["hi"]], [["ho"]])


def test_id_headers_alone_give_the_roles(make_chat, load_upload):
    text = "@ID:\teng|x|ABI|2;||||Target_Child|||\n@ID:\teng|x|MAD|||||Mother|||\n"
    child = load_upload(
        {"a.cha": text + format_tiers("MAD", "hi") + "\n" + format_tiers("ABI", "ho")}
    ).child()
    assert (child.input_speech(), child.get_child_speech()) == ([["hi"]], [["ho"]])


def test_speakers_are_identified_by_role(make_chat, load_upload):
    participants = "MAD Mother, FAT Father, INV Investigator, SIS Sister, AU1 Flo Aunt, AU2 Di Aunt"
    tiers = [
        format_tiers("MAD", count=3),
        format_tiers("FAT", "one", 2),
        format_tiers("AU1", count=2),
        format_tiers("AU2"),
    ]
    files = {
        "1.cha": make_chat(
            *tiers, format_tiers("INV", count=9), format_tiers("SIS", count=9), others=participants
        ),
        "2.cha": make_chat(format_tiers("DAD", "two", 2), others="DAD Al Father"),
    }
    child = load_upload(files).child()
    assert child.adults == ["Father", "Mother", "Aunt (Flo)", "Aunt (Di)", "Investigator"]
    assert child.input_speech("father") == [["one", "one"], ["two", "two"]]
    speakers = ["fat", "mad", "MOTHER", "aunt (di)", "flo", "All", ALL_ADULTS]
    labels = ["Father", "Mother", "Mother", "Aunt (Di)", "Aunt (Flo)", ALL_ADULTS, ALL_ADULTS]
    assert [child.resolve_speaker(speaker) for speaker in speakers] == labels
    assert [len(speech) for speech in child.input_speech("all")] == [17, 2]
    for speaker in ("sister", "aunt", ""):
        with pytest.raises(MosaicError, match="Choose from Father, Mother"):
            child.resolve_speaker(speaker)


def test_child_without_adult_speech_is_still_listed(make_chat, load_upload):
    corpus = load_upload(
        {"1.cha": make_chat(), "2.cha": make_chat(format_tiers("CHI"), name="Solo")}
    )
    assert list(report.build_children_table(corpus)["Input speaker"]) == [
        "Mother",
        "no adult speech",
    ]
    assert list(report.build_recordings_table(corpus.child("Solo"))["Input utterances"]) == [0]
    with pytest.raises(MosaicError, match="Solo has no adult speech"):
        corpus.child("Solo").input_speech()


def test_language_is_first_declared_or_unknown(make_chat, load_upload):
    assert load_upload({"a.cha": make_chat(language="eng, spa")}).child().language == "eng"
    assert load_upload({"a.cha": make_chat(language="es, en")}).child().language == "spa"
    assert load_upload({"a.txt": "No me gusta.\nVamos a la casa."}).child().language == "und"


@pytest.mark.parametrize(
    "tags",
    [
        "pron|it~aux|be verb|go-Part part|to verb|go cm|cm aux|be~part|not pron|it ?",
        "pro|it~aux|be n:gerund|go-PROG inf|to 0det|a re#v|go end|end v:cop|be~neg|not pro|it ?",
    ],
)
def test_verb_tag_counts_in_both_tag_sets(tags, make_chat, load_upload):
    text = make_chat(
        f"*MOT:\tit's going to go „ isn't it ?\n%mor:\t{tags}",
        "*MOT:\ta go .\n%MOR:\tdet|a n|go .",
        "*MOT:\tgo on then .\n%mor:\tv|go .",
        "*CHI:\tgo .\n%mor:\tv|go .",
    )
    verbs = {"going": (1, 1), "go": (1, 2), "isn't": (1, 1)}
    others = dict.fromkeys(["it's", "to", "it", "a"], (0, 1))
    tag_counts = load_upload({"a.cha": text}).child().count_verb_tags()
    assert {
        word: (counts.verb_uses, counts.uses) for word, counts in tag_counts.items()
    } == verbs | others


def test_report_tables(make_chat, load_upload):
    text = make_chat(
        format_tiers("MOT", "It goes"),
        format_tiers("MOT", "0"),
        format_tiers("CHI", "xxx go"),
        "*CHI:\tgo . [+ IMI]",
    )
    corpus = load_upload({"a.cha": text, "photo.png": b"?"})
    child = corpus.child()

    def list_rows(table):
        return table.to_numpy().tolist()

    assert list_rows(report.build_children_table(corpus)) == [
        ["Pip", 1, "2;03.04", "2;03.04", "Mother", 1, 1]
    ]
    assert list_rows(report.build_recordings_table(child)) == [["a.cha", "2;03.04", 1, 1, 2]]
    assert list_rows(report.speakers_table(child)) == [
        [CHILD, 1, 1, 1, 0, 0, 0],
        ["Mother", 1, 0, 0, 0, 1, 0],
    ]
    assert list_rows(report.build_skipped_table(corpus)) == [["photo.png", "not a transcript."]]
    assert list_rows(report.build_preview_table(child.recordings[0]))[:3] == [
        ["Mother", "It goes .", "it goes"],
        ["Mother", "0 .", "(dropped: no words)"],
        [CHILD, "xxx go .", "(dropped: unintelligible)"],
    ]


@pytest.mark.parametrize(
    "tiers, question, repeated",
    [
        ("he go ?", True, False),
        ("he go +..? [+ bch] \x15100_200\x15", True, False),
        ("he go [?] .", False, False),
        ("he go . [+ IMIT]", False, True),
        ("he go . [+ R]", False, True),
        ("he go . [+ RES]", False, False),
        ("he go .\n%spa:\t$RES $IMIT", False, True),
        ("he go .\n%com:\timitation of MOT", False, True),
        ("he go .\n%com:\timitates a lion", False, False),
    ],
)
def test_questions_and_imitations(tiers, question, repeated, make_chat, load_upload):
    [[line]] = load_upload({"a.cha": make_chat(f"*CHI:\t{tiers}")}).child().iter_child_lines()
    assert (line.words, line.is_question, line.is_repeated) == ("he go", question, repeated)
