"""Rebuild the shipped results from a corpus directory: python data/make_results.py CORPORA"""

import sys
from collections.abc import Iterator
from pathlib import Path

from mosaic import LANGUAGES, MANCHESTER, Choices, Setting, Study, load_corpus, save
from mosaic.views.frame import LICENCE, LICENCE_ADDRESS

CHILDES_CREDIT = f"in CHILDES (MacWhinney, 2000), under {LICENCE} ({LICENCE_ADDRESS})."
MANCHESTER_CREDIT = (
    "The English counts are from the Manchester corpus (Theakston, Lieven, Pine & Rowland, 2001, "
    f"doi 10.21415/T54G6D), {CHILDES_CREDIT}"
)
SPANISH_CREDIT = (
    "Juan and Lucía are from the corpus of Aguado-Orea & Pine (2015, doi 10.21415/T50897), "
    f"and Magín from Aguirre's, {CHILDES_CREDIT}"
)
FRENCH_CREDIT = (
    f"Tim and Anaïs are from the Lyon corpus (Demuth & Tremblay, 2008), {CHILDES_CREDIT}"
)
GERMAN_CREDIT = (
    "Leo is an excerpt, with no ages, of the corpus of "
    f"Behrens (2006, doi 10.21415/T5N01B), {CHILDES_CREDIT}"
)
OTHER_LANGUAGE_CORPORA = {
    "Spanish-three-children.zip": (SPANISH_CREDIT, ["Juan", "Lucía", "Magín"]),
    "Lyon-French.zip": (FRENCH_CREDIT, ["Tim", "Anaïs"]),
    "Leo-German.zip": (GERMAN_CREDIT, ["Leo (excerpt)"]),
}
EXTRA_SETTINGS = [
    Setting.of("right-edge", questions="dropped"),
    Setting.of("both-edges", omit=2),
    Setting.of("both-edges", omit=3),
]


def load_manchester_studies(corpus_directory: Path, child_name: str | None = None) -> list[Study]:
    """Return a study of each Manchester child, or only of `child_name`."""
    corpus = load_corpus(corpus_directory / "Manchester.zip", child=child_name, jobs=-1)
    return [Study(child, credit=MANCHESTER_CREDIT) for child in corpus.children.values()]


def load_other_language_studies(corpus_directory: Path) -> Iterator[Study]:
    for file_name, (credit, names) in OTHER_LANGUAGE_CORPORA.items():
        corpus = load_corpus(corpus_directory / file_name)
        for name in names:
            child = corpus.child(name)
            yield Study(
                child, Choices(child_name=None if name == child.name else name), credit=credit
            )


if __name__ == "__main__":
    corpus_directory = Path(sys.argv[1])
    save(load_manchester_studies(corpus_directory), MANCHESTER, jobs=-1, settings=EXTRA_SETTINGS)
    save(
        list(load_other_language_studies(corpus_directory)),
        LANGUAGES,
        jobs=-1,
        settings=EXTRA_SETTINGS,
    )
