"""How long jobs say where they are."""

from collections.abc import Callable

Progress = Callable[[str, int, int], None]
"""Takes the stage's name, the steps done, and the steps in all (0 when that is unknown)."""


def silent(stage: str, done: int, total: int) -> None:
    """Report nothing."""
