"""Generate the practice corpus: synthetic CHAT files for four fictional children.

Run `python data/make_practice.py`. The children's errors are inserted at the rates below, so the
corpus demonstrates the tools and is evidence of nothing.
"""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random
from typing import NamedTuple

RECORDING_COUNT = 10
LINES_PER_RECORDING = 780
CHILD_LINE_PROBABILITY = 0.3


class ChildProfile(NamedTuple):
    name: str
    start_age_months: int
    initial_infinitive_rate: float
    """The proportion of subject + verb utterances that are optional infinitives in recording 0."""
    final_infinitive_rate: float
    case_error_rate: float
    agreement_error_rate: float


CHILD_PROFILES = (
    ChildProfile("Alpha", 22, 0.65, 0.08, 0.06, 0.03),
    ChildProfile("Beta", 23, 0.80, 0.30, 0.12, 0.02),
    ChildProfile("Gamma", 21, 0.45, 0.04, 0.02, 0.02),
    ChildProfile("Delta", 24, 0.70, 0.15, 0.04, 0.07),
)


class Verb(NamedTuple):
    bare: str
    finite: str
    ing: str
    """Empty for a stative verb, such as "want"."""
    past: str


def split_items(text: str) -> list[str]:
    return [item.strip() for item in text.split(",")]


def parse_verbs(text: str) -> list[Verb]:
    return [Verb(*forms.replace("-", "").split(" ")) for forms in split_items(text)]


TRANSITIVE = parse_verbs("""want wants - wanted, need needs - needed, eat eats eating ate,
    take takes taking took, see sees - saw, make makes making made, find finds finding found,
    hold holds holding held, push pushes pushing pushed, pull pulls pulling pulled,
    throw throws throwing threw, carry carries carrying carried, bring brings bringing brought,
    lose loses losing lost, build builds building built, wear wears wearing wore,
    keep keeps keeping kept, catch catches catching caught, buy buys buying bought,
    choose chooses choosing chose, hear hears - heard, move moves moving moved""")
INTRANSITIVE = parse_verbs("""go goes going went, come comes coming came, sit sits sitting sat,
    fall falls falling fell, live lives living lived, stay stays staying stayed,
    stand stands standing stood, climb climbs climbing climbed, play plays playing played,
    sing sings singing sang, cry cries crying cried, wait waits waiting waited""")
NOUNS = split_items("""ball, car, book, hat, cup, teddy, dog, cat, shoe, box, cake, duck, bag,
    horse, spoon, sock, boat, banana, coat, bus, pig, cow, biscuit, rabbit, balloon, tractor""")
ADJECTIVES = split_items("big, little, red, blue, nice, funny, new, green, yellow, dirty")
LOCATIVES = split_items("there, here, in there, on there, over there, outside, upstairs")
FINAL_ADVERBS = split_items("now, again, today, too")
INTERJECTIONS = split_items("yes, no, oh, oh dear, okay, thank you, hello, bye, more, good")

# {do}, {does}, {doing} and {did} are a verb phrase in that form.
MOTHER_TEMPLATES = split_items("""{he} {does} ., {he} {does} ., {he} {does} ., {he} {does} .,
    {he} {did} ., {he's} {doing} ., {he's} {doing} ., {he} can {do} ., {he} doesn't {do} .,
    {he} is {doing} ., {he} has {thing} ., {he} does ., {he} was {adjective} .,
    does {he} {do} ?, does {he} {do} ?, can {he} {do} ?, did {he} {do} ?, is {he} {doing} ?,
    let {him} {do} ., can you help {him} {do} ?, I think {he} {does} .,
    do you {do} ?, you {do} ., you {did} ., I {do} ., I am {doing} ., you are {doing} .,
    they {do} ., they are {doing} ., shall we {do} ?,
    that {noun} ?, her {noun} ., her {noun} is {place} ., that {noun} is {adjective} .,
    his {noun} is {place} ., that's {thing} ., it's {adjective} „ isn't it ?,
    where's {thing} ?, give {him} {thing} ., look at {thing} ., {remark} ., {remark} .""")
CHILD_TEMPLATES = {
    "short": split_items("{noun} ., {noun} ., {remark} ., more {noun} ., {place} ."),
    "long": split_items("""I {do} ., I {did} ., where's {thing} ?, you {do} ., I can {do} .,
        that's {thing} ., can I {do} ?, a {adjective} {noun} ."""),
    "correct": split_items("""{he} {does} ., {he} {does} ., {he} {does} ., {he's} {doing} .,
        {he} {did} ., {he} can {do} ."""),
    "infinitive": split_items("""{he} {do} ., {he} {do} ., {he} {do} ., {he} {doing} .,
        {he} &=0is {doing} ., {he} not {do} ."""),
    "case": split_items(
        "{him} [*] {do} ., {him} [*] {do} ., {him} [*] {doing} ., {him} [*] {does} ."
    ),
    "agreement": split_items("{he} are [*] {doing} ., {he} am [*] {doing} ."),
}


class UtteranceGenerator:
    """Generates a mother's and a child's utterances from templates."""

    def __init__(self, profile: ChildProfile, seed: int) -> None:
        self.profile = profile
        # Only random() is guaranteed to give the same sequence in every version of Python.
        self.random = Random(seed).random

    def generate_mother_utterance(self) -> str:
        return self.fill_template(self.choose_uniform(MOTHER_TEMPLATES), fluency=0.7)

    def generate_child_utterance(self, progress: float) -> str:
        """Return a child utterance. `progress` is 0 in the first recording and 1 in the last."""
        first, last = self.profile.initial_infinitive_rate, self.profile.final_infinitive_rate
        if self.random() < 0.55:
            kind = "long" if self.random() < 0.1 + 0.7 * progress else "short"
        elif self.random() < self.profile.case_error_rate:
            kind = "case"
        elif self.random() < self.profile.agreement_error_rate:
            kind = "agreement"
        else:
            kind = "infinitive" if self.random() < first + (last - first) * progress else "correct"
        return self.fill_template(
            self.choose_uniform(CHILD_TEMPLATES[kind]), fluency=0.2 + 0.7 * progress
        )

    def choose_uniform[T](self, choices: Sequence[T]) -> T:
        return choices[int(self.random() * len(choices))]

    def choose_skewed[T](self, choices: Sequence[T]) -> T:
        """Return one of `choices`, biased to low indices to imitate word frequencies."""
        return choices[int(self.random() * (1 + self.random()) / 2 * len(choices))]

    def fill_template(self, template: str, fluency: float) -> str:
        """Fill each slot of `template`. A higher `fluency`, 0 to 1, gives longer phrases."""
        return self.add_disfluency(
            re.sub(r"{(.*?)}", lambda match: self.fill_slot(match[1], fluency), template)
        )

    def fill_slot(self, name: str, fluency: float) -> str:
        if name in ("do", "does", "doing", "did"):
            return self.generate_verb_phrase(("do", "does", "doing", "did").index(name), fluency)
        if name == "thing":
            determiner = self.choose_uniform(
                split_items("the, the, a, that, that, her, her, his, your, my")
            )
            adjective = f" {self.choose_skewed(ADJECTIVES)}" if self.random() < fluency / 4 else ""
            return f"{determiner}{adjective} {self.choose_skewed(NOUNS)}"
        choices = {
            "he": ["he", "it", "she", "that", "Mummy", self.profile.name],
            "he's": ["he's", "it's", "she's", "that's", "Mummy's", f"{self.profile.name}'s"],
            "him": ["him", "her"],
            "noun": NOUNS,
            "adjective": ADJECTIVES,
            "place": LOCATIVES,
            "remark": INTERJECTIONS,
        }
        return self.choose_skewed(choices[name])

    def generate_verb_phrase(self, form_index: int, fluency: float) -> str:
        is_transitive = self.random() < 0.6
        forms = [
            verb[form_index]
            for verb in (TRANSITIVE if is_transitive else INTRANSITIVE)
            if verb[form_index]
        ]
        words = [self.choose_skewed(forms)]
        if is_transitive:
            words.append(self.fill_slot("thing", fluency) if self.random() < fluency else "it")
        elif self.random() < fluency:
            words.append(self.choose_skewed(LOCATIVES))
        if self.random() < fluency / 6:
            words.append(self.choose_uniform(FINAL_ADVERBS))
        return " ".join(words)

    def add_disfluency(self, utterance: str) -> str:
        """Return `utterance`, 6% of the time with a repetition, filler or unintelligible word."""
        first, rest = utterance.split(" ", 1)
        disfluent_variants = [f"{first} [/] {utterance}", f"&-um {utterance}", f"xxx {rest}"]
        return self.choose_uniform(disfluent_variants) if self.random() < 0.06 else utterance


def generate_transcripts() -> Iterator[tuple[str, bytes]]:
    """Yield the relative path and the contents of each file."""
    for seed, profile in enumerate(CHILD_PROFILES):
        generator = UtteranceGenerator(profile, seed)
        for recording_index in range(RECORDING_COUNT):
            progress = recording_index / (RECORDING_COUNT - 1)
            years, months = divmod(profile.start_age_months + recording_index, 12)
            days = 1 + int(generator.random() * 27)
            lines = [
                "@UTF8",
                "@Begin",
                "@Languages:\teng",
                f"@Participants:\tCHI {profile.name} Target_Child, MOT Mother",
                f"@ID:\teng|Practice|CHI|{years};{months:02}.{days:02}||||Target_Child|||",
                "@ID:\teng|Practice|MOT|||||Mother|||",
                "@Comment:\tSynthetic practice data, made by a script. No real person said this.",
            ]
            for _ in range(LINES_PER_RECORDING):
                if generator.random() < CHILD_LINE_PROBABILITY:
                    lines.append(f"*CHI:\t{generator.generate_child_utterance(progress)}")
                else:
                    lines.append(f"*MOT:\t{generator.generate_mother_utterance()}")
            text = "\n".join([*lines, "@End", ""])
            yield f"{profile.name}/{years:02}{months:02}{days:02}.cha", text.encode()


if __name__ == "__main__":
    for name, contents in generate_transcripts():
        path = Path(__file__).parent / "practice" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(contents)
