"""The kernel of the tree rules. `rules/every_word.py` is its reference implementation.

Rote output is the image of any node. Generated output is the image of a node, followed by a suffix:
the words on a path down from a partner, which is a node that shares at least `threshold` test links
with it. If "she" is linked to "he", then the image "he sings loudly" gives "she" + "sings loudly".

- `model.py`: the entry point.
- `nodes.py`, `suffixes.py`: the network and its suffixes, as arrays.
- `links.py`: the amount of input at which two nodes become linked, for every threshold.
- `output.py`, `traversal.py`: counting and sampling the output.
- `link_search.py`: finding the strongest link that generates a given utterance.
"""
