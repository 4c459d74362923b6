"""What the browser says to the server. It lists all that it still wants, every time.

The server keeps no view of its own. So a message can be lost, late or heard twice, and nothing
older can win. Anything in one may be forged, so it is cut to size here.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Self

MOST_PARAMETERS = 80
LONGEST_VALUE = 20_000
MOST_REQUESTS = 20


@dataclass(frozen=True)
class Place:
    """A view, as the browser had it at one moment."""

    page: str
    parameters: tuple[tuple[str, str], ...]
    kept: frozenset[tuple[str, str]] | None = None
    """The browser's storage. It is sent only once the server has asked for it."""

    @classmethod
    def of(cls, view: Mapping[str, Any]) -> Self:
        pairs = list(view["parameters"].items())[:MOST_PARAMETERS]
        parameters = sorted((name, str(value)[:LONGEST_VALUE]) for name, value in pairs)
        storage = view.get("kept")
        kept = None
        if storage is not None:
            kept = frozenset((key, str(value)) for key, value in storage.items())
        return cls(str(view["page"]), tuple(parameters), kept)


@dataclass(frozen=True)
class Request:
    """For a download of the view at its click, or for the removal of an upload."""

    id: str
    place: Place
    download: str = ""
    removes: str = ""


@dataclass(frozen=True)
class Message:
    number: int
    """Later messages have higher numbers, and an answer has the number of its message."""
    place: Place | None
    """The view to draw, unless the browser has it already."""
    has: frozenset[str] = frozenset()
    """The parts that the browser has, which need not be sent again."""
    requests: tuple[Request, ...] = ()
    upload: Mapping[str, Any] = field(default_factory=dict)
    """The list of an upload's files, or its next piece."""

    @classmethod
    def of(cls, said: Mapping[str, Any]) -> Self:
        requests = (
            Request(
                str(request["id"]),
                Place.of(request["view"]),
                str(request.get("download", "")),
                str(request.get("removes", "")),
            )
            for request in said["requests"][:MOST_REQUESTS]
        )
        place = Place.of(said["view"]) if said["view"] else None
        has = frozenset(said["has"])
        upload = said["upload"] or {}
        return cls(int(said["number"]), place, has, tuple(requests), upload)
