"""The coder's recall of the omissions that the Manchester transcribers marked."""

import re
from collections import Counter
from collections.abc import Iterable

import pandas as pd

from mosaic.coding.english import ADVERBS
from mosaic.coding.scheme import OUT_OF_SCOPE
from mosaic.corpus import Line, tokenize_tier
from mosaic.results.study import Study

# "it go [* &=0es]", "he [* &=0is] going", "he &=0has got it"
OMISSION_MARK = re.compile(
    r"(\[\* )?&=0(e?s|is|am|are|was|were|has|have|had|do|does|did|will|would)\b"
)
MARK_AFTER_FIRST_VERB = "In scope, but the mark is past the first verb"


def count_outcomes(studies: Iterable[Study]) -> Counter[str]:
    """Count the utterance tokens that have an omission mark, by how they are coded."""
    counts: Counter[str] = Counter()
    for study in studies:
        for line in study.speech.iter_lines("whole"):
            if mark := OMISSION_MARK.search(line.raw):
                counts[_classify_outcome(study, line, tokenize_tier(line.raw[: mark.start()]))] += 1
    return counts


def _classify_outcome(study: Study, line: Line, prefix: str) -> str:
    """Return the category of `line`, or why it is missed. `prefix` is the text before the mark."""
    utterance, category = study.speech.code_line(line)
    vocabulary = study.vocabulary
    subject, *other_words = utterance.split()
    skipped_words = {*ADVERBS, "not"}
    indices = (index for index, word in enumerate(other_words) if word not in skipped_words)
    verb_index = next(indices, len(other_words))
    if category != OUT_OF_SCOPE:
        vocative_length = line.words.count(" ") - utterance.count(" ")
        is_early_mark = len(prefix.split()) <= vocative_length + verb_index + 2
        return category if is_early_mark else MARK_AFTER_FIRST_VERB
    if subject not in vocabulary.subjects:
        return "Out of scope: it starts with none of the subjects"
    entry = vocabulary.entries.get("".join(other_words[verb_index : verb_index + 1]))
    if entry and entry.counts:
        return "Out of scope: it is marked as an imitation, or may be a request"
    if entry and entry.share >= 10:
        return "Out of scope: the next word is a verb in 10% to 90% of its uses"
    return "Out of scope: no verb follows the subject, mostly a dropped copula"


def build_tables(studies: Iterable[Study]) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return the table of recall, and the table of outcome counts."""
    counts = count_outcomes(studies)
    first_verb_count = sum(count for name, count in counts.items() if name.islower())
    strict_count = counts["optional-infinitive"]
    rows = [
        ("Marked at the subject or first verb", first_verb_count),
        ("Marked anywhere in the utterance", first_verb_count + counts[MARK_AFTER_FIRST_VERB]),
    ]
    recall = pd.DataFrame(
        [
            (
                name,
                total,
                f"{(strict_count + counts['ambiguous']) / total:.1%}",
                f"{strict_count / total:.1%}",
            )
            for name, total in rows
        ],
        columns=["In scope", "Utterances", "Recall", "Without `ambiguous`"],
    )
    return recall, pd.DataFrame(counts.most_common(), columns=["Outcome", "Marked utterances"])


def build_omissions_table(studies: Iterable[Study]) -> pd.DataFrame:
    """Return how the `omissions` scheme codes the same marked utterances."""
    counts: Counter[str] = Counter()
    for study in studies:
        speech = study.under("omissions").speech
        for line in speech.iter_lines("whole"):
            if OMISSION_MARK.search(line.raw):
                _, category = speech.code_line(line)
                counts[category if category == OUT_OF_SCOPE else category.split("-")[1]] += 1
    rows = [(name, count, f"{count / counts.total():.1%}") for name, count in counts.most_common()]
    return pd.DataFrame(rows, columns=["Coded as", "Marked utterances", "Share"])
