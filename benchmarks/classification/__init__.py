"""Scripts that train the bundled classifiers and reproduce their figures."""
