"""Load transcripts as recordings of tokenized utterances, independently of the model.

An utterance is a string of lower-case words joined by single spaces.
"""

from mosaic.corpus.ages import format_age
from mosaic.corpus.children import Child, Corpus
from mosaic.corpus.csv_reader import read_table
from mosaic.corpus.decoding import decode_text
from mosaic.corpus.file_inventory import SkippedFile
from mosaic.corpus.limits import HOSTED, LAPTOP, Limits
from mosaic.corpus.loader import load_corpus, read_files
from mosaic.corpus.recording import Recording
from mosaic.corpus.speakers import ALL_ADULTS, CHILD
from mosaic.corpus.tokenizer import tokenize_text, tokenize_tier
from mosaic.corpus.transcript import Line

__all__ = [
    "ALL_ADULTS",
    "CHILD",
    "HOSTED",
    "LAPTOP",
    "Child",
    "Corpus",
    "Limits",
    "Line",
    "Recording",
    "SkippedFile",
    "decode_text",
    "format_age",
    "load_corpus",
    "read_files",
    "read_table",
    "tokenize_text",
    "tokenize_tier",
]
