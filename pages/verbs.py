"""The test that goes verb by verb."""

from mosaic.views import verbs

view = verbs.view
