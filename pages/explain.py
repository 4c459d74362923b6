"""How does the model come by an utterance?"""

from mosaic.views import explain

view = explain.view
