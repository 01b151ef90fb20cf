"""A study's report: gathered from its rows, and written as text, JSON, HTML or LaTeX."""
