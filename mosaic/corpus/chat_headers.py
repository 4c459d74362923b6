"""Normalize the headers of a CHAT file to the syntax that pylangacq accepts, and parse them."""

import re
from collections import defaultdict
from itertools import islice
from typing import NamedTuple

from pylangacq import CHAT, Participant

from mosaic.corpus.language import parse_language_code
from mosaic.corpus.speakers import CHILD, OTHER_CHILD, UNIDENTIFIED, Person, strip_placeholder_name
from mosaic.corpus.transcript import TargetChild

SYNTHETIC_MARKER = "synthetic practice data"
"""An @Comment header that contains this text marks the file as synthetic."""

_HEADER = re.compile(r"^@(languages|participants|id|comment) *:[ \t]*(.{,2000})", re.M | re.I)
_MAX_HEADER_COUNT = 500
_MAX_TARGET_COUNT = 8
# For a range, such as 1;10.19 - 1;11.18, the groups capture the start.
_AGE = re.compile(r"(\d+)[;:] ?(?:(\d+)(?:[.;:,](\d*))?)?(?: *[-–] *\d+[;:][\d.]*)?")
_TARGET_CHILD = re.compile(r"target[ -]child", re.IGNORECASE)
_DEFAULT_ROLE_BY_CODE = {"MOT": "Mother", "FAT": "Father", "INV": "Investigator"}


class Headers(NamedTuple):
    """The participants and languages that a CHAT file declares."""

    people: dict[str, Person]
    """Keyed by upper-case speaker code."""
    targets: dict[str, TargetChild]
    """Keyed by speaker code, with the primary target child first. Never empty."""
    invalid_ages: list[str]
    language: str
    second_language: str
    synthetic: bool

    def get_person(self, code: str, target_code: str) -> Person:
        """Return the speaker with `code`, in the transcript of the child with `target_code`."""
        if code == target_code:
            return Person(CHILD, code=code)
        default_role = _DEFAULT_ROLE_BY_CODE.get(code, UNIDENTIFIED)
        return self.people.get(code) or Person(default_role, code=code)


class _IdHeader(NamedTuple):
    """The fields of an @ID header, each of which is terminated by `|`."""

    language: str = ""
    corpus: str = ""
    code: str = ""
    age: str = ""
    sex: str = ""
    group: str = ""
    social_class: str = ""
    role: str = ""
    education: str = ""
    custom: str = ""
    trailing_text: str = ""


def parse_chat(text: str) -> CHAT:
    """Parse `text` with pylangacq, leaving `%mor` and `%gra` as unparsed tiers."""
    # pylangacq aligns %mor with the corrected words, and warns wherever it cannot.
    # An unparsed %mor tier can be aligned with the spoken words, without warnings.
    return CHAT.from_strs([text], parallel=False, strict=False, mor_tier=None, gra_tier=None)


def read_headers(header_text: str) -> Headers:
    """Return the headers in `header_text`, which has one on each line."""
    values = _collect_header_values(header_text)
    id_headers = {header.code: header for header in map(_parse_id, values["id"]) if header.code}
    participants = _parse_participants(",".join(values["participants"]), id_headers)
    people = {participant.code: _create_person(participant) for participant in participants}
    mother = next((person.name for person in people.values() if person.role == "Mother"), "")
    corpus = next((header.corpus for header in id_headers.values()), "")
    base_target = TargetChild(mother=strip_placeholder_name(mother), corpus=corpus)
    targets, invalid_ages = _build_targets(participants, id_headers, base_target)
    languages = re.findall(r"\w+", " ".join(values["languages"]))
    return Headers(
        people=people,
        targets=targets or {"CHI": base_target},
        invalid_ages=invalid_ages,
        language=parse_language_code(" ".join(languages)),
        second_language=parse_language_code(" ".join(languages[1:])),
        synthetic=any(SYNTHETIC_MARKER in comment.lower() for comment in values["comment"]),
    )


def _collect_header_values(header_text: str) -> defaultdict[str, list[str]]:
    """Return the values in `header_text`, keyed by lower-case header name."""
    values = defaultdict(list)
    for header in islice(_HEADER.finditer(header_text), _MAX_HEADER_COUNT):
        name, value = header.groups()
        values[name.lower()].append(_TARGET_CHILD.sub("Target_Child", value))
    return values


def _parse_id(value: str) -> _IdHeader:
    fields = value.split("|")[: len(_IdHeader._fields)]
    header = _IdHeader(*map(str.strip, fields))
    if age_match := _AGE.fullmatch(header.age):
        years, months, days = age_match.groups()
        header = header._replace(age=f"{years};{months or 0}.{days or 0}")
    return header._replace(code=header.code.upper())


def _parse_participants(value: str, id_headers: dict[str, _IdHeader]) -> list[Participant]:
    """Return the participants in the @Participants `value`, then any only in `id_headers`."""
    descriptions = {}
    for entry in value.split(","):
        if entry.strip():
            code, *description = entry.split()
            descriptions[code.upper()] = description
    entries = [
        _format_participant(code, descriptions.get(code, []), id_headers.get(code, _IdHeader()))
        for code in descriptions | id_headers
    ]
    lines = ["@Participants:\t" + ", ".join(entries)]
    lines += ["@ID:\t" + "|".join(header) for header in id_headers.values()]
    return parse_chat("\n".join(lines) + "\n").headers()[0].participants


def _format_participant(code: str, description: list[str], id_header: _IdHeader) -> str:
    """Return "CODE name role", from the words in `description`, which end with the role."""
    role_words = id_header.role.split() or description[-1:]
    role = "_".join(role_words)
    # A single word is the role, unless `id_header` has a different role.
    if len(description) == 1 and description[0].lower() != role.lower():
        name_words = description
    else:
        name_words = description[: -len(role_words)]
    return f"{code} {'_'.join(name_words)} {role}"


def _build_targets(
    participants: list[Participant], id_headers: dict[str, _IdHeader], base_target: TargetChild
) -> tuple[dict[str, TargetChild], list[str]]:
    """Return the target children by code, each extending `base_target`, and any invalid ages."""
    targets: dict[str, TargetChild] = {}
    invalid_ages = []
    for child in _select_target_children(participants)[:_MAX_TARGET_COUNT]:
        id_header = id_headers.get(child.code, _IdHeader())
        is_secondary = bool(targets)
        if is_secondary and child.name.lower().startswith("unknown"):
            continue  # one of the other children, whom the transcriber could not identify
        targets[child.code] = base_target._replace(
            name=strip_placeholder_name(child.name) or (child.code if is_secondary else ""),
            age=child.age.in_months() if child.age else None,
            sex=id_header.sex.lower()[:1],
            is_secondary=is_secondary,
        )
        if id_header.age and not child.age:
            invalid_ages.append(id_header.age)
    return targets, invalid_ages


def _select_target_children(participants: list[Participant]) -> list[Participant]:
    """Return each Target_Child in `participants`, CHI first; otherwise CHI, or each Child."""
    people = sorted(participants, key=lambda person: person.code != "CHI")
    return (
        [person for person in people if person.role.lower() == "target_child"]
        or [person for person in people if person.code == "CHI"]
        or [person for person in people if person.role.lower() == "child"]
    )


def _create_person(participant: Participant) -> Person:
    """Return `participant` as a non-target speaker; `Headers.get_person` assigns the target."""
    person = Person.from_description(participant.role, participant.name, participant.code)
    return person._replace(role=OTHER_CHILD) if person.role == CHILD else person
