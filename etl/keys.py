"""The key on which studies, lexicons and models meet."""

import unicodedata


def match_key(word: str) -> str:
    return unicodedata.normalize("NFKC", word).strip().casefold()
