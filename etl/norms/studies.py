"""Creates and finds studies, and stores their words."""

from typing import get_args

import polars as pl

from kotokura.etl.norms.settings import WeightKind
from kotokura.etl.tables.keying import first_spellings
from kotokura.warehouse import KotokuraError, Step, Warehouse

_JAPANESE = "^[ぁ-ゖァ-ー々一-\u9fff]+$"


def check_kind(kind: str) -> None:
    """Python does not enforce `WeightKind`, so a caller can pass a mistyped kind."""
    kinds = get_args(WeightKind)
    if kind not in kinds:
        raise KotokuraError.unknown("kind", kind, kinds)


def open_study(warehouse: Warehouse, study: str, is_generated: bool = False) -> int:
    """The id of the study's step, which is created if the study is new.

    Real and generated data never share a study.
    """
    if "/" in study:
        raise KotokuraError(f"A study's name cannot hold a slash, as {study} does.")
    was_generated = warehouse.value("SELECT is_generated FROM studies WHERE study = ?", [study])
    if was_generated is not None and was_generated != is_generated:
        origin = "generated" if was_generated else "real"
        raise KotokuraError(f"The study {study} is {origin}. Use another.")
    row = pl.DataFrame({"study": [study], "is_generated": [is_generated]})
    step = Step("study", study, is_generated=is_generated)
    return warehouse.run(step, lambda step_id: warehouse.insert("studies", step_id, row)).step_id


def find_study(warehouse: Warehouse, study: str) -> int:
    found = warehouse.find("study", study)
    if found is None:
        raise KotokuraError.unknown("study", study, warehouse.column("SELECT study FROM studies"))
    return found


def store_words(warehouse: Warehouse, step_id: int, study: str, words: pl.Series) -> None:
    """Stores the first spelling of each word, with its reading if it is Japanese."""
    spelled = first_spellings(words).with_columns(study=pl.lit(study))
    keys = spelled["match_key"]
    if japanese := keys.filter(keys.str.contains(_JAPANESE)).to_list():
        from kotokura.etl.languages.japanese.readings import reading

        readings = keys.replace_strict(japanese, list(map(reading, japanese)), default=None)
        spelled = spelled.with_columns(reading=readings)
    warehouse.insert("written_words", step_id, spelled)
