"""The declaration of a learning rule and its parameters, and the input that it is trained on."""

import inspect
import math
import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pkgutil import resolve_name
from typing import Any

from mosaic.errors import InvalidValueError, PluginError, format_source_location
from mosaic.formatting import join_names
from mosaic.model.trained import TrainedModel

_UNBOUNDED_INPUT_SIZE = 10**12
_KEY_PATTERN = re.compile(r"[a-z][a-z0-9]*")
_RESERVED_KEYS = frozenset(
    """against by category child corpus corrections credit data each examples everything file for
    heard help image json learning measure mlu output part partner period phrase pin plugin pool
    port questions recording requests rules sample samples scheme schemes section seed sentences
    show speaker step table unbeaten utterance verb words case route fit coverage""".split()  # noqa: SIM905
)
"""A parameter's key is also a command-line option, a URL parameter and a column name."""

OFF = math.inf
"""The value of a threshold that is never reached."""
Output = dict[str, str]
"""Maps each utterance that a model can produce to its route: `rote` or `generated`."""


@dataclass(frozen=True)
class VerbForms:
    """The verb morphology that is available to a rule."""

    lemmas: Mapping[str, str] = field(default_factory=dict)
    """Maps each infinitive or present-tense form of a main verb to its lemma."""
    finite: Collection[str] = ()
    """The keys of `lemmas` that are finite."""
    auxiliaries: Collection[str] = ()
    """The finite auxiliaries and modals."""


@dataclass(frozen=True, eq=False)
class Input:
    """The training data for a rule."""

    utterances: Sequence[str]
    """The utterances that the model is trained on, in order."""
    with_questions: Sequence[str] = ()
    """`utterances`, plus any questions that were excluded from it."""
    verbs: VerbForms = field(default_factory=VerbForms)
    kernel_cache: dict[object, Any] = field(default_factory=dict)
    """A cache for the kernels' seed-independent data structures."""


@dataclass(frozen=True, eq=False)
class Parameter:
    """A rule's parameter. Its values are given as text, as in a command or a URL."""

    key: str
    label: str
    help: str
    stops: tuple[str, ...]
    """The grid values: those that a sweep evaluates and that the UI offers."""
    default: str
    accepts: str = ""
    """A description of the allowed values, for help and error messages."""
    parse: Callable[[str, int], Any] | None = None
    """Maps the text and the number of input utterances to a value, or to None if out of range.

    If it is None, only `stops` are accepted, and numeric ones are converted to numbers.
    """

    @property
    def allowed_values(self) -> str:
        return self.accepts or f"one of {', '.join(self.stops)}"

    def parse_value(self, text: str, input_size: int = _UNBOUNDED_INPUT_SIZE) -> Any:
        """Return the value that the rule receives for `text`, or raise `InvalidValueError`."""
        try:
            value = self.parse(text, input_size) if self.parse else self._parse_grid_value(text)
        except ValueError:
            value = None
        if value is None:
            raise InvalidValueError(f"{self.key} must be {self.allowed_values}, not {text!r}")
        return value

    def get_position(self, text: str, input_size: int = _UNBOUNDED_INPUT_SIZE) -> float:
        """Return the coordinate of `text` on an axis that increases along `stops`.

        It is the parsed value if the grid values are ascending non-negative numbers, and otherwise
        the 1-based index in `stops`.

        >>> pace = Parameter("pace", "Pace", "", ("slow", "fast"), "slow")
        >>> pace.get_position("fast"), pace.get_value_at(2)
        (2, 'fast')
        """
        value = self.parse_value(text, input_size)
        if self._is_ascending:
            return value  # type: ignore[no-any-return]
        if text not in self.stops:
            grid_values = ", ".join(self.stops)
            raise InvalidValueError(f"{self.key} must be one of {grid_values}, not {text!r}")
        return self.stops.index(text) + 1

    def get_grid_positions(self, input_size: int) -> list[float]:
        """Return the position of each grid value."""
        return [self.get_position(text, input_size) for text in self.stops]

    def get_value_at(self, position: float, input_size: int = _UNBOUNDED_INPUT_SIZE) -> Any:
        """Return the parsed value at `position`, as given by `get_position`."""
        if self._is_ascending:
            return position
        return self.parse_value(self.stops[int(position) - 1], input_size)

    def find_nearest_grid_value(self, position: float, input_size: int) -> str:
        """Return the grid value nearest to `position`; a tie goes to the higher index."""
        distances = {
            # `OFF` is infinite, and inf - inf is NaN.
            text: 0 if grid_position == position else abs(grid_position - position)
            for text, grid_position in zip(
                self.stops, self.get_grid_positions(input_size), strict=True
            )
        }
        return min(reversed(distances), key=distances.__getitem__)

    @cached_property
    def _is_ascending(self) -> bool:
        values = [self.parse_value(text) for text in self.stops]
        is_numeric = all(isinstance(value, int | float) and value >= 0 for value in values)
        return is_numeric and values == sorted(values)

    def _parse_grid_value(self, text: str) -> Any:
        if text not in self.stops:
            return None
        if text.removeprefix("-").replace(".", "", 1).isdecimal():
            return float(text) if "." in text else int(text)
        return OFF if text == "off" else text


QUESTIONS = Parameter(
    "questions",
    "Questions in the input",
    "Whether the model hears the adult's questions. “Does he go?” is where it finds “he go”.",
    stops=("heard", "dropped"),
    default="heard",
)


@dataclass(frozen=True, eq=False)
class Rule:
    """A learning rule. `strictness` and `exposure` are swept; other parameters need retraining."""

    name: str
    title: str
    summary: str
    strictness: Parameter
    """The first swept parameter: how much the model generalises, from most to least."""
    exposure: Parameter
    """The second swept parameter: how much training it has had, from least to most."""
    speak: Callable[..., Output] | None
    """The reference implementation. Takes `Input`, each parameter by key, and any `seed`."""
    others: tuple[Parameter, ...] = ()
    questions: str = "heard"
    """The default of the `questions` parameter."""
    seeds: tuple[int, ...] = (0,)
    in_passes: bool = False
    """Whether the input is presented repeatedly, so that model and child are matched by MLU."""
    has_links: bool = False
    """Whether the kernel implements `TrainedModel.compute_overlaps`."""
    anchored: bool = False
    """Whether output is limited to n-grams whose edge words can begin or end a statement."""
    also_saved: tuple[Mapping[str, str], ...] = ()
    """Non-default parameter values that saved results include, in addition to the defaults."""
    kernel: str = "mosaic.model.kernels.enumerated:EnumeratedModel"
    """The import path of a `TrainedModel` subclass. The slow default calls `speak` per setting."""
    learn: Callable[..., None] | None = None
    """For a tree rule, the function that grows the network."""
    version: int = 1
    """Increment it when the rule's output changes, so that saved counts are marked as outdated."""

    @property
    def swept_parameters(self) -> tuple[Parameter, Parameter]:
        return self.strictness, self.exposure

    @cached_property
    def retraining_parameters(self) -> tuple[Parameter, ...]:
        return *self.others, replace(QUESTIONS, default=self.questions)

    @property
    def parameters(self) -> tuple[Parameter, ...]:
        return *self.swept_parameters, *self.retraining_parameters

    @property
    def is_stochastic(self) -> bool:
        return len(self.seeds) > 1

    def train(self, heard: Input, seed: int = 0, **others: Any) -> TrainedModel:
        """Train the kernel on `heard`. `others` has a parsed value for each of `self.others`."""
        model: TrainedModel = resolve_name(self.kernel)(self, heard, seed, **others)
        return model


def validate_rule(rule: object) -> Rule:
    """Return `rule`, or raise `PluginError` if it is declared incorrectly."""
    if not isinstance(rule, Rule):
        raise PluginError(f"a rule must be a mosaic.Rule or its name, not {rule!r}")
    parameters = (*rule.swept_parameters, *rule.others)
    keys = [parameter.key for parameter in parameters]
    for parameter in parameters:
        _validate_parameter(parameter, allow_match=parameter is rule.exposure)
        if keys.count(parameter.key) > 1:
            raise PluginError(f"the rule {rule.name} has two parameters called {parameter.key}")
    uses_default_kernel = rule.kernel == Rule.kernel
    if rule.speak and uses_default_kernel:
        arguments = dict.fromkeys([*keys, "seed"] if rule.is_stochastic else keys)
        try:
            inspect.signature(rule.speak).bind("the input", **arguments)
        except TypeError:
            location = format_source_location(rule.speak)
            raise PluginError(
                f"{location}: speak must take the input, and then {join_names(arguments)}"
            ) from None
    return rule


def _validate_parameter(parameter: Parameter, allow_match: bool) -> None:
    key, grid_values, default = parameter.key, parameter.stops, parameter.default
    if not _KEY_PATTERN.fullmatch(key) or key in _RESERVED_KEYS:
        raise PluginError(
            f"a parameter cannot be called {key!r}; "
            f"use a key that matches {_KEY_PATTERN.pattern} and is not a built-in option or column"
        )
    is_valid_grid = not isinstance(grid_values, str) and all(
        isinstance(text, str) and text == text.strip().lower() for text in grid_values
    )
    if not (grid_values and is_valid_grid):
        raise PluginError(
            f'the stops of {key} must be text in lower case, as in ("1", "2"), not {grid_values!r}'
        )
    if default not in grid_values and not (allow_match and default == "match"):
        raise PluginError(f"the default of {key} must be one of its stops, not {default!r}")


def build_passes_parameter(max_passes: int, max_grid_value: int) -> Parameter:
    """Return the exposure parameter for a rule whose input is presented repeatedly."""
    return Parameter(
        "passes",
        "Passes",
        "How many times the model has heard the whole input. Its utterances lengthen with each.",
        stops=tuple(map(str, range(1, max_grid_value + 1))),
        default="match",
        accepts=f"a whole number from 1 to {max_passes}, or match",
        parse=lambda text, _: int(text) if 1 <= int(text) <= max_passes else None,
    )
