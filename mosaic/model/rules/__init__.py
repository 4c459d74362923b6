"""The rule registry. Each module in this package defines a `RULE`, and is found automatically."""

from importlib import import_module
from pkgutil import iter_modules

from mosaic.model.rule import Parameter, Rule, validate_rule
from mosaic.plugins import Registry

DEFAULT_RULE = "every-word"
BUILT_IN_RULE_NAMES = (DEFAULT_RULE, "first-word", "right-edge", "both-edges")


def _discover_rules() -> list[Rule]:
    """Return the rule of each module in this package, with `BUILT_IN_RULE_NAMES` first."""
    rules = [import_module(f"{__name__}.{module.name}").RULE for module in iter_modules(__path__)]
    by_name = {rule.name: rule for rule in rules}
    return [by_name[name] for name in dict.fromkeys([*BUILT_IN_RULE_NAMES, *by_name])]


RULES: Registry[Rule] = Registry("mosaic.rules", _discover_rules(), validate_rule)


def group_parameters_by_key() -> dict[str, list[tuple[Rule, Parameter]]]:
    """Map each parameter key to the registered rules that use it, with their parameters."""
    by_key: dict[str, list[tuple[Rule, Parameter]]] = {}
    for rule in RULES.values():
        for parameter in rule.parameters:
            by_key.setdefault(parameter.key, []).append((rule, parameter))
    return by_key
