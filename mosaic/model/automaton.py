"""A deterministic finite automaton that classifies utterances.

Its transition table lets a kernel classify millions of utterances without building their strings.
"""

import inspect
from collections.abc import Callable, Collection, Hashable, Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np

from mosaic.arrays import Array
from mosaic.errors import PluginError, format_source_location

START, DEAD = 0, 1
"""The ids of the initial state, and of the absorbing state whose outcome is `IGNORED`."""
IGNORED = -1
"""The outcome of an utterance that is not counted."""
MAX_STATE_COUNT = 20_000


class TransitionTable(NamedTuple):
    """An automaton over one vocabulary, with integer ids for states and symbols (word classes)."""

    symbols: Array
    """Shape (words,): each word's symbol."""
    transitions: Array
    """Shape (states, symbols): the next state."""
    outcomes: Array
    """Shape (states,): the outcome of an utterance that ends in the state."""


@dataclass(frozen=True, eq=False)
class Automaton:
    """Reads an utterance word by word, and maps its final state to an outcome."""

    start: Hashable
    word_class: Callable[[str], Hashable]
    step: Callable[[Any, Any], Hashable]
    """Maps a state and a word class to the next state, or to None for the dead state."""
    outcome: Callable[[Any], int]
    """Maps a final state to an index below `outcome_count`, or to `IGNORED`."""
    outcome_count: int

    @classmethod
    def from_first_words(cls, words: Collection[str]) -> Self:
        """Give outcome 0 to utterances that start with one of `words`, or to all if it is empty."""
        first_words = frozenset(words)

        def step(accepted: bool, is_first_word: bool) -> bool | None:
            return True if accepted or is_first_word else None

        return cls(
            start=False,
            word_class=lambda word: not first_words or word in first_words,
            step=step,
            outcome=lambda accepted: 0 if accepted else IGNORED,
            outcome_count=1,
        )

    def classify(self, utterance: str) -> int:
        """Return the outcome of `utterance`, or `IGNORED`."""
        state = self.start
        for word in utterance.split():
            state = self.step(state, self.word_class(word))
            if state is None:
                return IGNORED
        return self.outcome(state)

    def build_table(self, words: Iterable[str]) -> TransitionTable:
        """Tabulate every state that is reachable with `words`, by breadth-first search."""
        symbol_ids: dict[Hashable, int] = {}
        symbols = [symbol_ids.setdefault(self.word_class(word), len(symbol_ids)) for word in words]
        states = [self.start, None]
        state_ids = {self.start: START, None: DEAD}
        transitions = []
        for state in states:  # the list is also the search queue, so it grows during the loop
            row = []
            for word_class in symbol_ids:
                next_state = None if state is None else self.step(state, word_class)
                if next_state not in state_ids:
                    state_ids[next_state] = len(states)
                    states.append(next_state)
                row.append(state_ids[next_state])
            if len(states) > MAX_STATE_COUNT:
                location = format_source_location(inspect.unwrap(self.step))
                raise PluginError(
                    f"{location}: the scheme reaches over {MAX_STATE_COUNT:,} states; "
                    "make step return fewer, and cap any counter in a state"
                )
            transitions.append(row)
        outcomes = [IGNORED if state is None else self.outcome(state) for state in states]
        return TransitionTable(
            np.array(symbols, np.intp),
            np.array(transitions, np.int32),
            np.array(outcomes, np.min_scalar_type(-self.outcome_count)),
        )
