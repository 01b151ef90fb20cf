"""Ranking and correction studies: making them, running them, and reading what they gave."""
