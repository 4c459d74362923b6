"""Saved results and exported pages hold only words that cannot be a person's name."""

import io
import json
import re
import zipfile

import pytest

import mosaic
from mosaic.coding import english
from mosaic.coding.tables import read_function_words, read_shipped_words
from mosaic.results.archive.reader import parse_archive
from mosaic.results.archive.writer import SavePlan, build_archive
from tests.samples import make_study
from tests.views.shown import unpacked

NAMES = ["Uncle_Barnaby", "Jo+Beth", "DeShawn", "thaddeus", "Rose"]
NAME_PATTERN = re.compile(r"barnaby|beth|shawn|thaddeus|\brose\b", re.IGNORECASE)
VERBS = ["goes", "sits", "wants"]


def build_study(choices=None):
    """Each name is linked to "he", and is the only node that is followed by one more verb."""
    input_speech = [f"{subject} {verb}" for subject in ("he", *NAMES) for verb in VERBS]
    other_verbs = ["comes", "knows", "says", "needs", "sings"]
    input_speech += [f"{name} {verb}" for name, verb in zip(NAMES, other_verbs, strict=True)]
    child_speech = ["he go", "Zed go", "thaddeus go", "thaddeus's going"]
    return make_study(input_speech * 4, child_speech, choices)


def save_study(child, schemes=("paper", "omissions")):
    return build_archive(
        [child], SavePlan.from_studies([child], rules=["every-word"], schemes=schemes)
    )


def read_archive_text(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        paths = [path for path in archive.namelist() if not path.endswith(".npy")]
        return "".join(archive.read(path).decode() for path in paths)


def test_no_spelling_of_a_name_is_saved():
    assert NAME_PATTERN.findall(read_archive_text(save_study(build_study()))) == []


def test_a_name_in_a_choice_is_redacted(tmp_path):
    choices = mosaic.Choices(
        period="whole", add_subjects="thaddeus, thaddeus's, Rose, baby", remove_verbs="DeShawn"
    )
    child = build_study(choices)
    data = save_study(child)
    assert NAME_PATTERN.findall(read_archive_text(data)) == []

    comparison = mosaic.compare(parse_archive("r.mosaic", data)["Zed"])
    assert comparison.table().equals(mosaic.compare(child).table())
    assert "add-subjects baby,(withheld)" in comparison.get_provenance().format_caption()
    assert {"zed go", "(name) go …"} <= set(
        comparison.sample_examples("optional-infinitive", 9)[0].utterance
    )

    mosaic.export(child, tmp_path / "page.html")
    packed_page = re.search(r'id="part">([^<]*)', (tmp_path / "page.html").read_text("utf-8"))[1]
    assert NAME_PATTERN.findall(json.dumps(unpacked(packed_page))) == []


def test_a_name_that_is_tagged_as_a_verb_is_not_saved():
    input_speech = ["he goes .\n%mor:\tpron|he verb|go-Fin-Ind-Pres-S3 ."] * 9
    input_speech += ["see Barnaby .\n%mor:\tverb|see-Inf verb|barnaby-Inf ."]
    child = make_study(input_speech, ["he go"])
    assert "barnaby" in child.vocabulary.verbs
    assert NAME_PATTERN.findall(read_archive_text(save_study(child, ["finiteness"]))) == []


def test_the_word_lists_of_a_plugin_are_saved_unredacted():
    class WithNames(mosaic.Study(build_study().child).results.scheme_type):
        name = "with-names"

        @classmethod
        def find_words(cls, child):
            return {"friends": {"deshawn", "rose"}}

    assert "friends,deshawn\nfriends,rose" in read_archive_text(
        save_study(build_study(), [WithNames])
    )


def test_the_shipped_english_tables_have_no_names(corpora):
    from data.make_forms import find_capitalised_words

    capitalised = find_capitalised_words(mosaic.load_corpus(corpora / "Manchester.zip", jobs=-1))
    verb_forms = {word for word in capitalised if english.query_lexicon(word)[0]}
    assert read_shipped_words("eng") & capitalised - verb_forms == set()


@pytest.mark.slow
@pytest.mark.parametrize("path", [mosaic.MANCHESTER, mosaic.LANGUAGES], ids=lambda path: path.stem)
def test_every_linked_word_in_the_shipped_results_is_allowed(path):
    for child in mosaic.open_results(path).values():
        allowed = read_function_words().union(
            read_shipped_words(child.about.language),
            child.vocabulary.verbs,
            child.about.subjects,
            english.ADULT_NAMES,
            [child.about.name.split()[0].lower()],
        )
        for rule in "every-word", "first-word", "right-edge":
            linked = child.store.reader.get_table("overlaps", None, mosaic.Setting.of(rule))[
                "linked"
            ]
            words = set(linked[~linked.str.startswith("#")]) - allowed
            assert {word.rpartition("'")[0] for word in words} <= allowed
