"""Vectorised and compiled implementations of the rules, which evaluate a whole grid at once.

Tests check that each kernel equals the reference implementation in `rules/`. Shared terms:

- id: an integer that stands for a word, node or suffix, and indexes the arrays about it.
- onset: the first exposure (utterance count or pass) at which something is known.
- onset index: `searchsorted(exposures, onset)`; `len(exposures)` means after all of them.
- timestamp: the number of utterance presentations before an event, across all passes.
- partner: the node or word at the other end of a generative link.
- route: how an utterance is produced; an index into `ROUTES`, which are rote and generated.
- thresholds, exposures: the grid values of the two swept parameters, always in ascending order.
- outcome: the automaton's category for an utterance, or -1 if it is not counted.
- priority: a hash of an utterance on [0, 1), for repeatable sampling.
- offsets: as in a CSR matrix, the items of `i` are at `offsets[i]:offsets[i + 1]`.
"""
