import pytest

import mosaic
from mosaic.coding.tables import TABLE_DIRECTORY
from mosaic.coding.vocabulary import find_pet_names
from mosaic.corpus import read_files
from tests.samples import make_chat, make_study

# Model-labelled.
EXAMPLES = {
    "correct": "he goes; it fell; he's got it; he's spilt it; she's going; it's called that; "
    "he's come back; he can go; it is; it is isn't it; he has a go; he did it; he's put it; "
    "he has come; she just goes; he can not really go; he saw it; "
    "he had it; it isn't is it; he can can't he; he must've gone; "
    "Mummy's coming; Mummy did it; Mommy, he goes",
    "ambiguous": "he put it there; that fit; he got ears; it called that; he found it; it fitted",
    "optional-infinitive": "it go; it not fit; he have it; that going in; it fallen; "
    "he come back; it not go; he don't know; she still go; Mummy going; Daddy (.) he go",
    "case-untensed": "her sit; him going; him got it",
    "case-tensed": "her did it; him can go; him went; her are",
    "case-agreeing": "her does; him is; her wants it; him was",
    "agreement": "she are; he am; it weren't",
    "overtensing": "he didn't went; it can goes; he's can; that's is; he didn't did it",
    "other-tense": "he's go; it is go; he can going; he has eat; it's do it",
    "out-of-scope": "she funny; that's mine; he'll go; I go; he; it's not; it let's; "
    "where he go; he like it; he likes it; it's not is it; Mummy sit down; Mommy put it there; "
    "mommy are you going; mommy is it going; Mommy can I go; Mommy, do you hear it; Mommy, going",
}
CASES = [(text, category) for category, texts in EXAMPLES.items() for text in texts.split("; ")]


@pytest.mark.parametrize("text, category", CASES)
def test_category_with_the_shipped_verb_table(text, category):
    assert mosaic.code([text])["category"].item() == category


def test_categories_with_annes_input_tags(anne):
    # The mother's own tags decide, and she has no verb "fitted".
    cases = [case for case in CASES if "fitted" not in case[0]]
    coded = mosaic.code([text for text, _ in cases], anne)
    assert coded.to_numpy().tolist() == [list(case) for case in cases]
    assert anne.vocabulary.verbs.keys().isdisjoint(["like", "likes", "look", "gone", "let's"])
    assert "under the 90%" in anne.scheme.explain_category("he look away")


@pytest.mark.parametrize(
    "language, file_name",
    [("eng", "Manchester.zip"), ("spa", "Spanish-three-children.zip"), ("fra", "Lyon-French.zip")],
)
def test_shipped_table_matches_the_script_output(language, file_name, corpora):
    from data.make_forms import build_verb_table

    generated = build_verb_table(language, mosaic.load_corpus(corpora / file_name))
    assert (TABLE_DIRECTORY / f"{language}.csv").read_text(encoding="utf-8") == generated


def test_pet_name_needs_ten_percent_of_the_tokens():
    assert find_pet_names("Mother", ["mummy"] * 18 + ["mum's", "mum", "daddy"]) == ["mummy", "mum"]
    assert find_pet_names("Mother", ["mummy"] * 19 + ["mum", "mum"]) == ["mummy"]
    assert find_pet_names("Father", ["mummy", "daddy"]) == ["daddy"]


def test_mummie_is_a_name_only_with_a_capital():
    assert "mummie" in make_study(["he goes"], ["Mummy go", "Mummie go"]).about.subjects
    assert "mummie" not in make_study(["he goes"], ["Mummy go", "a mummie"]).about.subjects


def test_subjects_are_the_pronouns_the_childs_name_and_its_words_for_the_adult():
    subjects = make_study(["he goes"], ["mama go", "daddy go"]).about.subjects
    assert subjects[11:] == ("zed", "zed's", "mama", "mama's")


def test_words_can_be_added_and_removed():
    choices = mosaic.Choices(
        add_subjects=("Teddy",), remove_subjects=("it",), add_verbs=("zib",), remove_verbs=("go",)
    )
    coded = mosaic.code(["teddy zib", "it want", "he go"], make_study(["hello"], choices=choices))
    assert coded["category"].tolist() == ["optional-infinitive", "out-of-scope", "out-of-scope"]


def test_spoken_forms():
    # The Manchester tags seldom take these for verbs, so there they fail the 90% rule.
    choices = mosaic.Choices(add_verbs=("wanna", "hafta", "hasta", "gonna"))
    texts = ["he wanna go", "he hafta go", "he gonna go", "he hasta go", "he's gonna go"]
    coded = mosaic.code(texts, make_study(["hello"], choices=choices))
    assert coded["category"].tolist() == ["optional-infinitive"] * 3 + ["correct"] * 2


def test_a_lower_verb_share_admits_more_verbs():
    study = make_study(["hello"], choices=mosaic.Choices(verb_share=20))
    assert mosaic.code(["he like it"], study)["category"].item() == "optional-infinitive"


def test_annes_proportions_match_an_independent_coder(anne):
    table = mosaic.compare(anne).table()
    assert table["child"].tolist() == pytest.approx([0.73, 0.23, 0.01, 0.02], abs=0.02)
    assert table["model"].tolist() == pytest.approx([0.39, 0.28, 0.10, 0.23], abs=0.02)


def test_the_two_editions_of_anne_agree(anne, corpora):
    study_2013 = mosaic.Study(mosaic.load_corpus(corpora / "Manchester-2013-Anne.zip").child())
    for speaker in "child", "model":
        expected, actual = (
            mosaic.compare(study).table()[speaker].tolist() for study in (anne, study_2013)
        )
        assert actual == pytest.approx(expected, abs=0.02)


def test_vocative_is_stripped_from_child_speech_and_input():
    child_lines = [
        "Mommy (.) he go .",
        "Zed ‡ go there .",
        "Ursula , Ursula (..) it go .",
        "oh , she go .",
    ]
    study = make_study(
        ["Zed , he goes ."], [*child_lines, "Zed go (.) there .", "<Zed (.) I> [//] Zed want it ."]
    )
    assert list(study.speech.get_categories()) == ["he go", "it go", "zed go there", "zed want it"]
    assert study.get_input(mosaic.Setting.of()).utterances == ["he goes"]


def test_requests_can_be_counted_as_the_paper_did():
    child_lines = ["Mummy sit down", "Zed sit down", "Mummy are you going"]
    assert list(make_study(["hello"], child_lines).speech.get_categories()) == ["zed sit down"]
    counted_study = make_study(["hello"], child_lines, mosaic.Choices(requests="counted"))
    assert list(counted_study.speech.get_categories()) == ["mummy sit down", "zed sit down"]


def test_imitations_and_routines_are_out_of_scope():
    child_lines = [
        "he go . [+ IMIT]",
        "it go . [+ R]",
        "she go .\n%spa:\t$IMIT",
        "that go . [+ RES]",
    ]
    study = make_study(["hello"], child_lines)
    assert list(study.speech.get_categories()) == ["that go"]
    assert mosaic.audit(study, "whole")["reason"].str.contains("imitation").sum() == 3


@pytest.mark.parametrize("noun_token_count, in_scope", [(1, True), (2, False)])
def test_bare_and_s_forms_share_one_verb_percentage(noun_token_count, in_scope):
    input_lines = ["he hops .\n%mor:\tpro|he v|hop-3S ."] * 9 + [
        "a hop .\n%mor:\tdet|a n|hop ."
    ] * noun_token_count
    categories = mosaic.code(["he hop", "he hops"], make_study(input_lines))["category"]
    assert (categories != "out-of-scope").tolist() == [in_scope] * 2


def test_old_mor_gerund_tag_counts_as_a_verb():
    study = make_study(["he's eating .\n%mor:\tpro|he~v|be&3S n:gerund|eat-GERUND ."])
    assert mosaic.code(["he eating"], study)["category"].item() == "optional-infinitive"


@pytest.mark.parametrize("subject", ["I", "we're", "they."])
def test_a_subject_must_be_third_person_singular(subject):
    with pytest.raises(mosaic.MosaicError, match="not third person singular"):
        make_study(["hello"], choices=mosaic.Choices(add_subjects=subject))


def test_word_lists_are_normalized():
    assert mosaic.Choices(add_verbs="“Like”; look.").add_verbs == ("like", "look")


def test_child_coding_is_independent_of_input_speaker():
    input_lines = ["he hops .\n%mor:\tpro|he v|hop-3S ."] * 3
    text = (
        make_chat(input_lines, ["he hop", "Mummy hops", "Daddy hops"])
        + b"*FAT:\ta hop .\n%mor:\tdet|a n|hop .\n"
    )
    child = read_files([("a.cha", text)], name="made").child()
    studies = [
        mosaic.Study(child, mosaic.Choices(input_speaker=speaker))
        for speaker in (None, "father", "all")
    ]
    for study in studies:
        assert list(study.speech.get_categories()) == ["he hop", "mummy hops"]


def test_child_name_option_adds_a_subject():
    named_study = make_study(["hello"], ["zed go"], mosaic.Choices(child_name="Zed"), name="")
    assert named_study.about.name == "Zed"
    assert list(named_study.speech.get_categories()) == ["zed go"]
    assert named_study.about.cautions == ()
    assert "--child-name" in make_study(["hello"], ["zed go"], name="").about.cautions[0]


def test_audit_row_has_location_and_reason():
    study = make_study(["a", "b", "c", "d"], ["Mummy (.) he go(es) ."])
    [row] = mosaic.audit(study, "whole").to_dict("records")
    assert row == {
        "utterance": "he go",
        "category": "optional-infinitive",
        "reason": "The name at the start is a vocative. The subject is “he”, with “go” "
        "(bare form). The verb has no tense where it needs one.",
        "line": "Mummy (.) he go(es) .",
        "before": "Mother: b . / Mother: c . / Mother: d .",
        "file": "zed.cha",
        "turn": 5,
        "age": "2;00",
    }


def test_adams_vocatives_are_not_coded_as_errors(corpora):
    adam = mosaic.Study(mosaic.load_corpus(corpora / "Brown-Adam.zip").child())
    comparison = mosaic.compare(adam)
    assert comparison.get_child_proportion("optional-infinitive") == pytest.approx(0.05, abs=0.01)
    assert comparison.table(["agreement"])["child_count"].item() <= 1
