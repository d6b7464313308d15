"""The key on which studies, lexicons and models meet."""

import unicodedata

_ZERO_WIDTH = dict.fromkeys(map(ord, "\u200b\u2060\ufeff"))


def match_key(word: str) -> str:
    if not word.isascii():
        # Zero-width spaces come along unseen when a word is pasted.
        word = unicodedata.normalize("NFKC", word.translate(_ZERO_WIDTH))
    return word.strip().casefold()
