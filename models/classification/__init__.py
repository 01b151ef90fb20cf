"""Classifying noisy text: Stacked DeBERT, its baselines, generated noise and metrics."""
