"""What each format's reader hands to `rows`: records under the file's own headers."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass


@dataclass(frozen=True)
class Record:
    """One row as the file has it. `error` says why it could not be read."""

    number: int
    fields: Mapping[str, object]
    error: str | None = None


@dataclass(frozen=True)
class Table:
    """An opened file.

    `headers` is None where each record names its own fields, as in JSON. A file that is
    `exact` was written by a program that means every space in it.
    """

    format: str
    records: Iterator[Record]
    headers: tuple[str, ...] | None = None
    header_number: int = 1
    exact: bool = False
