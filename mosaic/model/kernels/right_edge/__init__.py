"""The kernel of the right-edge rule. `rules/right_edge.py` is its reference implementation.

`model.py` is the entry point. `links.py` finds the word pairs that can be swapped, and `output.py`
applies the swaps to the learned suffixes.
"""
