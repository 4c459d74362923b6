"""The words that count as subjects and verbs, and the class of each verb form."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from mosaic.coding import english
from mosaic.coding.english import AUXILIARIES, TENSED, UNTENSED, Form
from mosaic.coding.tables import read_auxiliaries, read_class_overrides, read_shipped_uses
from mosaic.corpus.language import ENGLISH
from mosaic.corpus.tags import VerbTagCounts
from mosaic.errors import InvalidValueError
from mosaic.model import VerbForms

DEFAULT_VERB_SHARE = 90
FINITE, NON_FINITE, AMBIGUOUS, NOT_A_VERB = FORM_CLASSES = (
    "finite",
    "non-finite",
    "ambiguous",
    "not-a-verb",
)
_MIN_CLASS_PROPORTION = 0.9
"""A form is finite or non-finite if at least this proportion of its verb tokens is tagged so."""
_INFINITIVE_HOMOGRAPH_LANGUAGES = {"deu", "nld"}
"""Their present plural is spelt like the infinitive, and the papers count it as non-finite."""
_FORM_BY_FINITENESS = {FINITE: "present", NON_FINITE: "infinitive"}
_ZERO_COUNTS = VerbTagCounts(0, 0)


class _Morphology(NamedTuple):
    """The last four fields of a `VerbEntry`."""

    finiteness: str
    form: str
    role: str
    lemma: str


class VerbEntry(NamedTuple):
    """A word that is listed or ever tagged as a verb. The fields are stored columns."""

    word: str
    verb_uses: int
    """The number of its input tokens that are tagged as a verb."""
    uses: int
    """The number of its input tokens."""
    share: float
    """The percentage of tokens tagged as a verb, pooled over an English verb's bare and -s form."""
    counts: bool
    """Whether the word counts as a verb."""
    finiteness: str
    form: str
    """`infinitive`, `present`, or empty for any other."""
    role: str
    """`main`, `modal` for a main verb that takes an infinitive, or `auxiliary`."""
    lemma: str


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """The words by which a scheme codes one child's speech, input and model."""

    language: str
    entries: Mapping[str, VerbEntry]
    subjects: tuple[str, ...] = ()
    names: frozenset[str] = frozenset()
    """Words that are vocatives if a comma or a pause sets them off."""
    request_addressees: frozenset[str] = frozenset()
    """The adults' names after which a bare verb is treated as a request."""
    verb_share: float = DEFAULT_VERB_SHARE
    word_lists: Mapping[str, frozenset[str]] = frozendict()
    """The lists that `Scheme.find_words` returned."""

    @cached_property
    def verbs(self) -> dict[str, VerbEntry]:
        """The entries that count as verbs."""
        return {word: entry for word, entry in self.entries.items() if entry.counts}

    def build_verb_forms(self) -> VerbForms:
        """Return the lemmas, finite forms and auxiliaries that a rule needs for defaulting."""
        verbs = self.verbs.values()
        main = [verb for verb in verbs if verb.form and verb.lemma and verb.role != "auxiliary"]
        auxiliaries = {
            verb.word for verb in verbs if verb.role != "main" and verb.finiteness != NON_FINITE
        }
        if self.language == ENGLISH:
            auxiliaries |= {"do", "don't", "have", "haven't", *english.CONTRACTIONS}
        return VerbForms(
            lemmas={verb.word: verb.lemma for verb in main},
            finite={verb.word for verb in main if verb.form == "present"},
            auxiliaries=auxiliaries,
        )

    def explain_non_verb(self, word: str) -> str:
        """Return a sentence that says why `word` does not count as a verb."""
        entry = self.entries.get(word)
        if entry is None or not entry.share:
            return f"“{word}” is not a verb in the input."
        if entry.share >= self.verb_share:
            return f"“{word}” was removed from the verb list."
        forms = sorted(english.get_present_forms(word)) if self.language == ENGLISH else [word]
        is_pooled = len(forms) > 1 and entry.share != 100 * entry.verb_uses / max(entry.uses, 1)
        subject = f"“{'” and “'.join(forms)}” are" if is_pooled else f"“{word}” is"
        truncated_percentage = int(10 * entry.share) / 10
        return (
            f"{subject} tagged as a verb in {truncated_percentage:g}% of uses, "
            f"under the {self.verb_share:g}% that a verb needs."
        )


def build_verb_entries(
    language: str,
    tag_counts: Mapping[str, VerbTagCounts],
    verb_share: float = DEFAULT_VERB_SHARE,
    added_verbs: Collection[str] = (),
    removed_verbs: Collection[str] = (),
    class_overrides: Mapping[str, str] | None = None,
    *,
    pool_present_forms: bool = True,
) -> dict[str, VerbEntry]:
    """Return an entry for each listed or verb-tagged word, in alphabetical order.

    Args:
        language: A language code, such as "eng".
        tag_counts: Each word's tag counts in the input.
        verb_share: The minimum percentage of verb tags for a word to count as a verb.
        added_verbs: Words that count as verbs, whatever their tags.
        removed_verbs: Words that never count as verbs.
        class_overrides: Maps words to one of `FORM_CLASSES`, in addition to the shipped overrides.
        pool_present_forms: Whether an English verb's bare and -s forms share one percentage.
    """
    is_english = language == ENGLISH
    overrides = {**read_class_overrides(language), **(class_overrides or {})}
    auxiliaries = AUXILIARIES if is_english else read_auxiliaries(language)
    included = {*added_verbs, *overrides, *auxiliaries}
    if not is_english:
        included |= {word for word in tag_counts if _strip_proclitic(word) in auxiliaries}
    non_verbs = (word for word in overrides if overrides[word] == NOT_A_VERB)
    excluded = {*removed_verbs, *non_verbs, "let's"}
    tagged_verbs = [word for word in tag_counts if tag_counts[word].verb_uses]
    pooled_forms = {word: {word} for word in (*included, *tagged_verbs)}
    if is_english and pool_present_forms:
        pooled_forms |= _group_present_forms(pooled_forms)

    entries = {}
    for word, forms in sorted(pooled_forms.items()):
        counts = tag_counts.get(word, _ZERO_COUNTS)
        percentage = _compute_verb_percentage([tag_counts.get(f, _ZERO_COUNTS) for f in forms])
        is_verb = word not in excluded and (word in included or percentage >= verb_share)
        if is_english:
            morphology = _classify_english_form(word)
        else:
            morphology = _classify_non_english_form(word, counts, language)
        if word in overrides and overrides[word] != NOT_A_VERB:
            morphology = _override_finiteness(morphology, overrides[word])
        entries[word] = VerbEntry(
            word, counts.verb_uses, counts.uses, percentage, is_verb, *morphology
        )
    return entries


def _group_present_forms(words: Iterable[str]) -> dict[str, set[str]]:
    """Map the bare and -s form of each main verb in `words` to the set of both.

    They are pooled, or "he likes it" could be in scope while "he like it" is not.
    """
    groups: dict[str, set[str]] = {}
    for word in words:
        if word not in AUXILIARIES:
            forms = english.get_present_forms(word)
            groups |= dict.fromkeys(forms, forms)
    return groups


def _compute_verb_percentage(form_counts: Collection[VerbTagCounts]) -> float:
    verb_token_count = sum(counts.verb_uses for counts in form_counts)
    token_count = sum(counts.uses for counts in form_counts)
    return 100 * verb_token_count / max(token_count, 1)


def _override_finiteness(morphology: _Morphology, finiteness: str) -> _Morphology:
    """Return `morphology` with `finiteness`, and with its form cleared if the two conflict."""
    form = morphology.form if morphology.form == _FORM_BY_FINITENESS.get(finiteness) else ""
    return morphology._replace(finiteness=finiteness, form=form)


def _classify_english_form(word: str) -> _Morphology:
    forms = english.parse_verb(word).forms
    if not forms & TENSED:
        finiteness = NON_FINITE
    elif forms & UNTENSED and word != "had":
        finiteness = AMBIGUOUS
    else:
        finiteness = FINITE
    form = ""
    if Form.BARE in forms:
        form = "infinitive"
    elif Form.S in forms:
        form = "present"
    role = "auxiliary" if word in AUXILIARIES else "main"
    return _Morphology(finiteness, form, role, english.get_lemma(word))


def _classify_non_english_form(word: str, counts: VerbTagCounts, language: str) -> _Morphology:
    """Classify `word` by the auxiliary table of `language`, or else by its tag `counts`."""
    if not (auxiliary := read_auxiliaries(language).get(_strip_proclitic(word))):
        return _classify_by_tags(word, counts, language)
    finiteness = FINITE if auxiliary.form in ("present", "other finite") else NON_FINITE
    form = auxiliary.form if auxiliary.form == _FORM_BY_FINITENESS[finiteness] else ""
    return _Morphology(finiteness, form, auxiliary.role, auxiliary.lemma)


def _strip_proclitic(word: str) -> str:
    """Return `word` after its last apostrophe, so that French "qu'est" is a form of "est"."""
    return word.split("'")[-1]


def _classify_by_tags(word: str, counts: VerbTagCounts, language: str) -> _Morphology:
    lemma = counts.lemma or read_shipped_uses(language).get(word, _ZERO_COUNTS).lemma
    verb_token_count = max(counts.verb_uses, 1)
    finite_proportion = counts.finite / verb_token_count
    infinitive_proportion = counts.infinitive / verb_token_count
    may_be_infinitive = word == counts.lemma or infinitive_proportion > 1 - _MIN_CLASS_PROPORTION
    form = ""
    if not counts.verb_uses:
        finiteness = AMBIGUOUS
    elif language in _INFINITIVE_HOMOGRAPH_LANGUAGES and may_be_infinitive:
        finiteness = NON_FINITE
        form = "infinitive"
    elif finite_proportion >= _MIN_CLASS_PROPORTION:
        finiteness = FINITE
        if counts.present > verb_token_count / 2:
            form = "present"
    elif 1 - finite_proportion >= _MIN_CLASS_PROPORTION:
        finiteness = NON_FINITE
        if infinitive_proportion > 0.5:
            form = "infinitive"
    else:
        finiteness = AMBIGUOUS
    role = "main"
    if counts.auxiliary > verb_token_count / 2:
        role = "auxiliary"
    elif counts.modal > verb_token_count / 2:
        role = "modal"
    return _Morphology(finiteness, form, role, lemma)


def has_usable_tags(language: str, tag_counts: Mapping[str, VerbTagCounts]) -> bool:
    """Return whether `tag_counts` can class verbs. Outside English it must mark finiteness."""
    if language == ENGLISH:
        return bool(tag_counts)
    if read_shipped_uses(language):
        return any(counts.infinitive for counts in tag_counts.values())
    return any(counts.finite < counts.verb_uses for counts in tag_counts.values())


def build_subjects(names: Iterable[str]) -> tuple[str, ...]:
    """Return the paper's pronouns, then each of `names` without and with "'s"."""
    name_forms = (name + clitic for name in names for clitic in ("", "'s"))
    return tuple(dict.fromkeys([*english.PRONOUNS, *name_forms]))


def validate_subjects(subjects: Iterable[str]) -> None:
    """Raise `InvalidValueError` if any of `subjects` is a pronoun of another person or number."""
    for subject in subjects:
        if subject.partition("'")[0] in english.NOT_THIRD_SINGULAR:
            raise InvalidValueError(
                f"“{subject}” cannot be a subject: it is not third person singular, so a "
                "grammatical utterance such as “I want it” would be coded as an error"
            )


def find_pet_names(
    speaker: str, child_speech: Iterable[str], proper_nouns: Collection[str] = ()
) -> list[str]:
    """Return the names for `speaker` that each have at least 10% of such tokens in `child_speech`.

    A name in `english.CAPITALISED_PET_NAMES` is a candidate only if it is in `proper_nouns`.

    >>> find_pet_names("Mother", ["mummy go", "mummy's tea", "daddy go"])
    ['mummy']
    """
    role = speaker.split()[0]
    capitalised = (n for n in english.CAPITALISED_PET_NAMES.get(role, ()) if n in proper_nouns)
    word_counts = Counter(" ".join(child_speech).split())
    candidates = (*english.PET_NAMES.get(role, ()), *capitalised)
    name_counts = {name: word_counts[name] + word_counts[f"{name}'s"] for name in candidates}
    total_count = sum(name_counts.values())
    return [name for name, count in name_counts.items() if count and 10 * count >= total_count]
