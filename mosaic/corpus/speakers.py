"""Identify and label speakers by role, since their codes vary between files."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import NamedTuple

from mosaic.formatting import join_names

CHILD = "Target child"
OTHER_CHILD = "Other child"
ALL_ADULTS = "All adults"
UNIDENTIFIED = "Unidentified"

_MAX_ROLE_LENGTH = 60
_PARENT_ROLES = {"Mother", "Father"}
_RESEARCHER_ROLES = {"Investigator", "Observer", "Experimenter", "Researcher", "Camera operator"}
_NON_ADULT_ROLES = {CHILD, "Child", OTHER_CHILD, "Sibling", "Sister", "Brother", "Cousin"}
_NON_ADULT_ROLES |= {"Playmate", "Friend", "Boy", "Girl", "Student", "Teenager"}
_NON_ADULT_ROLES |= {UNIDENTIFIED, "Uncertain", "Other", "Group"}
_NON_ADULT_ROLES |= {"Media", "Environment", "Toy", "Text", "Non human", "Playrole", "Lena"}
_PLACEHOLDER_NAME = re.compile(
    r"chi|child|target([ _]child)?|unknown\d*|mot|mother|m[aou]m+[ay]?", re.IGNORECASE
)


def strip_placeholder_name(name: str) -> str:
    """Return `name`, or "" if it is a placeholder such as "CHI" or "Mother"."""
    return "" if _PLACEHOLDER_NAME.fullmatch(name) else name


class Person(NamedTuple):
    """A speaker as one transcript declares them. `name` and `code` may be empty."""

    role: str
    name: str = ""
    code: str = ""

    @classmethod
    def from_description(cls, role: str, name: str, code: str) -> Person:
        """Return a person with `role` normalized, so that "Target_Child" is "Target child"."""
        words = re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", role[:_MAX_ROLE_LENGTH]))
        return cls(" ".join(words).capitalize() or UNIDENTIFIED, name, code)

    @property
    def is_adult(self) -> bool:
        return self.role not in _NON_ADULT_ROLES

    @property
    def is_researcher(self) -> bool:
        return self.role in _RESEARCHER_ROLES

    def matches_identifier(self, identifier: str) -> bool:
        """Return whether `identifier` is the role, name or code, ignoring letter case."""
        identifiers = [value.casefold().replace("_", " ") for value in self if value]
        return identifier.casefold().replace("_", " ") in identifiers


def label_people(people_by_recording: Iterable[Collection[Person]]) -> dict[Person, str]:
    """Return each person's label: the role, plus a name or code if several people have it."""
    all_people: dict[Person, None] = {}
    names_by_role = defaultdict(set)
    shared_roles = set()
    for people in people_by_recording:
        roles = set()
        for person in people:
            all_people[person] = None
            if person.role in roles:
                shared_roles.add(person.role)
            roles.add(person.role)
            # The same mother may be "Sue" in one file and "Mum" in the next.
            if person.name and person.role not in _PARENT_ROLES:
                names_by_role[person.role].add(person.name.casefold())
    shared_roles |= {role for role, names in names_by_role.items() if len(names) > 1}
    shared_roles.discard(CHILD)
    return {
        person: f"{person.role} ({person.name or person.code})"
        if person.role in shared_roles
        else person.role
        for person in all_people
    }


def explain_missing_child(speakers: Collection[Person]) -> str:
    """Return why transcripts with these `speakers` have no child speech, and the remedy."""
    unidentified = [person for person in speakers if person.role == UNIDENTIFIED]
    undeclared_codes = sorted({person.code for person in unidentified if person.code})
    if undeclared_codes:
        return (
            f"the transcripts have no child speech, and the code {join_names(undeclared_codes, 3)} "
            "is not declared. If that is the child, list it in @Participants with the role "
            "Target_Child"
        )
    if len(speakers) > 1:
        return (
            "the transcripts have no child speech: no one who speaks is marked as the child. Give "
            "the child the role Target_Child, in @Participants and @ID or in speaker_role"
        )
    return "the transcripts have no child speech"
