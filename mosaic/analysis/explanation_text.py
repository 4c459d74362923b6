"""The sentences of an explanation, and the steps of its diagram."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from mosaic.formatting import format_count, join_names, lowercase_first
from mosaic.model import Setting
from mosaic.model.derivations import (
    BY_DEFAULT,
    BY_GENERATION,
    BY_JOIN,
    BY_LINK,
    BY_ROTE,
    BY_SWAP,
    MECHANISMS,
    DerivationTable,
)
from mosaic.model.trained import LearningEvent
from mosaic.results import Results
from mosaic.results.utterance_source import UNNAMED_NODE_PREFIX, ChildUsage

VOCATIVE_NOTE = "The name at the start is a vocative, so what follows it is coded."
STAND_IN_NOTE = "A class in brackets stands for any word of that class."
PREFIX_ONLY_NOTE = "This is only its beginning. Its category depends on words that are not saved."


class Derivation(NamedTuple):
    """One row of a derivation table: active for `above` < strictness <= `up_to`."""

    utterance: str
    how: int
    above: float
    up_to: float
    word: str
    linked: str
    is_open: bool
    """Whether the derivation is active at the requested strictness."""
    lessons: Sequence[LearningEvent]

    @classmethod
    def from_first_row(
        cls,
        derivations: DerivationTable,
        utterance: str,
        strictness: float,
        lessons: list[LearningEvent],
    ) -> Derivation:
        """Build the derivation of `utterance` from the first row of `derivations`."""
        return cls(
            utterance=utterance,
            how=derivations.mechanism[0],
            above=derivations.lower_bound[0],
            up_to=derivations.upper_bound[0],
            word=derivations.word[0],
            linked=derivations.linked[0],
            is_open=bool(derivations.is_valid_at(strictness)[0]),
            lessons=lessons,
        )


class PathStep(NamedTuple):
    """One node in the diagram, with the label of the edge that leads to it."""

    words: str
    role: str
    edge_label: str = ""
    is_said: bool = True
    """False for a node whose words are not part of the utterance."""


def describe_child_usage(usage: ChildUsage, results: Results) -> str:
    """Return a sentence on the child's `usage` of an utterance or of its stand-in."""
    name = results.about.name
    if usage.counts_by_category is not None:
        category_counts = join_names(
            f"{count} {lowercase_first(results.scheme.get_label(kind))}"
            for kind, count in usage.counts_by_category.items()
        )
        start = f"{usage.token_count or 'None'} of {name}'s analysed utterances had “{usage.text}”"
        return f"{start} ({category_counts})." if category_counts else f"{start}."
    if not usage.token_count:
        return f"{name} never said it in these recordings."
    frequency = "once" if usage.token_count == 1 else format_count(usage.token_count, "time")
    text = f"{name} said it {frequency}."
    if usage.corrected_to:
        text += f" On the child's side it is corrected to {usage.corrected_to}."
    return text


def describe_absence(
    utterance: str,
    setting: Setting,
    lessons: Sequence[LearningEvent],
    input_utterances: Sequence[str] | None,
) -> Iterator[str]:
    """Yield why the model cannot say `utterance`. `input_utterances` is None if not saved."""
    yield (
        f"At this {_get_exposure_label(setting)} the model does not say it, "
        f"at any {_get_strictness_label(setting)} on the slider."
    )
    if input_utterances is not None:
        heard_words = set(" ".join(input_utterances).split())
        distinct_words = dict.fromkeys(utterance.split())
        unheard = [f"“{word}”" for word in distinct_words if word not in heard_words]
        if unheard:
            yield f"The input that it learns from never has {join_names(unheard)}."
    longest = lessons[-1].ngram if lessons else ""
    if lessons and longest != utterance:
        yield f"The longest {lessons[-1].kind} of it that the model knows is “{longest}”."
    if setting.rule.anchored and input_utterances is None:
        yield "It may know it even so, since it says only what is anchored. That was not saved."
    elif setting.rule.anchored and input_utterances:
        yield from _describe_anchoring(utterance, longest, input_utterances)


def _describe_anchoring(
    utterance: str, known_ending: str, statements: Sequence[str]
) -> Iterator[str]:
    """Yield the anchoring conditions that `utterance` fails, given the input `statements`."""
    first, _, rest = utterance.partition(" ")
    if known_ending == utterance:
        yield (
            "It knows this ending, but its output is anchored: it starts only as a statement can, "
            f"and no statement in its input starts with “{first}”."
        )
    elif rest and known_ending == rest:
        starts = {statement.partition(" ")[0] for statement in statements}
        ends = {statement.rpartition(" ")[2] for statement in statements}
        second = rest.split()[0]
        missing_conditions = []
        if first not in starts:
            missing_conditions.append(f"starts with “{first}”")
        if first not in ends:
            missing_conditions.append(f"ends with “{first}”")
        if second not in starts:
            missing_conditions.append(f"starts with “{second}”")
        if missing_conditions:
            yield (
                f"Even if it had learned to join “{first}” to that ending, it would not say it. "
                f"Its output is anchored, and no statement in its input "
                f"{', or '.join(missing_conditions)}."
            )


def describe_derivation(derivation: Derivation, setting: Setting) -> Iterator[str]:
    """Yield how `derivation` produces its utterance, or why it is inactive at `setting`."""
    if derivation.how == BY_LINK:
        yield from _describe_link(derivation, setting.strictness)
    elif derivation.how == BY_SWAP:
        yield _describe_swap(derivation, setting.strictness)
    elif derivation.how == BY_DEFAULT:
        yield _describe_default(derivation, setting.strictness)
    elif derivation.how in (BY_ROTE, BY_JOIN):
        yield from _describe_learning(derivation)
    elif derivation.is_open:
        yield "The model generates it, and has not learned it by rote."
    else:
        label = _get_strictness_label(setting)
        yield f"It does not say it here, but generates it at another {label}."


def _describe_link(derivation: Derivation, threshold: str) -> Iterator[str]:
    partner = (
        "a node that was not saved"
        if derivation.linked.startswith(UNNAMED_NODE_PREFIX)
        else f"“{derivation.linked}”"
    )
    link = (
        f"the link from “{derivation.word}” to {partner}, whose overlap is {derivation.up_to:.0f}"
    )
    if not derivation.is_open:
        unmet_condition = "links are off" if threshold == "off" else f"a link needs {threshold}"
        yield f"It would need {link}, but {unmet_condition}."
        return
    yield f"It comes from {link}."
    if derivation.lessons:
        tail = derivation.utterance.removeprefix(f"{derivation.word} ")
        yield (
            f"The model starts with “{derivation.word}”, crosses to {partner}, "
            f"and follows “{tail}” from there."
        )


def _describe_swap(derivation: Derivation, overlap: str) -> str:
    source = (
        f"the known ending “{derivation.lessons[0].ngram}”"
        if derivation.lessons
        else "a known ending"
    )
    replaced = (
        "a word that was not saved"
        if derivation.linked.startswith(UNNAMED_NODE_PREFIX)
        else f"“{derivation.linked}”"
    )
    swap = (
        f"putting “{derivation.word}” for {replaced} in {source}. "
        f"The neighbours of those words overlap by {derivation.up_to:.3f}"
    )
    if derivation.is_open:
        return f"It comes from {swap}."
    unmet_condition = "links are off" if overlap == "off" else f"a link needs more than {overlap}"
    return f"It would come from {swap}, but {unmet_condition}."


def _describe_default(derivation: Derivation, threshold: str) -> str:
    source = (
        f" The model had learned “{derivation.lessons[-1].ngram}”." if derivation.lessons else ""
    )
    default = (
        f"“{derivation.word}” gives way to “{derivation.linked}”, "
        f"which has {derivation.up_to:.0f}% of that verb's uses"
    )
    if derivation.is_open:
        return f"It comes by defaulting: {default} near the ends of utterances.{source}"
    return (
        f"It would come by defaulting, where {default}, "
        f"but not with defaulting at {threshold}.{source}"
    )


def _describe_learning(derivation: Derivation) -> Iterator[str]:
    source_clause = (
        f", as it heard “{derivation.lessons[-1].source_utterance}”" if derivation.lessons else ""
    )
    if derivation.how == BY_ROTE:
        yield f"The model learned it by rote{source_clause}."
    else:
        first, _, rest = derivation.utterance.partition(" ")
        yield (
            f"The model learned to join the beginning “{first}” "
            f"to the ending “{rest}”{source_clause}."
        )
    if derivation.word and not derivation.is_open:
        yield (
            f"But “{derivation.word}” gives way to its default “{derivation.linked}”, "
            f"which has {derivation.above:.0f}% of that verb's uses."
        )


def describe_strictness_range(
    derivations: DerivationTable, setting: Setting, grid_positions: Sequence[float]
) -> list[str]:
    """Return a sentence, if any applies, on the strictness values that activate `derivations`."""
    parameter = setting.rule.strictness
    is_produced = {
        grid_value: bool(derivations.is_valid_at(position).any())
        for grid_value, position in zip(parameter.stops, grid_positions, strict=True)
    }
    start = f"At this {_get_exposure_label(setting)} it appears at"
    if all(is_produced.values()):
        return [f"{start} every {_get_strictness_label(setting)}, even {parameter.stops[-1]}."]
    if derivations.mechanism[0] == BY_LINK:
        return [f"{start} every {parameter.key} up to {derivations.upper_bound[0]:.0f}."]
    if derivations.mechanism[0] == BY_SWAP:
        return [f"{start} every {parameter.key} below {derivations.upper_bound[0]:.3f}."]
    runs = [list(run) for is_said, run in groupby(is_produced, is_produced.get) if is_said]
    spans = [run[0] if len(run) == 1 else f"{run[0]} to {run[-1]}" for run in runs]
    return [f"{start} {_get_strictness_label(setting)} {join_names(spans)}."] if spans else []


def describe_first_appearance(
    setting: Setting, exposure_label: str, how: int, is_rote_now: bool
) -> str:
    """Return a sentence on the first exposure at which the utterance is produced."""
    if how == BY_ROTE:
        method = "by rote"
    elif how == BY_GENERATION:
        method = "by generation"
    else:
        method = f"by a {MECHANISMS[how]}"
    if is_rote_now and how != BY_ROTE:
        method += ", and later by rote"
    return (
        f"With the {_get_strictness_label(setting)} at {setting.strictness}, it first "
        f"appears at {_get_exposure_label(setting)} {exposure_label}, {method}."
    )


def build_path(derivation: Derivation, setting: Setting) -> list[PathStep]:
    """Return the diagram of `derivation`; empty if the rule records no path."""
    utterance = derivation.utterance
    word = derivation.word
    first, _, rest = utterance.partition(" ")
    learned = derivation.lessons[-1].ngram if derivation.lessons else ""
    linked = (
        "(not saved)" if derivation.linked.startswith(UNNAMED_NODE_PREFIX) else derivation.linked
    )
    if derivation.how == BY_LINK:
        return [
            PathStep(word, "node"),
            PathStep(linked, "linked node", f"link, overlap {derivation.up_to:.0f}", is_said=False),
            PathStep(utterance.removeprefix(f"{word} "), "its path down", "test link"),
        ]
    if derivation.how == BY_JOIN:
        return [PathStep(first, "beginning"), PathStep(rest, "ending", "join")]
    if derivation.how == BY_SWAP:
        swap = f"link from “{linked}” to “{word}”, overlap {derivation.up_to:.3f}"
        return [
            PathStep(learned or f"… {linked} …", "known ending", is_said=False),
            PathStep(utterance, "with one word swapped", swap),
        ]
    if derivation.how == BY_DEFAULT:
        return [
            PathStep(learned or f"… {word} …", "as learned", is_said=False),
            PathStep(
                utterance, "with the default", f"“{linked}” has {derivation.up_to:.0f}% of uses"
            ),
        ]
    if derivation.how == BY_ROTE and setting.rule.learn:  # it grows a tree
        descendant_steps = [PathStep(next_word, "node", "test link") for next_word in rest.split()]
        return [PathStep(first, "node"), *descendant_steps]
    if derivation.how == BY_ROTE:
        return [PathStep(utterance, "learned whole")]
    return []


def _get_strictness_label(setting: Setting) -> str:
    return setting.rule.strictness.label.lower()


def _get_exposure_label(setting: Setting) -> str:
    return "pass" if setting.rule.in_passes else setting.rule.exposure.key
