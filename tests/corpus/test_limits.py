import struct
from dataclasses import replace
from zipfile import ZIP_BZIP2

import pytest

from mosaic.corpus import HOSTED
from mosaic.errors import MosaicError

SMALL_LIMITS = replace(
    HOSTED, upload_mb=1, unpacked_mb=2, files=7, utterance_words=9, utterances=20
)
FILLER = "a" * 800_000


@pytest.fixture
def get_error_message(load_upload):
    """Return a function that loads `files` under `SMALL_LIMITS` and returns the error message."""

    def load_and_get_message(files):
        with pytest.raises(MosaicError) as error_info:
            load_upload(files, limits=SMALL_LIMITS)
        return str(error_info.value)

    return load_and_get_message


def test_upload_size(get_error_message):
    assert "b.txt: larger than the limit of 1 MB" in get_error_message(
        {"a.txt": FILLER, "b.txt": FILLER}
    )


def test_media_files_are_exempt_from_limits(make_chat, load_upload):
    media_files = {f"Pip/{number}.wav": FILLER for number in range(9)}
    assert load_upload(media_files | {"Pip/a.cha": make_chat()}, limits=SMALL_LIMITS).children


def test_unpacked_size_adds_up_over_zips(get_error_message, make_zip):
    inner = make_zip({"a.cha": FILLER, "b.cha": FILLER})
    message = get_error_message(
        {"all.zip": make_zip({f"{number}.zip": inner for number in range(2)})}
    )
    assert "Upload: unpacks to more than the limit of 2 MB" in message


@pytest.mark.parametrize("count", [8, 600])
def test_file_count(count, get_error_message, make_zip):
    message = get_error_message(
        {"a.zip": make_zip({f"{number}.cha": "" for number in range(count)})}
    )
    assert message.startswith("a.zip")
    assert "limit of 7 files" in message


def test_nesting(get_error_message, make_zip, make_chat):
    message = get_error_message(
        {"a.zip": make_zip({"b.zip": make_zip({"c.zip": make_zip({"d.cha": make_chat()})})})}
    )
    assert "c.zip: zips are nested deeper than the limit of 2" in message


@pytest.mark.parametrize(
    ("name", "header", "line"),
    [
        ("a.cha", "", "*MOT:\t{}\n"),
        ("a.txt", "", "{}\n"),
        ("a.csv", "gloss,speaker_role\n", "{},Mother\n"),
    ],
)
def test_utterance_length_and_count(name, header, line, get_error_message, load_upload):
    at_the_limits = header + line.format("go " * 9) * 20
    assert (
        len(load_upload({name: at_the_limits}, limits=SMALL_LIMITS).child().input_speech()[0]) == 20
    )
    too_many = get_error_message({name: at_the_limits + line.format("go")})
    assert f"{name}: more than the limit of 20 utterances" in too_many
    for too_long in ("go " * 10, "o" * 1_000):
        assert "limit of 9 words" in get_error_message({name: header + line.format(too_long)})


def test_continuation_lines_count_towards_length(get_error_message):
    assert "limit of 9 words" in get_error_message({"a.cha": "*MOT:" + "\tgo\n" * 10})


def test_zip_with_understated_size_is_rejected(get_error_message, make_zip):
    valid_zip = make_zip({"a.cha": "a" * 5_000_000})
    understated_zip = valid_zip.replace(struct.pack("<I", 5_000_000), struct.pack("<I", 50))
    assert "a.zip/a.cha: damaged" in get_error_message({"a.zip": understated_zip})


def test_unsupported_compression_method_is_rejected(get_error_message, make_zip, make_chat):
    assert "Unpack it first" in get_error_message(
        {"a.zip": make_zip({"a.cha": make_chat()}, ZIP_BZIP2)}
    )


@pytest.mark.parametrize(
    ("name", "header", "line"),
    [
        ("a.cha", "", "*MOT:\tgo go go .\n"),
        ("a.txt", "", "go,go,go\n"),
        ("a.csv", "gloss,speaker_role\n", "go go go,Mother\n"),
    ],
)
def test_total_word_count(name, header, line, load_upload):
    limits = replace(SMALL_LIMITS, words=30)
    assert load_upload({name: header + line * 10}, limits=limits).children
    with pytest.raises(MosaicError, match="limit of 30 words in all"):
        load_upload({name: header + line * 11}, limits=limits)


def test_word_limit_is_checked_before_rows_are_parsed(load_upload):
    rows = "go go go go,Mother,not a number\n" * 11
    with pytest.raises(MosaicError, match="limit of 30 words in all"):
        load_upload(
            {"a.csv": f"gloss,speaker_role,id\n{rows}"}, limits=replace(SMALL_LIMITS, words=30)
        )


def test_line_limit_includes_blank_lines(get_error_message):
    assert "a.cha: more than the limit of 200 lines" in get_error_message(
        {"a.cha": "@Begin" + " \n" * 300}
    )
