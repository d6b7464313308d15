"""Splits a chunk of English, which is what stands between two spaces, into tokens."""

import re
from typing import NamedTuple

_LETTERS = r"(?:[^\W_]|[\u0300-\u036f])+"
_CLITIC = r"(?:n't|'(?:s|re|ve|ll|d|m))"
_TOKEN = re.compile(
    rf"""
      \A {_CLITIC} \Z                       # in text that is tokenized already: do n't
    | (?: [^\W\d_] \. ){{2,}}               # U.S.
    | \d+ (?: [.,:] \d+ )+                  # 1,000.5
    | {_LETTERS} (?: [-'&] {_LETTERS} )*    # well-known, o'clock, don't
    | \.{{2,}} | -{{2,}}
    | .
    """,
    re.VERBOSE | re.IGNORECASE,
)
_WITH_CLITIC = re.compile(rf"(.+)({_CLITIC})|(can)(not)", re.IGNORECASE)
_BEFORE_NT = {"ca": "can", "wo": "will", "sha": "shall"}
# In "I'd've", two are taken off.
_MOST_CLITICS = 2


class Token(NamedTuple):
    """`width` is how many characters of the text it takes."""

    word: str
    width: int


def of(chunk: str) -> list[Token]:
    if chunk.isalpha() and chunk.lower() != "cannot":  # A fast path.
        return [Token(chunk.lower(), len(chunk))]
    written = _TOKEN.findall(chunk.replace("’", "'"))
    return [token for each in written for token in _without_contraction(each)]


def _without_contraction(written: str) -> list[Token]:
    """`Won't` is will and not, and `she's` is she and 's. `Ain't` is no one verb's, and stays."""
    pieces = [written]
    for _ in range(_MOST_CLITICS):
        found = _WITH_CLITIC.fullmatch(pieces[0])
        if found and pieces[0].lower() != "ain't":
            pieces[:1] = filter(None, found.groups())
    words = [piece.lower() for piece in pieces]
    if words[1:2] == ["n't"]:
        words[0] = _BEFORE_NT.get(words[0], words[0])
    words = ["not" if word == "n't" else word for word in words]
    return [Token(word, len(piece)) for word, piece in zip(words, pieces, strict=True)]
