"""The learning rules and their trained models. The package has no language-specific knowledge.

Each module in `rules/` is the reference implementation of one rule. The kernels in `kernels/`
compute the same output for a whole parameter grid at once, and are private to this package.
"""

from mosaic.model.rule import OFF, Input, Parameter, Rule, VerbForms
from mosaic.model.rules import DEFAULT_RULE, RULES, group_parameters_by_key
from mosaic.model.setting import ALL_SEEDS, MATCH, Setting
from mosaic.model.trained import ROUTES

__all__ = [
    "ALL_SEEDS",
    "DEFAULT_RULE",
    "MATCH",
    "OFF",
    "ROUTES",
    "RULES",
    "Input",
    "Parameter",
    "Rule",
    "Setting",
    "VerbForms",
    "group_parameters_by_key",
]
