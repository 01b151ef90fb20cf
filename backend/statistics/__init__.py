"""Statistics of ranking studies, as pure functions over arrays. SciPy is imported only when one is called."""
