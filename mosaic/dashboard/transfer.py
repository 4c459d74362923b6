"""The state of one upload while its bytes arrive."""

from dataclasses import dataclass, field
from itertools import accumulate
from typing import Any, NamedTuple

from mosaic.dashboard.messages import Place


class ListedFile(NamedTuple):
    name: str
    size: int


@dataclass
class Transfer:
    id: str
    purpose: str
    place: Place
    """The view that it was sent from."""
    files: dict[int, ListedFile] = field(default_factory=dict)
    """Those that are wanted, by their place in the browser's list."""
    data: bytearray = field(default_factory=bytearray)
    outcome: dict[str, Any] | None = None
    """Once it is over: any `message`, `changes` to the address, and `edits` to the storage."""

    @property
    def size(self) -> int:
        return sum(file.size for file in self.files.values())

    @property
    def is_arriving(self) -> bool:
        return self.outcome is None and len(self.data) < self.size

    @property
    def is_whole(self) -> bool:
        """Whether it is all here, and is yet to be read."""
        return self.outcome is None and not self.is_arriving

    def contents(self) -> list[tuple[str, bytes]]:
        ends = accumulate(file.size for file in self.files.values())
        return [
            (file.name, bytes(self.data[end - file.size : end]))
            for file, end in zip(self.files.values(), ends, strict=True)
        ]

    def close(self, **outcome: Any) -> None:
        self.outcome, self.data = outcome, bytearray()
