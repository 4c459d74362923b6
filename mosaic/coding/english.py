"""English verbs and their forms, and the words that can be subjects."""

import re
from enum import Flag, auto
from typing import NamedTuple

from mosaic.coding.tables import read_shipped_inflections

PRONOUNS = ("he", "he's", "him", "his", "she", "she's", "her", "it", "it's", "that", "that's")
"""The paper's subjects, apart from names."""
NOT_THIRD_SINGULAR = frozenset(
    {"i", "me", "my", "you", "your", "we", "us", "our", "they", "them", "their", "these", "those"}
)
ADVERBS = frozenset({"just", "still", "all", "only", "nearly", "always", "never", "really"})
"""The adverbs that may occur between a subject and its verb."""
PET_NAMES = {
    "Mother": ("mummy", "mum", "mommy", "mom", "mama", "mamma", "momma", "mumma", "mam", "mammy"),
    "Father": ("daddy", "dad", "dada", "dadda", "papa", "poppa"),
    "Grandmother": ("grandma", "granny", "gran", "nana", "nanna", "nanny", "nan"),
    "Grandfather": ("grandpa", "grandad", "granddad", "gramps"),
}
CAPITALISED_PET_NAMES = {"Mother": ("mummie", "mommie"), "Father": ("daddie",)}
"""Names only if capitalised, as in Wells. In lower case they are common nouns in Manchester."""
PARENT_NAMES = PET_NAMES["Mother"] + PET_NAMES["Father"]
ADULT_NAMES = frozenset().union(*PET_NAMES.values(), *CAPITALISED_PET_NAMES.values())
KINSHIP_TERMS = ADULT_NAMES.union(
    ("ma", "maw", "mami", "mums", "mother", "pa", "papi", "pop", "pops", "da", "father"),
    ("gramma", "grammy", "grannie", "grandmother", "grampa", "grampy", "grandfather"),
    ("aunt", "auntie", "aunty", "uncle"),
)
"""Words for an adult relative, for the coding check. Only `ADULT_NAMES` affect the coding."""
_HOSTS = ("i", "you", "we", "they", "he", "she", "it", "that", "there", "what", "who", "where")
_CLITICS = ("m", "re", "s", "ve", "ll", "d")
CONTRACTIONS = frozenset(f"{host}'{clitic}" for host in _HOSTS for clitic in _CLITICS)
"""Words that contain a cliticized finite auxiliary."""


class Form(Flag):
    """The inflectional forms of a verb. A homograph has several."""

    BARE = auto()
    S = auto()
    PAST = auto()
    PARTICIPLE = auto()
    ING = auto()
    MODAL = auto()
    NOT_THIRD_SINGULAR = auto()


_FORM_LABELS = {
    Form.BARE: "bare form",
    Form.S: "agreeing form",
    Form.PAST: "past",
    Form.PARTICIPLE: "participle",
    Form.ING: "-ing form",
    Form.MODAL: "modal",
    Form.NOT_THIRD_SINGULAR: "not third person singular",
}
NO_FORM = Form(0)
TENSED = Form.S | Form.PAST | Form.MODAL | Form.NOT_THIRD_SINGULAR
UNTENSED = Form.BARE | Form.PARTICIPLE | Form.ING
AFTER_BE = Form.ING | Form.PARTICIPLE


class Verb(NamedTuple):
    """The analysis of one verb form."""

    forms: Form
    """Every form that the word can be."""
    complement_forms: Form = NO_FORM
    """For an auxiliary, the forms that may follow it."""
    is_negative: bool = False

    def describe_forms(self) -> str:
        return " or ".join(_FORM_LABELS[form] for form in self.forms)


def _define_verbs(words: str, forms: Form, complement_forms: Form = NO_FORM) -> dict[str, Verb]:
    """Return the same analysis for each of the space-separated `words`."""
    return {word: Verb(forms, complement_forms, word.endswith("n't")) for word in words.split()}


AUXILIARIES = {
    **_define_verbs("is isn't was wasn't ain't", Form.S, AFTER_BE),
    **_define_verbs("am are aren't were weren't", Form.NOT_THIRD_SINGULAR, AFTER_BE),
    **_define_verbs("has hasn't", Form.S, Form.PARTICIPLE),
    **_define_verbs("had", Form.PAST | Form.PARTICIPLE, Form.PARTICIPLE),
    **_define_verbs("hadn't", Form.PAST, Form.PARTICIPLE),
    **_define_verbs("does doesn't", Form.S, Form.BARE),
    **_define_verbs("did didn't", Form.PAST, Form.BARE),
    **_define_verbs("be have haven't do don't", Form.BARE),
    **_define_verbs("been done", Form.PARTICIPLE),
    **_define_verbs("being having doing", Form.ING),
    **_define_verbs(
        "can can't cannot could couldn't may might mightn't must mustn't needn't ought "
        "oughtn't daren't shall shalln't shan't should shouldn't will won't would wouldn't",
        Form.MODAL,
        Form.BARE,
    ),
    **_define_verbs(
        "could've might've must've should've will've would've", Form.MODAL, Form.PARTICIPLE
    ),
}
"""The forms of be, have and do, and the modals: these always count as verbs."""

# British and spoken forms that the lexicon lacks, or assigns to a rarer verb.
_LEXICON_OVERRIDES = {
    **_define_verbs("wanna hafta oughta sting", Form.BARE),
    **_define_verbs("hasta", Form.S),
    **_define_verbs("gonna", Form.ING),
    **_define_verbs("lay", Form.BARE | Form.PAST),
    **_define_verbs(
        "got gotta hadta burnt dreamt knelt leant leapt learnt lit spelt spilt spoilt",
        Form.PAST | Form.PARTICIPLE,
    ),
}
VERB_ONLY_FORMS = frozenset({*AUXILIARIES, "gonna", "hafta", "hasta", "oughta", "wanna"})
"""Forms that are never read as nouns, whatever their tags in the shipped table."""
_FORM_BY_PENN_TAG = {
    "VB": Form.BARE,
    "VBZ": Form.S,
    "VBD": Form.PAST,
    "VBN": Form.PARTICIPLE,
    "VBG": Form.ING,
}


def parse_verb(word: str) -> Verb:
    """Return the analysis of the verb `word`. A compound such as `has_to` inflects its first part.

    >>> parse_verb("fell").forms
    <Form.PAST: 4>
    """
    if listed_verb := AUXILIARIES.get(word) or _LEXICON_OVERRIDES.get(word):
        return listed_verb
    if "_" in word:
        first_part = word.split("_")[0]
        return Verb(parse_verb(first_part).forms)
    forms = _get_lexicon_forms(word) or _infer_forms_from_suffix(word)
    # An -ed form is both past and participle, and so is a past that is spelt like the bare form.
    if (word.endswith("ed") and Form.BARE not in forms) or Form.BARE | Form.PAST in forms:
        forms |= Form.PAST | Form.PARTICIPLE
    return Verb(forms)


def get_lemma(word: str) -> str:
    lemma, _ = _get_lexicon_entry(word)
    return lemma or word


def get_present_forms(word: str) -> set[str]:
    """Return the bare and -s forms of the verb if `word` is one of them, or else only `word`.

    >>> sorted(get_present_forms("tries")), get_present_forms("tried")
    (['tries', 'try'], {'tried'})
    """
    lemma, tags = _get_lexicon_entry(word)
    if not {"VB", "VBZ"}.intersection(tags.split()):
        return {word}
    suffix = "es" if lemma.endswith(("s", "x", "z", "ch", "sh", "o")) else "s"
    regular_s_form = re.sub(r"(?<=[^aeiou])ys\Z", "ies", lemma + suffix)
    return {word, lemma, word if "VBZ" in tags else regular_s_form}


def query_lexicon(word: str) -> tuple[str, str]:
    """Return the verb lemma of `word` and its Penn tags, such as "VBD VBN", or ("", "")."""
    import lemminflect  # slow to import, and rarely needed

    # The first lemma is the most frequent: "fell" is fall's past before it is "to fell".
    for lemma in lemminflect.getAllLemmas(word, "VERB").get("VERB", ()):
        inflections = lemminflect.getAllInflections(lemma, "VERB")
        inflections.setdefault("VBN", inflections.get("VBD", ()))
        return lemma, " ".join(tag for tag in _FORM_BY_PENN_TAG if word in inflections.get(tag, ()))
    return "", ""


def _get_lexicon_entry(word: str) -> tuple[str, str]:
    return read_shipped_inflections().get(word) or query_lexicon(word)


def _get_lexicon_forms(word: str) -> Form:
    _, tags = _get_lexicon_entry(word)
    forms = NO_FORM
    for tag in tags.split():
        forms |= _FORM_BY_PENN_TAG[tag]
    return forms


def _infer_forms_from_suffix(word: str) -> Form:
    if word.endswith("ing") and len(word) > 4:
        return Form.ING
    if word.endswith("ed"):
        return Form.PAST
    return Form.S if word.endswith("s") and not word.endswith("ss") else Form.BARE
