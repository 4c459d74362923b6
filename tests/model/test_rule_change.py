"""`Setting.but(learning=...)` carries over the non-default values that the new rule accepts."""

from dataclasses import replace
from itertools import product

import pytest

from mosaic import AMOUNT, MosaicError, Setting
from mosaic.model import RULES
from mosaic.model.rules import BUILT_IN_RULE_NAMES


@pytest.mark.parametrize(("old_rule", "new_rule"), list(product(BUILT_IN_RULE_NAMES, repeat=2)))
def test_a_default_setting_becomes_the_default_of_the_new_rule(old_rule, new_rule):
    assert Setting.of(old_rule).but(learning=new_rule) == Setting.of(new_rule)


@pytest.mark.parametrize(
    ("old_rule", "old_values", "new_rule", "expected"),
    [
        ("every-word", {"threshold": 30}, "first-word", {"threshold": 30}),
        ("every-word", {"amount": "match"}, "first-word", {"amount": "match"}),
        ("every-word", {"threshold": 30, "amount": "50%"}, "both-edges", {}),
        ("every-word", {"questions": "dropped"}, "right-edge", {"questions": "dropped"}),
        ("right-edge", {"passes": 9, "seed": 2}, "both-edges", {"passes": 9, "seed": 2}),
        ("both-edges", {"omit": 0, "seed": 2}, "every-word", {}),
    ],
)
def test_shared_non_default_values_carry_over(old_rule, old_values, new_rule, expected):
    setting = Setting.of(old_rule, **old_values)
    assert setting.but(learning=new_rule) == Setting.of(new_rule, **expected)


def test_a_value_that_the_new_rule_rejects_becomes_its_default():
    exposure = replace(AMOUNT, stops=("50%", "100%"), parse=None)
    rule = replace(RULES["every-word"], name="coarse", exposure=exposure)
    assert Setting.of(amount="10%").but(learning=rule) == Setting.of(rule)


def test_explicit_values_override_carried_values_and_defaults():
    setting = Setting.of("right-edge", passes=9)
    changes = {"learning": "both-edges", "passes": 3, "questions": "heard"}
    assert setting.but(**changes) == Setting.of(**changes)


def test_an_explicit_parameter_that_the_new_rule_lacks_is_an_error():
    with pytest.raises(MosaicError, match=r"both-edges takes .*, not threshold$"):
        Setting.of().but(learning="both-edges", threshold=30)
