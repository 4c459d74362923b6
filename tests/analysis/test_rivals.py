"""Other predictors: a file of utterances, the bigram, the variational learner, and the verdicts."""

import json
import re
import shlex

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import pytest

import mosaic
from mosaic import Choices, MosaicError, Setting
from mosaic.cli import main
from mosaic.coding.schemes import SCHEMES
from mosaic.corpus import read_files
from mosaic.dashboard.visitor import Upload, Visitor
from mosaic.paths import PROJECT_DIRECTORY
from mosaic.reports.standings import describe_standings
from mosaic.results.dataset import Dataset
from mosaic.views.sources import Source
from tests.samples import make_chat, make_study, save_and_reload
from tests.views.shown import Shown

VERBS = ["go", "goes", "wants", "sits", "going"]
UTTERANCES = [f"{subject} {verb}" for subject in ("he", "she", "it") for verb in VERBS]
ANNE_ARGUMENTS = ["demo:manchester", "--child", "Anne"]


def get_rival_fit(rival, child):
    return mosaic.accounts(mosaic.compare(child, rivals=[rival]))["fit"].iloc[-1]


@pytest.mark.parametrize("scheme", SCHEMES)
def test_the_models_own_output_as_a_rival_has_the_models_figures(scheme):
    input_utterances = [
        "where he go ?",
        "he want it",
        "want it",
        "I going",
        "me go",
        "that mine",
        *UTTERANCES,
    ]
    input_utterances += [
        f"{start} {verb}" for start in ("where he", "what it", "he want") for verb in VERBS
    ]
    input_utterances += [f"want {verb}" for verb in VERBS]
    zed = make_study(
        input_utterances * 4,
        ["he go", "where he go", "want it"],
        Choices(scheme=scheme, period="whole"),
    )
    setting = Setting.of(threshold=2)
    output = mosaic.produce(zed, setting)["utterance"].tolist()
    table = mosaic.accounts(mosaic.compare(zed, setting, rivals={"copy": output}))
    model, *_, copy = table[["in_scope", "fit", "coverage"]].to_numpy().tolist()
    assert copy == pytest.approx(model)
    assert not np.isnan(model).any()


@pytest.mark.parametrize(
    "data",
    [
        "\r\n".join(UTTERANCES).encode("utf-16"),
        "\r".join(f"{n}. “{speech.upper()}!”" for n, speech in enumerate(UTTERANCES * 2)).encode(
            "cp1252"
        ),
        ("Sentences\n\n" + "\n\n".join(f"- Mummy, {speech}." for speech in UTTERANCES)).encode(
            "utf-8-sig"
        ),
    ],
    ids=["utf-16", "numbered", "titled"],
)
def test_a_rival_file_is_read_in_common_formats(data, manchester, tmp_path):
    (tmp_path / "mine.txt").write_bytes(data)
    anne = manchester["Anne"]
    assert get_rival_fit(mosaic.read_rival(tmp_path / "mine.txt"), anne) == get_rival_fit(
        mosaic.Rival("x", UTTERANCES), anne
    )


@pytest.mark.parametrize(
    "text, message",
    [("", "has no utterances"), ("he go\nhello\n" * 20, "has 1 distinct utterance in scope")],
)
def test_a_small_rival_gets_a_message_and_no_fit(text, message, tmp_path, capsys):
    (file := tmp_path / "mine.txt").write_text(text)
    assert main(["compare", *ANNE_ARGUMENTS, "--json", "--rival", str(file)]) == 0
    output = capsys.readouterr()
    assert f"No fit for mine.txt: it {message}" in output.err
    assert json.loads(output.out)["accounts"][-1]["fit"] is None


@pytest.mark.parametrize(
    "data", [make_chat(["he go"]), b"Child: he go\nChild: it go", b"\0\1\2", None]
)
def test_a_file_that_is_no_list_of_utterances_is_named(data, tmp_path):
    if data:
        (tmp_path / "odd.txt").write_bytes(data)
    with pytest.raises(MosaicError, match=r"odd\.txt"):
        mosaic.read_rival(tmp_path / "odd.txt")


def test_a_directory_serves_many_children_and_names_do_not_collide(manchester, tmp_path):
    (directory := tmp_path / "bigram").mkdir()
    (directory / "anne.txt").write_text("\n".join(UTTERANCES))
    (directory / "Becky.txt").write_text("\n".join(UTTERANCES[1:]))
    table = mosaic.children(manchester.values(), rivals=[mosaic.read_rival(directory)])
    fits = table[table["predictor"] == "bigram (2)"].set_index("child")["fit"].dropna()
    assert fits.to_dict() == {
        "Anne": get_rival_fit(mosaic.Rival("x", UTTERANCES), manchester["Anne"]),
        "Becky": get_rival_fit(mosaic.Rival("x", UTTERANCES[1:]), manchester["Becky"]),
    }


def test_development_has_a_rivals_proportions(manchester):
    table = mosaic.development(manchester["Anne"], None, ["optional-infinitive"], rivals=UTTERANCES)
    assert table["rival:rival"].tolist() == [0.4] * 5


def test_the_bigram_makes_errors_out_of_questions():
    zed = make_study(["does he go ?", "he goes"] * 30, ["he go"], Choices(period="whole"))
    counts = zed.results.get_baseline_counts("whole")["optional-infinitive"]
    assert (counts["input"], counts["bigram"]) == (0, 1)


@pytest.mark.parametrize(
    "language, tensed_text, untensed_text",
    [
        ("eng", "he goes; it went; I'm here; you could go", "I go; you can go; you've got it"),
        ("deu", "er fährt; du kommst; er kam", "ich komme; wir fahren"),
        ("fra", "c'est rouge; vous voulez; il va manger", "il mange; regarde"),
        ("spa", "quieres pan; comen; es grande", "come pan; toma"),
    ],
)
def test_the_variational_learners_evidence(language, tensed_text, untensed_text):
    tensed, untensed = tensed_text.split("; "), untensed_text.split("; ")
    zed = make_study([*tensed, *untensed, "hm"], language=language)
    counts = zed.results.get_input_tense_counts().iloc[0].tolist()
    assert counts == [len(tensed) + len(untensed), len(tensed)]


def test_the_variational_learner_stands_beside_the_model():
    assert "So it predicts Spanish (" in Shown("languages").text
    assert "French and Spanish they are our reconstruction" in Shown("languages").text
    assert "which only MOSAIC predicts" in Shown("verbs", data="languages", child="Tim").text


def make_child(*recordings):
    files = [
        (f"{number}.cha", make_chat(["he goes"], speech, age=f"2;{number:02}.00"))
        for number, speech in enumerate(recordings)
    ]
    return mosaic.Study(read_files(files, name="made").child(), Choices(period="whole"))


def get_error_rival_verdict(child):
    """Return the verdict of an all-error rival against the error-free input, and any reason."""
    rivals = {"errors": [f"he go {number}" for number in range(20)]}
    table = mosaic.accounts(mosaic.compare(child, rivals=rivals), "errors")
    return table.set_index("account").loc["input", "verdict"], table.attrs["lack"]


def test_a_verdict_resamples_recordings_and_not_utterances():
    def make_recording(error_count, correct_count, recording):
        verbs = ["go"] * error_count + ["goes"] * correct_count
        return [f"he {verb} {recording} {number}" for number, verb in enumerate(verbs)]

    uniform = [make_recording(30, 10, number) for number in range(8)]
    clustered = [
        make_recording(219, 3, 0),
        *(make_recording(3, 11, number) for number in range(1, 8)),
    ]
    assert get_error_rival_verdict(make_child(*uniform)) == ("beats", "")
    assert get_error_rival_verdict(save_and_reload(make_child(*clustered))) == (
        "cannot be told apart from",
        "",
    )
    verdict, reason = get_error_rival_verdict(make_child(*uniform[:7]))
    assert not verdict
    assert "7 recordings" in reason


def test_a_periods_recordings_add_up_to_it(manchester):
    anne = manchester["Anne"]
    assert anne.get_recording_counts("whole").sum(axis=0) == pytest.approx(
        anne.require_period("whole").counts, abs=0.02
    )


def test_the_standings_agree_with_the_other_tables(manchester):
    children = list(manchester.values())[:3]
    table = mosaic.standings(children, rivals={"mine": UTTERANCES})
    paper = table.query("scheme == 'paper' and span == 'latter-half'").set_index("account")
    fits = mosaic.children(children, rivals={"mine": UTTERANCES})
    means = fits.groupby("predictor")["fit"].mean()
    means = means.rename({"mosaic": "every-word", "cross-validated": "cross-validated every-word"})
    assert paper["fit"][means.index].tolist() == pytest.approx(means.tolist())
    assert paper["fit"]["noise-floor"] == pytest.approx(fits["noise_floor"].mean())
    assert paper["leads"].idxmax() == paper["fit"].drop("noise-floor").idxmin()
    assert list(table["scheme"].unique()) == list(SCHEMES)


def test_standings_for_a_child_with_no_analysed_utterances_in_the_latter_half():
    utterances_by_age = {"2;00.00": UTTERANCES, "2;06.00": ["ball"]}
    files = [
        (f"{age}.cha", make_chat(UTTERANCES, speech, age=age))
        for age, speech in utterances_by_age.items()
    ]
    dataset = Dataset("made", read_files(files, name="made"))
    visitor = Visitor({"upload-1": Upload(Source("made", ("made",), lambda _: dataset), 0, 0)})
    text = Shown("children", visitor=visitor, data="upload-1", section="standings").text
    assert re.search(r"Input– / \d", text)


@pytest.mark.slow
def test_an_oracle_rival_fits_better_than_the_other_childrens_mean():
    def make_utterances(child_index):
        return [f"he {'go' if n < 2 * child_index else 'goes'} {n}" for n in range(40)]

    names = [f"Kid{letter}" for letter in "abcdefghijklmnopqrst"]
    files = [
        (f"{name}.cha", make_chat(UTTERANCES, make_utterances(n), name=name))
        for n, name in enumerate(names)
    ]
    studies = map(mosaic.Study, read_files(files, name="made").children.values())
    oracle = {name: make_utterances(number) for number, name in enumerate(names)}
    sentence = describe_standings(mosaic.standings(studies, rivals={"oracle": oracle}))
    assert "most often that of “oracle”" in sentence
    assert "mean fits significantly worse than “oracle”" in sentence


def test_the_manuals_example(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    text = (PROJECT_DIRECTORY / "docs" / "your-model.md").read_text(encoding="utf-8")
    for source in re.findall(r"```python\n(.*?)```", text, re.DOTALL):
        exec(source, {})
    assert pd.read_csv("table.csv").set_index("account").loc["mosaic", "verdict"] == "beats"
    assert '"name":"toy"' in (tmp_path / "figure.html").read_text(encoding="utf-8")
    for command in re.findall(r"^mosaic (.*)", text, re.MULTILINE):
        assert main(shlex.split(command)) == 0
        output = capsys.readouterr().out
        assert "toy" in output
        assert not re.search(r"\.\d{5}", output)


def test_an_image_without_kaleido_says_what_to_install(manchester, tmp_path, monkeypatch):
    def raise_missing_kaleido(*_):
        raise ValueError("\nImage export requires the Kaleido package\n")

    monkeypatch.setattr(go.Figure, "to_image", raise_missing_kaleido)
    with pytest.raises(MosaicError, match=r"\A[^\n]*pip install kaleido[^\n]*\Z"):
        mosaic.save_figure(mosaic.plot(mosaic.compare(manchester["Anne"])), tmp_path / "f.pdf")
