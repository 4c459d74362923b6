"""The finiteness scheme, in any language. The examples are model-labelled."""

import pytest

import mosaic
from mosaic import MosaicError, Setting
from mosaic.corpus import read_files
from tests.samples import make_study

FINITENESS_CHOICES = mosaic.Choices(scheme="finiteness")
EXAMPLES = {
    "eng": "he go; he goes; he can go; he put it there; he is big",
    "spa": "comer pan; come pan; quiere comer; ; es grande",
    "fra": "mettre ça; il mange; j'ai cassé; fait ça; c'est rouge",
    "deu": "auto fahren; er fährt; er will fahren; passiert; das ist rot",
}
CATEGORIES = ["non-finite", "simple-finite", "compound-finite", "ambiguous", "out-of-scope"]


def code_utterances(texts, results):
    return mosaic.code(texts, results)["category"].tolist()


@pytest.mark.parametrize("language", EXAMPLES)
def test_four_languages_work_untagged(language):
    pairs = [
        pair for pair in zip(EXAMPLES[language].split("; "), CATEGORIES, strict=True) if pair[0]
    ]
    study = make_study(["hm"], choices=FINITENESS_CHOICES, language=language)
    assert code_utterances([text for text, _ in pairs], study) == [
        category for _, category in pairs
    ]


@pytest.mark.parametrize(
    "text, category",
    [
        ("he's going", "compound-finite"),
        ("he wants to go", "simple-finite"),
        ("he has a ball", "simple-finite"),
        ("he going", "non-finite"),
        ("he not put it", "non-finite"),
        ("it does doesn't it", "simple-finite"),
        ("her go", "out-of-scope"),
        ("he can", "out-of-scope"),
        ("go there", "out-of-scope"),
    ],
)
def test_in_english_the_first_verb_after_a_subject_decides(text, category):
    assert code_utterances([text], make_study(["hm"], choices=FINITENESS_CHOICES)) == [category]


@pytest.mark.parametrize(
    "tags",
    [
        "pron|lui aux|avere-Fin-Ind-Pres-S3 verb|mangiare-Part-Past noun|pane; "
        "verb|mangiare-Fin-Ind-Pres-S3; verb|mangiare-Inf",
        "pro|lui aux|ave-3S&PRES part|mangia-PP n|pane; v|mangia-3S&PRES; v|mangia-INF",
        "pro|lui pro|ci$v:aux|ave&PRES vpart|mangia n|pane; v|mangia&PRES; vinf|mangia",
    ],
)
def test_any_language_works_from_its_own_tags(tags):
    utterances = ["lui ha mangiato pane", "mangia", "mangiare"]
    input_lines = [
        f"{text} .\n%mor:\t{tier} ."
        for text, tier in zip(utterances, tags.split("; "), strict=True)
    ]
    study = make_study(
        input_lines * 4,
        ["mangiare pane", "mangia", "ha mangiato", "ha", "mangiare ?"],
        language="ita",
    )
    assert mosaic.compare(study).table()["child_count"].tolist() == [1, 1, 1, 0]


def test_export_tags_are_used_only_if_they_mark_finiteness():
    rows = "gloss,speaker_role,language,part_of_speech\n{0},Mother,{1},{2}\n{0},Target_Child,{1},\n"
    for word, language, tag in ("zampar", "spa", "inf"), ("mettre", "fra", "v"):
        child = read_files([("a.csv", rows.format(word, language, tag).encode())], name="a").child()
        study = mosaic.Study(child)
        assert study.speech.get_categories() == {word: "non-finite"}
        assert study.about.own_tags == (tag == "inf")


def test_uncodable_language_raises():
    with pytest.raises(MosaicError, match=r"needs tags.*%mor.*part_of_speech"):
        mosaic.compare(make_study(["mangia"], ["mangia"], language="ita"))
    with pytest.raises(MosaicError, match="paper scheme cannot code Spanish"):
        mosaic.compare(
            make_study(["come"], ["come"], mosaic.Choices(scheme="paper"), language="spa")
        )


def test_class_forms_overrides_a_forms_class():
    study = make_study(
        ["hm"],
        choices=mosaic.Choices(class_forms="come = non-finite, comer=not-a-verb"),
        language="spa",
    )
    assert code_utterances(["come", "comer"], study) == ["non-finite", "out-of-scope"]
    assert mosaic.forms(study).set_index("word")["class"][["come", "quiere"]].tolist() == [
        "non-finite",
        "finite",
    ]
    with pytest.raises(MosaicError, match="form=class"):
        mosaic.Choices(class_forms="come")


def test_shipped_override_excludes_a_mistagged_word():
    input_lines = ["tu mettre .\n%mor:\tpart|taire-PP v|mettre&INF ."]
    assert code_utterances(["tu"], make_study(input_lines, language="fra")) == ["out-of-scope"]


def test_verb_table_matches_hand_computed_values():
    input_lines = [
        "quiere comer",
        "va a comer",
        "come pan",
        "come pan",
        "sube",
        "quiere subir ?",
        "puede dormir",
    ]
    child_lines = [
        "comer",
        "comer pan",
        "come",
        "sube",
        "sube ya",
        "sube aquí",
        "quiere subir",
        "dormir",
    ]
    table = mosaic.verbs(make_study(input_lines, child_lines, language="spa")).set_index("verb")
    assert table[["child", "compounds"]].to_numpy().tolist() == [[2 / 3, 2 / 3], [0, 0]]


def test_pooling_adds_the_childrens_counts(other_languages):
    french = [other_languages[name] for name in ("Tim", "Anaïs")]
    tim, anais, pooled = (
        mosaic.verbs(selection).set_index("verb") for selection in (*french, french)
    )
    columns = ["child_infinitives", "input_finite", "model_finite"]
    assert pooled.loc["tomber", columns].tolist() == (tim + anais).loc["tomber", columns].tolist()
    with pytest.raises(MosaicError, match="one language"):
        mosaic.verbs(other_languages.values())


def test_languages_matches_each_model_to_the_childs_mlu(other_languages):
    leo = other_languages["Leo (excerpt)"]
    [row] = mosaic.languages([leo], periods=["mlu-2"]).to_dict("records")
    comparison = mosaic.compare(leo, Setting.of("both-edges"), "mlu-2")
    assert row["child"] == comparison.get_child_proportion("non-finite")
    assert row["model"] == comparison.get_measure("non-finite")
    assert row["published_child"] == 0.58
    assert abs(row["model_mlu"] - row["child_mlu"]) < 0.15
