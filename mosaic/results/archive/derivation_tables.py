"""The stored form of a model's derivations: the tables `ways`, `overlaps` and `contexts`.

Derivations are run-length encoded over exposures. A link's overlap changes at nearly every
exposure, but many utterances share it, so overlaps have their own table.
"""

from bisect import bisect_left
from collections.abc import Container, Iterable, Mapping, Sequence

import numpy as np
import pandas as pd

from mosaic.arrays import Array, expand_ranges
from mosaic.model.derivations import BY_LINK, BY_SWAP, MECHANISMS, DerivationTable
from mosaic.model.trained import TrainedModel
from mosaic.results.utterance_source import UNNAMED_NODE_PREFIX

DERIVATION_COLUMNS = ["pair", "how", "first", "last", "above", "up_to", "word", "linked"]
_LINK_MECHANISMS = [BY_LINK, BY_SWAP]


def encode_derivations(
    derivations: DerivationTable,
    utterances: Sequence[str],
    extra_overlaps: Mapping[tuple[str, str], Array],
    exposures: Sequence[str],
    allow_list: Container[str],
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return the tables `ways` and `overlaps` for the `derivations` of `utterances`.

    `overlaps` has a column for each of `exposures`, and includes `extra_overlaps`. A node of
    several words, or a word outside `allow_list`, is replaced by a number.
    """
    node_names, word_indices, linked_indices = _factorize_nodes(derivations, allow_list)
    indexed = derivations._replace(word=word_indices, linked=linked_indices)
    return (
        _build_run_table(indexed, utterances, node_names),
        _build_overlap_table(indexed, node_names, extra_overlaps, exposures),
    )


def _factorize_nodes(
    derivations: DerivationTable, allow_list: Container[str]
) -> tuple[Array, Array, Array]:
    """Return the node names to save, and each row's `word` and `linked` as indices into them."""
    indices, unique_names = pd.factorize(np.concatenate([derivations.word, derivations.linked]))
    names = np.array(unique_names, object)
    redacted = np.flatnonzero([name != "" and name not in allow_list for name in names])
    names[redacted] = [f"{UNNAMED_NODE_PREFIX}{number}" for number in range(1, len(redacted) + 1)]
    word_indices, linked_indices = np.split(indices, 2)
    return names, word_indices, linked_indices


def _build_overlap_table(
    derivations: DerivationTable,
    node_names: Array,
    extra_overlaps: Mapping[tuple[str, str], Array],
    exposures: Sequence[str],
) -> pd.DataFrame:
    """Return a row for each link, with its overlap at each of `exposures`."""
    link_rows = derivations.select_rows(np.isin(derivations.mechanism, _LINK_MECHANISMS))
    link_keys, link_indices = np.unique(
        link_rows.word * len(node_names) + link_rows.linked, return_inverse=True
    )
    overlaps = np.zeros((len(link_keys), len(exposures)))
    overlaps[link_indices, link_rows.exposure_index] = link_rows.upper_bound
    word_indices, linked_indices = np.divmod(link_keys, max(len(node_names), 1))
    links = zip(node_names[word_indices], node_names[linked_indices], strict=True)
    overlaps_by_link = dict(zip(links, overlaps, strict=True)) | dict(extra_overlaps)
    rounded = _round_down(np.reshape(list(overlaps_by_link.values()), (-1, len(exposures))))
    table = pd.DataFrame(list(overlaps_by_link), columns=["word", "linked"])
    return table.join(pd.DataFrame(rounded, columns=list(exposures)))


def _build_run_table(
    derivations: DerivationTable, utterances: Sequence[str], node_names: Array
) -> pd.DataFrame:
    """Return a row for each run of consecutive exposures over which a derivation is unchanged."""
    is_link = np.isin(derivations.mechanism, _LINK_MECHANISMS)
    keys = np.array(
        [
            derivations.utterance_index,
            derivations.mechanism,
            _round_down(derivations.lower_bound),
            # A link's upper bound is its overlap, which is in the other table.
            np.where(is_link, np.inf, _round_down(derivations.upper_bound)),
            derivations.word,
            derivations.linked,
        ]
    )
    order = np.lexsort((derivations.exposure_index, *keys[::-1]))  # by each key, then by exposure
    keys, exposure_indices = keys[:, order], derivations.exposure_index[order]

    is_boundary = (keys[:, 1:] != keys[:, :-1]).any(axis=0) | (np.diff(exposure_indices) != 1)
    is_run_start = np.ones(len(exposure_indices), bool)
    is_run_start[1:] = is_boundary
    is_run_end = np.ones(len(exposure_indices), bool)
    is_run_end[:-1] = is_boundary

    utterance_index, mechanism, lower_bound, upper_bound, word, linked = keys[:, is_run_start]
    columns = {
        "pair": np.array(utterances, object)[utterance_index.astype(int)],
        "how": np.array(MECHANISMS, object)[mechanism.astype(int)],
        "first": exposure_indices[is_run_start],
        "last": exposure_indices[is_run_end],
        "above": np.where(np.isinf(lower_bound), np.nan, lower_bound),
        "up_to": np.where(np.isinf(upper_bound), np.nan, upper_bound),
        "word": node_names[word.astype(int)],
        "linked": node_names[linked.astype(int)],
    }
    return pd.DataFrame(columns)[DERIVATION_COLUMNS]


def build_contexts_table(
    model: TrainedModel, words: Iterable[str], verbs: Container[str], exposures: Sequence[float]
) -> pd.DataFrame:
    """Tabulate the `verbs` beside each of `words`, each with its first index in `exposures`."""
    rows = [
        (word, side, neighbour, bisect_left(exposures, onset))
        for word in words
        for side, onsets in model.get_context_onsets(word).items()
        for neighbour, onset in sorted(onsets.items())
        if neighbour in verbs and onset <= exposures[-1]
    ]
    return pd.DataFrame(rows, columns=["word", "side", "neighbour", "first"])


def decode_derivations(
    runs: pd.DataFrame,
    overlaps: pd.DataFrame,
    utterances: Sequence[str],
    exposure_indices: Sequence[int],
) -> DerivationTable:
    """Invert `encode_derivations`, for `utterances` at the consecutive `exposure_indices`."""
    first_index, last_index = exposure_indices[0], exposure_indices[-1]
    pair_indices, unique_pairs = runs["pair"].factorize()
    utterance_index = pd.Index(utterances).get_indexer(pd.Index(unique_pairs))[pair_indices]
    is_in_range = (runs["first"] <= last_index) & (runs["last"] >= first_index)
    runs = runs.assign(utterance_index=utterance_index)[(utterance_index >= 0) & is_in_range]
    links = overlaps[["word", "linked"]].reset_index(names="link_index")
    runs = runs.merge(links, how="left", on=["word", "linked"])

    # Expand each run to one row per exposure.
    run_starts = runs["first"].to_numpy().clip(first_index, last_index)
    run_ends = runs["last"].to_numpy().clip(first_index, last_index) + 1
    run_index, exposure_index = expand_ranges(run_starts, run_ends)
    rows = runs.iloc[run_index]

    mechanism = pd.Index(MECHANISMS).get_indexer(pd.Index(rows["how"]))
    upper_bound = rows["up_to"].fillna(np.inf).to_numpy(copy=True)
    is_link = np.isin(mechanism, _LINK_MECHANISMS)
    link_index = rows["link_index"].to_numpy()[is_link].astype(int)
    overlap_matrix = overlaps.drop(columns=["word", "linked"]).to_numpy()
    upper_bound[is_link] = overlap_matrix[link_index, exposure_index[is_link]]
    return DerivationTable.from_columns(
        rows["utterance_index"],
        exposure_index - first_index,
        mechanism,
        rows["above"].fillna(-np.inf),
        upper_bound,
        rows["word"],
        rows["linked"],
    )


def _round_down(values: Array) -> Array:
    """Round down to six decimals, so that no value crosses a grid value of the strictness."""
    rounded = values.round(6)
    return np.where(rounded > values, (rounded - 1e-6).round(6), rounded)
