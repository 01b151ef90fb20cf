"""Networks, training, metrics and bundled weights: one folder per task, and what they share."""
