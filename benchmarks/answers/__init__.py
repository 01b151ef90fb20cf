"""Preparing data, training and measuring the answer systems."""
