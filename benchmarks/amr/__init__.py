"""Reproducing the parser and its figures."""
