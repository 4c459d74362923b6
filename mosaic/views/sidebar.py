"""The sidebar: whatever chooses the data, or has the model trained again."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress

from mosaic.coding.schemes import SCHEMES
from mosaic.corpus.periods import PERIODS, format_period_title
from mosaic.errors import MosaicError
from mosaic.model import ALL_SEEDS, RULES, Rule
from mosaic.results import format_period_span
from mosaic.views.controls import checked_field, select
from mosaic.views.document import Node, node, pack
from mosaic.views.glossary import GLOSSARY
from mosaic.views.selection import Selection, other_data
from mosaic.views.sources import Source

IMAGE_FORMATS = {"png": "PNG", "svg": "SVG"}
_OF_THE_CHILD = dict.fromkeys(["child-name", "verb", "recording", "from-row"])
_CHILDREN_DEPEND_ON = ["data", "group-by"]


def sidebar(
    data: str, sources: Mapping[str, Source], selection: Selection | None, wanted: Collection[str]
) -> str:
    """Only the boxes that bear on the page are `wanted`. With no selection, only the data's is."""
    if not wanted:
        return pack()
    boxes = [_data(data, sources)]
    if selection:
        with suppress(MosaicError):  # the page says what is wrong, and the boxes so far can mend it
            for box in _boxes(selection, wanted):
                boxes.append(box)
    return pack(node("details", node("summary", "Data and model"), *boxes, opensIfWide=True))


def _data(data: str, sources: Mapping[str, Source]) -> Node:
    titles: dict[str, str] = {}
    for key, source in sources.items():
        alike = sum(sources[other].label == source.label for other in titles)
        titles[key] = f"{source.label} {alike + 1}" if alike else source.label
    also = {key: other_data(key) for key in sources}
    if data not in sources:
        titles[data] = "Not here"
    return select("Data", "data", titles, data, also=also)


def _boxes(selection: Selection, wanted: Collection[str]) -> Iterator[Node]:
    if "child" in wanted:
        names = {name: name for name in selection.dataset.child_names}
        also = dict.fromkeys(names, _OF_THE_CHILD)
        yield select("Child", "child", names, selection.child, also=also, needs=_CHILDREN_DEPEND_ON)
    if "period" in wanted:
        yield from _period(selection, of_one_child="child" in wanted)
    if "input" in wanted and selection.dataset.corpus:
        yield _input(selection)
    if "learning" in wanted:
        yield from _rule(selection, one_seed="one-seed" in wanted)
    if "scheme" in wanted:
        yield _scheme(selection)
    if "category" in wanted:
        scheme = SCHEMES[selection.scheme_name]
        kinds = {kind: scheme.get_label(kind) for kind in scheme.get_kinds()}
        yield select("Category", "category", kinds, selection.kind, needs=["data", "scheme"])
    if "learning" in wanted:
        chosen = selection.address.choice("image", IMAGE_FORMATS, "png")
        yield select("Save charts as", "image", IMAGE_FORMATS, chosen)


def _period(selection: Selection, of_one_child: bool) -> Iterator[Node]:
    period = selection.period
    titles = dict(PERIODS)
    titles.setdefault(period, format_period_title(period).capitalize())
    yield select("Period", "period", titles, period, "Which of the child's recordings.")
    if of_one_child:
        with suppress(MosaicError):
            yield node(
                "p", format_period_span([selection.results.get_period(period)]), style="note"
            )
    if selection.dataset.corpus or selection.address.mistyped("period"):
        ages = "" if period in PERIODS else period
        field = checked_field("Or a range of ages", "period", ages, selection.address, "2;0-2;6")
        yield field | {"key": "ages"}


def _input(selection: Selection) -> Node:
    titles = {"": "This child's recordings"}
    titles |= {name: name for name in selection.dataset.child_names if name != selection.child}
    titles |= {key: corpus.name for key, corpus in selection.inputs.items()}
    chosen = selection.address.get("input-from")
    if chosen not in selection.inputs:
        chosen = selection.input_from.name if selection.input_from else ""
    hint = "The model can hear another child's input, or any transcripts or text that you upload."
    return select("Input from", "input-from", titles, chosen, hint, needs=_CHILDREN_DEPEND_ON)


def _scheme(selection: Selection) -> Node:
    titles = {
        name: scheme.title for name, scheme in SCHEMES.items() if scheme.suits(selection.language)
    }
    hint = "Which of the child's errors are counted."
    also = {name: dict.fromkeys(["category", "show", "from-row"]) for name in titles}
    chosen = selection.scheme_name
    return select("Coding scheme", "scheme", titles, chosen, hint, also, needs=["data"])


def _rule(selection: Selection, one_seed: bool) -> Iterator[Node]:
    rule = selection.asked.rule
    values = selection.asked.to_options()
    titles = {name: other.title for name, other in RULES.items()}
    also = {name: _sliders_of_others(other) for name, other in RULES.items()}
    yield select("Learning rule", "learning", titles, rule.name, rule.summary, also)
    for parameter in rule.retraining_parameters:
        stops = {stop: stop.capitalize() for stop in parameter.stops}
        yield select(parameter.label, parameter.key, stops, values[parameter.key], parameter.help)
    seed_is_fixed = one_seed and not selection.dataset.corpus  # saved words have one seed
    if rule.is_stochastic and not seed_is_fixed:
        yield from _seed(selection, one_seed)


def _seed(selection: Selection, one_seed: bool) -> Iterator[Node]:
    rule = selection.asked.rule
    seed = selection.asked.to_options()["seed"]
    usual = "The first" if one_seed else f"Mean of {rule.seeds[0]} to {rule.seeds[-1]}"
    seeds = {ALL_SEEDS: usual} | {str(number): str(number) for number in rule.seeds}
    titles = seeds if seed in seeds else seeds | {seed: seed}
    yield select("Seed", "seed", titles, seed, f"{GLOSSARY['seed']} Words come from the first.")
    if selection.dataset.corpus or selection.address.mistyped("seed"):
        typed = "" if seed in seeds else seed
        yield checked_field("Or another seed", "seed", typed, selection.address) | {"key": "any"}


def _sliders_of_others(rule: Rule) -> dict[str, None]:
    """A slider keeps its place only where the new rule has the same slider."""
    sliders = (slider for other in RULES.values() for slider in other.swept_parameters)
    return {slider.key: None for slider in sliders if slider not in rule.swept_parameters}
