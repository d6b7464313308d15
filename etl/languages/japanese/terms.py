"""The content words of Japanese texts."""

import numpy as np

from kotokura.etl.languages.japanese.morphemes import Analyser
from kotokura.etl.languages.japanese.sentences import sentences

_CONTENT = ("名詞", "動詞", "形容詞", "形状詞", "副詞")


def content_bases(texts: list[str]) -> list[list[str]]:
    """For each text, the base forms of its content words."""
    analyser = Analyser()
    numbers = analyser.analyse([" ".join(sentences(text)) for text in texts])
    bases = [each.base if each.pos in _CONTENT else "" for each in analyser.known]
    # The number 0 marks the end of a text.
    ends = np.flatnonzero(numbers == 0)
    return [
        [bases[number] for number in text.tolist() if bases[number]]
        for text in np.split(numbers, ends[:-1])
    ]
