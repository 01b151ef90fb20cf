"""Alembic's environment. A revision's file is named NNNN_what.py, and NNNN is its id."""
