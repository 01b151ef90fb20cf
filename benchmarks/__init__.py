"""Scripts that reproduce the figures in docs/results.md."""
