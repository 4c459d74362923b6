"""The coding check: words that are probably miscoded, each with the option that recodes it."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import pandas as pd

from mosaic.analysis.provenance import Provenance
from mosaic.coding import english
from mosaic.coding.scheme import OUT_OF_SCOPE
from mosaic.coding.tables import read_auxiliaries, read_class_overrides, read_shipped_uses
from mosaic.coding.vocabulary import NOT_A_VERB, VerbEntry, Vocabulary, build_verb_entries
from mosaic.corpus import Line
from mosaic.corpus.language import ENGLISH
from mosaic.formatting import format_count
from mosaic.results.study import Study, require_study

MISTAGGED = "tags disagree"
NICKNAME = "nickname"
DROPPED_VERB = "dropped verb"
MAX_WARNING_COUNT = 12
MIN_RECODED_COUNT = 3
"""A warning is listed only if its option recodes at least this many of the utterance types."""
MIN_RECODED_PROPORTION = 0.005
"""The same minimum, as a proportion of the child's in-scope utterance types."""
MIN_SHIPPED_TOKEN_COUNT = 10
MIN_VOCATIVE_COUNT = 5
MIN_VERB_PERCENTAGE = 30
_FINAL_VOCATIVE = re.compile(r"[,‡„] ?([A-ZÀ-Þ]\w+) ?[.?!]")


class CodingWarning(NamedTuple):
    """Words that may be miscoded. Adding `value` to the choice `option` recodes them."""

    kind: str
    words: tuple[str, ...]
    finding: str
    option: str
    value: str
    corrected_vocabulary: Vocabulary


class CheckRow(NamedTuple):
    """A row of `check`. The fields are its columns."""

    kind: str
    finding: str
    changed: int
    more_errors: int
    option: str
    value: str


def check(study: Study) -> pd.DataFrame:
    """List the possible miscodings that most affect a child's results. Review each before use.

    Args:
        study: A `Study`. Saved results lack the transcripts that this needs.

    Returns:
        A row for each warning, by descending effect. Setting the choice `option` to `value` would
        recode `changed` of the child's utterance types, and add `more_errors` to the errors.
    """
    require_study(study).results.check_codable()
    table = study.results.get_or_compute("check", lambda: _build_table(study))
    return Provenance.from_results(study).attach_to(table.copy())


def format_check_row(row: Mapping[Any, Any]) -> str:
    """Return the finding and the effect of a `row` of `check`, as sentences."""
    recoded = format_count(int(row["changed"]), "child utterance")
    error_change = int(row["more_errors"])
    if error_change > 0:
        effect = f"adds {format_count(error_change, 'error')}"
    elif error_change < 0:
        effect = f"removes {format_count(-error_change, 'error')}"
    else:
        effect = "leaves the number of errors unchanged"
    return f"{row['finding']} The suggested option recodes {recoded}, and {effect}."


def _build_table(study: Study) -> pd.DataFrame:
    speech = study.speech
    categories = dict(
        speech.code_line(line, apply_corrections=False) for line in speech.iter_included_lines()
    )
    utterances_by_word: dict[str, list[str]] = {}
    for utterance in categories:
        for word in set(utterance.split()):
            utterances_by_word.setdefault(word, []).append(utterance)
    type_counts = Counter({word: len(texts) for word, texts in utterances_by_word.items()})
    words = [word for word, count in type_counts.most_common() if count >= MIN_RECODED_COUNT]
    min_recoded = max(MIN_RECODED_COUNT, MIN_RECODED_PROPORTION * len(speech.get_categories()))

    rows = []
    for warning in _iter_warnings(study, words):
        affected = {*utterances_by_word.get(word, ()) for word in warning.words}
        row = _measure_effect(study, warning, {text: categories[text] for text in affected})
        if row.changed >= min_recoded:
            rows.append(row)
    rows.sort(key=lambda row: (-abs(row.more_errors), -row.changed, row.finding))
    return pd.DataFrame(rows[:MAX_WARNING_COUNT], columns=list(CheckRow._fields))


def _iter_warnings(study: Study, words: list[str]) -> Iterator[CodingWarning]:
    """Yield the warnings about `words`, at most one for any word, except for overridden words."""
    overridden = _get_overridden_words(study)
    candidates = [word for word in words if word not in overridden]
    seen_words: set[str] = set()
    for find_warnings in _find_mistagged_forms, _find_nicknames, _find_dropped_verbs:
        for warning in find_warnings(study, candidates):
            if seen_words.isdisjoint(warning.words):
                seen_words.update(warning.words)
                yield warning


def _measure_effect(
    study: Study, warning: CodingWarning, categories: Mapping[str, str]
) -> CheckRow:
    """Recode the utterances in `categories` as `warning` suggests, and count the changes."""

    def is_error(category: str) -> bool:
        return category != OUT_OF_SCOPE and study.scheme.categories[category].error

    scheme = type(study.scheme)(warning.corrected_vocabulary)
    pairs = [(before, scheme.code_utterance(text)) for text, before in categories.items()]
    recoded_count = sum(before != after for before, after in pairs)
    error_change = sum(is_error(after) - is_error(before) for before, after in pairs)
    return CheckRow(
        warning.kind, warning.finding, recoded_count, error_change, warning.option, warning.value
    )


def _find_mistagged_forms(study: Study, words: list[str]) -> Iterator[CodingWarning]:
    """Warn of each of `words` that the corpus's tags and the shipped table class differently."""
    vocabulary = study.scheme.vocabulary
    language = study.about.language
    if not study.about.own_tags:
        return
    table = build_verb_entries(language, read_shipped_uses(language), vocabulary.verb_share)
    for word in words:
        shipped = table.get(word)
        tagged = vocabulary.entries.get(word)
        if not shipped or shipped.uses < MIN_SHIPPED_TOKEN_COUNT:
            continue
        # If both often tag it as a verb, they only straddle `verb_share`, which is no mistagging.
        is_often_verb = tagged and min(tagged.share, shipped.share) >= MIN_VERB_PERCENTAGE
        classes = {_get_form_class(tagged), _get_form_class(shipped)}
        if len(classes) == 1 or (is_often_verb and NOT_A_VERB in classes):
            continue
        finding = (
            f"By this corpus's tags “{word}” is {_describe_class(tagged, language)}, "
            f"but in the shipped table it is {_describe_class(shipped, language)}."
        )
        forms = _get_pooled_forms(word, language)
        corrected = _replace_entries(vocabulary, [table[form] for form in forms if form in table])
        if language == ENGLISH:
            option = "add-verbs" if shipped.counts else "remove-verbs"
            value = ",".join(forms)
        else:
            option = "class-forms"
            value = f"{word}={_get_form_class(shipped)}"
        yield CodingWarning(MISTAGGED, forms, finding, option, value, corrected)


def _find_nicknames(study: Study, words: list[str]) -> Iterator[CodingWarning]:
    """Warn of each name in `words` that resembles the child's, or is a vocative of no speaker."""
    vocabulary = study.scheme.vocabulary
    child = study.child
    if not vocabulary.subjects:
        return
    child_name = (study.about.choices.child_name or child.first_name).lower()
    speaker_names = {person.name.lower() for person in child.labels}
    excluded = speaker_names.union(
        vocabulary.subjects, english.KINSHIP_TERMS, english.NOT_THIRD_SINGULAR
    )
    adult_vocatives = _count_vocatives(child.iter_input_lines("all") if child.adults else [])
    child_vocatives = _count_vocatives(child.iter_child_lines())
    min_vocative_count = max(MIN_VOCATIVE_COUNT, adult_vocatives[child_name] / 10)
    for word in words:
        if word not in child.proper_nouns or "'" in word or word in excluded:
            continue
        if child_vocatives[word] > adult_vocatives[word]:  # the child addresses someone else by it
            continue
        if child_name and (word[:3] == child_name[:3] or word in child_name):
            evidence = "It is like the child's name"
        elif adult_vocatives[word] >= min_vocative_count:
            evidence = f"The adults call someone that {format_count(adult_vocatives[word], 'time')}"
        else:
            continue
        finding = (
            f"“{word.capitalize()}” may be the child's nickname. {evidence}, but it is no subject."
        )
        forms = word, f"{word}'s"
        corrected = replace(vocabulary, subjects=vocabulary.subjects + forms)
        yield CodingWarning(NICKNAME, forms, finding, "add-subjects", ",".join(forms), corrected)


def _count_vocatives(recordings: Iterable[Iterable[Line]]) -> Counter[str]:
    """Count each name's utterance-final uses as a vocative, as in "come here, Annie"."""
    speech = "\n".join(line.raw for lines in recordings for line in lines)
    return Counter(name.lower() for name in _FINAL_VOCATIVE.findall(speech))


def _find_dropped_verbs(study: Study, words: list[str]) -> Iterator[CodingWarning]:
    """Warn of each of `words` whose verb tags reach `MIN_VERB_PERCENTAGE` but not `verb_share`."""
    vocabulary = study.scheme.vocabulary
    for word in words:
        entry = vocabulary.entries.get(word)
        if entry and not entry.counts and entry.share >= MIN_VERB_PERCENTAGE:
            forms = _get_pooled_forms(word, study.about.language)
            entries = (vocabulary.entries[form] for form in forms if form in vocabulary.entries)
            corrected = _replace_entries(vocabulary, [e._replace(counts=True) for e in entries])
            finding = vocabulary.explain_non_verb(word)
            value = ",".join(forms)
            yield CodingWarning(DROPPED_VERB, forms, finding, "add-verbs", value, corrected)


def _get_overridden_words(study: Study) -> set[str]:
    """Return the words whose coding is fixed by the choices of `study` or by a shipped list."""
    choices = study.about.choices
    language = study.about.language
    classed = (pair.partition("=")[0] for pair in choices.class_forms)
    chosen = {*choices.add_verbs, *choices.remove_verbs, *choices.remove_subjects, *classed}
    return {*chosen, *read_class_overrides(language), *read_auxiliaries(language), "let's"}


def _get_pooled_forms(word: str, language: str) -> tuple[str, ...]:
    return tuple(sorted(english.get_present_forms(word))) if language == ENGLISH else (word,)


def _replace_entries(vocabulary: Vocabulary, entries: list[VerbEntry]) -> Vocabulary:
    replacements = {entry.word: entry for entry in entries}
    return replace(vocabulary, entries={**vocabulary.entries, **replacements})


def _get_form_class(entry: VerbEntry | None) -> str:
    return entry.finiteness if entry and entry.counts else NOT_A_VERB


def _describe_class(entry: VerbEntry | None, language: str) -> str:
    if _get_form_class(entry) == NOT_A_VERB:
        return "not a verb"
    return "a verb" if language == ENGLISH else _get_form_class(entry)
