"""Cuts excerpts into a model's pieces, and finds the pieces of each word."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from kotokura.etl.vectors.excerpts import Excerpts, Reading, window

Ids = tuple[int, ...]


class Located(NamedTuple):
    """A reading, and the places of its pieces in the model's input."""

    reading: Reading
    places: list[int]
    crosses_edge: bool
    has_unknown_piece: bool
    has_known_piece: bool


# Each input of the model, with the words that are read in it.
Inputs = dict[Ids, list[Located]]


def inputs_for(excerpts: Excerpts, tokenizer: Any, most_pieces: int) -> Inputs:
    # A corpus that mentions [SEP] does not mean the model's separator.
    encoded = tokenizer(
        list(excerpts), return_offsets_mapping=True, split_special_tokens=True, verbose=False
    )
    unknown = tokenizer.unk_token_id
    inputs: Inputs = {}
    for (text, readings), encoding in zip(excerpts.items(), encoded.encodings, strict=True):
        ids, offsets = tuple(encoding.ids), encoding.offsets
        for reading in readings:
            places = list(_overlapping(offsets, reading))
            located = Located(
                reading,
                places,
                any(_crosses_edge(text, offsets[place], reading) for place in places),
                any(ids[place] == unknown for place in places),
                any(ids[place] != unknown for place in places),
            )
            if len(ids) <= most_pieces:
                inputs.setdefault(ids, []).append(located)
            else:
                kept = _fitting(places, encoding.sequence_ids, most_pieces)
                moved = [kept.index(place) for place in places if place in kept]
                shortened = tuple(ids[place] for place in kept)
                inputs.setdefault(shortened, []).append(located._replace(places=moved))
    return inputs


def _overlapping(offsets: Sequence[tuple[int, int]], reading: Reading) -> Iterator[int]:
    for place, (start, end) in enumerate(offsets):
        if max(start, reading.start) < min(end, reading.end):
            yield place


def _crosses_edge(text: str, piece: tuple[int, int], reading: Reading) -> bool:
    """Many tokenizers put the space before a word into its first piece. That does not count."""
    start, end = piece
    return bool(text[start : reading.start].strip() or text[reading.end : end].strip())


def _fitting(places: list[int], sequence_ids: Sequence[int | None], most_pieces: int) -> list[int]:
    """The places to keep: the marks such as [CLS], and as much text round the word as fits."""
    marks = [place for place, sequence in enumerate(sequence_ids) if sequence is None]
    text = [place for place, sequence in enumerate(sequence_ids) if sequence is not None]
    middle = text.index(places[len(places) // 2]) if places else 0
    shown = window(middle, len(text), most_pieces - len(marks))
    return sorted(marks + text[shown.start : shown.stop])
