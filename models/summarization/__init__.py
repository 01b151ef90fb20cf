"""Summarization: baselines, XNet, the choice of sentences, training and ROUGE."""
