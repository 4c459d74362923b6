"""Runs `streamlit`, with every look at the data taking an uneven while."""

import random
import sys
import time

from streamlit.web import cli

from mosaic.results.dataset import Dataset


def slowly(function):
    def slowed(*arguments, **options):
        time.sleep(dice.choice([0, 0.05, 0.2, 0.7]))
        return function(*arguments, **options)

    return slowed


if __name__ == "__main__":
    dice = random.Random(0)
    Dataset.resolve_child_name = slowly(Dataset.resolve_child_name)
    cli.main(sys.argv[1:], prog_name="streamlit")
