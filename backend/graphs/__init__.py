"""Meaning graphs for people to look at: from PENMAN to a networkx graph, a layout and a picture."""
