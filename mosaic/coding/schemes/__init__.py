"""The scheme registry. Each module in this package defines a `SCHEME`, and is auto-discovered."""

from importlib import import_module
from pkgutil import iter_modules

from mosaic.coding.scheme import Scheme, validate_scheme
from mosaic.corpus.language import ENGLISH
from mosaic.plugins import Registry

PAPER, FINITENESS, PRONOUNS = "paper", "finiteness", "pronouns"
BUILT_IN_SCHEME_NAMES = (PAPER, FINITENESS, "omissions", PRONOUNS, "wh", "subjects")


def _discover_schemes() -> list[type[Scheme]]:
    """Return the scheme of every module in this package, with `BUILT_IN_SCHEME_NAMES` first."""
    modules = (import_module(f"{__name__}.{module.name}") for module in iter_modules(__path__))
    schemes_by_name = {module.SCHEME.name: module.SCHEME for module in modules}
    return [
        schemes_by_name[name] for name in dict.fromkeys([*BUILT_IN_SCHEME_NAMES, *schemes_by_name])
    ]


SCHEMES: Registry[type[Scheme]] = Registry("mosaic.schemes", _discover_schemes(), validate_scheme)


def get_default_scheme_name(language: str) -> str:
    return PAPER if language == ENGLISH else FINITENESS
