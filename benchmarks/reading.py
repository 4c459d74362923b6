"""The speed of reading transcripts, and of rejecting input that exceeds a limit."""

import io
import subprocess
import sys
import tempfile
import time
import warnings
from collections.abc import Callable, Iterable, Iterator
from itertools import repeat
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from pylangacq import CHAT

from benchmarks.measurement import Measurement, build_worst_ratio
from mosaic.corpus import LAPTOP, read_files
from mosaic.corpus.limits import MB

# Runs in a subprocess with a 1 GB memory limit.
LOAD_SCRIPT = """
import resource, sys, time
from mosaic.corpus import load_corpus
from mosaic.errors import MosaicError
resource.setrlimit(resource.RLIMIT_DATA, (10**9, 10**9))
start, outcome = time.perf_counter(), "read"
try:
    load_corpus(sys.argv[1])
except MosaicError as error:
    outcome = error
print(time.perf_counter() - start, outcome)
"""


def run_benchmarks(corpora: Path) -> Iterator[Measurement]:
    manchester = corpora / "Manchester.zip"
    cases = {
        "Anne": time_reading_and_parsing(read_chat_files(manchester, "/Anne/"), 5),
        "Eve": time_reading_and_parsing(read_chat_files(corpora / "Brown-2019-Eve.zip"), 5),
        "Lyon": time_reading_and_parsing(read_chat_files(corpora / "Lyon-French.zip"), 3),
    }
    yield build_worst_ratio("Reading / pylangacq's parsing alone", cases, 1.5)
    durations = {}
    with tempfile.TemporaryDirectory() as directory:
        path = Path(directory, "excess.zip")
        for case_name, expected_message, contents in generate_oversized_zips():
            path.write_bytes(contents)
            durations[case_name] = time_rejection(path, expected_message)
    slowest = max(durations, key=durations.__getitem__)
    yield Measurement(
        f"The slowest of {len(durations)} refusals", durations[slowest], "s", 2, slowest
    )


def read_chat_files(path: Path, path_substring: str = "") -> list[tuple[str, bytes]]:
    with ZipFile(path) as archive:
        names = [
            name for name in archive.namelist() if name.endswith(".cha") and path_substring in name
        ]
        return [(name, archive.read(name)) for name in names]


def time_reading_and_parsing(files: list[tuple[str, bytes]], round_count: int) -> list[float]:
    """Return the minimum single-core CPU seconds of MOSAIC, then of pylangacq, on `files`."""

    def parse_files() -> None:
        with warnings.catch_warnings(action="ignore"):
            for _, data in files:
                CHAT.from_strs([data.decode()], strict=False, parallel=False).utterances()

    durations = [
        (measure_cpu_seconds(lambda: read_files(files, name="")), measure_cpu_seconds(parse_files))
        for _ in range(round_count)
    ]
    return list(map(min, zip(*durations, strict=True)))


def measure_cpu_seconds(task: Callable[[], object]) -> float:
    start = time.process_time()
    task()
    return time.process_time() - start


def time_rejection(path: Path, expected_message: str) -> float:
    """Return the seconds until loading `path` fails with `expected_message`. Requires Linux."""
    command = [sys.executable, "-c", LOAD_SCRIPT, str(path)]
    seconds, outcome = subprocess.check_output(command, text=True).split(maxsplit=1)
    if expected_message not in outcome:
        raise RuntimeError(f"Expected {expected_message!r}, but got {outcome!r}")
    return float(seconds)


def generate_oversized_zips() -> Iterator[tuple[str, str, bytes]]:
    """Yield a case name, an expected error substring and a zip for each local limit."""
    max_upload_bytes = LAPTOP.upload_mb * MB
    yield "a file too large", "larger than", build_zip([b"a" * (max_upload_bytes + 1)])
    yield "a zip bomb", "unpacks to", build_zip(repeat(b"a" * 10 * MB, LAPTOP.unpacked_mb // 5))
    yield "too many files", "files.", build_zip(repeat(b"", 3 * LAPTOP.files))
    true_size, false_size = ((size).to_bytes(4, "little") for size in (10 * max_upload_bytes, 50))
    understated = build_zip([bytes(10 * max_upload_bytes)]).replace(true_size, false_size)
    yield "a zip that understates its size", "damaged", understated
    nested = build_zip([b"*MOT:\thello ."])
    for _ in range(LAPTOP.nesting):
        nested = build_zip([nested], ".zip")
    yield "zips nested too deep", "nested deeper", nested
    yield (
        "an endless utterance",
        "longer than",
        build_zip([b"*MOT:\t" + b"go " * (max_upload_bytes // 4)]),
    )
    yield (
        "endless lines",
        "utterances in all",
        build_zip([b"a\n" * (max_upload_bytes // 2)], ".txt"),
    )
    yield "blank lines", "lines in one file", build_zip([b"@Begin\n" + b" \n" * 70 * MB])
    yield "too many words", "words in all", build_zip([(b"go " * 99 + b"\n") * 400_000], ".txt")
    row = b"MOT,Mother," + b"go " * 9 + b"on," + b"v " * 9 + b"prep\n"
    table = b"speaker_code,speaker_role,gloss,part_of_speech\n" + row * (LAPTOP.words // 8)
    yield "a table of too many words", "words in all", build_zip([table], ".csv")
    tagged = "*MOT:\tit goes „ there\n%mor:\tpron|it verb|go adv|there\n"
    recordings = repeat(tagged.encode() * 2_000, LAPTOP.utterances // 2_000 + 1)
    yield "too many utterances", "utterances in all", build_zip(recordings)


def build_zip(contents: Iterable[bytes], suffix: str = ".cha") -> bytes:
    buffer = io.BytesIO()
    with ZipFile(buffer, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        for index, data in enumerate(contents):
            archive.writestr(f"{index}{suffix}", data)
    return buffer.getvalue()
