"""Loads thesauri and dictionaries."""

from collections.abc import Iterator
from pathlib import Path
from typing import Literal

import polars as pl

from kotokura.etl.naming.retrievers import claim_names
from kotokura.etl.reading import files
from kotokura.etl.retrieval.terms import content_words
from kotokura.etl.running import rules
from kotokura.etl.tables import roles
from kotokura.etl.tables.columns import Table
from kotokura.etl.tables.keying import first_spellings, keys_of
from kotokura.etl.tables.settings import TableSettings
from kotokura.warehouse import Outcome, Source, Step, Warehouse
from kotokura.warehouse.errors import counted


def load_lexicon(
    warehouse: Warehouse,
    kind: Literal["thesaurus", "dictionary"],
    path: Path,
    name: str,
    settings: TableSettings = TableSettings(),
    *,
    replace: bool = False,
    is_generated: bool = False,
) -> Outcome:
    path = files.one_file(path)
    is_thesaurus = kind == "thesaurus"

    def work(step_id: int) -> Iterator[str]:
        claim_names(warehouse, [name])
        table = Table(path, settings, roles.THESAURUS if is_thesaurus else roles.DICTIONARY)
        content = "category" if is_thesaurus else "definition"
        rows = table.filled("word", content)
        words = first_spellings(rows["word"]).with_row_index("position")
        entries = rows.select(
            pl.col(content).str.strip_chars(),
            lexicon=pl.lit(name),
            position=keys_of(rows["word"]).replace_strict(words["match_key"], words["position"]),
        ).unique(maintain_order=True)
        if not is_thesaurus:
            entries = entries.with_columns(terms=content_words(entries["definition"]))
        described = {"lexicon": [name], "kind": kind, "is_generated": is_generated}
        warehouse.insert("lexicons", step_id, pl.DataFrame(described))
        warehouse.insert("lexicon_words", step_id, words.with_columns(lexicon=pl.lit(name)))
        warehouse.insert("thesaurus_entries" if is_thesaurus else "definitions", step_id, entries)
        yield f"{counted(len(words), 'word')} in {counted(len(entries), 'entry', 'entries')}."
        yield from table.notes
        if repeated := len(rows) - len(entries):
            yield f"Rows that repeat an earlier entry, and count once: {repeated:,}."

    source = files.source_of(path)
    # The kind is part of the digest, so that a thesaurus is never reused as a dictionary.
    inputs = (Source(source.label, f"{source.digest} as {kind}", source.path),)
    step = Step("lexicon", name, inputs, settings, (), rules.loading("lexicon"), is_generated)
    return warehouse.run(step, work, replace=replace)
