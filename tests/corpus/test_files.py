"""Encodings, malformed syntax, archives and invalid files."""

import pickle
import subprocess
import sys
import warnings

import pytest

from mosaic.corpus import decode_text, load_corpus
from mosaic.errors import MosaicError
from mosaic.progress import capture_progress

LOGIN_PAGE = "<!DOCTYPE html>\n<html><body>Please log in</body></html>"
CHAT_VARIANTS = {
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "byte-order mark": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "UTF-16, big-endian": lambda text: ("\ufeff" + text).encode("utf-16-be"),
    "cp1252": lambda text: text.replace("'", "’").encode("cp1252"),
    "curly apostrophes": lambda text: text.replace("'", "’"),
    "spaces for the tab": lambda text: text.replace("\t", "    "),
    "no @End": lambda text: text.replace("\n@End\n", ""),
    "media bullets": lambda text: text.replace(" .\n", " . \x151200_3400\x15\n"),
    "continuation lines": lambda text: text.replace(" there", "\n\tthere").replace(", ", ",\n\t"),
    "an indented tier": lambda text: text.replace("*CHI", " *CHI").replace("@ID", "\t@ID"),
    "no colon": lambda text: text.replace("*CHI:", "*CHI"),
    "a space before the colon": lambda text: text.replace(":\t", " : "),
    "no star": lambda text: text.replace("*CHI", "CHI"),
    "no star, in lower case": lambda text: text.replace("*CHI:\t", "chi: "),
    "no star and no colon": lambda text: text.replace("*CHI:", "CHI"),
    "indented with no star": lambda text: text.replace("*CHI", "\tCHI"),
    "a long code with no star": lambda text: text.replace("CHI", "PIP-1").replace("*PIP", "PIP"),
    "a title": lambda text: "URL: my notes\n" + text,
    "a wrapped comment": lambda text: text.replace("@End", "%com:\tnot\n\t*CHI: him go\n@End"),
    "all in lower case": lambda text: text.lower().replace("pip", "Pip"),
    "codes in another case": lambda text: text.replace("*MOT", "*Mot").replace("|CHI", "|chi"),
    "a name of two words": lambda text: text.replace("MOT Mother", "MOT Mary Jane Mother"),
    "a role of two words": lambda text: text.replace("Target_Child", "Target Child"),
    "a role only in @ID": lambda text: text.replace("Pip Target_Child", "Pip"),
    "a colon in the age": lambda text: text.replace("2;03.04", "2:03.04"),
    "semicolons in the age": lambda text: text.replace("2;03.04", "2;3;4"),
}


def assert_default_child(corpus):
    """Assert that `corpus` has exactly the default contents of `make_chat`."""
    child = corpus.child()
    assert (child.name, child.adults) == ("Pip", ["Mother"])
    assert [recording.age for recording in child.recordings] == [pytest.approx(27 + 4 / 30)]
    assert child.input_speech() == [["that's the café over there"]]
    assert child.get_child_speech() == [["he go there"]]


@pytest.mark.parametrize("variant", CHAT_VARIANTS)
def test_chat_variants_parse_identically(variant, make_chat, load_upload, tmp_path):
    data = CHAT_VARIANTS[variant](make_chat())
    assert_default_child(load_upload({"a.cha": data}))
    (tmp_path / "a.cha").write_bytes(data.encode() if isinstance(data, str) else data)
    assert_default_child(load_corpus(tmp_path, child="pip"))


@pytest.mark.parametrize("name", ["A.CHA", "a.cha.txt", "a", "directory\\a.cha"])
def test_chat_is_detected_under_any_file_name(name, make_chat, load_upload):
    assert_default_child(load_upload({name: make_chat()}))


def test_utf8_is_not_detected_as_single_byte_encoding():
    text = "1,café,军哺绩喘,24.5\n" * 5
    assert decode_text(text.encode()) == text


def test_hidden_files_and_notes_in_a_zip_in_a_zip(make_chat, load_upload, make_zip):
    files = {
        "Pip/a.cha": make_chat(),
        "Pip/.a.cha": make_chat(name="Hidden"),
        "__MACOSX/Pip/._a.cha": b"\0\5\x16\7",
        "0types.txt": "@Types:\tlong",
        "0metadata.cdc": "Title: Pip",
        "about.txt": "These are my notes.",
    }
    corpus = load_upload({"outer.zip": make_zip({"inner.ZIP": make_zip(files)})})
    assert_default_child(corpus)
    skipped = [entry.file.removeprefix("outer.zip/inner.ZIP/") for entry in corpus.skipped]
    assert skipped == ["0metadata.cdc", "0types.txt", "about.txt"]


def test_duplicate_recording_counts_once(make_chat, load_upload):
    corpus = load_upload({"a.cha": make_chat(), "copy/b.cha": make_chat().encode("utf-16")})
    assert_default_child(corpus)
    assert corpus.skipped == [("copy/b.cha", "a duplicate of a.cha; counted once.")]


@pytest.mark.parametrize(
    ("name", "contents", "cause"),
    [
        ("b.cha", LOGIN_PAGE, "Log in"),
        ("b.zip", LOGIN_PAGE, "Log in"),
        ("b.cha", "", "empty"),
        ("b.cha", bytes(range(256)), "not readable as text"),
        pytest.param("b.cha", "CHI: hi .\n" * 200_001, "do not start a line", id="starless"),
        ("b.cha", "@Begin\n@End\n", "no utterances"),
        ("b.cha", "*MOT:\txxx .\n", "no intelligible words"),
        ("b.csv", "word,count\ngo,1\n", "gloss, speaker_role"),
        ("b.zip", b"PK\5\6" + bytes(18), "zip is empty"),
    ],
)
def test_invalid_file_is_skipped_unless_it_is_the_only_file(
    name, contents, cause, make_chat, load_upload
):
    corpus = load_upload({"a.cha": make_chat(), name: contents})
    assert_default_child(corpus)
    [skipped] = corpus.skipped
    assert skipped.file == name
    assert cause in skipped.cause
    with pytest.raises(MosaicError, match=rf"\A{name}: .*{cause}.*\Z"):
        load_upload({name: contents})


@pytest.mark.parametrize(
    "name, contents, cause",
    [
        ("a.xml", '<?xml version="1.0"?>\n<CHAT xmlns="http://www.talkbank.org/ns">', "XML.*CHAT"),
        ("a.csv", "gloss,speaker_role,token_order\nit,Mother,1\n", r"get_tokens\(\).*utterances"),
        ("a.rtf", "{\\rtf1 he goes}", "a document"),
        ("a.txt", "{\\rtf1 he goes}", "a document"),
        ("a.json", '["he goes"]', "a document"),
        ("a.md", "# Notes", "a document"),
    ],
)
def test_unsupported_format_is_rejected(name, contents, cause, load_upload):
    with pytest.raises(MosaicError, match=f"{name}: .*{cause}"):
        load_upload({name: contents})


def test_notes_are_not_loaded_when_chat_files_are_invalid(load_upload):
    with pytest.raises(MosaicError, match="web page"):
        load_upload({"a.cha": LOGIN_PAGE, "about.txt": "These are my notes."})


def test_line_without_tier_prefix_gives_caution(make_chat, load_upload):
    [caution] = load_upload({"a.cha": make_chat("*MOT:\the goes", "up there .")}).cautions
    assert "a.cha: the line 'up there .'" in caution


def test_unrelated_table_does_not_exclude_plain_text(load_upload):
    corpus = load_upload({"input.txt": "he goes", "ages.csv": "file,age\ninput.txt,24\n"})
    assert corpus.child().input_speech() == [["he goes"]]
    assert [entry.file for entry in corpus.skipped] == ["ages.csv"]


def test_duplicate_in_largest_directory_is_retained(make_chat, load_upload):
    first, second = make_chat(name=""), make_chat(name="", age="3;")
    corpus = load_upload({"all/1.cha": first, "all/Pip/1.cha": first, "all/Pip/2.chat": second})
    assert {name: len(child.recordings) for name, child in corpus.children.items()} == {"Pip": 2}
    assert [entry.file for entry in corpus.skipped] == ["all/1.cha"]


def test_child_with_only_invalid_files_raises_their_error(make_chat, tmp_path):
    for name, text in {"Pip": LOGIN_PAGE, "Bo": make_chat(name="")}.items():
        (tmp_path / name).mkdir()
        (tmp_path / name / "a.cha").write_text(text, encoding="utf-8")
    with pytest.raises(MosaicError, match=r"Pip/a\.cha: a web page"):
        load_corpus(tmp_path, child="pip")


def test_missing_path_and_directory_without_transcripts_raise(tmp_path):
    with pytest.raises(MosaicError, match=r"nowhere\.cha: .*Check the path"):
        load_corpus(tmp_path / "nowhere.cha")
    (tmp_path / "README.txt").write_text("Nothing here yet.")
    with pytest.raises(MosaicError, match="no transcripts found"):
        load_corpus(tmp_path)


def test_plain_text(load_upload):
    child = load_upload({"talk.txt": "She likes cats.\n\n Does he?\nShe likes cats.\n"}).child()
    assert child.input_speech() == [["she likes cats", "does he", "she likes cats"]]
    assert (child.name, child.first_name, child.language) == ("talk", "", "eng")
    assert (child.get_child_speech(), child.count_verb_tags()) == ([[]], {})


def test_batching_preserves_every_line(make_chat, load_upload):
    tiers = [f"*MOT:\tword{number} .\n%mor:\tverb|word ." for number in range(15_000)]
    child = load_upload({"a.cha": make_chat(*tiers)}).child()
    assert child.input_speech() == [[f"word{number}" for number in range(15_000)]]
    assert len(child.count_verb_tags()) == 15_000


def test_progress_is_reported_without_warnings(make_chat, load_upload):
    fractions = []
    files = {"a.cha": make_chat(), "b.cha": make_chat("*MOT:\the goes .", "%mor:\tpron|he .")}
    with (
        warnings.catch_warnings(action="error"),
        capture_progress(lambda fraction, _: fractions.append(fraction)),
    ):
        load_upload(files)
    assert fractions == [0, 0, 0.5]


def test_corpus_is_picklable(make_chat, load_upload):
    assert_default_child(pickle.loads(pickle.dumps(load_upload({"a.cha": make_chat()}))))


def test_import_does_not_load_pandas_or_joblib():
    code = "import sys, mosaic.corpus; print({'pandas', 'joblib'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
