"""Tells a list of Japanese nouns in katakana from a foreign name."""

import re
from functools import cache
from typing import Any

from kotokura.etl.languages.japanese.morphemes import tagger


def is_list_of_nouns(parts: list[str]) -> bool:
    """Whether all are common nouns, and at least one is native (和) or Sino-Japanese (漢)."""
    tags = [_origin_tagger().parse(part).strip() for part in parts]
    are_common_nouns = all(re.fullmatch("普通名詞.", tag) for tag in tags)
    return are_common_nouns and any(tag.endswith(("和", "漢")) for tag in tags)


@cache
def _origin_tagger() -> Any:
    # UniDic's feature 1 is the kind of noun, and feature 12 is the origin of the word.
    return tagger("%f[1]%f[12]", "?")
