"""Reading text that came from a link, or that a visitor typed. Nonsense is refused, not obeyed."""

from collections.abc import Callable, Collection, Mapping
from typing import NamedTuple

from mosaic.errors import MosaicError

EARLIER = "-was"
"""Ends the name of the values that a typed field had before: the latest first, one on each line."""
_MOST_QUOTED = 60
"""How many characters of a refused value a message repeats."""
_TOO_MANY_DIGITS = 20


class Refusal(NamedTuple):
    reason: str
    typed: bool
    """Whether the visitor typed the value, and did not get it in a link."""


class Address:
    """Text by name. Reading never changes it, and only notes what was refused.

    >>> address = Address({"step": "x", "step-was": "-1\\n4"})
    >>> address.number("step", default=1, most=9), address.refusals["step"].reason
    (4, 'step must be a whole number up to 9')
    """

    def __init__(
        self, parameters: Mapping[str, str], defaults: Mapping[str, str] | None = None
    ) -> None:
        self.parameters = parameters
        self.defaults = defaults or {}
        self.refusals: dict[str, Refusal] = {}

    def get(self, name: str, default: str = "") -> str:
        return self.parameters.get(name, self.defaults.get(name, default))

    def read[T](self, name: str, parse: Callable[[str], T], default: str) -> T:
        """The given value if `parse` takes it, or else the last good one, or else the default."""
        typed = name + EARLIER in self.parameters
        earlier_texts = self.parameters.get(name + EARLIER, "").split("\n")
        for text in [self.parameters.get(name, ""), *earlier_texts]:
            if not text.strip():
                break
            try:
                return parse(text)
            except MosaicError as error:
                self.refusals.setdefault(name, Refusal(str(error).rstrip("."), typed))
        return parse(self.defaults.get(name, default))

    def choice(self, name: str, options: Collection[str], default: str) -> str:
        def parse(text: str) -> str:
            for option in options:
                if option.casefold() == text.casefold():
                    return option
            raise MosaicError(f"{name} cannot be “{text[:_MOST_QUOTED]}”")

        return self.read(name, parse, default)

    def number(self, name: str, default: int, most: int) -> int:
        def parse(text: str) -> int:
            if text.strip().isdecimal() and len(text) < _TOO_MANY_DIGITS and int(text) <= most:
                return int(text)
            raise MosaicError(f"{name} must be a whole number up to {most:,}")

        return self.read(name, parse, str(default))

    def mistyped(self, name: str) -> str:
        """Why what the visitor typed was refused; nothing if it was not."""
        refusal = self.refusals.get(name)
        return refusal.reason if refusal and refusal.typed else ""
