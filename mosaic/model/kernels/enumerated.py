"""The default kernel, for a rule that declares none.

It calls `Rule.speak` at each setting, and classifies the output one utterance at a time. That works
for any rule, but is slow.
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import product
from typing import Any

import numpy as np

from mosaic.arrays import Array
from mosaic.errors import PluginError, format_source_location
from mosaic.model.automaton import Automaton
from mosaic.model.derivations import BY_GENERATION, BY_ROTE, DerivationTable
from mosaic.model.kernels.sampling import select_by_priority
from mosaic.model.rule import Input, Output, Rule
from mosaic.model.trained import ROUTES, SampledUtterance, TrainedModel
from mosaic.progress import report_progress


class EnumeratedModel(TrainedModel):
    is_monotonic = False

    def __init__(self, rule: Rule, heard: Input, seed: int, **others: Any) -> None:
        assert rule.speak
        self._rule = rule
        self._input_size = len(heard.utterances)
        self._source_location = format_source_location(rule.speak)
        if rule.is_stochastic:
            others["seed"] = seed
        self._speak = partial(rule.speak, heard, **others)

    def compute_mlu(self, exposures: Sequence[float]) -> Array:
        max_strictness = self._rule.strictness.get_grid_positions(self._input_size)[-1]
        outputs = (self._compute_output(max_strictness, exposure) for exposure in exposures)
        return np.array([len(" ".join(output).split()) / max(len(output), 1) for output in outputs])

    def count_output(
        self, automaton: Automaton, strictness: Sequence[float], exposures: Sequence[float]
    ) -> Array:
        shape = len(strictness), len(exposures), len(ROUTES), automaton.outcome_count
        counts = np.zeros(shape, np.int64)
        for (row, position), (column, exposure) in product(
            enumerate(strictness), enumerate(exposures)
        ):
            report_progress(row / len(strictness), "Counting the output")
            for utterance, route in self._compute_output(position, exposure).items():
                if (outcome := automaton.classify(utterance)) >= 0:
                    counts[row, column, ROUTES.index(route), outcome] += 1
        return counts

    def select_output(
        self, automaton: Automaton, strictness: float, exposure: float, sampling_rates: Array
    ) -> Iterator[SampledUtterance]:
        output = self._compute_output(strictness, exposure)
        routes = np.array(list(map(ROUTES.index, output.values())), int)
        outcomes = np.array(list(map(automaton.classify, output)), int)
        return select_by_priority(list(output), routes, outcomes, sampling_rates)

    def find_derivations(
        self, utterances: Sequence[str], strictness: Sequence[float], exposures: Sequence[float]
    ) -> DerivationTable:
        tables = []
        for (row, position), (column, exposure) in product(
            enumerate(strictness), enumerate(exposures)
        ):
            output = self._compute_output(position, exposure)
            indices = [index for index, utterance in enumerate(utterances) if utterance in output]
            routes = [output[utterances[index]] for index in indices]
            mechanisms = [BY_ROTE if route == "rote" else BY_GENERATION for route in routes]
            lower_bound = strictness[row - 1] if row else -np.inf
            tables.append(
                DerivationTable.from_columns(indices, column, mechanisms, lower_bound, position)
            )
        return DerivationTable.concatenate(tables)

    def _compute_output(self, strictness: float, exposure: float) -> Output:
        """Call `speak` at the two positions, and validate what it returns."""
        positions = zip(self._rule.swept_parameters, (strictness, exposure), strict=True)
        values = {
            parameter.key: parameter.get_value_at(position, self._input_size)
            for parameter, position in positions
        }
        output = self._speak(**values)
        if not isinstance(output, Mapping) or not all(map(_is_valid_item, output.items())):
            raise PluginError(
                f"{self._source_location}: speak must return a dict that maps each utterance, a "
                'non-empty string, to "rote" or "generated"'
            )
        return output


def _is_valid_item(item: tuple[object, object]) -> bool:
    utterance, route = item
    return isinstance(utterance, str) and bool(utterance.strip()) and route in ROUTES
