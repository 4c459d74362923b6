"""Do the model's errors fade as the child's do?"""

from mosaic.views import development

view = development.view
