"""MOSAIC: a model of how children learn syntax (Croker, Pine & Gobet, 2000).

The model hears an adult's speech, and then speaks. Start with transcripts; these are synthetic.

>>> import mosaic
>>> corpus = mosaic.load_corpus(mosaic.PRACTICE)
>>> study = mosaic.Study(corpus.child("Alpha"))

A setting gives the learning rule and its two sliders. This one is the paper's.

>>> setting = mosaic.Setting.of("every-word", threshold=15, amount="100%")

The model says some things that it never heard, and can tell how it came by them.

>>> explanation = mosaic.explain(study, "her does", setting)
>>> explanation.category, explanation.route
('case-agreeing', 'generated')

One coder sorts the utterances of the child and of the model, so that their errors can be compared.

>>> comparison = mosaic.compare(study, setting)
>>> comparison.table()["category"].tolist()
['no-error', 'optional-infinitive', 'case', 'other']

The same functions take the saved results of real children.

>>> anne = mosaic.open_results(mosaic.MANCHESTER)["Anne"]
>>> round(mosaic.compare(anne, setting).fit, 1)
19.6

docs/api.md lists every function, and docs/extending.md shows how to bring a rule of your own.
"""

# Lazy imports keep the start-up of the command fast.
lazy from mosaic.analysis.accounts import accounts
lazy from mosaic.analysis.coding_check import check
lazy from mosaic.analysis.comparison import Comparison, compare
lazy from mosaic.analysis.development import development
lazy from mosaic.analysis.explanation import Explanation, explain
lazy from mosaic.analysis.fit_table import children
lazy from mosaic.analysis.landscape import landscape, sweep, unbeaten
lazy from mosaic.analysis.languages import languages
lazy from mosaic.analysis.neighbourhood import neighbourhood
lazy from mosaic.analysis.predictions import predictions, samples
lazy from mosaic.analysis.pronoun_case import case_test
lazy from mosaic.analysis.rivals import Rival, read_rival
lazy from mosaic.analysis.standings import standings
lazy from mosaic.analysis.utterance_tables import audit, code, forms, produce
lazy from mosaic.analysis.verbs import verb_correlations, verbs
lazy from mosaic.analysis.verdicts import verdicts
lazy from mosaic.coding.choices import Choices
lazy from mosaic.coding.scheme import OUT_OF_SCOPE, Category, Scheme
lazy from mosaic.coding.schemes.paper import CATEGORIES, GROUPS
lazy from mosaic.corpus import load_corpus
lazy from mosaic.errors import MosaicError
lazy from mosaic.model import Input, Parameter, Rule, Setting
lazy from mosaic.model.network import AMOUNT, ROOT, Network, tree_rule
lazy from mosaic.paths import LANGUAGES, MANCHESTER, PRACTICE
lazy from mosaic.plotting.figures import plot, plot_landscape, save_figure
lazy from mosaic.results import Results
lazy from mosaic.results.archive.reader import open_results
lazy from mosaic.results.archive.writer import save
lazy from mosaic.results.study import Study
lazy from mosaic.views.export import export

__version__ = "0.4.0"

__all__ = [
    "AMOUNT",
    "CATEGORIES",
    "GROUPS",
    "LANGUAGES",
    "MANCHESTER",
    "OUT_OF_SCOPE",
    "PRACTICE",
    "ROOT",
    "Category",
    "Choices",
    "Comparison",
    "Explanation",
    "Input",
    "MosaicError",
    "Network",
    "Parameter",
    "Results",
    "Rival",
    "Rule",
    "Scheme",
    "Setting",
    "Study",
    "accounts",
    "audit",
    "case_test",
    "check",
    "children",
    "code",
    "compare",
    "development",
    "explain",
    "export",
    "forms",
    "landscape",
    "languages",
    "load_corpus",
    "neighbourhood",
    "open_results",
    "plot",
    "plot_landscape",
    "predictions",
    "produce",
    "read_rival",
    "samples",
    "save",
    "save_figure",
    "standings",
    "sweep",
    "tree_rule",
    "unbeaten",
    "verb_correlations",
    "verbs",
    "verdicts",
]
