"""Rewrites what a word-piece vocabulary cannot read: emoji, hashtags, stretched letters.

Links, mentions and quotation marks go, as they cost tokens and say little.

    "@ann sooooo good 😍 #BestDayEver http://t.co/x"
    -> "soo good smiling face with heart-shaped eyes Best Day Ever"

Trained models depend on these rules: a change needs a new version of the model folder.
"""

import html
import re
import unicodedata

_LINK = re.compile(r"https?://\S+")
_MENTIONS = re.compile(r"(?<!\w)(?:@\w+\s*)+")
_ENTITY = re.compile(r"&(?:amp|lt|gt|quot);")
_HASHTAG = re.compile(r"#(\w+)")
_WORD_START = re.compile(r"(?<=[a-z])(?=[A-Z0-9])|(?<=[A-Z])(?=[A-Z][a-z])|_")
_STRETCHED = re.compile(r"([^\d\s])\1{2,}")
_QUOTES = re.compile('["“”]')
_EMOJI = re.compile("([\u2600-\u27bf\U0001f300-\U0001f3fa\U0001f400-\U0001faff])\\1*")
_EMOJI_MODIFIERS = re.compile("[\ufe0f\U0001f3fb-\U0001f3ff]")
# In Unicode's names these describe the glyph's ink, not its meaning.
_INK = re.compile(r"\b(?:heavy black|heavy|white|black|sign|symbol)\b")


def clean(text: str) -> str:
    """The text as the encoder reads it."""
    text = unicodedata.normalize("NFC", text)
    text = _ENTITY.sub(lambda match: html.unescape(match[0]), _LINK.sub(" ", text))
    text = _MENTIONS.sub(" ", text).replace("’", "'")
    text = _HASHTAG.sub(lambda match: " " + _WORD_START.sub(" ", match[1]), text)
    text = _EMOJI.sub(_name_emoji, _EMOJI_MODIFIERS.sub("", text))
    text = _STRETCHED.sub(r"\1\1", _QUOTES.sub(" ", text))
    return " ".join(text.split())


def _name_emoji(match: re.Match[str]) -> str:
    return f" {_INK.sub('', unicodedata.name(match[1], '').lower())} "
