"""Does the model make the child's errors?"""

from mosaic.views import compare, export
from mosaic.views.document import View
from mosaic.views.selection import Selection


def view(selection: Selection) -> View:
    return export.offered(compare.view(selection), selection)
