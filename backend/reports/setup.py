"""What a report cannot learn from the exported rows."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class StudySetup:
    """How a Textloop study was run. It changes the title and the methods paragraph, and no figure."""

    name: str = ""
    criteria: Mapping[str, str] = field(default_factory=dict)  # name to wording
    systems: tuple[str, ...] = ()
    per_item: int | None = None
    ties_allowed: bool | None = None
    consent: bool = False
    recruitment: str = ""  # completes "joined through ..."
    identical_merged: int = 0  # items
    identical_left_out: int = 0  # items
    skipped: int = 0
    withdrawn: int = 0  # people
    masked: bool = False
