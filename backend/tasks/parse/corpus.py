"""Sentences with their graphs, from a PENMAN corpus or from rows with `text` and `penman`."""

from textloop.backend.files.source import Source
from textloop.backend.graphs.corpus import Entry, read_entries
from textloop.models.amr.notation import PenmanError, read_graph
from textloop.models.amr.training.corpus import Example
from textloop.models.errors import InputError
from textloop.models.spreading import spread


def read_examples(source: Source, number: int = 0, *, silver: bool = False) -> list[Example]:
    """Every example of a file, checked. `number` tells it from the other files of a run."""
    entries = list(read_entries(source))
    return list(spread(lambda entry: Example(entry.sentence, _checked(entry), number, silver), entries))


def _checked(entry: Entry) -> str:
    try:
        read_graph(entry.text, entry.first_line)
    except PenmanError as error:
        raise InputError(f"{entry.where}, {error}") from None
    if not entry.sentence.strip():
        raise InputError(
            f'{entry.where}, graph {entry.number}: no sentence. Give it a "# ::snt" line, or a "text" column.'
        )
    return "\n".join(line for line in entry.text.splitlines() if not line.lstrip().startswith("#"))
