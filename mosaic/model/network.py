"""The discrimination network that tree rules grow, and their two swept parameters."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from decimal import Decimal
from typing import Self

from mosaic.model.rule import OFF, Output, Parameter, Rule
from mosaic.progress import report_progress

ROOT = 0
_UTTERANCES_PER_PROGRESS_REPORT = 10_000
LearnFunction = Callable[["Network", list[str]], None]
"""Adds nodes to the network, given the words of one utterance."""


class Network:
    """A trie of words. Node ids are assigned in order of creation, and index the lists."""

    def __init__(self) -> None:
        self.utterance_count = 0
        self.test_links: defaultdict[str, dict[int, int]] = defaultdict(dict)
        """`test_links[word][node]` is a child. The word is the outer key, as words are fewer."""
        self.primitives: set[str] = set()
        self._interned_words: dict[str, str] = {}  # one copy of each string saves memory
        self.parents = [ROOT]
        self.words = [""]
        """The word on the test link into each node."""
        self.onsets = [0]
        """The `utterance_count` at each node's creation, so one training run serves all amounts."""

    @classmethod
    def from_utterances(cls, learn: LearnFunction, utterances: Iterable[str]) -> Self:
        """Grow a network by calling `learn` on each of `utterances`, in order."""
        network = cls()
        for utterance in utterances:
            network.utterance_count += 1
            learn(network, utterance.split())
            if network.utterance_count % _UTTERANCES_PER_PROGRESS_REPORT == 0:
                report_progress(0, "Growing the network")
        return network

    def follow(self, words: Iterable[str]) -> tuple[int, str]:
        """Return the node that `words` reach from the root, and the first unmatched word or ""."""
        node = ROOT
        for word in words:
            if (child := self.test_links[word].get(node)) is None:
                return node, word
            node = child
        return node, ""

    def add(self, node: int, word: str) -> None:
        """Add a child of `node` with the test link `word`, unless it already exists."""
        if node in self.test_links[word]:
            return
        word = self._interned_words.setdefault(word, word)
        self.test_links[word][node] = len(self.onsets)
        if node == ROOT:
            self.primitives.add(word)
        self.parents.append(node)
        self.words.append(word)
        self.onsets.append(self.utterance_count)

    def get_images(self) -> list[str]:
        """Return the image of every node except the root, in order of creation."""
        images = [""]
        for parent, word in zip(self.parents[1:], self.words[1:], strict=True):
            images.append(f"{images[parent]} {word}".lstrip())
        return images[1:]


def _parse_threshold(text: str, input_size: int) -> float | None:
    if text == "off":
        return OFF
    return int(text) if 1 <= int(text) <= 10**6 else None


def _parse_amount(text: str, input_size: int) -> float | None:
    if text == "all":
        return input_size
    if text.endswith("%"):
        percent = float(text.removesuffix("%"))
        # Use Decimal, because 29% of 100 is 28.99… in floating point.
        return int(input_size * Decimal(str(percent)) / 100) if 0 < percent <= 100 else None
    return min(int(text), input_size) if int(text) >= 1 else None


THRESHOLD = Parameter(
    "threshold",
    "Link threshold",
    "How many next words two nodes must share to be linked. The paper uses 15.",
    stops=(*map(str, range(1, 101)), "off"),
    default="15",
    accepts="a whole number from 1 up, or off",
    parse=_parse_threshold,
)
AMOUNT = Parameter(
    "amount",
    "Amount of input",
    "How many of the adult's utterances the model has heard, from the first recording on.",
    stops=tuple(f"{percent}%" for percent in range(2, 101, 2)),
    default="100%",
    accepts="a number of utterances from 1 up, a percentage up to 100%, all, or match",
    parse=_parse_amount,
)


def tree_rule(
    name: str,
    summary: str,
    learn: LearnFunction,
    speak: Callable[..., Output] | None = None,
    title: str = "",
    also_saved: tuple[Mapping[str, str], ...] = (),
) -> Rule:
    """Build a rule from a function that grows the network on one utterance.

    The rule forms generative links and produces output as the paper's does, and has the same swept
    parameters: `threshold` and `amount`.

    Args:
        name: The identifier in commands and settings, such as `last-three`.
        summary: One or two sentences on how the rule learns.
        learn: Takes the `Network` and one utterance's words, and adds any nodes.
        speak: An optional reference implementation of the output, for checking the counts.
        title: The display name. Defaults to `name`.
        also_saved: Non-default parameter values that saved results also include, such as
            `{"questions": "dropped"}`.

    Returns:
        The rule, for `Setting.of` or as a plugin's `RULE`.
    """
    return Rule(
        name=name,
        title=title or name,
        summary=summary,
        strictness=THRESHOLD,
        exposure=AMOUNT,
        speak=speak,
        has_links=True,
        also_saved=also_saved,
        kernel="mosaic.model.kernels.tree.model:TreeModel",
        learn=learn,
    )
