"""Measurements of correction quality, with simulated workers."""
