"""Runs `streamlit`, and on a signal writes a file that says what is left of uploads.

A search refers to every object, so a collection during one would free nothing. So the server's
collections wait for a search to end.
"""

import gc
import json
import os
import signal
import sys
from pathlib import Path
from threading import RLock
from weakref import WeakValueDictionary

from streamlit.web import cli

from mosaic.corpus import Child, Corpus, Recording
from mosaic.results.study import Study

SECRET = "zyzzyva"[::-1]
"""A word that only uploads have. Spelt out here, it would be found in this file."""
written, lingering, uploaded = [], [], WeakValueDictionary()
searching = RLock()


def follow(kind, is_from_upload):
    """Keep a weak reference to each object of a kind that is made from an upload."""
    start = kind.__init__

    def noted(self, *arguments, **options):
        start(self, *arguments, **options)
        if is_from_upload(self):
            uploaded[id(self)] = self

    kind.__init__ = noted


def texts_with_the_secret():
    seen, waiting, texts = {id(SECRET)}, gc.get_objects(), []
    while waiting:
        if id(each := waiting.pop()) not in seen:
            seen.add(id(each))
            if isinstance(each, str) and SECRET in each:
                texts.append(each[:80][::-1])
            waiting += gc.get_referents(each)
            if isinstance(each, dict):  # the collector passes over keys that are all strings
                waiting += list(each)
    return texts


def note_writes(event, arguments):
    if event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR):
        path = str(arguments[0])
        if report.stem not in path and "__pycache__" not in path:
            written.append(path)


def write_report(*_):
    held = sorted({type(each).__name__ for each in uploaded.values()})
    with searching:
        left = {"held": held, "texts": [] if held else texts_with_the_secret(), "written": written}
    report.with_suffix(".new").write_text(json.dumps(left))
    report.with_suffix(".new").replace(report)


def collect_between_searches(*arguments, collect=gc.collect):
    with searching:
        return collect(*arguments)


def linger(*_):
    """Hold everything past the next full collection, as a run that is yet to end would."""
    lingering.extend(gc.get_objects())
    gc.callbacks.append(let_go)


def let_go(phase, info):
    if phase == "stop" and info["generation"] == 2:
        lingering.clear()


if __name__ == "__main__":
    report = Path(sys.argv[1])
    follow(Corpus, lambda corpus: corpus.name != "practice")
    follow(Child, lambda child: child.corpus != "practice")
    follow(Recording, lambda recording: "practice" not in recording.location)
    follow(Study, lambda study: study.child.corpus != "practice" or study.input_from)
    gc.collect = collect_between_searches
    sys.addaudithook(note_writes)
    signal.signal(signal.SIGUSR1, write_report)
    signal.signal(signal.SIGUSR2, linger)
    cli.main(sys.argv[2:], prog_name="streamlit")
