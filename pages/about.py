"""The model and the method, for a student."""

from mosaic.views import about

view = about.view
