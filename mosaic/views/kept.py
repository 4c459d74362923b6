"""A child's corrections and choices, as the visitor's browser keeps them.

Each has a key of its own in the browser's storage, and an empty value withdraws it:

    mosaic-kept/RECORD/choice/NAME
    mosaic-kept/RECORD/correction/SCHEME/UTTERANCE
    mosaic-kept/RECORD/recordings/SET    the fingerprints of a set of recordings

A record is a child's if they share a recording, so it outlasts a change in the set of them.
Release 0.2.0 kept a whole record as JSON under `mosaic-child-FINGERPRINT`. Those are still read,
and later edits lie over them.
"""

import json
from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from hashlib import sha256

from mosaic.corpus import Child

Edits = dict[str, str | None]
"""Changes for the browser to make to its storage. None removes a key."""

_PREFIX = "mosaic-kept/"
_WHOLE_RECORD = "mosaic-child-"
KEY_PREFIXES = (_PREFIX, _WHOLE_RECORD)
"""Every key of every record starts with one of these."""


@dataclass(frozen=True)
class Record:
    """All that is kept for one child."""

    names: tuple[str, ...]
    """Of the records that are merged here. Edits go to the last, which overrides the others."""
    entries: Mapping[str, str]
    recordings: tuple[str, ...] = ()

    @property
    def choices(self) -> dict[str, str]:
        return self._under("choice/")

    def corrections(self, scheme: str) -> dict[str, str]:
        return self._under(f"correction/{scheme}/")

    @property
    def corrected(self) -> list[str]:
        """The utterances that are corrected under any scheme."""
        entries = (entry.partition("/") for entry in self._under("correction/"))
        return [utterance for _scheme, _, utterance in entries]

    @property
    def is_empty(self) -> bool:
        return not (self.choices or self.corrected)

    def choice_key(self, name: str) -> str:
        return self._key(f"choice/{name}")

    def correction_key(self, scheme: str, utterance: str) -> str:
        return self._key(f"correction/{scheme}/{utterance}")

    def claim(self, *names: str) -> Edits:
        """The edits that tie records to this child's recordings; by default, its own records."""
        digest = _digest(self.recordings)
        recordings = " ".join(self.recordings)
        return {f"{_PREFIX}{name}/recordings/{digest}": recordings for name in names or self.names}

    def prefixes(self) -> list[str]:
        """What all its keys start with."""
        return [start + name for name in self.names for start in KEY_PREFIXES]

    def _key(self, entry: str) -> str:
        last_record = self.names[-1]
        return f"{_PREFIX}{last_record}/{entry}"

    def _under(self, start: str) -> dict[str, str]:
        return {
            entry.removeprefix(start): value
            for entry, value in self.entries.items()
            if entry.startswith(start) and value
        }


class Storage:
    """All that a browser keeps, from its keys and values. What is malformed is passed over."""

    def __init__(self, storage: Mapping[str, str]) -> None:
        self._records: dict[str, dict[str, str]] = defaultdict(dict)
        self._owners: dict[str, set[str]] = defaultdict(set)
        for key, value in storage.items():
            if key.startswith(_WHOLE_RECORD):
                with suppress(AttributeError, KeyError, RecursionError, TypeError, ValueError):
                    self._records[key.removeprefix(_WHOLE_RECORD)] = _entries_of(value)
        for key, value in storage.items():
            if key.startswith(_PREFIX):
                name, _, entry = key.removeprefix(_PREFIX).partition("/")
                self._records[name][entry] = value
                if entry.startswith("recordings/"):
                    for recording in value.split():
                        self._owners[recording].add(name)

    def record(self, child: Child, group_by: str = "auto") -> Record:
        """Under another grouping a child is the same only if all its recordings are."""
        fingerprints = [recording.fingerprint for recording in child.recordings]
        of_them_all = _digest(tuple(sorted(fingerprints)))
        recordings = (of_them_all, *fingerprints) if group_by == "auto" else (of_them_all,)
        names: set[str] = set()
        for recording in recordings:
            names.update(self._owners.get(recording, ()))
        if self._records and child.fingerprint in self._records:
            names.add(child.fingerprint)
        entries: dict[str, str] = {}
        for name in sorted(names):
            entries |= self._records[name]
        return Record(tuple(sorted(names) or [of_them_all]), entries, recordings)

    def list_edited_record_names(self) -> list[str]:
        """Return the name of each record that has a correction or a choice."""
        return [
            name for name, entries in self._records.items() if not Record((name,), entries).is_empty
        ]

    def unclaimed(self) -> list[Record]:
        """Records of release 0.2.0 whose child has not been seen since, with the same files."""
        claimed = {name for names in self._owners.values() for name in names}
        records = (
            Record((name,), entries)
            for name, entries in self._records.items()
            if name not in claimed
        )
        return [record for record in records if not record.is_empty]


def _entries_of(whole_record: str) -> dict[str, str]:
    record = json.loads(whole_record)
    entries = {f"choice/{name}": str(value) for name, value in record["choices"].items()}
    for scheme, corrections in record["corrections"].items():
        for utterance, category in corrections.items():
            entries[f"correction/{scheme}/{utterance}"] = str(category)
    return entries


def _digest(fingerprints: tuple[str, ...]) -> str:
    return sha256(" ".join(fingerprints).encode()).hexdigest()[:16]
