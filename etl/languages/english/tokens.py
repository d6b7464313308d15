"""Splits a chunk of English, which is what stands between two spaces, into tokens."""

import re
from typing import NamedTuple

_LETTERS = r"(?:[^\W_]|[\u0300-\u036f])+"
_CLITIC = r"(?:n't|'(?:s|re|ve|ll|d|m))"
_WORD = rf"{_LETTERS}(?:[-'&]{_LETTERS})*"
# Marks of emphasis, as in _like_ and *like*, are no part of the word that they stand beside.
_EMPHASIS = "_*"
_TOKEN = re.compile(
    rf"""
      \A {_CLITIC} \Z                       # in text that is tokenized already: do n't
    | (?: [^\W\d_] \. ){{2,}}               # U.S.
    | \d+ (?: [.,:] \d+ )+                  # 1,000.5
    | (?: (?<! [^\W_] ) [_*]{{1,3}} )?
      {_WORD}                               # well-known, o'clock, don't
      (?: [_*]{{1,3}}+ (?! [^\W_] ) )?
    | \.{{2,}} | -{{2,}}
    | .
    """,
    re.VERBOSE | re.IGNORECASE,
)
_WITH_CLITIC = re.compile(rf"(.+)({_CLITIC})", re.IGNORECASE)
# Typed without the apostrophe. `cant` and `wont` are words of their own.
_WITHOUT_APOSTROPHE = frozenset(
    f"{verb}nt"
    for verb in "do does did could would should must is are was were has have had".split()  # noqa: SIM905
)
_BEFORE_NT = {"ca": "can", "wo": "will", "sha": "shall"}
# In "I'd've", two are taken off.
_MOST_CLITICS = 2


class Token(NamedTuple):
    """`width` is how many characters of the text it takes."""

    word: str
    width: int


def of(chunk: str) -> list[Token]:
    written = [chunk] if chunk.isalpha() else _TOKEN.findall(chunk.replace("’", "'"))
    return [token for each in written for token in _without_emphasis(each)]


def _without_emphasis(written: str) -> list[Token]:
    """The marks count towards the width of the token beside them."""
    bare = written.strip(_EMPHASIS) or written
    tokens = _without_contraction(bare)
    if bare != written:
        before = written.index(bare)
        after = len(written) - len(bare) - before
        tokens[0] = Token(tokens[0].word, tokens[0].width + before)
        tokens[-1] = Token(tokens[-1].word, tokens[-1].width + after)
    return tokens


def _without_contraction(written: str) -> list[Token]:
    """`Won't` is will and not, and `she's` is she and 's. `Ain't` is no one verb's, and stays."""
    word = written.lower()
    if word == "cannot":
        return [Token("can", 3), Token("not", 3)]
    if word in _WITHOUT_APOSTROPHE:
        return [Token(word.removesuffix("nt"), len(written) - 2), Token("not", 2)]
    if "'" not in word or word == "ain't":
        return [Token(word, len(written))]
    pieces = [written]
    for _ in range(_MOST_CLITICS):
        if found := _WITH_CLITIC.fullmatch(pieces[0]):
            pieces[:1] = found.groups()
    words = [piece.lower() for piece in pieces]
    if words[1:2] == ["n't"]:
        words[0] = _BEFORE_NT.get(words[0], words[0])
    words = ["not" if word == "n't" else word for word in words]
    return [Token(word, len(piece)) for word, piece in zip(words, pieces, strict=True)]
