"""Rules for the number and date categories: from words to AMR's constants."""

import re
from collections.abc import Sequence
from decimal import Decimal

Reading = tuple[str, int]
"""A constant, and the index just past the last word that it took."""

_UNITS = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_RANKS = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth"
_MONTH_NAMES = "january february march april may june july august september october november december"

_CARDINALS = {word: value for value, word in enumerate(f"{_UNITS} seventeen eighteen nineteen".split())}
_CARDINALS |= {word: 10 * value for value, word in enumerate(_TENS.split(), 2)}
_ORDINALS = {word: value for value, word in enumerate(_RANKS.split(), 1)}
_ORDINALS |= {re.sub("y$", "ie", word) + "th": value for word, value in _CARDINALS.items() if value > 12}
_SCALES = {"dozen": 12, "hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9, "trillion": 10**12}
_SHORT_SCALES = {"bn": 10**9, "mn": 10**6, "mln": 10**6, "k": 10**3}
_ALONE = {"once": 1, "twice": 2, "thrice": 3} | {f"{word}s": value for word, value in _SCALES.items()}
_ALONE |= {
    form: number
    for number, month in enumerate(_MONTH_NAMES.split(), 1)
    for form in (month, month[:3], f"{month[:3]}.", f"{month[:4]}.")
}
_OPENERS = {*_CARDINALS, *_ORDINALS, *_SCALES}
_DIGITS = re.compile(r"([0-9]{1,18}(?:,[0-9]{3}){0,6}(?:\.[0-9]{1,12})?)(?:st|nd|rd|th|s)?")
_CLOCK = re.compile(r"([0-9]{1,2})(?:[:.]([0-5][0-9]))?")
_NAMED_TIMES = {"noon": "12:00", "midday": "12:00", "midnight": "0:00"}


def read_number(words: Sequence[str], start: int) -> Reading | None:
    """The longest number that begins at `start`: `2.5 million`, `twenty-first`, `1990s`, or a month's number."""
    if words[start] in _ALONE:
        return str(_ALONE[words[start]]), start + 1
    if not (words[start][0].isdigit() or words[start] in _OPENERS):
        return None
    total, part, end = Decimal(0), Decimal(0), start
    if digits := _DIGITS.fullmatch(words[start]):
        part, end = Decimal(digits[1].replace(",", "")), start + 1
    for at in range(end, min(len(words), start + 16)):
        word = words[at]
        small = _CARDINALS.get(word, _ORDINALS.get(word))
        if scale := _SCALES.get(word) or (digits and _SHORT_SCALES.get(word)):
            part = (part or 1) * Decimal(scale)
            if scale >= 1000:
                total, part = total + part, Decimal(0)
        elif small is not None and not digits and (at == start or _has_room(part, small)):
            part += small
        elif at == end > start and (word == "-" or (word == "and" and words[at - 1] in _SCALES and not digits)):
            continue
        else:
            break
        end = at + 1
        if word in _ORDINALS:
            break
    return (f"{(total + part).normalize():f}", end) if end > start else None


def _has_room(part: Decimal, small: int) -> bool:
    """`twenty` takes `one`, and `hundred` takes `twenty`; but `five` does not take `thirty`."""
    return part % 100 == 0 or (part % 10 == 0 and part % 100 >= 20 and small < 10)


def read_time(words: Sequence[str], start: int) -> Reading | None:
    """The time of day that begins at `start`, on the 24-hour clock: `5:30 pm`, `seven thirty`, `noon`."""
    if words[start] in _NAMED_TIMES:
        return _NAMED_TIMES[words[start]], start + 1
    end = start + 1
    if clock := _CLOCK.fullmatch(words[start]):
        hour, minute = int(clock[1]), int(clock[2] or 0)
    elif 0 < _CARDINALS.get(words[start], 0) <= 12:
        hour, minute = _CARDINALS[words[start]], 0
        if end < len(words) and _CARDINALS.get(words[end], 0) >= 10 and (minutes := read_number(words, end)):
            minute, end = int(float(minutes[0])), minutes[1]
    else:
        return None
    if hour > 24 or minute > 59:
        return None
    for length in (1, 2, 3):
        mark = "".join(words[end : end + length]).replace(".", "")
        if mark in ("am", "pm", "o'clock"):
            hour = hour if mark == "o'clock" else hour % 12 + 12 * (mark == "pm")
            end += length
            break
    return f"{hour}:{minute:02}", end


def is_marked_time(words: Sequence[str], start: int) -> bool:
    """Whether the words can only be a time of day, as they end in am, pm or o'clock."""
    reading = read_time(words, start)
    return reading is not None and words[reading[1] - 1].replace(".", "") in ("am", "pm", "m", "o'clock")
