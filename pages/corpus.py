"""Bringing transcripts, seeing what was read, and deciding how they are coded."""

from mosaic.views.corpus import page

view = page.view
