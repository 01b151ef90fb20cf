"""A news agency's dateline, such as "LONDON (Reuters) - ", is no part of what the article says."""

import re
from dataclasses import replace

from textloop.models.sentences import Sentence
from textloop.models.summarization.document import Summary

_AGENCIES = "CNN|Reuters|AP|AFP|UPI|PTI|IANS|ANI|dpa|Xinhua|Bloomberg"
# Without the dash, or the missing space, "Andhra Pradesh (AP) Chief Minister" would be one.
_DATELINE = re.compile(rf"((?:[A-Z][\w.,'’/-]*\s+(?:\d+\s+)?){{0,5}}\((?:{_AGENCIES})\)(?:\s*[-–—]+|(?!\s)))\s*")
_OPENS_ALONE = re.compile(
    r"[\"“'‘]?(?!(?:He|She|They|It|His|Her|Their|Its|This|That|These|Those|But|And|So|Yet)\b)[A-Z\d]"
)


def without_dateline(text: str, summary: Summary) -> Summary:
    """Where a summary of `text` opens with a dateline, make that a sentence of its own, which is not selected.

    It stays before a word such as "It", to show that the article starts there and nothing was left out.
    """
    at, first = next((at, each) for at, each in enumerate(summary.sentences) if each.selected)
    start, end = first.sentence.start, first.sentence.end
    found = _DATELINE.match(text, start, end)
    if not (found and _OPENS_ALONE.match(text, found.end(), end)):
        return summary
    dateline, rest = Sentence.of(text, *found.span(1)), Sentence.of(text, found.end(), end)
    parts = replace(first, sentence=dateline, score=0.0, selected=False), replace(first, sentence=rest)
    sentences = [*summary.sentences[:at], *parts, *summary.sentences[at + 1 :]]
    return replace(summary, text=rest.text + summary.text.removeprefix(first.sentence.text), sentences=sentences)
