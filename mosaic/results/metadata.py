"""The description of a child, its input and the coding choices behind its results."""

import re
from dataclasses import dataclass, replace
from typing import Any, Self

from mosaic.coding.allow_list import AllowList
from mosaic.coding.choices import WORD_LIST_FIELDS, Choices

ANONYMOUS_CHILD_NAME = "Child"
REDACTED_INPUT_NAME = "other speech"
DEFAULT_NO_SPEECH_REASON = "the transcripts have no child speech"


@dataclass(frozen=True)
class ChildMetadata:
    """The fields that `archive.manifest` lists are also keys of the stored manifest."""

    name: str
    corpus: str
    """The name of the corpus, or of the archive file."""
    synthetic: bool
    language: str
    speaker: str
    """The speaker of the model's input."""
    input_size: int
    """The number of input utterances, including questions."""
    statements: int
    """The number of input utterances that are not questions."""
    subjects: tuple[str, ...]
    names: tuple[str, ...]
    """The `subjects` that are proper names."""
    own_tags: bool
    """Whether verbs are classed by the input's tags, rather than by a shipped table."""
    choices: Choices
    input_from: str = ""
    """The child or corpus that supplied the input, if it is not this child."""
    from_glosses: bool = False
    """Whether the transcripts are childes-db glosses, whose retracings are unmarked."""
    credit: str = ""
    cautions: tuple[str, ...] = ()
    """Warnings to show before any figure, the most severe first."""
    no_speech_reason: str = DEFAULT_NO_SPEECH_REASON
    stated_name: str = ""
    """The child's name, or "" if `name` was derived from a file or directory name."""
    redacted_choices: tuple[str, ...] = ()
    """The fields of `choices` from which `redact_for_sharing` removed a word."""

    @property
    def title(self) -> str:
        return f"{self.name} (synthetic)" if self.synthetic else self.name

    def redact_for_sharing(self, allow_list: AllowList, name: str = "") -> Self:
        """Return a copy with no file name, no speaker name and no word outside `allow_list`."""
        speaker_role = re.sub(r" \(.*?\)", "", self.speaker)
        redacted_lists: dict[str, Any] = {}
        for field_name in (*WORD_LIST_FIELDS, "class_forms"):
            items = getattr(self.choices, field_name)
            allowed_items = tuple(item for item in items if item.partition("=")[0] in allow_list)
            if allowed_items != items:
                redacted_lists[field_name] = allowed_items
        input_speaker = self.choices.input_speaker and speaker_role
        return replace(
            self,
            name=name or self.stated_name or ANONYMOUS_CHILD_NAME,
            corpus="",
            speaker=speaker_role,
            subjects=allow_list.filter_words(self.subjects),
            names=allow_list.filter_words(self.names),
            choices=replace(self.choices, input_speaker=input_speaker, **redacted_lists),
            redacted_choices=tuple(sorted({*self.redacted_choices, *redacted_lists})),
            input_from=REDACTED_INPUT_NAME if self.input_from else "",
            cautions=(),
            no_speech_reason=DEFAULT_NO_SPEECH_REASON,
        )
