from collections import Counter

import numpy as np
import pytest

import mosaic
from mosaic import MosaicError, Setting
from mosaic.analysis.neighbourhood import trace_network_growth
from mosaic.corpus import read_files
from mosaic.model import RULES
from mosaic.reports.comparison import build_comparison_report
from mosaic.reports.development import build_development_report
from mosaic.reports.predictions import build_samples_report
from tests.samples import make_chat, make_study

ADULT_UTTERANCES = ["he goes", "he can", "she goes", "she can", "she want"] * 2
CHILD_UTTERANCES = ["he goes", "he goes", "he want", "her go", "ball"]
LINKED_SETTING = Setting.of(threshold=2)


def test_comparison_matches_hand_computed_values():
    comparison = mosaic.compare(make_study(ADULT_UTTERANCES, CHILD_UTTERANCES), LINKED_SETTING)
    assert comparison.table()["child_count"].tolist() == [1, 1, 1, 0]
    assert comparison.table()["model_count"].tolist() == [4, 2, 0, 0]
    assert comparison.fit == pytest.approx(100 * (2 / 9 / 4) ** 0.5)
    assert comparison.coverage == pytest.approx(2 / 3)
    assert comparison.get_measure("rote_coverage") == pytest.approx(1 / 3)
    assert comparison.get_measure("generated_share") == pytest.approx(1 / 6)
    assert comparison.period.mlu == 7 / 4
    assert "The sample is small (n < 30)" in comparison.sentence()


def test_corrections_change_the_child_and_not_the_model():
    corrections = {"he want": "correct", "her go": "out-of-scope"}
    comparison = mosaic.compare(
        make_study(ADULT_UTTERANCES, CHILD_UTTERANCES, corrections=corrections), LINKED_SETTING
    )
    assert comparison.table()["child_count"].tolist() == [2, 0, 0, 0]
    assert comparison.table()["model_count"].tolist() == [4, 2, 0, 0]
    assert (comparison.period.corrections, comparison.coverage) == (2, 1)


@pytest.mark.parametrize(
    "child_utterances, headers, expected_message",
    [
        ([], {}, "no child speech"),
        (["ball"], {}, "subject and a verb"),
        (["he go"], {"language": "ita"}, "needs tags"),
    ],
)
def test_empty_comparison_raises_with_its_cause(child_utterances, headers, expected_message):
    with pytest.raises(MosaicError, match=expected_message):
        mosaic.compare(make_study(ADULT_UTTERANCES, child_utterances, **headers))


@pytest.mark.parametrize("rule", RULES)
def test_a_language_that_cannot_be_coded_still_trains_and_explains(rule):
    untagged = make_study(["niño come", "la niña come"] * 4, ["niño come"], language="ita")
    setting = Setting.of(rule, **{RULES[rule].exposure.key: RULES[rule].exposure.stops[-1]})
    explanation = mosaic.explain(untagged, "Niño come", setting)
    assert (explanation.category, explanation.route) == (None, "rote")
    assert "needs tags" in explanation.reason
    assert "niño come" in mosaic.produce(untagged, setting)["utterance"].tolist()


@pytest.mark.parametrize(
    "options",
    [
        {"threshold": 0},
        {"threshold": "x"},
        {"amount": "101%"},
        {"amount": "nan%"},
        {"amount": -1},
        {"passes": 3},
        {"learning": "x"},
        {"seed": -1},
        {"learning": "right-edge", "overlap": "nan"},
    ],
)
def test_invalid_settings_are_rejected(options):
    with pytest.raises(MosaicError):
        Setting.of(**options)


def test_percentages_round_down():
    assert make_study(["go"] * 100).results.get_positions(Setting.of(amount="29%")) == ([15], [29])
    assert make_study(["go"] * 7).results.get_positions(Setting.of(amount="50%")) == ([15], [3])


def test_sweep_caches_every_grid_point(practice, monkeypatch):
    beta = mosaic.Study(practice.child("Beta"))
    expected = mosaic.compare(beta, Setting.of(threshold=7, amount="40%")).summary()
    swept_study = mosaic.Study(practice.child("Beta"))
    mosaic.sweep(swept_study)
    monkeypatch.delattr(type(swept_study.train(Setting.of())), "count_output")
    assert mosaic.compare(swept_study, Setting.of(threshold=7, amount="40%")).summary() == expected


@pytest.mark.parametrize(
    "setting",
    [
        Setting.of(threshold=5),
        Setting.of("right-edge", passes=26),
        Setting.of("both-edges", passes=50),
    ],
)
def test_examples_are_seeded_members_of_the_output_with_a_stable_prefix(alpha, setting):
    comparison = mosaic.compare(alpha, setting)
    output = dict(alpha.produce(setting, alpha.about.subjects))
    (child_utterances, small_sample), (_, large_sample) = (
        comparison.sample_examples("optional-infinitive", count) for count in (5, 40)
    )
    assert len(small_sample) == 5
    assert len(large_sample) == 40
    assert small_sample.equals(large_sample.head(5).set_axis(small_sample.index))
    assert [output[text] for text in large_sample["utterance"]] == large_sample["route"].tolist()
    utterances = [*large_sample["utterance"], *child_utterances["utterance"]]
    assert set(map(alpha.scheme.code_utterance, utterances)) == {"optional-infinitive"}


def test_examples_have_the_outputs_proportions(alpha):
    comparison = mosaic.compare(alpha)
    sample = alpha.results.utterance_source.sample_model_utterances(comparison.setting, 600).head(
        600
    )
    proportion = Counter(sample["category"])["correct"] / 600
    assert proportion == pytest.approx(comparison.get_measure("correct"), abs=0.06)


def test_samples_are_seeded_and_match_the_child_size(manchester):
    comparison = mosaic.compare(manchester["Anne"])
    table = mosaic.samples(comparison, seed=3)
    assert table["total"].tolist() == [comparison.child_total] * 3
    assert table.equals(mosaic.samples(comparison, seed=3))
    assert not table.equals(mosaic.samples(comparison))
    assert (table["case"][1:] / comparison.child_total).tolist() == pytest.approx(
        [0.1, 0.1], abs=0.05
    )


def test_unbeaten_returns_the_pareto_frontier_of_reliable_settings(manchester):
    table = mosaic.landscape(mosaic.compare(manchester["Anne"]))
    assert mosaic.unbeaten(table)["output_size"].min() >= 30
    assert table["output_size"].min() < 30
    table = table[table["output_size"] >= 30]
    costs = table[["fit", "coverage", "output_size"]] * [1, -1, 1]
    all_costs, optimal_costs = costs.to_numpy(), costs.loc[mosaic.unbeaten(table).index].to_numpy()
    is_no_worse = (optimal_costs[:, None] <= all_costs).all(axis=2)
    is_dominated = (optimal_costs[:, None] >= all_costs).all(axis=2) & ~is_no_worse
    assert is_no_worse.any(axis=0).all()
    assert not is_dominated.any()


def test_shared_words_make_up_the_overlap(alpha):
    neighbourhood = mosaic.neighbourhood(alpha, "her")
    overlap = neighbourhood.overlaps.set_index("partner").loc["that"]
    assert overlap["linked"]
    assert len(neighbourhood.shared_with("that")["after"]) == overlap["overlap"]
    assert mosaic.neighbourhood(alpha, "zib") is None


def test_growth_on_typed_sentences():
    growth = trace_network_growth(Setting.of(), "She likes cats.")
    assert growth["learned"].tolist() == [1, 1, 1, 2, 2, 3]
    # A pass is one hearing of value sentence.
    passes = trace_network_growth(
        Setting.of("right-edge", 0), "she likes cats\nhe likes dogs"
    ).set_index("piece")
    assert passes.loc["cats", ["learned", "heard"]].tolist() == [18, "she likes cats"]


def test_development_pairs_each_fifth_with_the_input_heard(manchester):
    anne = manchester["Anne"]
    table = mosaic.development(anne, kinds=("optional-infinitive",))
    assert table["child"].tolist() == pytest.approx([0.52, 0.37, 0.33, 0.25, 0.07], abs=0.01)
    heard_percentages = [
        100 * anne.require_period(name).heard / anne.about.input_size for name in table["period"]
    ]
    assert [int(amount[:-1]) for amount in table["amount"]] == pytest.approx(
        heard_percentages, abs=1
    )


def test_matched_exposure_has_the_nearest_mlu(manchester):
    anne = manchester["Anne"]
    matched = mosaic.compare(anne, Setting.of("right-edge"))
    model_mlus = np.array(
        [mosaic.compare(anne, Setting.of("right-edge", passes=n)).model_mlu for n in range(1, 31)]
    )
    assert int(matched.setting.exposure) == np.abs(model_mlus - matched.period.mlu).argmin() + 1


def test_periods_by_mlu_and_by_age():
    utterances_by_age = {
        "2;00": ["he go"],
        "2;03": ["he go up", "it goes"],
        "2;06.20": ["he goes up now"],
    }
    files = [
        (f"{index}.cha", make_chat(ADULT_UTTERANCES, child_utterances, age=age))
        for index, (age, child_utterances) in enumerate(utterances_by_age.items())
    ]
    study = mosaic.Study(read_files(files, name="made").child())
    expected_totals = {"mlu-2": 1, "mlu-2.5": 2, "mlu-4": 1, "2;3-2;6": 3, "24-27": 3}
    assert {
        name: mosaic.compare(study, LINKED_SETTING, name).child_total for name in expected_totals
    } == expected_totals
    assert mosaic.compare(study, LINKED_SETTING, "2;3-2;6").coverage == 0
    assert mosaic.compare(study, Setting.of(threshold=1), "24-24").coverage == 0
    assert len(mosaic.children([study], LINKED_SETTING, "2;3-2;6")) == 5
    with pytest.raises(MosaicError, match="near type-based MLU 3” has no recordings"):
        mosaic.compare(study, LINKED_SETTING, "mlu-3")


def test_excluding_questions_changes_the_model_and_never_the_child():
    study = make_study(["does he go ?", "he goes"] * 3, ["he go", "he goes", "it go ?"])
    included, excluded = (
        mosaic.compare(study, Setting.of(questions=value)) for value in ("heard", "dropped")
    )
    assert included.get_measure("optional-infinitive") == 0.5
    assert excluded.get_measure("optional-infinitive") == 0
    assert included.summary()["child"] == excluded.summary()["child"]


def test_the_model_can_hear_another_input_and_the_child_stays_the_same(alpha, practice):
    text = read_files([("mine.txt", b"He go.\n" * 3)], name="mine.txt")
    for source, expected_size in (practice.child("Beta"), None), (text, 1):
        comparison = mosaic.compare(mosaic.Study(alpha.child, input_from=source))
        assert comparison.summary()["child"] == mosaic.compare(alpha).summary()["child"]
        assert comparison.get_measure("output_size") != mosaic.compare(alpha).get_measure(
            "output_size"
        )
        assert expected_size in (None, comparison.get_measure("output_size"))
        assert comparison.table().attrs["made"]["options"]["input-from"] == source.name


def test_comparison_report_has_rival_proportions_and_a_sample_size_warning():
    study = make_study(ADULT_UTTERANCES, CHILD_UTTERANCES)
    rivals = {"toy": [f"he {verb} {index}" for verb in ("go", "goes") for index in range(20)]}
    comparison = mosaic.compare(study, LINKED_SETTING, "whole", rivals=rivals)
    report = build_comparison_report(comparison, LINKED_SETTING)
    row = report.tables[0].rows.set_index("Category").loc["Optional infinitive"]
    assert row[["Child n", "Model n", "Rival: toy"]].tolist() == [1, 2, 0.5]
    assert report.sentences[0].startswith("Fit (RMSE): 23.6 percentage points.")
    assert "Small sample (n < 30): the child has only 3 analysed utterances." in report.warnings


def test_development_report_describes_the_headline_error(manchester):
    [sentence] = build_development_report(manchester["Anne"], Setting.of()).sentences
    assert "“optional infinitive” falls by 45 percentage points (52% to 7%) for Anne" in sentence


def test_samples_report_notes_an_empty_model_output():
    comparison = mosaic.compare(make_study(["ball"], CHILD_UTTERANCES))
    [note] = build_samples_report(comparison, seed=0).notes
    assert note == "The samples are empty, since the model has no analysed utterances."
