"""Utterances that resemble errors but are out of scope. The examples are model-labelled."""

import pytest

import mosaic
from mosaic import OUT_OF_SCOPE, Choices
from tests.samples import make_study

ADDED_VERBS = "stocking,flap,flaps,dressed,broken,finished"


def code_child_line(scheme, line):
    choices = Choices(scheme=scheme, period="whole", add_verbs=ADDED_VERBS)
    study = make_study(["he goes"], [line], choices)
    audit = study.speech.build_audit_table("whole", include_out_of_scope=True)
    return audit["category"].item()


@pytest.mark.parametrize(
    "scheme, apparent_error, correct_form",
    [
        ("subjects", "dressed up", "I dressed up"),
        ("subjects", "Miss Muffet", "I miss Mummy"),
        ("subjects", "forget it", "I forget it"),
        ("subjects", "said the bear", "he said the word"),
        ("pronouns", "my stocking", "I'm stocking"),
        ("pronouns", "her broken car", "she's broken"),
        ("omissions", "this flap", "this flaps"),
        ("omissions", "the bubble wrap", "the baby wraps"),
        ("omissions", "that stocking", "that's stocking"),
        ("wh", "where that flap ?", "where does that flap ?"),
        ("subjects", "want a +...", "I want a +..."),
        ("subjects", "+, fell down", "+, it fell down"),
        ("pronouns", "my go +/.", "I go +/."),
        ("omissions", "he go +//.", "he goes +//."),
        ("wh", "what he do +..?", "what does he do +..?"),
        ("omissions", "the rabbit , come here", "the rabbit , comes here"),
    ],
)
def test_an_apparent_error_is_excluded_with_its_correct_form(scheme, apparent_error, correct_form):
    categories = [code_child_line(scheme, line) for line in (apparent_error, correct_form)]
    assert categories == [OUT_OF_SCOPE, OUT_OF_SCOPE]


@pytest.mark.parametrize(
    "scheme, line, expected",
    [
        ("omissions", "it spill(ed)", OUT_OF_SCOPE),
        ("omissions", "it spill [* &=0ed] the tea", OUT_OF_SCOPE),
        ("omissions", "it spill-0ed", OUT_OF_SCOPE),
        ("omissions", "it fall [: fell] [*]", OUT_OF_SCOPE),
        ("omissions", "he 0will go", OUT_OF_SCOPE),
        ("omissions", "he go(ing)", OUT_OF_SCOPE),
        ("omissions", "I &=0want a duck", OUT_OF_SCOPE),
        ("pronouns", "0let me go", OUT_OF_SCOPE),
        ("omissions", "he go(es)", "s-omitted"),
        ("omissions", "he go [* &=0es] &=0to bed", "s-omitted"),
        ("omissions", "I [* &=0am] goin(g)", "auxiliary-omitted"),
        ("omissions", "oh , he go , Mummy", "s-omitted"),
        ("omissions", "it flap", "s-omitted"),
        ("pronouns", "me [: I] [*] finished it", "me-other"),
        ("pronouns", "he's finished it", "he-agreeing"),
        ("subjects", "finished my tea", "omitted"),
        ("subjects", "I miss you", "pronoun"),
        ("paper", "it spill(ed)", "optional-infinitive"),
    ],
)
def test_category_of_a_transcribed_line(scheme, line, expected):
    assert code_child_line(scheme, line) == expected


@pytest.mark.parametrize(
    "name, vocatives", [("Ma", []), ("Maud", ["look , Maud ."])], ids=["kinship", "vocative"]
)
def test_the_check_does_not_offer_an_adults_name_as_a_nickname(name, vocatives):
    child_lines = [f"{name} want {word}" for word in ("it", "that", "this", "mine")]
    study = make_study(
        ["he goes"], [*child_lines, *vocatives, "he go"], Choices(child_name="Maura")
    )
    assert "nickname" not in mosaic.check(study)["kind"].tolist()
