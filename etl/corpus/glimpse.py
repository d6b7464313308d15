"""Example sentences, which show at once if a file was misread."""

from collections.abc import Iterator

from kotokura.warehouse import Warehouse

WORDS_SHOWN = 20
_CHARACTERS_SHOWN = 100
# How many sentences to search for one that is longer than a heading.
_SENTENCES_SEARCHED = 20


def examples(warehouse: Warehouse, sentences: int) -> Iterator[str]:
    """One sentence from the start of the corpus, and one from the middle."""
    middle = sentences // 2 + 1
    shown = [sentence(warehouse, first, further=_SENTENCES_SEARCHED) for first in (1, middle)]
    for each in dict.fromkeys(shown):
        yield f"As tokenized: {each}"


def sentence(warehouse: Warehouse, first: int, further: int = 0) -> str:
    """The sentence with the id `first`. If it is very short, one of the next `further` instead."""
    words = warehouse.column(
        """
        WITH chosen AS (
            SELECT word_ids[:$words] AS shown
            FROM sentences
            WHERE sentence_id BETWEEN $first AND $last
            ORDER BY len(word_ids) < 4, sentence_id
            LIMIT 1
        )
        SELECT words.word
        FROM (SELECT unnest(shown) AS word_id, generate_subscripts(shown, 1) AS place FROM chosen)
        INNER JOIN words USING (word_id)
        ORDER BY place
        """,
        {"words": WORDS_SHOWN + 1, "first": first, "last": first + further},
    )
    text = " | ".join(words[:WORDS_SHOWN])
    is_cut = len(words) > WORDS_SHOWN or len(text) > _CHARACTERS_SHOWN
    return f"{text[:_CHARACTERS_SHOWN]} ..." if is_cut else text
