"""A value for each parameter of a rule. Settings are immutable, and are used as cache keys."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, Self, cast

from mosaic.errors import InvalidValueError, MosaicError
from mosaic.formatting import join_names
from mosaic.model.rule import Parameter, Rule
from mosaic.model.rules import DEFAULT_RULE, RULES

MATCH = "match"
"""The exposure value that is resolved from the child's period."""
ALL_SEEDS = "all"


@dataclass(frozen=True, repr=False)
class Setting:
    """A rule with its parameter values. They stay unparsed, so that "50%" applies to any child."""

    rule: Rule
    strictness: str
    exposure: str
    retraining: tuple[str, ...]
    """One value for each of `rule.retraining_parameters`."""
    seed: int | None = None
    """None means all of `rule.seeds`."""

    @classmethod
    def of(
        cls, learning: str | Rule = DEFAULT_RULE, seed: object = ALL_SEEDS, **values: object
    ) -> Self:
        """Create a setting. Omitted parameters take the rule's defaults.

        Args:
            learning: A `Rule`, or the name of one, such as `every-word` or `both-edges`.
            seed: For a stochastic rule, a whole number, or `all` for the mean over its seeds.
            values: The rule's parameters, with the same names and values as in the commands.

        Returns:
            The setting, for any function that takes one.

        >>> Setting.of(threshold=30).to_options()
        {'learning': 'every-word', 'threshold': '30', 'amount': '100%', 'questions': 'heard'}
        """
        return cls._from_rule(RULES.resolve_entry(learning, "learning"), seed, values)

    @classmethod
    def _from_rule(cls, rule: Rule, seed: object, values: Mapping[str, object]) -> Self:
        unused = {
            key: str(value).strip().lower() for key, value in values.items() if value is not None
        }
        texts = [unused.pop(parameter.key, parameter.default) for parameter in rule.parameters]
        if unused:
            keys = join_names(parameter.key for parameter in rule.parameters)
            raise InvalidValueError(f"{rule.name} takes {keys}, not {' or '.join(unused)}")
        for parameter, text in zip(rule.parameters, texts, strict=True):
            _validate_value(rule, parameter, text)
        strictness, exposure, *retraining = texts
        parsed_seed = _parse_seed(str(seed).strip().lower())
        if not rule.is_stochastic:
            parsed_seed = None
        return cls(rule, strictness, exposure, tuple(retraining), parsed_seed)

    def __repr__(self) -> str:
        arguments = ", ".join(f"{key}={text!r}" for key, text in self.to_options().items())
        return f"Setting({arguments})"

    @property
    def learning(self) -> str:
        """The rule's name."""
        return self.rule.name

    @property
    def swept_values(self) -> dict[Parameter, str]:
        """The value of each of the two swept parameters."""
        return {self.rule.strictness: self.strictness, self.rule.exposure: self.exposure}

    @property
    def includes_questions(self) -> bool:
        return self.to_options()["questions"] == "heard"

    @property
    def seeds(self) -> tuple[int, ...]:
        return self.rule.seeds if self.seed is None else (self.seed,)

    @property
    def first_seed_setting(self) -> Self:
        """The setting from which utterances are listed; counts are means over all `seeds`."""
        return replace(self, seed=self.seeds[0]) if self.rule.is_stochastic else self

    @property
    def condition_key(self) -> str:
        """The rule's name and the retraining values, such as `every-word,questions=heard`."""
        pairs = zip(self.rule.retraining_parameters, self.retraining, strict=True)
        assignments = [f"{parameter.key}={text}" for parameter, text in pairs]
        return ",".join([self.learning, *assignments])

    def get_retraining_values(self) -> dict[str, Any]:
        """Return the parsed value of each of `rule.others`, by key, for `Rule.train`."""
        pairs = zip(self.rule.others, self.retraining, strict=False)  # omits `questions`
        return {parameter.key: parameter.parse_value(text) for parameter, text in pairs}

    def but(self, **values: object) -> Self:
        """Return a copy with `values` changed. They are named as in `Setting.of`.

        If `learning` changes the rule, a parameter keeps its value only if that differs from the
        old rule's default, and the new rule accepts it under the same key. All others take the new
        rule's defaults, including `questions`, whose default depends on the rule. The seed is kept
        if both rules are stochastic.

        >>> Setting.of().but(learning="both-edges") == Setting.of("both-edges")
        True
        >>> Setting.of(threshold=30).but(learning="first-word").strictness
        '30'
        """
        learning = cast(str | Rule, values.pop("learning", self.learning))
        rule = self.rule if learning == self.learning else RULES.resolve_entry(learning, "learning")
        seed = values.pop("seed", self.to_options().get("seed", ALL_SEEDS))
        return self._from_rule(rule, seed, {**self._get_transferable_values(rule), **values})

    def _get_transferable_values(self, rule: Rule) -> dict[str, str]:
        """Return the non-default parameter values that `rule` accepts, by key."""
        options = self.to_options()
        overridden_keys = {
            old.key for old in self.rule.parameters if options[old.key] != old.default
        }
        values = {}
        for parameter in rule.parameters:
            if parameter.key in overridden_keys:
                with suppress(MosaicError):
                    _validate_value(rule, parameter, options[parameter.key])
                    values[parameter.key] = options[parameter.key]
        return values

    def split_by_seed(self) -> list[Self]:
        """Return one single-seed copy for each of `seeds`."""
        return [replace(self, seed=seed) for seed in self.seeds]

    def to_options(self) -> dict[str, str]:
        """Return the setting as command-line options or URL parameters, by name."""
        texts = self.strictness, self.exposure, *self.retraining
        options = {"learning": self.learning}
        for parameter, text in zip(self.rule.parameters, texts, strict=True):
            options[parameter.key] = text
        if self.rule.is_stochastic:
            options["seed"] = ALL_SEEDS if self.seed is None else str(self.seed)
        return options


def _validate_value(rule: Rule, parameter: Parameter, text: str) -> None:
    """Raise `InvalidValueError` if `text` is out of range for `parameter` of `rule`."""
    if not (text == MATCH and parameter is rule.exposure):
        parameter.parse_value(text)


def _parse_seed(text: str) -> int | None:
    if text == ALL_SEEDS:
        return None
    if not (text.isdecimal() and len(text) <= 9):
        raise InvalidValueError(
            f"seed must be a whole number of up to 9 digits, or all, not {text!r}"
        )
    return int(text)
