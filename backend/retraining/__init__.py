"""Training a classifier on a correction study's pairs, and comparing it with the one in use."""
