"""Cuts Japanese text into sentences."""

import re
from collections.abc import Iterator

from kotokura.etl.languages import cutting
from kotokura.etl.languages.cleaning import clean
from kotokura.etl.languages.cutting import LINE_ENDS

# Text up to a line end, or up to and including its closing 。, ! or ?.
_SENTENCE = re.compile(f"[^。!?{LINE_ENDS}]++[。!?]*+|[。!?]++")
_NUMERALS = "〇一二三四五六七八九十"
_JAPANESE = "ぁ-ー々一-\u9fffｦ-ﾟ〵」』"
# Periods that end a sentence. Each pattern starts with the period itself, which makes it fast.
_FULL_WIDTH_PERIOD = re.compile(
    rf"""
    ．
    (?<= [{_JAPANESE}）)］\]] ．)   # after Japanese or a closing bracket
    (?<! [{_NUMERALS}] ．)          # not in 三．一四, or after the label in 一．はじめに
    (?<! ^[ァ-ン] ．)               # not after the label ア．
    (?! [．。！？] )                # not in a row of dots
    """,
    re.MULTILINE | re.VERBOSE,
)
_ASCII_PERIOD = re.compile(
    rf"""
    \.
    (?<= [{_JAPANESE}] \.)
    (?<! [{_NUMERALS}] \.)
    (?<! ^[ァ-ン] \.)
    (?! [.。!?0-9A-Za-z] )          # not in a row of dots, or in .NET
    """,
    re.MULTILINE | re.VERBOSE,
)


def parts(text: str) -> Iterator[list[str]]:
    for period in (_FULL_WIDTH_PERIOD, _ASCII_PERIOD):
        text = period.sub(".\n", text)
    return cutting.parts(clean(text), _SENTENCE)


def sentences(text: str) -> list[str]:
    return [sentence for part in parts(text) for sentence in part]
