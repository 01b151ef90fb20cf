"""Checks of the ranking report: published figures, false alarms and growth."""
