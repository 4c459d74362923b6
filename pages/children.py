"""Does it hold for other children, and beat the baselines?"""

from mosaic.views import children

view = children.view
