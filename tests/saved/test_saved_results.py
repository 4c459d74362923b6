"""Archives reproduce the counts of their transcripts, and old, new or corrupt ones are handled."""

import io
import json
import random
import subprocess
import zipfile
from pathlib import Path

import pandas as pd
import pytest
import xarray as xr

import mosaic
from mosaic import MosaicError, Setting
from mosaic.corpus import HOSTED
from mosaic.errors import InvalidValueError, NotSavedError, ReadError
from mosaic.model import RULES
from mosaic.paths import DATA_DIRECTORY, PROJECT_DIRECTORY
from mosaic.results.archive.reader import parse_archive, validate_archive
from mosaic.results.archive.writer import SavePlan, build_archive, list_default_settings
from mosaic.results.counts import Counts
from mosaic.results.dataset import Dataset
from tests.samples import generate_setting, generate_utterances, make_study, save_and_reload

FIXTURE_DIRECTORY = Path(__file__).parent
SPANISH_FORMS = {"go": "comer", "goes": "come", "can": "quiere", "is": "es", "went": "subir"}


def read_members(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {path: archive.read(path) for path in archive.namelist()}


def build_zip(members, compression=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", compression) as archive:
        for path, data in members.items():
            archive.writestr(path, data)
    return buffer.getvalue()


def replace_manifest(members, manifest):
    return build_zip(members | {"mosaic.json": json.dumps(manifest)})


def upload_archive(data):
    return Dataset.from_upload("r.mosaic", [("r.mosaic", data)], HOSTED)


def upload_single_child(data):
    (child,) = upload_archive(data).saved_results.values()
    return child


def generate_speech(seed, language):
    """Return random utterances, with "null", which a CSV reader may take for a missing value."""
    forms = SPANISH_FORMS if language == "spa" else {}
    utterances = [*generate_utterances(seed), "he null", *["he go"] * 9]
    return [" ".join(forms.get(word, word) for word in text.split()) for text in utterances]


@pytest.fixture(scope="module")
def format_2_bytes():
    return (FIXTURE_DIRECTORY / "format-2-synthetic.mosaic").read_bytes()


@pytest.mark.parametrize("path", [mosaic.MANCHESTER, mosaic.LANGUAGES], ids=["Anne", "Juan"])
def test_the_shipped_results_are_not_stale(path, corpora):
    from data import make_results

    if path == mosaic.MANCHESTER:
        study = make_results.load_manchester_studies(corpora, "Anne")[0]
    else:
        study = next(make_results.load_other_language_studies(corpora))
    plan = SavePlan.from_studies([study], make_results.EXTRA_SETTINGS)
    rebuilt, shipped = read_members(build_archive([study], plan)), read_members(path.read_bytes())
    rebuilt_entry = json.loads(rebuilt.pop("mosaic.json"))["children"][0]
    assert rebuilt_entry == json.loads(shipped["mosaic.json"])["children"][0]
    assert [member for member in rebuilt if rebuilt[member] != shipped[member]] == []


@pytest.mark.slow
def test_the_shipped_results_are_complete_small_credited_and_link_single_words():
    assert sum(path.stat().st_size for path in DATA_DIRECTORY.glob("*.mosaic")) < 25 * 10**6
    for path, child_count in (mosaic.MANCHESTER, 12), (mosaic.LANGUAGES, 6):
        children = upload_archive(path.read_bytes()).saved_results.values()
        assert len(children) == child_count
        for child in children:
            assert "CC BY-NC-SA 3.0 (https://creativecommons.org/" in child.about.credit
            for setting in list_default_settings():
                runs = child.store.reader.get_table("ways", None, setting)
                assert not (runs["word"] + runs["linked"]).str.contains(" ").any()
                assert runs["pair"].str.count(" ").max() <= 3  # as in "where does he go"


@pytest.mark.parametrize(
    "seed, language", [(0, "eng"), pytest.param(1, "eng", marks=pytest.mark.slow), (2, "spa")]
)
def test_saved_results_match_the_transcripts_across_the_grid(seed, language):
    choices = mosaic.Choices(verb_share=70 + seed, add_verbs=("null", "nan"), period="whole")
    input_speech = generate_speech(seed, language)
    child_speech = generate_speech(seed + 9, language)
    study = make_study([*input_speech, "does he go ?"], child_speech, choices, language=language)
    loaded, rng, routes = save_and_reload(study), random.Random(seed), set()
    input_words = set(" ".join(input_speech).split())
    pairs = [pair for pair in study.scheme.saved_utterances() if set(pair.split()) <= input_words]
    for default in list_default_settings():
        keys = [parameter.key for parameter in default.rule.retraining_parameters]
        retraining_values = {key: default.to_options()[key] for key in keys}
        for _ in range(4):
            setting = generate_setting(rng, default.rule, **retraining_values)
            scheme = rng.choice([None, "finiteness"])
            expected = mosaic.compare(study.under(scheme), setting)
            actual = mosaic.compare(loaded.under(scheme), setting)
            pd.testing.assert_frame_equal(actual.table(), expected.table())
            assert actual.coverage == expected.coverage
            assert actual.model_mlu == expected.model_mlu

            output, coder = dict(study.produce(setting)), expected.counts.scheme
            examples = actual.results.utterance_source.sample_model_utterances(setting, 5)
            in_scope = (pair for pair in pairs if coder.code_utterance(pair) != "out-of-scope")
            expected_routes = {pair: output[pair] for pair in in_scope if pair in output}
            assert dict(examples[["utterance", "route"]].to_numpy()) == expected_routes

            for pair in rng.sample(pairs, 3):
                expected = mosaic.explain(study, pair, setting)
                actual = mosaic.explain(loaded, pair, setting)
                assert actual.category == expected.category
                assert actual.route == expected.route
                assert actual.limits[:-1] == expected.limits[:-1]
                routes.add(expected.route)

            first_words = study.scheme.first_words
            overlaps = study.results.utterance_source.get_overlaps(first_words[0], setting) or {}
            expected = {word: overlaps[word] for word in first_words if word in overlaps}
            actual = loaded.utterance_source.get_overlaps(first_words[0], setting)
            assert actual == pytest.approx(expected, abs=2e-6)
    assert routes == {"rote", "generated", None}
    pd.testing.assert_frame_equal(mosaic.verbs(study), mosaic.verbs(loaded))


def test_counts_are_identical_whether_computed_or_loaded():
    study = make_study(generate_utterances(0), generate_utterances(1))
    data = build_archive([study], SavePlan.from_studies([study], rules=["every-word"]))
    loaded = upload_single_child(data)
    for swept_keys in [], ["threshold"], ["threshold", "amount"]:
        expected = Counts.from_cases([(study.results, "whole")], Setting.of(), swept_keys)
        actual = Counts.from_cases([(loaded, "whole")], Setting.of(), swept_keys)
        xr.testing.assert_identical(actual.data, expected.data)


def test_the_input_tense_counts_of_a_stored_archive_load(manchester):
    counts = manchester["Anne"].get_input_tense_counts()
    assert 0 < counts["with_tense"].item() < counts["with_verb"].item()


def test_only_subjects_verbs_and_single_linked_words_are_saved():
    private_text = "he goes zib zab"
    input_speech = [private_text, "zub zob goes", "zub zob went"] * 6
    study = make_study(input_speech, [private_text], corrections={private_text: "ambiguous"})
    members = read_members(build_archive([study]))
    for word in b"zib", b"zab", b"zub zob":
        assert [path for path, data in members.items() if word in data] == []
    assert b",he,#1\n" in members["1/first-word,questions=heard/ways.csv"]


def test_format_1_opens_with_its_stored_counts():
    path = FIXTURE_DIRECTORY / "format-1-every-rule-synthetic.mosaic"
    (beta,) = mosaic.open_results(path).values()
    validate_archive([beta])
    for rule, output_size, fit, coverage in [
        ("every-word", 37278, 18.2069, 0.4031),
        ("first-word", 12618, 17.71, 0.1919),
        ("right-edge", pytest.approx(88880.4), 8.1498, 0.5865),
    ]:
        comparison = mosaic.compare(beta, Setting.of(rule))
        assert comparison.child_total == 1037
        assert comparison.get_measure("output_size") == output_size
        assert round(comparison.fit, 4) == fit
        assert round(comparison.coverage, 4) == coverage
    assert beta.about.choices.add_subjects == ("i",)
    assert beta.require_period().corrections == 1
    categories = mosaic.code(["he go", "he goes", "mummy want it"], beta)["category"]
    assert categories.tolist() == ["out-of-scope", "correct", "optional-infinitive"]
    assert mosaic.explain(beta, "her does").story == [
        "It comes from the link from “her” to “that”, whose overlap is 59."
    ]
    right_edge = Setting.of("right-edge", passes=30, overlap=0.18)
    assert mosaic.explain(beta, "he ate", right_edge).route == "generated"
    assert mosaic.neighbourhood(beta, "he").overlaps.set_index("partner")["overlap"]["him"] == 29
    assert len(mosaic.children([beta])) == 4


def test_format_1_reports_what_it_lacks():
    (alpha,) = mosaic.open_results(FIXTURE_DIRECTORY / "format-1-synthetic.mosaic").values()
    comparison = mosaic.compare(alpha)
    assert comparison.child_total == 497
    assert comparison.get_measure("output_size") == 27430
    for run_query, message in [
        (lambda: mosaic.compare(alpha, Setting.of("right-edge")), "no results for right-edge"),
        (lambda: mosaic.compare(alpha, Setting.of(questions="dropped")), "with questions dropped"),
        (lambda: mosaic.compare(alpha.under("finiteness")), "the scheme finiteness"),
        (lambda: mosaic.compare(alpha, period="mlu-2"), "older format"),
    ]:
        with pytest.raises(NotSavedError, match=message):
            run_query()
    early_setting = Setting.of(amount="2%")
    assert "only at amount 100%" in mosaic.explain(alpha, "her does", early_setting).story[0]
    assert mosaic.compare(alpha, early_setting).sample_examples("correct", 5)[1].empty


def test_the_manchester_archive_of_the_first_release_gives_its_documented_figures():
    process = subprocess.run(
        ["git", "show", "3c579ef:data/manchester.mosaic"],
        cwd=PROJECT_DIRECTORY,
        capture_output=True,
    )
    if process.returncode:
        pytest.skip("this checkout has no git history")
    children = parse_archive("manchester.mosaic", process.stdout)
    comparison = mosaic.compare(children["Anne"], Setting.of(threshold="off"))
    assert round(comparison.fit, 1) == 3.1
    assert round(comparison.coverage, 2) == 0.17
    assert mosaic.explain(children["Anne"], "her does").strength == 88
    verdicts = mosaic.verdicts(mosaic.children(children.values())).set_index("rival")["verdict"]
    assert verdicts["links-off"] == "is beaten by"


def test_format_2_opens(format_2_bytes):
    child = upload_single_child(format_2_bytes)
    assert [mosaic.compare(child, Setting.of(rule)).child_total for rule in RULES] == [17] * 4


def test_additions_from_a_later_release_are_ignored(format_2_bytes):
    members = read_members(format_2_bytes) | {"1/later.csv": b"x\n1\n"}
    members["1/verbs.csv"] = members["1/verbs.csv"].replace(b"\n", b",later\n")
    manifest = json.loads(members["mosaic.json"])
    manifest["schemes"]["later"], manifest["conditions"]["later,questions=heard"] = ["x"], {}
    assert upload_archive(replace_manifest(members, manifest)).child_names == ["Zed"]


def test_a_newer_format_is_rejected_with_advice_to_upgrade(format_2_bytes):
    members = read_members(format_2_bytes)
    manifest = json.loads(members["mosaic.json"]) | {"version": 3}
    with pytest.raises(ReadError, match=r"r\.mosaic: saved by a newer MOSAIC.*Upgrade"):
        upload_archive(replace_manifest(members, manifest))


def test_an_unsaved_setting_or_period_needs_transcripts(manchester):
    anne = manchester["Anne"]
    for setting in Setting.of(threshold=101), Setting.of(amount=10), Setting.of("right-edge", 5):
        with pytest.raises(NotSavedError, match="needs the transcripts"):
            mosaic.compare(anne, setting)
    with pytest.raises(NotSavedError, match="range of ages needs the transcripts"):
        mosaic.compare(anne, period="2;0-2;6")
    assert mosaic.compare(anne, Setting.of("right-edge", 3)).sample_examples("correct", 5)[1].empty


@pytest.mark.parametrize("seed", range(40))
def test_corruption_gives_a_one_line_error_or_usable_results(format_2_bytes, seed):
    rng, members = random.Random(seed), read_members(format_2_bytes)
    text_paths = [path for path in members if "npy" not in path]
    path = rng.choice([*members, *text_paths * 2, *["mosaic.json"] * 30])
    start = rng.randrange(len(members[path]))
    replacement = rng.choice([b"", b"-1", b",", b'"', b"\xff", b"9" * 30])
    end = start + rng.choice([0, 1, 40, 10**6])
    members[path] = members[path][:start] + replacement + members[path][end:]
    if seed % 10:
        data = build_zip(members, zipfile.ZIP_STORED)
    else:
        data = format_2_bytes[: rng.randrange(len(format_2_bytes))]
    try:
        assert len(mosaic.sweep(upload_single_child(data)).query("threshold == 'off'")) > 0
    except MosaicError as error:
        assert str(error).startswith("r.mosaic")
        assert "\n" not in str(error)


def test_a_zip_bomb_is_rejected():
    with pytest.raises(MosaicError, match="limit"):
        upload_archive(build_zip({"mosaic.json": b" " * 40_000_000}))


@pytest.mark.parametrize("file_name", ["corpus.zip", "notes.mosaic"])
def test_saving_overwrites_only_an_archive(file_name, tmp_path, format_2_bytes):
    study = make_study(["he goes"], ["he go"])
    (other_path := tmp_path / file_name).write_bytes(b"original")
    with pytest.raises(MosaicError, match="there already"):
        mosaic.save([study], other_path)
    (archive_path := tmp_path / "results.zip").write_bytes(format_2_bytes)
    mosaic.save([study], archive_path)
    assert other_path.read_bytes() == b"original"
    assert Dataset.from_paths(archive_path).saved_results["Zed"].about.input_size == 1
    assert {path.name for path in tmp_path.iterdir()} == {file_name, "results.zip"}


def test_an_input_with_no_questions_is_saved_under_both_conditions():
    study = make_study(generate_utterances(0), generate_utterances(1))
    loaded = save_and_reload(make_study(generate_utterances(0), generate_utterances(1)))
    for setting in list_default_settings():
        expected = mosaic.sweep(study, setting)["count"].tolist()
        assert any(expected)
        assert mosaic.sweep(loaded, setting)["count"].tolist() == expected


def test_counts_from_another_logic_version_are_labelled(format_2_bytes, manchester):
    provenance = mosaic.compare(upload_single_child(format_2_bytes)).get_provenance()
    assert "counted by older logic" in provenance.format_caption()
    assert provenance.to_columns()["setting:logic"] == "older"
    assert "older" not in mosaic.compare(manchester["Anne"]).get_provenance().format_caption()

    members = read_members(build_archive([make_study(["he goes"] * 3, ["he go"])]))
    manifest = json.loads(members["mosaic.json"])
    manifest["versions"] |= {"scheme finiteness": 1, "rule first-word": 0}
    child = upload_single_child(replace_manifest(members, manifest))
    for scheme, rule, expected in [
        (None, "every-word", False),
        (None, "first-word", True),
        ("finiteness", "every-word", True),
    ]:
        comparison = mosaic.compare(child.under(scheme), Setting.of(rule))
        assert comparison.get_provenance().older_logic == expected


@pytest.mark.parametrize("known_baselines", [["input", "truncation"], ["input"]])
def test_an_archive_with_extra_or_missing_baselines_opens(format_2_bytes, known_baselines):
    members = read_members(format_2_bytes)
    table = pd.read_csv(io.BytesIO(members["1/paper/baselines.csv"]))
    unknown_rows = table[table["predictor"] == "input"].assign(predictor="later")
    table = pd.concat([table[table["predictor"].isin(known_baselines)], unknown_rows])
    members["1/paper/baselines.csv"] = table.to_csv(index=False)
    predictors = mosaic.children([upload_single_child(build_zip(members))])["predictor"]
    assert predictors.tolist() == ["mosaic", "links-off", *known_baselines]


def test_an_age_range_is_rejected_before_saving(tmp_path):
    study = make_study(["he goes"], ["he go"], mosaic.Choices(period="1;0-3;0"))
    with pytest.raises(InvalidValueError, match="no range of ages"):
        mosaic.save([study], tmp_path / "r.mosaic")
    mosaic.save([study], tmp_path / "r.mosaic", period="whole", rules=["first-word"])
    assert mosaic.open_results(tmp_path / "r.mosaic")["Zed"].require_period().name == "whole"


def test_an_older_archive_with_an_age_range_opens(format_2_bytes):
    members = read_members(format_2_bytes)
    manifest = json.loads(members["mosaic.json"])
    manifest["children"][0]["choices"]["period"] = "1;00-3;00"
    child = upload_single_child(replace_manifest(members, manifest))
    assert mosaic.compare(child).child_total == 17
