"""Mistagged forms, infinitives after prepositions, and the coding check."""

import pytest

import mosaic
from mosaic import Choices, MosaicError
from mosaic.cli import main
from tests.samples import make_chat, make_study


def format_tagged_line(words, tags):
    return f"{words} .\n%mor:\t{tags} ."


def code_utterances(study, *utterances):
    return mosaic.code(utterances, study)["category"].tolist()


def test_auxiliary_table_overrides_the_tags():
    input_lines = [
        format_tagged_line("han comido", "co|han part|come-PPART"),
        format_tagged_line("son rojos", "v|se-3P&PRES adj|rojo"),
        format_tagged_line("comer", "inf|come-INF"),
    ]
    study = make_study(input_lines, ["comer"], language="spa")
    assert code_utterances(study, "han comido", "son rojos", "podrá comer", "comido") == [
        "compound-finite",
        "out-of-scope",
        "compound-finite",
        "non-finite",
    ]


def test_ud_tags_distinguish_imperfects_and_modals():
    input_lines = [
        format_tagged_line("il mangeait", "pron|il verb|manger-Fin-Ind-Imp-S3"),
        format_tagged_line("mange", "verb|manger-Fin-Imp-S2"),
        format_tagged_line(
            "il veut manger", "pron|il verb|vouloir-Fin-Ind-Pres-S3 verb|manger-Inf-S"
        ),
    ]
    forms = make_study(input_lines, ["manger"], language="fra").vocabulary.build_verb_forms()
    assert "mange" in forms.finite
    assert "mangeait" not in forms.finite
    assert "veut" in forms.auxiliaries


@pytest.mark.parametrize(
    "language, utterance, category",
    [
        ("spa", "para jugar", "out-of-scope"),
        ("spa", "para no ir a jugar", "out-of-scope"),
        ("spa", "voy a jugar", "compound-finite"),
        ("spa", "para jugar lo quiero", "compound-finite"),
        ("spa", "ir a jugar", "non-finite"),
        ("spa", "a mamá jugar", "non-finite"),
        ("spa", "a roto", "non-finite"),
        ("fra", "pour le mettre", "out-of-scope"),
        ("fra", "le mettre", "non-finite"),
        ("deu", "zum spielen", "out-of-scope"),
        ("deu", "tür zu machen", "non-finite"),
    ],
)
def test_an_infinitive_after_a_preposition_needs_no_tense(language, utterance, category):
    study = make_study([utterance] * 9, [utterance], language=language)
    assert code_utterances(study, utterance) == [category]
    reason = study.scheme.explain_category(utterance)
    assert ("after a preposition" in reason) == (category == "out-of-scope")


def test_the_models_infinitive_after_a_preposition_is_out_of_scope():
    study = make_study(["para jugar"] * 9 + ["come"] * 9, ["come"], language="spa")
    comparison = mosaic.compare(study, mosaic.Setting.of("first-word", threshold="off"), "whole")
    assert comparison.summary()["model"]["counts"]["non-finite"] == 1  # "jugar" alone


OBJECTS = ["it", "that", "this", "mine"]
WARNING_CASES = {
    "tags disagree": (
        [
            format_tagged_line("he wants it", "pron|he noun|want pron|it"),
            format_tagged_line("go", "verb|go-Fin-Imp-S"),
        ],
        [f"he want {word}" for word in OBJECTS],
        Choices(add_verbs="want,wants"),
    ),
    "nickname": (
        ["come here , Bunny .", "he goes"] * 6,
        [f"Bunny want {word}" for word in OBJECTS],
        Choices(add_subjects="bunny,bunny's"),
    ),
    "dropped verb": (
        ["he goes"],
        [f"he like {word}" for word in OBJECTS],
        Choices(add_verbs="like,likes"),
    ),
}


@pytest.mark.parametrize("kind", WARNING_CASES)
def test_check_reports_each_kind_with_an_option_that_resolves_it(kind):
    input_lines, child_lines, corrected_choices = WARNING_CASES[kind]
    [row] = mosaic.check(make_study(input_lines, [*child_lines, "he go"])).to_dict("records")
    assert row["kind"] == kind
    assert row["more_errors"] == 4
    assert Choices.from_options({row["option"]: row["value"]}) == corrected_choices
    corrected_study = make_study(input_lines, [*child_lines, "he go"], corrected_choices)
    assert list(corrected_study.speech.get_categories().values()) == ["optional-infinitive"] * 5
    assert mosaic.check(corrected_study).empty


@pytest.mark.parametrize("command", [["report"], ["compare", "--period", "whole"]])
def test_the_commands_show_the_check(command, tmp_path, capsys):
    input_lines, child_lines, _ = WARNING_CASES["dropped verb"]
    (tmp_path / "zed.cha").write_bytes(make_chat(input_lines * 3, [*child_lines, "he go"]))
    assert main([*command, str(tmp_path / "zed.cha")]) == 0
    assert "adds 4 errors. To apply it, use --add-verbs like,likes" in "".join(capsys.readouterr())


@pytest.mark.parametrize("language, word", [("fin", "tulee"), ("nld", "komt")])
def test_too_few_classed_forms_raise_and_frequent_words_are_listed(language, word):
    input_lines = [f"se {word}", "se syö", "se nukkuu", "se juo"] * 3
    with pytest.raises(MosaicError, match="class the verb forms yourself"):
        mosaic.compare(make_study(input_lines, ["tulla"], language=language))
    sparse_study = make_study(
        input_lines,
        ["tulla"],
        Choices(class_forms=f"tulla=non-finite,{word}=finite"),
        language=language,
    )
    with pytest.raises(MosaicError, match="only 2 verb forms are classed"):
        mosaic.compare(sparse_study)
    forms = mosaic.forms(sparse_study).set_index("word")["class"]
    assert forms.index[0] == "se"
    assert forms["syö"] == "unclassed"
    assert forms["tulla"] == "non-finite"
