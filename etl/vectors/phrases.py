"""Vector files allow no spaces in a word, so they write `not go` as `not_go`."""

from collections.abc import Iterable, Iterator

from kotokura.etl.vectors.storing import Rows
from kotokura.warehouse import Warehouse
from kotokura.warehouse.errors import counted


def with_spaces(warehouse: Warehouse, blocks: Iterable[Rows], notes: list[str]) -> Iterator[Rows]:
    """Renames a word only if the corpus or the pairs have it with spaces, and not as it is."""
    phrases = dict(
        warehouse.rows(
            "WITH known AS (SELECT word FROM words UNION SELECT word FROM word_pairs"
            " UNION SELECT answer FROM accepted_answers)"
            " SELECT replace(word, ' ', '_') AS joined, word FROM known"
            " WHERE contains(word, ' ') AND joined NOT IN (FROM known) ORDER BY word"
        )
    )
    renamed: list[str] = []
    for words, matrix in blocks:
        if phrases:
            renamed += [word for word in words if word in phrases]
            words = [phrases.get(word, word) for word in words]
        yield words, matrix
    if renamed:
        notes.append(
            f"_ was read as a space in {counted(len(renamed), 'word')} of the corpus or the pairs,"
            f" such as {renamed[0]}."
        )
