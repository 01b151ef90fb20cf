"""Preparing data, training and measuring the summarizers."""
