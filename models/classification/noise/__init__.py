"""Ways to damage text, and measures of the damage."""
