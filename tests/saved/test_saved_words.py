"""An archive's utterance source agrees with that of its transcripts."""

import io
import zipfile

import pytest

import mosaic
from mosaic import Setting
from mosaic.results.archive.reader import parse_archive
from mosaic.results.archive.writer import SavePlan, build_archive
from tests.samples import generate_utterances, make_study

RIGHT_EDGE_PASSES = Setting.of("right-edge").rule.exposure.stops
SETTINGS = [
    Setting.of(amount="100%"),
    Setting.of(amount="30%"),
    Setting.of("right-edge", passes=RIGHT_EDGE_PASSES[-1], seed=0),
    Setting.of("right-edge", passes=RIGHT_EDGE_PASSES[-6], seed=0),
]


@pytest.fixture(scope="module")
def child():
    child_speech = ["he go", "he go there", "Zed, he go", "Zed go", "Zed goes", "Zed going"]
    return make_study(generate_utterances(0) * 3, child_speech, mosaic.Choices(period="whole"))


@pytest.fixture(scope="module")
def archive_bytes(child):
    plan = SavePlan.from_studies(
        [child], rules=["every-word", "right-edge"], schemes=["paper", "omissions"]
    )
    return build_archive([child], plan)


@pytest.fixture(scope="module")
def saved_child(archive_bytes):
    return parse_archive("r.mosaic", archive_bytes)["Zed"]


@pytest.fixture(scope="module")
def saved_child_without_contexts(archive_bytes):
    output = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(archive_bytes)) as source, zipfile.ZipFile(output, "w") as copy:
        for path in source.namelist():
            if not path.endswith("contexts.csv"):
                copy.writestr(path, source.read(path))
    return parse_archive("r.mosaic", output.getvalue())["Zed"]


def get_neighbouring_verbs(results, setting):
    context = mosaic.neighbourhood(results, "he", setting).context
    return {side: words & results.vocabulary.verbs.keys() for side, words in context.items()}


@pytest.mark.parametrize("scheme", ["paper", "omissions"])
@pytest.mark.parametrize("setting", SETTINGS, ids=repr)
def test_the_verbs_beside_a_subject_are_all_saved(child, saved_child, scheme, setting):
    expected = get_neighbouring_verbs(child, setting)
    assert expected["after"]
    assert mosaic.neighbourhood(saved_child.under(scheme), "he", setting).context == expected


def test_an_older_file_gives_the_verbs_only_if_it_has_them_all(child, saved_child_without_contexts):
    older_child = saved_child_without_contexts
    assert get_neighbouring_verbs(older_child, SETTINGS[1]) == get_neighbouring_verbs(
        child, SETTINGS[1]
    )
    assert get_neighbouring_verbs(older_child.under("omissions"), SETTINGS[0]) == {}
    assert get_neighbouring_verbs(older_child, SETTINGS[2]) == {}


def test_explain_counts_the_words_after_a_vocative(child, saved_child):
    assert mosaic.explain(child, "Zed, he go").child == "Zed said it 2 times."
    assert (
        "2 of Zed's analysed utterances had “he go”"
        in mosaic.explain(saved_child, "Zed, he go").child
    )


def test_explain_counts_no_pair_for_an_utterance_that_is_out_of_scope(saved_child):
    assert mosaic.explain(saved_child, "Zed he go").child == ""
