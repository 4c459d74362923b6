"""Tables of the model's output, of coded utterances and of verb forms."""

from collections import Counter
from collections.abc import Collection, Iterable
from contextlib import suppress

import pandas as pd

from mosaic.analysis.provenance import Provenance
from mosaic.coding.choices import Choices
from mosaic.coding.exclusions import get_exclusion_reason
from mosaic.coding.scheme import OUT_OF_SCOPE, Scheme
from mosaic.coding.schemes import PAPER, SCHEMES
from mosaic.coding.tables import TABLE_SOURCES
from mosaic.coding.vocabulary import NOT_A_VERB, VerbEntry
from mosaic.corpus import CHILD, Line, tokenize_text
from mosaic.corpus.sentences import split_utterances
from mosaic.errors import NotSavedError
from mosaic.model import Setting
from mosaic.results import HasResults, Results, get_results
from mosaic.results.study import Study, require_study

UNCLASSED = "unclassed"
MAX_UNCLASSED_WORD_COUNT = 500


def produce(
    study: Study, setting: Setting | None = None, *, starting_with: Collection[str] = ()
) -> pd.DataFrame:
    """List every utterance that the model produces, analysed or not, as `utterance, route`.

    Args:
        study: A `Study`. Saved results are not accepted.
        setting: The model's setting; by default, the paper's. A low threshold gives millions.
        starting_with: If given, list only the utterances whose first word is one of these.

    Returns:
        A row for each utterance. Its route is `rote` or `generated`.

    >>> import mosaic
    >>> study = mosaic.Study(mosaic.load_corpus(mosaic.PRACTICE).child("Alpha"))
    >>> produce(study, starting_with=["her"]).set_index("utterance").loc["her does", "route"]
    'generated'
    """
    setting = require_study(study).results.utterance_source.resolve_setting(setting or Setting.of())
    table = pd.DataFrame(study.produce(setting, starting_with), columns=["utterance", "route"])
    return Provenance.from_results(study, setting).attach_to(table)


def code(
    utterances: Iterable[str],
    results: Results | HasResults | Scheme | type[Scheme] | str | None = None,
) -> pd.DataFrame:
    """Assign each utterance its category, as `utterance, category`.

    Args:
        utterances: Ordinary written text. A name that is set off by a comma is a vocative.
            A string of several sentences gets the category of its first.
        results: The child whose scheme, subjects and verbs to use; or a scheme (by default,
            `paper`), which then uses the pronouns, parents' names and shipped English verbs.

    Returns:
        A row for each string in `utterances`.

    >>> code(["He go.", "her does"])["category"].tolist()
    ['optional-infinitive', 'case-agreeing']
    """
    if isinstance(results, Results | HasResults):
        get_results(results).check_codable()
        scheme = get_results(results).scheme
    elif isinstance(results, Scheme):
        scheme = results
    else:
        scheme_class = SCHEMES.resolve_entry(results or PAPER, "scheme")
        scheme = scheme_class.from_child(None, Choices().build_default_vocabulary())
    texts = utterances.splitlines() if isinstance(utterances, str) else utterances
    rows = [(text, _code_first_utterance(scheme, text)) for text in texts]
    return pd.DataFrame(rows, columns=["utterance", "category"])


def _code_first_utterance(scheme: Scheme, text: str) -> str:
    utterance = next(split_utterances(text), "")
    line = Line(CHILD, utterance, tokenize_text(utterance)).strip_vocative(scheme.vocabulary.names)
    return OUT_OF_SCOPE if get_exclusion_reason(scheme, line) else scheme.code_utterance(line.words)


def audit(study: Study, period: str | None = None, *, everything: bool = False) -> pd.DataFrame:
    """List the child's coded utterances, each with its category, the reason and its location.

    Args:
        study: A `Study`. Saved results are not accepted.
        period: The recordings to list; by default, the study's period.
        everything: Whether to include the utterances that the scheme does not analyse.

    Returns:
        A row for each utterance token, with its transcript line and the three lines before it.
    """
    require_study(study).results.check_codable()
    period_name = study.results.get_period(period).name
    table = study.speech.build_audit_table(period_name, everything)
    return Provenance.from_results(study, period=period_name).attach_to(table)


def forms(results: Results | HasResults) -> pd.DataFrame:
    """List each word that is ever tagged as a verb, with its class, by descending frequency.

    With no tags and no shipped table, the most frequent input words are added as `unclassed`.

    Args:
        results: A `Study`, or one child of saved results.

    Returns:
        A row for each word, with its class, its lemma, and how many of its tokens are verbs.
    """
    results = get_results(results)
    table = pd.DataFrame(results.vocabulary.entries.values(), columns=VerbEntry._fields)
    table = table.sort_values(["uses", "word"], ascending=[False, True])
    table["class"] = table["finiteness"].where(table["counts"], NOT_A_VERB)
    columns = ["word", "class", "lemma", "role", "share", "verb_uses", "uses"]
    table = table[columns].round(1)
    metadata = results.about
    if not metadata.own_tags and metadata.language not in TABLE_SOURCES:
        with suppress(NotSavedError):
            table = _add_unclassed_words(table, results.utterance_source.get_input_utterances())
    return Provenance.from_results(results).attach_to(table.reset_index(drop=True))


def _add_unclassed_words(verb_table: pd.DataFrame, input_utterances: Iterable[str]) -> pd.DataFrame:
    """Add the most frequent input words that `verb_table` lacks, and recount its `uses`."""
    frequencies = Counter(" ".join(input_utterances).split())
    classed_words = set(verb_table["word"])
    unclassed_rows = [
        {"word": word, "class": UNCLASSED, "lemma": "", "role": "", "share": 0.0, "verb_uses": 0}
        for word, _ in frequencies.most_common(MAX_UNCLASSED_WORD_COUNT)
        if word not in classed_words
    ]
    table = pd.DataFrame(verb_table.to_dict("records") + unclassed_rows, columns=verb_table.columns)
    table["uses"] = table["word"].map(frequencies)
    return table.sort_values(["uses", "word"], ascending=[False, True])
