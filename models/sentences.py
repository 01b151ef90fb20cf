"""The one sentence splitter: every system, page and score sees the same sentences.

sentencex finds the boundaries. Around it this module decides which line breaks are only
wrapping, undoes cuts after abbreviations and the like, and cuts unpunctuated text into readable pieces.
"""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise

import sentencex

from textloop.models.errors import InputError

MAX_CHARACTERS = 300_000
LONGEST_SENTENCE = 120  # words; anything longer is a list or lacks punctuation
PIECE = 40  # words in each piece of such a run
_USUAL_WRAP = 135  # characters; longer lines count as wrapped only when they are of one length

_LINE = re.compile(r"[^\r\n\f\u2028\u2029]+")
_WORD = re.compile(r"\S{1,200}")
_LIST_ITEM = re.compile(r"\s*(?:[-*•▪–#>|]+|\d{1,2}[.)])\s")
_CLOSED = re.compile(r"[.!?。！？][\"'”’)\]]*\s*$")
_HIDDEN = re.compile(
    r"[\s\"“”]|(?<!\w)['‘’]|['‘’](?!\w)|\((?![^()]{0,200}\))|\[(?![^\[\]]{0,200}\])"
    r"|\((?=[^()]{0,200}\w\)[A-Z])|(?<=\w)\)(?=[A-Z])"  # they would hide the abbreviation in "(CNN)Sen. Lee"
)
_CLOSERS = re.compile(r"[\"'”’]+(?!\w)")
_MARKER = re.compile(r"(?:[^\w\s]*\w{1,3}[.)]|[^\w\s]+)\s+")

_NEVER_LAST = "approx|incl|excl|esp|resp|viz|cf|vs|bzw|ca|vgl|ggf|evtl|inkl|sog|env|sra|mme"
_TITLES = "Ms|Mx|Mmes|Smt|Govs|Cllr|Ald|Amb|Atty|Cdr|Spc|Spec|Assoc|Dep|Br|Ste|Ft|Pt"
"""Those that sentencex does not know."""
_SOMETIMES_LAST = "etc|usw|al|dept|est|avg|govt|misc|assn|univ|hrs|mins|secs|yrs|lbs|oz|tbsp|tsp|sq|pkg|mio|mrd|str"
_NUMBERED = (
    "eqn?s?|figs?|tabs?|secs?|sect|refs?|vols?|chs?|chap|art|para|alg|thm|def|app|nos?|nr|abb|kap|abs|bd|tel|ext"
)
_WHEN = r"(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day|[A-Z]{1,2}[DS]?T|UTC|Eastern|Central|Pacific"
_SAID = (
    "sa(?:id|ys)|wr(?:ote|ites)|repl(?:ied|ies)|cr(?:ied|ies)|sang|thought|went on|put in|began|shot back|spat"
    "|(?:ask|answer|shout|yell|whisper|add|exclaim|wonder|tweet|post|text|call|scream|shriek|mutter|murmur|retort|insist"
    "|explain|recall|remark|comment|demand|protest|respond|repeat|roar|growl|groan|moan|sigh|laugh|gasp|bark|bellow"
    "|stammer|interrupt|suggest|complain|plead|warn|scoff|snarl|blurt|chant|cheer|question|counter|ponder|holler)(?:ed|s)"
    "|(?:declar|inquir|enquir|jok|mus|not|observ|continu|announc|argu|urg|mumbl|grumbl|chuckl|teas|fum|rag|chim)e[ds]"
    "|(?:snap|quip|sob|beg|admit)(?:[pbgt]ed|s)|queried|hissed|gushed"
)
_TOLD = "told|tells|asked|asks|urged|warned|begged|reminded|assured|ordered"
_SPEAKER = r"(?:[A-Z][\w.'’-]*,? ){1,4}(?:\d\d, )?(?:\w+ly |later |once |then |had |has |would )?"
_HOW = r"\w+ly|\w+day|in|on|at|to|with|from|during|after|before|as|while|when|of|about|again|back|out|aloud|later|last"
_WHOM = r"(?: (?!(?:that|he|she|they|if)\b)[\w'’-]+){1,8}"
_LIST_NUMBER = re.compile(r"(?:^|(\S+) +)(\d{1,2})\.(?= )")
_LIST_REACH = 200  # characters from one item's number to the next
# How a piece ends and how the next one starts, where the cut between them is wrong.
_FALSE_CUTS = [
    (rf"\b(?:{_NEVER_LAST})\.|\bHr\.", ""),
    (rf"\b(?:{_TITLES})\.", "[A-ZÀ-Þ]"),
    (rf"\b(?i:{_SOMETIMES_LAST})\.", r"[a-zà-ÿ(\[]"),
    (rf"\b(?i:{_NUMBERED})\.", r"[(\[]?[A-Z]?\d"),
    (r"\. ?\[[^\[\]]+\]", "[a-z,;]"),  # a citation, as in "et al. [2011] measured"
    (r"\b[ap]\.m\.", rf"(?:{_WHEN})\b(?! (?:is|was|will|has|had)\b)"),
    (r"^\d{1,2}\.|: 1\.", ""),  # the number of a list's item, alone or first
    (r"\b\d\. .*(?:[,;]| and| or) \d\.", ""),  # or after another
    (r"\b(?:[Aa]m|[Ii]m|[Vv]om|[Zz]u[mr]|[Dd]e[mnrs]|[Dd]as|als|beim|bis|seit) \d{1,3}\.", ""),  # German ordinals
    (r"[\"'”’]", "[a-zà-ÿ]"),
    # A quotation's speaker, who does not go on to say something else.
    (
        r"[?!…][\"'”’]",
        rf"{_SPEAKER}(?:(?:{_SAID})(?:\.|,(?! [\"'“‘])| (?:{_HOW})\b)|(?:{_TOLD}){_WHOM}\.)",
    ),
    (r"\.[\"'”’]", rf"{_SPEAKER}(?:{_SAID})(?: \w+ly)?\."),
]


@dataclass(frozen=True)
class Sentence:
    """A sentence with its whitespace tidied, and where it stands in the text, in characters."""

    text: str
    start: int
    end: int

    @classmethod
    def of(cls, text: str, start: int, end: int) -> "Sentence":
        """The sentence that stands there in `text`."""
        return cls(" ".join(text[start:end].split()), start, end)


def split(text: str) -> list[Sentence]:
    """Split a document, losing nothing but whitespace. Refuse one that is empty or too long."""
    check_size(len(text))
    spans: list[tuple[int, int]] = []
    for start, end in _blocks(text):
        for span in _sentences_in(text, start, end):
            spans.extend(_pieces(text, *span))
    if not spans:
        raise InputError("The text is empty. Give at least one sentence.")
    return [Sentence.of(text, *span) for span in spans]


def presplit(sentences: Sequence[str]) -> list[Sentence]:
    """Take sentences exactly as given, placed as if joined by spaces."""
    check_size(sum(map(len, sentences)))
    if not any(sentence.strip() for sentence in sentences):
        raise InputError("The sentences are empty. Give at least one.")
    placed, start = [], 0
    for sentence in sentences:
        placed.append(Sentence(sentence, start, start + len(sentence)))
        start += len(sentence) + 1
    return placed


def as_written(text: str, sentences: Sequence[Sentence]) -> list[tuple[str, str]]:
    """For each sentence, the whitespace before it and its own characters, for showing it in place."""
    ends = [sentences[0].start, *(sentence.end for sentence in sentences)]
    return [(text[end : s.start], text[s.start : s.end]) for end, s in zip(ends, sentences, strict=False)]


def check_size(characters: int) -> None:
    """Refuse a document past the limit."""
    if characters > MAX_CHARACTERS:
        raise InputError(
            f"The document has {characters:,} characters; the limit is {MAX_CHARACTERS:,}. Split it into parts."
        )


def _blocks(text: str) -> Iterator[tuple[int, int]]:
    """Runs of lines that no sentence crosses: paragraphs, headings and list items."""
    lines = [line for line in _LINE.finditer(text) if line[0].strip()]
    if not lines:
        return
    widths = sorted(len(line[0]) for line in lines)
    width = widths[int(0.9 * len(widths))]
    is_wrapped = width <= _USUAL_WRAP or (len(lines) > 4 and widths[len(widths) // 2] >= 0.9 * width)
    full = 0.8 * width if is_wrapped else math.inf
    start = lines[0].start()
    for above, below in pairwise(lines):
        adjacent = text[above.end() : below.start()] in ("\n", "\r\n", "\r")
        if not (adjacent and _runs_on(above[0], below[0], full)):
            yield start, above.end()
            start = below.start()
    yield start, lines[-1].end()


def _runs_on(above: str, below: str, full: float) -> bool:
    """Whether the break between two lines may be mere wrapping; a wrapped line has `full` characters or more."""
    if _LIST_ITEM.match(below) or above.startswith("#"):
        return False
    if below.lstrip()[0].islower() and not _CLOSED.search(above[-12:]):
        return True
    next_word = below.split(maxsplit=1)[0]
    return len(above) + len(next_word) >= full


def _sentences_in(text: str, start: int, end: int) -> list[tuple[int, int]]:
    # sentencex never splits inside quotes or brackets, so one unpaired mark would swallow paragraphs.
    block = _without_list_stops(_HIDDEN.sub(" ", text[start:end]))
    cuts, cursor = [start], 0
    for piece in _segments(block):
        if piece and (at := block.find(piece, cursor)) >= 0:
            cursor = at + len(piece)
            closer = _CLOSERS.match(text, start + cursor, end)
            cuts.append(closer.end() if closer else start + cursor)
    spans: list[tuple[int, int]] = []
    for left, right in pairwise([*cuts, end]):
        piece = text[left:right].strip()
        if not piece:
            continue
        left = text.index(piece[0], left)
        right = left + len(piece)
        if spans and _belong_together(text[spans[-1][0] : spans[-1][1]], piece):
            left = spans.pop()[0]
        spans.append((left, right))
    return spans


def _without_list_stops(block: str) -> str:
    """Blank the stops after the numbers of a list within a sentence: 1, then 2 soon after, and so on."""
    runs: list[list[re.Match[str]]] = []
    for found in _LIST_NUMBER.finditer(block):
        before, last = found[1] or "", runs[-1][-1] if runs else None
        # In "Figure 1." and in "it was 1. Then it was 2.", a number ends its sentence.
        if found[2] == "1" and not (before.istitle() and before.isalpha()):
            runs.append([found])
        elif (
            last
            and int(found[2]) == len(runs[-1]) + 1
            and found.start() - last.end() < _LIST_REACH
            and before != last[1]
        ):
            runs[-1].append(found)
    stops = {found.end() - 1 for run in runs if len(run) > 1 for found in run}
    return "".join(" " if at in stops else letter for at, letter in enumerate(block)) if stops else block


def _segments(block: str) -> Iterator[str]:
    """sentencex keeps a list item whole, and takes "(4)" in mid-paragraph for one; so look inside each."""
    for found in map(str.strip, sentencex.segment("en", block)):
        marker = _MARKER.match(found)
        if marker and (inner := sentencex.segment("en", found[marker.end() :])):
            yield from map(str.strip, [marker[0] + inner[0], *inner[1:]])
        else:
            yield found


def _belong_together(first: str, second: str) -> bool:
    """Whether sentencex cut where no sentence ends, or cut off nothing but stray marks."""
    if not any(map(str.isalnum, second)):
        return True
    above, below = " ".join(first[-200:].split()), " ".join(second[:100].split())
    return any(start.match(below) and ending.search(above[-reach:]) for ending, start, reach in _false_cuts())


@cache
def _false_cuts() -> list[tuple[re.Pattern[str], re.Pattern[str], int]]:
    """Compiled on first use, which a one-line command is spared. The number is how far back an ending can reach."""
    return [(re.compile(f"(?:{end})$"), re.compile(start), 200 if ".*" in end else 30) for end, start in _FALSE_CUTS]


def _pieces(text: str, start: int, end: int) -> list[tuple[int, int]]:
    if end - start <= 2 * LONGEST_SENTENCE:
        return [(start, end)]
    words = [word.span() for word in _WORD.finditer(text, start, end)]
    if len(words) <= LONGEST_SENTENCE:
        return [(start, end)]
    size = math.ceil(len(words) / math.ceil(len(words) / PIECE))
    groups = (words[at : at + size] for at in range(0, len(words), size))
    return [(group[0][0], group[-1][1]) for group in groups]
