"""How studies behave as they grow."""
