"""One node of the network, and a network growing."""

from mosaic.views import network

view = network.view
