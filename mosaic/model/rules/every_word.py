"""The model of Croker, Pine & Gobet (2000).

The network is a trie. A node's image is the words on the path to it, its test links are the words
that lead to its children, and the root's children are the primitives.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator
from itertools import combinations

from mosaic.model.network import ROOT, LearnFunction, Network, tree_rule
from mosaic.model.rule import Input, Output

TestLinks = dict[str, set[str]]
"""Maps a node's image to its test links."""


def learn(network: Network, words: list[str]) -> None:
    """Add at most one node for each start index in `words`. This is the paper's Figure 1:

    >>> Network.from_utterances(learn, ["she likes cats"] * 3).get_images()
    ['she', 'likes', 'cats', 'she likes', 'likes cats', 'she likes cats']
    """
    for start in range(len(words)):
        node, word = network.follow(words[start:])
        if word and (node == ROOT or word in network.primitives):
            network.add(node, word)


def speak(
    heard: Input,
    threshold: float,
    amount: int,
    learn: LearnFunction = learn,
    first_words: Collection[str] = (),
) -> Output:
    """Return every image as rote output, and every path across one generative link as generated.

    A non-empty `first_words` limits the output to utterances that start with one of them. This is
    the paper's Figure 2:

    >>> he = ["he likes", "he jumps", "he laughs", "he sings loudly"]
    >>> she = ["she likes", "she jumps", "she laughs again"]
    >>> output = speak(Input((he + she) * 3), threshold=3, amount=21)
    >>> sorted(utterance for utterance in output if output[utterance] == "generated")
    ['he laughs again', 'she sings', 'she sings loudly']
    """
    images = Network.from_utterances(learn, heard.utterances[:amount]).get_images()
    test_links: TestLinks = defaultdict(set)
    for image in images:
        parent, _, word = image.rpartition(" ")
        test_links[parent].add(word)

    rote = {image for image in images if not first_words or image.split()[0] in first_words}
    paths: dict[str, list[str]] = {}
    output = {}
    for node, partner in iter_generative_links(test_links, threshold):
        if node in rote:
            if partner not in paths:
                paths[partner] = list(iter_paths(test_links, partner))
            for path in paths[partner]:
                output[f"{node} {path}"] = "generated"
    return output | dict.fromkeys(rote, "rote")


def iter_generative_links(test_links: TestLinks, threshold: float) -> Iterator[tuple[str, str]]:
    """Yield each ordered pair of nodes, at any depths, sharing at least `threshold` test links."""
    nodes = [node for node, words in test_links.items() if node and len(words) >= threshold]
    for first, second in combinations(nodes, 2):
        if len(test_links[first] & test_links[second]) >= threshold:
            yield first, second
            yield second, first


def iter_paths(test_links: TestLinks, node: str) -> Iterator[str]:
    """Yield the words on the path from `node` to each of its descendants."""
    for word in test_links.get(node, ()):
        yield word
        for path in iter_paths(test_links, f"{node} {word}"):
            yield f"{word} {path}"


RULE = tree_rule(
    "every-word",
    "The paper's model. It learns from every position in an "
    "utterance (Croker, Pine & Gobet, 2000).",
    learn,
    speak,
    title="Every word (2000 paper)",
    also_saved=({"questions": "dropped"},),
)
