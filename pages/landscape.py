"""At which setting does the model fit best?"""

from mosaic.views import landscape

view = landscape.view
