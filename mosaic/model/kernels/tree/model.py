"""A trained tree model. Strictness is the link threshold, and exposure is the amount of input.

The network is grown once, on the whole input, and records each node's onset: the number of
utterances presented when it was created. The model at a smaller amount is the nodes known by then.

The compiled modules are imported lazily, because numba loads slowly and training does not use it.
"""

from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np

from mosaic.arrays import Array
from mosaic.model.automaton import Automaton
from mosaic.model.derivations import BY_LINK, BY_ROTE, DerivationTable
from mosaic.model.kernels.arrays import Tokens, compute_mean_lengths
from mosaic.model.kernels.tree.links import PartnerIndex
from mosaic.model.kernels.tree.nodes import NodeTable
from mosaic.model.kernels.tree.suffixes import EMPTY_SUFFIX, SuffixTable
from mosaic.model.network import ROOT, Network
from mosaic.model.rule import Input, Rule
from mosaic.model.trained import LearningEvent, SampledUtterance, TrainedModel, filter_context
lazy from mosaic.model.kernels.tree.link_search import LINK_FIELDS, OVERLAP, find_strongest_links
lazy from mosaic.model.kernels.tree.output import TreeOutput


class TreeModel(TrainedModel):
    def __init__(self, rule: Rule, heard: Input, seed: int) -> None:
        assert rule.learn
        self._utterances = heard.utterances
        self._nodes = NodeTable(Network.from_utterances(rule.learn, heard.utterances))
        self._suffixes = SuffixTable(self._nodes)
        self._partner_index = PartnerIndex(self._nodes, self._suffixes.partners)
        self._output_cache: WeakKeyDictionary[Automaton, TreeOutput] = WeakKeyDictionary()

    def compute_mlu(self, exposures: Sequence[float]) -> Array:
        return compute_mean_lengths(self._nodes.depths[1:], self._nodes.onsets[1:], exposures)

    def count_output(
        self, automaton: Automaton, strictness: Sequence[float], exposures: Sequence[float]
    ) -> Array:
        return self._get_output(automaton).count_utterances(strictness, exposures)

    def select_output(
        self, automaton: Automaton, strictness: float, exposure: float, sampling_rates: Array
    ) -> Iterator[SampledUtterance]:
        return self._get_output(automaton).select_utterances(strictness, exposure, sampling_rates)

    def find_derivations(
        self, utterances: Sequence[str], strictness: Sequence[float], exposures: Sequence[float]
    ) -> DerivationTable:
        nodes = self._nodes
        tokens = nodes.encode(utterances)
        onset_indices = np.searchsorted(exposures, nodes.onsets)
        prefix_nodes = nodes.match_prefixes(tokens)
        full_matches = prefix_nodes[tokens.ends - 1, None]
        # Shape (utterances, exposures).
        is_rote = (full_matches != ROOT) & (
            onset_indices[full_matches] <= np.arange(len(exposures))
        )
        utterance_indices, exposure_indices = np.nonzero(is_rote)
        rote = DerivationTable.from_columns(utterance_indices, exposure_indices, BY_ROTE)

        links = self._find_strongest_links(tokens, prefix_nodes, onset_indices, len(exposures))
        utterance_indices, exposure_indices = np.nonzero((links[..., OVERLAP] > 0) & ~is_rote)
        overlaps, sources, partners = links[utterance_indices, exposure_indices].T
        images = np.empty(len(nodes), object)
        used_nodes = np.flatnonzero(np.bincount(np.concatenate([sources, partners])))
        images[used_nodes] = list(map(nodes.get_image, used_nodes.tolist()))
        generated = DerivationTable.from_columns(
            utterance_indices,
            exposure_indices,
            BY_LINK,
            upper_bound=overlaps,
            word=images[sources],
            linked=images[partners],
        )
        return DerivationTable.concatenate([rote, generated])

    def get_learning_events(
        self, utterance: str, derivation: DerivationTable | None, exposure: float
    ) -> list[LearningEvent]:
        nodes = self._nodes
        if derivation is None or derivation.mechanism[0] == BY_ROTE:
            path = nodes.match_path(utterance, exposure)
            return [self._build_event("start", node) for node in path]
        prefix, partner = derivation.word[0], derivation.linked[0]
        images = prefix, partner + utterance.removeprefix(prefix)
        return [self._build_event("node", nodes.match_path(image)[-1]) for image in images]

    def iter_learning_events(self) -> Iterator[tuple[LearningEvent, str]]:
        for node in np.argsort(self._nodes.onsets, kind="stable")[1:].tolist():
            event = self._build_event("node", node)
            parent_image, _, _ = event.ngram.rpartition(" ")
            yield event, parent_image

    def get_context(self, phrase: str, exposure: float) -> dict[str, set[str]] | None:
        if not self._nodes.find_node(phrase, exposure):
            return None
        return filter_context(self.get_context_onsets(phrase), exposure)

    def get_context_onsets(self, phrase: str) -> dict[str, dict[str, float]]:
        nodes = self._nodes
        if not (node := nodes.find_node(phrase)):
            return {}
        children = nodes.get_children(np.array([node]))
        onsets = {nodes.words[nodes.word_ids[child]]: nodes.onsets[child] for child in children}
        return {"after": onsets}

    def compute_overlaps(
        self, phrase: str, exposures: Sequence[float], among: Collection[str] = ()
    ) -> dict[str, Array]:
        nodes = self._nodes
        if not (node := nodes.find_node(phrase)):
            return {}
        table = self._all_nodes_index.compute_overlaps(np.array([node]))
        if among:
            allowed = [nodes.find_node(image) or ROOT for image in among]  # ROOT is never a partner
            table = table.select_rows(np.isin(table.partners, allowed))
        table = table.select_rows(table.onsets <= exposures[-1])
        partners, rows = np.unique(table.partners, return_inverse=True)
        increments = np.zeros((len(partners), len(exposures)), np.int64)
        np.add.at(increments, (rows, np.searchsorted(exposures, table.onsets)), 1)
        images = map(nodes.get_image, partners.tolist())
        return dict(zip(images, increments.cumsum(axis=1), strict=True))

    def _find_strongest_links(
        self, tokens: Tokens, prefix_nodes: Array, onset_indices: Array, exposure_count: int
    ) -> Array:
        """Return each utterance's strongest link, with shape (utterances, exposures, LINK_FIELDS).

        `prefix_nodes` is `NodeTable.match_prefixes(tokens)`; `onset_indices` has shape (nodes,).
        """
        nodes, suffixes, index = self._nodes, self._suffixes, self._partner_index
        # An utterance can be split after a token if the prefix is an image and the rest a suffix.
        token_suffixes = suffixes.match_suffixes(tokens)
        splits = np.flatnonzero((prefix_nodes[:-1] != ROOT) & (token_suffixes[1:] != EMPTY_SUFFIX))
        splits = splits[tokens.utterance_indices[splits] == tokens.utterance_indices[splits + 1]]
        splits = splits[np.argsort(prefix_nodes[splits], kind="stable")]
        split_suffixes = token_suffixes[splits + 1].astype(np.int64)

        partner_rows = np.zeros(len(nodes), np.int64)
        partner_rows[suffixes.partners] = np.arange(len(suffixes.partners))
        paths = suffixes.paths_by_suffix
        path_offsets = paths.suffixes.searchsorted(np.arange(len(suffixes) + 1))
        links = np.zeros((len(tokens.lengths), exposure_count, len(LINK_FIELDS)), np.int32)
        find_strongest_links(
            (tokens.utterance_indices[splits], prefix_nodes[splits], split_suffixes),
            (nodes.word_ids, nodes.parents, onset_indices, nodes.child_offsets, nodes.children),
            (partner_rows, index.word_offsets, index.children),
            (path_offsets, paths.partners, onset_indices[paths.end_nodes]),
            links,
        )
        return links

    @cached_property
    def _all_nodes_index(self) -> PartnerIndex:
        """Unlike `_partner_index`, this includes the deep partners that add no output."""
        return PartnerIndex(self._nodes, np.arange(1, len(self._nodes)))

    def _get_output(self, automaton: Automaton) -> TreeOutput:
        if automaton not in self._output_cache:
            output = TreeOutput(self._nodes, self._suffixes, self._partner_index, automaton)
            self._output_cache[automaton] = output
        return self._output_cache[automaton]

    def _build_event(self, kind: str, node: int) -> LearningEvent:
        onset = self._nodes.onsets.item(node)
        return LearningEvent(kind, self._nodes.get_image(node), onset, self._utterances[onset - 1])
