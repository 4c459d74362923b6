"""The model of Jones, Gobet & Pine (2000). It differs from `every_word` only in `learn`."""

from functools import partial

from mosaic.model.network import ROOT, Network, tree_rule
from mosaic.model.rules.every_word import speak


def learn(network: Network, words: list[str]) -> None:
    """Add at most one node, on the path that starts at `words[0]`.

    >>> Network.from_utterances(learn, ["who came to"] * 5).get_images()
    ['who', 'came', 'who came', 'to', 'who came to']
    """
    node, word = network.follow(words)
    if word:
        network.add(node if word in network.primitives else ROOT, word)


RULE = tree_rule(
    "first-word",
    "A sister model. It learns from an utterance's first word only (Jones, Gobet & Pine, 2000).",
    learn,
    partial(speak, learn=learn),
    title="First word (2000)",
    also_saved=({"questions": "dropped"},),
)
