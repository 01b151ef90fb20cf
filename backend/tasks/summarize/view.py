"""A summary as the page draws it."""

from collections.abc import Sequence
from typing import Any

from textloop.models.sentences import as_written
from textloop.models.summarization.document import Document, Summarizer


def summary_view(system: Summarizer, document: Document) -> dict[str, Any]:
    """The summary, each sentence in place with its score and attention, and ROUGE if there is a reference."""
    summary = system.predict([document])[0]
    written = as_written(document.text, [each.sentence for each in summary.sentences] or document.sentences)
    view: dict[str, Any] = {
        "summary": summary.text,
        "words": len(summary.text.split()),
        "external": [{"kind": piece.kind, "text": piece.text} for piece in summary.external],
        "sentences": [
            {"gap": gap, "text": text, "score": s.score, "selected": s.selected, "attention": _strongest(s.attention)}
            for s, (gap, text) in zip(summary.sentences, written, strict=False)
        ],
    }
    if document.reference:
        from textloop.models.summarization.rouge import rouge

        view["rouge"] = rouge(summary.text, document.reference)
    return view


def _strongest(attention: Sequence[float]) -> dict[str, float] | None:
    return {"piece": attention.index(max(attention)), "weight": max(attention)} if attention else None
