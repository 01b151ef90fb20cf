"""What makes an extract hard to read alone: headings, half quotations, and words or names that point back."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from textloop.models.sentences import as_written
from textloop.models.summarization.document import Document
from textloop.models.summarization.grams import Ints
from textloop.models.summarization.structure import dangling

_HEADING_WORDS = 16
_FEWEST_WORDS = 3  # a shorter sentence is a list number, a byline or the like
_WORD = re.compile(r"[A-Za-z]+|(?<= )\d+")
_LONGEST_QUOTATION = 12  # sentences; a mark that stays open for longer was never closed
# In some corpora a line without a stop, such as a heading, ends in a space and a stop.
_UNFINISHED = re.compile(r"(?:[^.!?。！？\"'”’)\]]|[\w:|] \.)$")
_STATEMENT = re.compile(r"[.!。！][\"'”’)\]]*$")
_MARK = re.compile(
    r"(?P<opens>[„«]|``|(?:^|(?<=[\s(\[—–:-]))[\"“](?=\S)|“(?=\w)|(?<=[)\]])[\"‘](?=\w)"
    r"|(?:^|(?<=[\s(\[—–:\"“]))['‘](?!\d\d(?:s|\b)|em\b|n\b)(?=[\w.\"“$£(\[]))"
    r"|(?P<possessive>(?<=[sS])['’](?= \w))|''|[\"“”»]|(?<=\S)['’](?!\w)"
)
_LINKS_BACK = re.compile(
    r"\W*(?:But|And|So|Yet|Or|Nor|Because|However|Then|Also|Still|Instead|Meanwhile|Moreover|Furthermore|Nevertheless"
    r"|Nonetheless|Therefore|Thus|Besides|Such|Both|Neither|Another|Others?|Later|Since then|In addition|As a result"
    r"|For (?:example|instance)|The (?:same|latter|former(?= is| was)|pair|two|couple|duo|trio|move|incident))\b"
)
_UNNAMED_SPEAKER = re.compile(r"[,?!][\"'”’] (?:he|she|they) \w+|[,?!][\"'”’] (?:said|says) (?:he|she)\b")
_FULL_NAME = re.compile(r"(?<![A-Z]\w )\b(?!The |An? )[A-Z][a-z]+(?: [A-Z]\.?)? ([A-Z][\w-]*[a-z])\b(?! [A-Z])")
_SPEAKS = r"(?:said|says|told|added|explained|wrote)"
_CITED = re.compile(
    rf"\b([A-Z][\w-]+),? (?:also |later )?{_SPEAKS}\b"
    rf"|\b(?:{_SPEAKS}|[Aa]ccording to|M(?:rs?|s)\.?|Miss|Dr\.?) ([A-Z][\w-]+)\b(?! [A-Z])"
)


@dataclass(frozen=True)
class Dependencies:
    """A sentence can be chosen only if it is `usable`, and with all of those from its `first` to before its `stop`.

    One that `links_back` should not open a summary.
    `introductions` gives, for each person whom a sentence cites by surname, the earlier sentences with the full name.
    """

    usable: NDArray[np.bool_]
    first: Ints
    stop: Ints
    links_back: Sequence[bool]
    introductions: Sequence[Sequence[set[int]]]

    @classmethod
    def none(cls, total: int) -> "Dependencies":
        """Every sentence stands alone."""
        return cls(np.ones(total, bool), np.arange(total), np.arange(total) + 1, [False] * total, [()] * total)

    @classmethod
    def of(cls, document: Document) -> "Dependencies":
        """A quotation is one unit, and headings and scraps are left out."""
        texts, (continues, broken) = document.texts, quotations(document.texts)
        place = np.arange(len(texts))
        first = np.maximum.accumulate(np.where(continues, 0, place))
        stop = np.minimum.accumulate(np.where(np.append(continues[1:], False), len(texts), place + 1)[::-1])[::-1]
        quoted = continues | np.append(continues[1:], False)
        scraps = ~quoted & [len(_WORD.findall(text)) < _FEWEST_WORDS and text.isascii() for text in texts]
        faults = np.append(0, np.cumsum(broken | headings(document) | scraps))
        links = dangling(document) | [bool(_LINKS_BACK.match(text) or _UNNAMED_SPEAKER.search(text)) for text in texts]
        links[0] = False
        return cls(faults[stop] == faults[first], first, stop, links.tolist(), list(_introductions(texts)))

    def strangers(self, chosen: Sequence[int]) -> int:
        """How often these sentences cite someone whom none of them introduces."""
        return sum(earlier.isdisjoint(chosen) for at in chosen for earlier in self.introductions[at])


def headings(document: Document) -> NDArray[np.bool_]:
    """Short lines without a closing mark, in a document whose sentences mostly have one."""
    texts, gaps = document.texts, [gap for gap, _ in as_written(document.text, document.sentences)]
    unfinished = np.array([bool(_UNFINISHED.search(text)) for text in texts])
    alone = np.array(["\n" in above and "\n" in below for above, below in pairwise(["\n", *gaps[1:], ""])])
    short = np.array([len(text.split()) <= _HEADING_WORDS for text in texts])
    # A heading on a line of its own may also be a question, or end in a quotation mark.
    found: NDArray[np.bool_] = short & (unfinished | (alone & [not _STATEMENT.search(text) for text in texts]))
    return found if unfinished.mean() < 0.5 else np.array([text.startswith("#") for text in texts])


def quotations(texts: Sequence[str]) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """Which sentences go on with a quotation from the one before, and which have a mark that nothing pairs with."""
    continues, broken = np.zeros(len(texts), bool), np.zeros(len(texts), bool)
    marks = [(at, mark) for at, text in enumerate(texts) for mark in _MARK.finditer(text)]
    for is_single in (True, False):
        own = [(at, mark) for at, mark in marks if (mark[0] in ("'", "‘", "’")) == is_single]
        opened: int | None = None
        for number, (at, mark) in enumerate(own):
            closes_later = number + 1 < len(own) and not own[number + 1][1].lastgroup
            if mark["possessive"] and (opened is None or closes_later):
                continue
            if opened is not None and (mark["opens"] or at - opened > _LONGEST_QUOTATION):
                broken[opened], opened = True, None
            if mark["opens"]:
                opened = at
            elif opened is not None:
                continues[opened + 1 : at + 1], opened = True, None
            elif not (is_single and texts[at][mark.start() - 1].isalnum()):
                broken[at] = True
        if opened is not None:
            broken[opened] = True
    return continues, broken


def _introductions(texts: Sequence[str]) -> Iterator[list[set[int]]]:
    named: dict[str, set[int]] = {}
    for at, text in enumerate(texts):
        here = set(_FULL_NAME.findall(text))
        cited = {before or after for before, after in _CITED.findall(text)}
        yield [set(named[surname]) for surname in cited - here if surname in named]
        for surname in here:
            named.setdefault(surname, set()).add(at)
