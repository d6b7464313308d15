"""Chooses the words that a model reads in context, and the text that it reads them in."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from kotokura.etl.corpus.spans import written
from kotokura.etl.naming.keys import match_key
from kotokura.warehouse import Warehouse, definitions

# In words. A shorter sentence is mostly a heading, and the time of a model grows with the length.
SHORTEST = 5
LONGEST = 30


class Vocabulary(NamedTuple):
    """`words` are by id, commonest first. `absent` were asked for, but are not in the corpus."""

    words: dict[int, str]
    absent: list[str]


class Reading(NamedTuple):
    """One word in one sentence. `start` and `end` count the characters of its excerpt."""

    word: str
    sentence_id: int
    position: int
    start: int
    end: int


# Each text, with the words that are read in it.
Excerpts = dict[str, list[Reading]]


def vocabulary(warehouse: Warehouse, commonest: int) -> Vocabulary:
    """Pairs need a word as it is written. Studies find it by its key: `Cat` is `cat`."""
    asked = warehouse.column("SELECT word FROM known_words WHERE is_asked ORDER BY word")
    of_studies = set(warehouse.column("SELECT word FROM written_words")).intersection(asked)
    keys = set(map(match_key, of_studies))
    in_corpus = warehouse.column("SELECT word FROM words") if keys else []
    matching = [word for word in in_corpus if match_key(word) in keys]
    parameters = {"asked": asked + matching, "commonest": commonest}
    words = dict(warehouse.rows(definitions.load("words_to_read"), parameters))
    matched_keys = set(map(match_key, matching))
    found = {*words.values(), *(word for word in of_studies if match_key(word) in matched_keys)}
    return Vocabulary(words, [word for word in asked if word not in found])


def sample(warehouse: Warehouse, words: Mapping[int, str], sentences: int, seed: int) -> Excerpts:
    """A word's sentences depend on the corpus and the seed, and not on the other words."""
    chosen = warehouse.rows(
        definitions.load("sentences_to_read"),
        {
            "word_ids": list(words),
            "sentences": sentences,
            "seed": seed,
            "shortest": SHORTEST,
            "longest": LONGEST,
        },
    )
    spellings = dict(warehouse.rows("SELECT word_id, word FROM words"))
    excerpts: Excerpts = {}
    for sentence_id, word_ids, text, widths, read_ids in chosen:
        sentence = written([spellings[each] for each in word_ids], text, widths)
        for word_id in read_ids:
            place = _place(word_id, word_ids)
            shown = window(place, len(word_ids), LONGEST)
            left, right = sentence.spans[shown[0]][0], sentence.spans[shown[-1]][1]
            start, end = sentence.spans[place]
            reading = Reading(words[word_id], sentence_id, place + 1, start - left, end - left)
            excerpts.setdefault(sentence.text[left:right], []).append(reading)
    return excerpts


def window(middle: int, length: int, size: int) -> range:
    """At most `size` of the places from 0 to `length`, as evenly round `middle` as they can be."""
    first = max(0, min(middle - size // 2, length - size))
    return range(first, min(first + size, length))


def _place(word_id: int, word_ids: Sequence[int]) -> int:
    """Its first place after the start, where it has no capital and a causal model has context."""
    return word_ids.index(word_id, 1) if word_id in word_ids[1:] else 0
