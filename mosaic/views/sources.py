"""Data that a visitor can choose, which is read when it is first wanted."""

from collections.abc import Callable
from dataclasses import dataclass, field

from mosaic.results.dataset import Dataset


@dataclass(eq=False)
class Source:
    name: str
    arguments: tuple[str, ...]
    """What to call it on the command line."""
    read: Callable[[str], Dataset]
    """Given how to group recordings into children."""
    saved: bool = False
    uploaded: bool = False
    opened: dict[str, Dataset] = field(default_factory=dict)
    """Under the grouping that was last asked for."""

    @property
    def label(self) -> str:
        return f"{self.name} (uploaded)" if self.uploaded else self.name

    @property
    def last_opened(self) -> Dataset:
        return next(iter(self.opened.values()), None) or self.open()

    def open(self, group_by: str = "auto") -> Dataset:
        if self.saved:
            group_by = "auto"
        dataset = self.opened.get(group_by)
        if dataset is None:
            dataset = self.read(group_by)
            self.opened = {group_by: dataset}
        return dataset
