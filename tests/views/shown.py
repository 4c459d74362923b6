"""A page as a visitor would read it, with no browser."""

import base64
import gzip
import json

from mosaic.dashboard import screen
from mosaic.dashboard.messages import Place
from mosaic.dashboard.visitor import Visitor


def resolve(value, at):
    """The plain version of the browser's look-up. `at` gives each slider's place."""
    if isinstance(value, list):
        return [resolve(each, at) for each in value]
    if not isinstance(value, dict):
        return value
    if "$by" in value:
        index = 0
        for key, size in value["$by"].items():
            index = index * size + at[key]
        return resolve(value["values"][index], at)
    if "$join" in value:
        return "".join(resolve(value["$join"], at))
    if "$flat" in value:
        return [each for part in resolve(value["$flat"], at) for each in part]
    return {key: resolve(each, at) for key, each in value.items()}


def walk(nodes):
    for node in filter(None, nodes):
        yield node
        if isinstance(node, dict):
            yield from walk(node["children"])


def text_of(nodes):
    return "".join(each for each in walk(nodes) if isinstance(each, str))


def unpacked(part):
    return json.loads(gzip.decompress(base64.b64decode(part)))


class Shown:
    def __init__(self, page, kept=None, visitor=None, **address):
        parameters = {name.replace("_", "-"): value for name, value in address.items()}
        place = Place.of({"page": page, "parameters": parameters, "kept": kept or {}})
        self.screen = screen.draw(visitor or Visitor(), place, meanwhile=lambda _: None)
        self.view, self._nodes, self._controls = self.screen.view, [], {}
        for part in map(unpacked, self.screen.main):
            self._nodes += part["nodes"]
            self._controls |= part["controls"]
        self.side = unpacked(self.screen.side)["nodes"]
        self.move()

    def control(self, label):
        """A field or a box of options, in the page or the sidebar."""
        nodes = (each for each in walk([*self.side, *self.nodes]) if isinstance(each, dict))
        return next(n for n in nodes if n.get("attributes", {}).get("aria-label") == label)

    def offered(self, label):
        return [text_of([option]) for option in self.control(label)["children"]]

    def move(self, **stops):
        """Hold some sliders elsewhere, as in the middle of a drag."""
        at = {
            k: all_stops.index(stops.get(k, now))
            for k, (all_stops, now, *_) in self._controls.items()
        }
        self.nodes = resolve(self._nodes, at)
        view_parts = self.view.parts if self.view else []
        self._view_nodes = resolve([*unpacked(part)["nodes"] for part in view_parts], at)
        return self

    @property
    def text(self):
        return text_of(self.nodes)

    @property
    def view_text(self):
        """The text of the page's own view, without the navigation, the title and the footer."""
        return text_of(self._view_nodes)

    @property
    def view_tags(self):
        return {node["tag"] for node in walk(self._view_nodes) if isinstance(node, dict)}

    @property
    def warnings(self):
        return [text_of([each]) for each in self._elements() if each["class"] == "warning"]

    @property
    def charts(self):
        return [each["chart"] for each in self._elements() if "chart" in each]

    def _elements(self):
        return (each for each in walk(self.nodes) if isinstance(each, dict))
