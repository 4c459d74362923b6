"""Detect a file's character encoding and decode it."""

from charset_normalizer import from_bytes

from mosaic.errors import ReadError

ENCODINGS = ["ascii", "utf_8", "utf_16", "cp1252", "mac_roman"]
# With the library's defaults, CHAT's markup scores as noise, and its short samples miss most
# accented letters. It then detects some UTF-8 transcripts as Mac Roman.
_MAX_NOISE_RATIO = 0.5
_SAMPLE_BYTES = 16_384
_PARQUET_SIGNATURE = b"PAR1"


def decode_text(data: bytes, name: str = "The file") -> str:
    """Return `data`, the contents of the file `name`, as text with normalized newlines."""
    match = from_bytes(
        data, steps=1, chunk_size=_SAMPLE_BYTES, threshold=_MAX_NOISE_RATIO, cp_isolation=ENCODINGS
    ).best()
    if match is not None and "\0" not in str(match):
        return str(match).replace("\r\n", "\n").replace("\r", "\n")
    if data.startswith(_PARQUET_SIGNATURE):
        raise ReadError(f"{name}: a Parquet table, which MOSAIC does not read; export it as CSV.")
    raise ReadError(f"{name}: not readable as text. Save it as UTF-8 text.")
