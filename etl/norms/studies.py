"""A study's own step, its words, its spellings and its exclusions."""

import re
from collections.abc import Iterator
from pathlib import Path

import polars as pl

from kotokura.etl import files, rules
from kotokura.etl.tables import roles
from kotokura.etl.tables.columns import Table
from kotokura.etl.tables.keying import first_spellings, with_keys
from kotokura.etl.tables.settings import TableSettings
from kotokura.warehouse import KotokuraError, Outcome, Source, Step, Warehouse
from kotokura.warehouse.steps import Input

_JAPANESE = re.compile("[ぁ-ゖァ-ー々一-\u9fff]+")


def open_study(warehouse: Warehouse, study: str, is_generated: bool = False) -> int:
    """The study's step, which is made if it is new. Real and generated data never share one."""
    if "/" in study:
        raise KotokuraError(f"A study's name cannot hold a slash, as {study} does.")
    was = warehouse.value("SELECT is_generated FROM studies WHERE study = ?", [study])
    if was not in (None, is_generated):
        raise KotokuraError(f"The study {study} is {'generated' if was else 'real'}. Use another.")
    row = pl.DataFrame({"study": [study], "is_generated": [is_generated]})
    step = Step("study", study, is_generated=is_generated)
    return warehouse.run(step, lambda step_id: warehouse.insert("studies", step_id, row)).step_id


def find_study(warehouse: Warehouse, study: str) -> int:
    found = warehouse.find("study", study)
    if found is None:
        raise KotokuraError.unknown("study", study, warehouse.column("SELECT study FROM studies"))
    return found


def store_words(
    warehouse: Warehouse, step_id: int, study: str, words: pl.Series, with_readings: bool = False
) -> None:
    spelled = first_spellings(words).with_columns(study=pl.lit(study))
    if with_readings:
        from kotokura.etl.corpus.readings import reading

        found = [reading(key) if _JAPANESE.fullmatch(key) else None for key in spelled["match_key"]]
        spelled = spelled.with_columns(reading=pl.Series(found, dtype=pl.String))
    warehouse.insert("written_words", step_id, spelled)


def load_spellings(
    warehouse: Warehouse,
    path: Path,
    study: str,
    settings: TableSettings = TableSettings(),
    *,
    replace: bool = False,
) -> Outcome:
    """Count each variant of a target as its word. What subjects wrote stays as it is."""
    find_study(warehouse, study)
    path = files.one_file(path)

    def work(step_id: int) -> Iterator[str]:
        table = Table(path, settings, roles.SPELLINGS)
        rows = with_keys(table.filled("variant", "word"), "variant", "word")
        merged = _resolve(table, rows.filter(pl.col("variant_key") != pl.col("word_key")))
        frame = pl.DataFrame({"variant_key": list(merged), "word_key": list(merged.values())})
        warehouse.insert("spellings", step_id, frame.with_columns(study=pl.lit(study)))
        store_words(warehouse, step_id, study, rows["word"])
        yield f"{len(merged):,} spellings count as {len(set(merged.values())):,} words."

    inputs = (Input("study", study),)
    step = Step(
        "spellings", study, (Source.of(path),), settings, inputs, rules.loading("spellings")
    )
    return warehouse.run(step, work, replace=replace)


def _resolve(table: Table, rows: pl.DataFrame) -> dict[str, str]:
    """Follows chains: with いぬ → イヌ and イヌ → 犬, both count as 犬."""
    first = pl.col("word_key").first().over("variant_key")
    table.refuse(rows, pl.col("word_key") != first, "{variant} already counts as another word")
    merged: dict[str, str] = dict(rows.select("variant_key", "word_key").rows())
    for line, variant in rows.select("line", "variant_key").rows():
        passed = {variant}
        while merged[variant] in merged:
            if merged[variant] in passed:
                raise table.error(line, f"the spellings of {variant} go round in a circle")
            passed.add(merged[variant])
            merged[variant] = merged[merged[variant]]
    return merged
