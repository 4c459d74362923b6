"""Does one learner give each language its own rate of errors?"""

from mosaic.dashboard.host import LANGUAGES_KEY, SAVED_KEY
from mosaic.views import languages
from mosaic.views.document import View
from mosaic.views.selection import Selection


def view(selection: Selection) -> View:
    manchester = selection.sources[SAVED_KEY].open().saved_results
    others = selection.sources[LANGUAGES_KEY].open().saved_results
    shipped = [(LANGUAGES_KEY, child) for child in others.values()]
    return languages.view(selection, [*shipped, (SAVED_KEY, manchester["Anne"])])
