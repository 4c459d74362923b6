"""One node's contexts and links, and the order in which a network's nodes are learned."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd

from mosaic.analysis.provenance import Provenance
from mosaic.corpus import tokenize_text
from mosaic.corpus.tokenizer import is_question
from mosaic.errors import InvalidValueError
from mosaic.model import Input, Setting
from mosaic.model.derivations import BY_DEFAULT, BY_ROTE
from mosaic.results import HasResults, Results, get_results
from mosaic.results.utterance_source import NodeContext

INPUT_REPETITION_COUNT = 5
MAX_TYPED_WORD_COUNT = 40


@dataclass(frozen=True)
class Neighbourhood:
    """The result of `neighbourhood`."""

    phrase: str
    context: NodeContext
    """The adjacent words, by side. Saved results have only verbs; older files may have none."""
    overlaps: pd.DataFrame
    """`partner, overlap, linked`, by descending overlap. Empty under a rule with no links."""
    pieces: pd.DataFrame
    """Under a rule with no links, `utterance, kind` for the output that starts with `phrase`."""
    get_context: Callable[[str], NodeContext]

    def shared_with(self, partner: str) -> dict[str, list[str]]:
        """Return the context words that `phrase` shares with `partner`, sorted, by side."""
        partner_context = self.get_context(partner)
        return {
            side: sorted(words & partner_context.get(side, set()))
            for side, words in self.context.items()
        }


def neighbourhood(
    results: Results | HasResults, text: str, setting: Setting | None = None
) -> Neighbourhood | None:
    """Return the contexts and links of one word or phrase in the model's network.

    Args:
        results: A `Study`, or one child of saved results, which cover only the subjects.
        text: The word or phrase.
        setting: The model's setting; by default, the paper's.

    Returns:
        A `Neighbourhood`, or None if the model has not learned the phrase at this setting.

    Raises:
        NotSavedError: If `results` are saved results that omit the phrase.
    """
    results = get_results(results)
    setting = results.utterance_source.resolve_setting(setting or Setting.of())
    phrase = tokenize_text(text)
    provenance = Provenance.from_results(results, setting).with_options(phrase=phrase)
    if not phrase:
        return None
    pieces = []
    if setting.rule.has_links:
        overlaps = results.utterance_source.get_overlaps(phrase, setting)
        if overlaps is None:
            return None
    else:
        overlaps = {}
        pieces = _list_pieces(results, phrase, setting)
        if not pieces:
            return None
    [strictness], _ = results.get_positions(setting)
    get_context = partial(results.utterance_source.get_context, setting=setting)
    return Neighbourhood(
        phrase=phrase,
        context=get_context(phrase),
        overlaps=provenance.attach_to(_build_overlaps_table(overlaps, strictness)),
        pieces=provenance.attach_to(pd.DataFrame(pieces, columns=["utterance", "kind"])),
        get_context=get_context,
    )


def _build_overlaps_table(overlaps: Mapping[str, float], strictness: float) -> pd.DataFrame:
    partners = sorted(overlaps, key=lambda partner: (-overlaps[partner], partner))
    rows = [(partner, overlaps[partner]) for partner in partners]
    table = pd.DataFrame(rows, columns=["partner", "overlap"])
    table["linked"] = table["overlap"].to_numpy(float) >= strictness
    return table


def _list_pieces(results: Results, phrase: str, setting: Setting) -> list[tuple[str, str]]:
    """Return `(utterance, kind)` for the output that starts with `phrase`, the shortest first.

    The utterances are as learned, before any defaulting.
    """
    utterances = results.utterance_source.list_utterances_with_prefix(phrase, setting)
    derivations = results.utterance_source.find_derivations(utterances, setting)
    derivations = derivations.select_rows(derivations.mechanism != BY_DEFAULT).select_best(np.inf)
    non_rote_kind = "join" if setting.rule.in_passes else "generated"
    kinds = np.where(derivations.mechanism == BY_ROTE, "ending", non_rote_kind).tolist()
    pieces = [
        (utterances[index], kind)
        for index, kind in zip(derivations.utterance_index, kinds, strict=True)
    ]
    return sorted(pieces, key=lambda piece: (piece[0].count(" "), piece))


def trace_network_growth(setting: Setting, text: str) -> pd.DataFrame:
    """Train a model on the lines of `text`, and return a row for each node that it learns.

    A rule that learns in passes gets the lines once per pass. Any other gets them
    `INPUT_REPETITION_COUNT` times.

    Returns:
        The node's words (`piece`), its `parent`, the exposure at which it was `learned`, and the
        input utterance that it was learned from (`heard`).
    """
    word_count = len(tokenize_text(text).split())
    if not 0 < word_count <= MAX_TYPED_WORD_COUNT:
        raise InvalidValueError(
            f"Type one sentence a line, with 1 to {MAX_TYPED_WORD_COUNT} words in all, "
            f"not {word_count}."
        )
    lines = [line for line in text.splitlines() if tokenize_text(line)]
    if not setting.includes_questions:
        lines = [line for line in lines if not is_question(line)]
    if not lines:
        raise InvalidValueError(
            "Questions are excluded from the input, and every line is a question. "
            "Type a statement, or include questions."
        )
    rule = setting.rule
    utterances = [tokenize_text(line) for line in lines]
    if not rule.in_passes:
        utterances *= INPUT_REPETITION_COUNT
    model_input = Input(utterances, utterances)
    model = rule.train(model_input, setting.seeds[0], **setting.get_retraining_values())
    rows = [
        (event.ngram, parent, event.exposure, event.source_utterance)
        for event, parent in model.iter_learning_events()
    ]
    return pd.DataFrame(rows, columns=["piece", "parent", "learned", "heard"])
