"""The demo: one tab for each task."""
