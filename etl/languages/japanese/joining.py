"""Decides which morphemes make one word: 走ら + ない is the word 走らない."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from kotokura.etl.languages.japanese.morphemes import Morpheme
from kotokura.etl.languages.words import analysis

Mask = NDArray[np.bool_]

# The roles of a morpheme, as bits. It may have several.
_HEAD = 1 << 0  # A verb, adjective or adjectival noun, which auxiliaries can join.
_AUXILIARY = 1 << 1
_CONTINUATIVE = 1 << 2  # 高く, たく
_DE = 1 << 3  # で, じゃ
_WA = 1 << 4  # は, も
_ARU = 1 << 5
_NAI = 1 << 6

# The part of speech of a word that ends with a suffix, by the suffix's subclass.
_POS_BY_SUFFIX = {"形容詞的": "形容詞", "形状詞的": "形状詞"}
_AUXILIARY_SPELLINGS = {"無い": "ない", "有る": "ある"}


def role(morpheme: Morpheme) -> int:
    """What the joining rules need to know about a morpheme, as bits."""
    surface, pos, subclass, form, lemma, _ = morpheme
    bits = 0
    if pos == "助詞":
        # UniDic takes the copula in 学生ではない for the case particle.
        if surface == "で" and subclass == "格助詞":
            bits |= _DE
        if surface in ("は", "も") and subclass == "係助詞":
            bits |= _WA
    elif pos == "助動詞":
        bits |= _AUXILIARY
        if lemma == "だ" and surface in ("で", "じゃ"):
            bits |= _DE
        if form.startswith("連用形") and surface.endswith("く"):
            bits |= _CONTINUATIVE
    elif pos == "形容詞":
        bits |= _HEAD
        if lemma == "無い":
            bits |= _NAI
        if form.startswith("連用形"):
            bits |= _CONTINUATIVE
    elif pos == "動詞":
        bits |= _HEAD
        if lemma == "有る":
            bits |= _ARU
    elif pos == "形状詞":
        bits |= _HEAD
    return bits


def auxiliaries_and_joins(roles: NDArray[np.uint8]) -> tuple[Mask, Mask]:
    """Which morphemes are auxiliaries, and which belong to the word before them.

    `np.roll` moves the last element to the front. That joins nothing, because `roles` always ends
    with the end of a sentence.
    """

    def has(bits: int, back: int = 0) -> Mask:
        """For each morpheme, whether the one `back` places before it has any of these roles."""
        return np.roll((roles & bits).astype(np.bool_), back)

    auxiliary = has(_AUXILIARY)
    auxiliary |= has(_NAI) & has(_CONTINUATIVE, back=1)  # 高くない
    # である, でない: both morphemes are auxiliaries.
    ends_de_aru = has(_ARU | _NAI) & has(_DE, back=1)
    auxiliary |= ends_de_aru | np.roll(ends_de_aru, -1)
    # ではない, でもある: all three are.
    ends_de_wa_aru = has(_ARU | _NAI) & has(_WA, back=1) & has(_DE, back=2)
    auxiliary |= ends_de_wa_aru | np.roll(ends_de_wa_aru, -1) | np.roll(ends_de_wa_aru, -2)
    follows_head_or_auxiliary = has(_HEAD, back=1) | np.roll(auxiliary, 1)
    return auxiliary, auxiliary & follows_head_or_auxiliary


@lru_cache(maxsize=1)
def _prefix_test(words: frozenset[str]) -> Callable[[str], bool]:
    """Returns a test of whether a text is the start of a longer word in `words`.

    It searches a sorted list, because a set of all prefixes is quadratic in the words' length.
    """
    ordered = sorted(words)

    @lru_cache(maxsize=1 << 17)
    def is_prefix(text: str) -> bool:
        after = bisect_right(ordered, text)
        return bool(text) and after < len(ordered) and ordered[after].startswith(text)

    return is_prefix


def keep_whole(
    words: frozenset[str], known: Sequence[Morpheme], numbers: NDArray[np.int32], joins: Mask
) -> None:
    """Sets `joins` where morphemes spell one of `words`: the leftmost first, then the longest."""
    is_prefix = _prefix_test(words)
    can_start = np.array([is_prefix(morpheme.surface) for morpheme in known])
    surfaces = [known[number].surface for number in numbers.tolist()]
    for start in np.flatnonzero(can_start[numbers]).tolist():
        if joins[start]:
            continue
        spelled = surfaces[start]
        end = start + 1
        # The end of a sentence has an empty surface.
        while is_prefix(spelled) and surfaces[end]:
            spelled += surfaces[end]
            end += 1
            if spelled in words:
                joins[start + 1 : end] = True


def describe(parts: Sequence[Morpheme], is_auxiliary: Sequence[bool]) -> str:
    """A word's analysis. 走らなかった has the base 走る, and the auxiliaries ない and た."""
    if len(parts) == 1 and not is_auxiliary[0]:
        # A fast path: most distinct words are one noun.
        [only] = parts
        return analysis(only.surface, only.pos, only.base, (), only.lemma)
    # The head is the last morpheme that is not an auxiliary, or else the first morpheme.
    head_at = max((at for at, auxiliary in enumerate(is_auxiliary) if not auxiliary), default=0)
    head = parts[head_at]
    pos, base = head.pos, head.base
    if is_auxiliary[head_at] and pos == "助詞":
        # This is the で of ではない, which is really the copula.
        pos, base = "助動詞", "だ"
    elif head_at > 0 and pos == "接尾辞":
        pos = _POS_BY_SUFFIX.get(head.subclass, "名詞")
    word = "".join(part.surface for part in parts)
    stem = "".join(part.surface for part in parts[:head_at])
    auxiliaries = [
        _AUXILIARY_SPELLINGS.get(part.lemma, part.lemma) for part in parts[head_at + 1 :]
    ]
    return analysis(word, pos, stem + base, auxiliaries, stem + head.lemma)
