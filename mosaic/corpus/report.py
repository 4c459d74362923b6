"""Tables that summarize a loaded corpus."""

from collections import Counter

from pandas import DataFrame

from mosaic.corpus.ages import format_age
from mosaic.corpus.children import Child, Corpus
from mosaic.corpus.language import ENGLISH
from mosaic.corpus.recording import Recording
from mosaic.corpus.speakers import CHILD
from mosaic.corpus.tokenizer import EXCLUDED, FOREIGN, NO_WORDS, UNINTELLIGIBLE


def build_children_table(corpus: Corpus) -> DataFrame:
    """Return a row for each child in `corpus`, with the default input speaker."""
    rows = []
    for child in corpus.children.values():
        ages = [recording.age for recording in child.recordings if recording.age is not None]
        input_labels = child.resolve_speaker_labels() if child.adults else []
        rows.append(
            {
                "Child": child.name,
                "Recordings": len(child.recordings),
                "First age": _format_optional_age(min(ages, default=None)),
                "Last age": _format_optional_age(max(ages, default=None)),
                "Input speaker": child.resolve_speaker() if child.adults else "no adult speech",
                "Input utterances": sum(child.utterance_counts[label] for label in input_labels),
                "Child utterances": child.utterance_counts[CHILD],
            }
        )
    return DataFrame(rows)


def build_recordings_table(child: Child, speaker: str | None = None) -> DataFrame:
    """Return a row for each recording of `child` in training order, with `speaker` as the input."""
    return DataFrame(
        {
            "Recording": [recording.name for recording in child.recordings],
            "Age": [_format_optional_age(recording.age) for recording in child.recordings],
            "Input utterances": list(map(len, child.input_speech(speaker))) if child.adults else 0,
            "Child utterances": list(map(len, child.get_child_speech())),
            "Dropped": [recording.columns.words.count("") for recording in child.recordings],
        }
    )


def speakers_table(child: Child) -> DataFrame:
    """Return each speaker's counts of kept and dropped utterances, with `child` first."""
    lines = [*recording.lines for recording in child.recordings]
    counts = Counter(
        (line.speaker, "kept" if line.words else line.get_drop_reason(child.language))
        for line in lines
    )
    repeated_counts = Counter(line.speaker for line in lines if line.words and line.is_repeated)

    def get_sort_key(speaker: str) -> tuple[bool, int, str]:
        return speaker != CHILD, -counts[speaker, "kept"], speaker

    speakers = sorted({speaker for speaker, _ in counts}, key=get_sort_key)
    table = {"Speaker": speakers, "Kept": [counts[speaker, "kept"] for speaker in speakers]}
    table["Of those, imitations and routines"] = [repeated_counts[speaker] for speaker in speakers]
    for reason in (UNINTELLIGIBLE, EXCLUDED, NO_WORDS, FOREIGN):
        table[f"Dropped: {reason}"] = [counts[speaker, reason] for speaker in speakers]
    return DataFrame(table)


def build_skipped_table(corpus: Corpus) -> DataFrame:
    return DataFrame(corpus.skipped, columns=["File", "Cause"])


def build_preview_table(recording: Recording, language: str = ENGLISH) -> DataFrame:
    """Return each line of `recording` as transcribed, with its words or its drop reason."""
    return DataFrame(
        [
            (line.speaker, line.raw, line.words or f"(dropped: {line.get_drop_reason(language)})")
            for line in recording.lines
        ],
        columns=["Speaker", "Transcribed", "Words"],
    )


def _format_optional_age(months: float | None) -> str:
    return "" if months is None else format_age(months)
