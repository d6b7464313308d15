"""The key by which words are matched between studies, lexicons and models."""

import unicodedata

_ZERO_WIDTH = dict.fromkeys(map(ord, "\u200b\u2060\ufeff"))


def match_key(word: str) -> str:
    """Ignores case, width and surrounding spaces: `Ｃａｔ` and `cat` have the same key."""
    if not word.isascii():
        # A pasted word often brings invisible zero-width spaces with it.
        word = unicodedata.normalize("NFKC", word.translate(_ZERO_WIDTH))
    return word.strip().casefold()
