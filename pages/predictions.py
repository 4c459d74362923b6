"""The paper's Table 1."""

from mosaic.views import predictions

view = predictions.view
