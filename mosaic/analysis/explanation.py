"""The category and the derivation of one utterance. `explanation_text` has the sentences."""

import re
from contextlib import suppress
from dataclasses import dataclass, field

import pandas as pd

from mosaic.analysis import explanation_text
from mosaic.analysis.explanation_text import Derivation, PathStep
from mosaic.analysis.provenance import Provenance
from mosaic.coding.word_classes import PLACEHOLDER_CLASSES
from mosaic.corpus import tokenize_text
from mosaic.corpus.tokenizer import strip_vocative
from mosaic.errors import InvalidValueError, MosaicError, NotSavedError
from mosaic.model import Setting
from mosaic.model.derivations import BY_JOIN, BY_ROTE
from mosaic.model.trained import LearningEvent
from mosaic.results import HasResults, Results, get_results

MAX_WORD_COUNT = 50
_MAX_PREFIX_LENGTH = 4
_STAND_IN = re.compile("|".join(map(re.escape, PLACEHOLDER_CLASSES)))


@dataclass
class Explanation:
    """The result of `explain`."""

    utterance: str
    setting: Setting
    """The setting that was used. Under a random rule it has one seed."""
    category: str | None = None
    """None if the utterance cannot be coded."""
    reason: str = ""
    answered: bool = True
    """False if saved results lack the model's derivations of the utterance."""
    route: str | None = None
    """`rote` or `generated`; None if the model cannot say it at this setting."""
    is_known: bool = False
    """Whether the model has learned it, though it may not say it."""
    path: list[PathStep] = field(default_factory=list)
    story: list[str] = field(default_factory=list)
    limits: list[str] = field(default_factory=list)
    """Sentences on the values of the two swept parameters at which the model says it."""
    lessons: list[LearningEvent] = field(default_factory=list)
    strength: float | None = None
    """The highest strictness at which the model says it; may be infinite."""
    least_exposure: int | None = None
    """The amount or pass at which it first appears. Saved results give a grid value."""
    child: str = ""
    """A sentence on how often the child said it."""
    opening: Explanation | None = None
    """The explanation of its longest saved prefix, if `answered` is False."""

    def tabulate_learning_events(self, results: Results) -> pd.DataFrame:
        """Return a row for each learning event, with the provenance of `results`."""
        unit = "pass" if self.setting.rule.in_passes else "utterance"
        rows = [
            (event.ngram, f"{unit} {event.exposure:,}", event.source_utterance)
            for event in self.lessons
        ]
        table = pd.DataFrame(rows, columns=["piece", "learned at", "from the input"])
        return (
            Provenance.from_results(results, self.setting)
            .with_options(utterance=self.utterance)
            .attach_to(table)
        )


def explain(
    results: Results | HasResults, text: str, setting: Setting | None = None
) -> Explanation:
    """Say how the model comes by an utterance or why it cannot, and whether the child said it.

    Args:
        results: A `Study`, or one child of saved results. Those can answer only for a few
            words, so a longer utterance gets the explanation of its opening.
        text: The utterance, as anyone would type it.
        setting: The model's setting; by default, the paper's.

    Returns:
        An `Explanation`, with the utterance's category, its route and its story.

    >>> import mosaic
    >>> explain(mosaic.open_results(mosaic.MANCHESTER)["Anne"], "her does").story
    ['It comes from the link from “her” to “that”, whose overlap is 88.']
    """
    results = get_results(results)
    normalized = _tokenize_with_stand_ins(text)
    if not 0 < len(normalized.split()) <= MAX_WORD_COUNT:
        raise InvalidValueError(f"give an utterance of 1 to {MAX_WORD_COUNT} words")
    words = results.utterance_source
    without_vocative = (
        normalized
        if _STAND_IN.search(text)
        else strip_vocative(text, normalized, results.vocabulary.names)
    )
    utterance = words.join_compounds(without_vocative)
    explanation = Explanation(utterance, words.resolve_setting(setting or Setting.of()))
    _add_category(explanation, results, text)
    if without_vocative != normalized:
        explanation.reason = f"{explanation_text.VOCATIVE_NOTE} {explanation.reason}"
    if utterance != without_vocative:
        explanation.reason = f"The transcripts write it as “{utterance}”. {explanation.reason}"
    if usage := words.get_child_usage(utterance):
        explanation.child = explanation_text.describe_child_usage(usage, results)
    try:
        _add_model_derivation(explanation, results)
    except NotSavedError as error:
        explanation.answered = False
        explanation.story = [str(error)]
        explanation.opening = _explain_longest_prefix(results, utterance, setting)
    return explanation


def _tokenize_with_stand_ins(text: str) -> str:
    """Tokenize `text`, preserving class placeholders such as "(noun)"."""
    if not _STAND_IN.search(text):
        return tokenize_text(text)
    words = (word if _STAND_IN.match(word) else tokenize_text(word) for word in text.split())
    return " ".join(filter(None, words))


def _explain_longest_prefix(
    results: Results, utterance: str, setting: Setting | None
) -> Explanation | None:
    """Explain the longest proper prefix of `utterance` that `results` has saved, if any."""
    *words, _ = utterance.split()
    if not words:
        return None
    opening = explain(results, " ".join(words[:_MAX_PREFIX_LENGTH]), setting)
    return opening if opening.answered else opening.opening


def _add_category(explanation: Explanation, results: Results, text: str) -> None:
    """Set the category and its reason. `text` is the utterance as it was typed."""
    try:
        results.check_codable()
    except MosaicError as error:
        explanation.reason = f"{error}."
        return
    if text.rstrip().endswith("…"):  # saved results mark a truncated utterance in this way
        explanation.reason = explanation_text.PREFIX_ONLY_NOTE
        return
    explanation.category = results.scheme.code_utterance(explanation.utterance)
    explanation.reason = results.scheme.explain_category(explanation.utterance)
    if _STAND_IN.search(text):
        explanation.reason = f"{explanation_text.STAND_IN_NOTE} {explanation.reason}"


def _add_model_derivation(explanation: Explanation, results: Results) -> None:
    """Set the model's fields of `explanation`; raises `NotSavedError` if they are not saved."""
    utterance = explanation.utterance
    setting = explanation.setting
    [strictness], _ = results.get_positions(setting)
    derivations = results.utterance_source.find_derivations([utterance], setting)
    best_rows = derivations.select_best(strictness) if len(derivations.mechanism) else None
    explanation.lessons = results.utterance_source.get_learning_events(
        utterance, best_rows, setting
    )
    if best_rows is None:
        _add_absence(explanation, results)
    else:
        derivation = Derivation.from_first_row(
            best_rows, utterance, strictness, explanation.lessons
        )
        _add_route(explanation, derivation)
        explanation.strength = float(derivations.upper_bound.max())
        grid_positions, _ = results.get_positions(setting, [setting.rule.strictness.key])
        explanation.limits = explanation_text.describe_strictness_range(
            derivations, setting, grid_positions
        )
    with suppress(NotSavedError):
        _add_first_appearance(explanation, results, strictness)


def _add_absence(explanation: Explanation, results: Results) -> None:
    """Set the sentences for an utterance that has no derivation at any strictness."""
    utterance = explanation.utterance
    lessons = explanation.lessons
    input_utterances = None
    with suppress(NotSavedError):
        input_utterances = results.utterance_source.get_input_utterances(explanation.setting)
    explanation.is_known = bool(lessons) and lessons[-1].ngram == utterance
    explanation.story = list(
        explanation_text.describe_absence(utterance, explanation.setting, lessons, input_utterances)
    )


def _add_route(explanation: Explanation, derivation: Derivation) -> None:
    """Set the route, the sentences and the path from the best `derivation`."""
    if derivation.is_open:
        explanation.route = "rote" if derivation.how == BY_ROTE else "generated"
    explanation.is_known = derivation.how in (BY_ROTE, BY_JOIN)
    explanation.story = list(explanation_text.describe_derivation(derivation, explanation.setting))
    explanation.path = explanation_text.build_path(derivation, explanation.setting)


def _add_first_appearance(explanation: Explanation, results: Results, strictness: float) -> None:
    """Set the lowest exposure at which the model says the utterance at `strictness`."""
    utterance = explanation.utterance
    setting = explanation.setting
    parameter = setting.rule.exposure
    _, exposures = results.get_positions(setting, [parameter.key])
    derivations = results.utterance_source.find_derivations([utterance], setting, [parameter.key])
    active_rows = derivations.select_rows(derivations.is_valid_at(strictness)).select_best(
        strictness
    )
    if not len(active_rows.exposure_index):
        return
    first_index = active_rows.exposure_index[0]
    exposure = exposures[first_index]
    exposure_label = parameter.stops[first_index]
    # Transcripts can locate the onset between two grid values.
    previous_exposure = exposures[first_index - 1] if first_index else 0
    if exact_onset := results.utterance_source.find_first_production(
        utterance, setting, previous_exposure, exposure
    ):
        exposure, active_rows = exact_onset
        exposure_label = f"{exposure:,}"
    explanation.least_exposure = parameter.get_value_at(exposure)
    is_rote_now = explanation.route == "rote"
    sentence = explanation_text.describe_first_appearance(
        setting, exposure_label, active_rows.mechanism[0], is_rote_now
    )
    explanation.limits.append(sentence)
