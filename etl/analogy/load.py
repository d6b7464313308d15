"""Loads word pairs from files, folders and archives."""

from collections.abc import Iterator, Sequence
from dataclasses import replace as changed
from functools import partial
from pathlib import Path
from typing import NamedTuple

from kotokura.etl.analogy.formats import read_pairs
from kotokura.etl.analogy.pair_sets import PairSet, store_pair_set
from kotokura.etl.analogy.settings import PairFileSettings
from kotokura.etl.reading import archives, files
from kotokura.etl.running import rules
from kotokura.etl.tables.settings import TableSettings
from kotokura.warehouse import KotokuraError, Outcome, Source, Step, Warehouse, advice
from kotokura.warehouse.errors import counted, listed


class _Found(NamedTuple):
    path: Path
    source: Source
    pair_set: PairSet
    notes: list[str]


def load_pairs(
    warehouse: Warehouse,
    paths: Sequence[Path],
    table: TableSettings = TableSettings(),
    *,
    name: str | None = None,
    fold_case: bool = False,
    replace: bool = False,
) -> list[Outcome]:
    """If the files hold one set, `name` is its name. If they hold several, it is a prefix."""
    settings = PairFileSettings(**vars(table), fold_case=fold_case)
    found = _read_all([Path(path).expanduser() for path in paths], settings)
    origins: dict[str, Path] = {}
    outcomes = []
    with warehouse.transaction():
        for path, source, read, notes in found:
            title = _title(read.name, name, is_only_set=len(found) == 1)
            if origins.setdefault(title, path) != path:
                raise KotokuraError(
                    f"{origins[title]} and {path} both hold a set {title}. Load them one by one,"
                    f" with {advice.option_name('name')}."
                )
            step = Step("pair-set", title, (source,), settings, rules=rules.loading("pair-set"))
            work = partial(_store, warehouse, changed(read, name=title), notes)
            outcomes.append(warehouse.run(step, work, replace=replace))
    return outcomes


def _title(name_in_file: str, name: str | None, *, is_only_set: bool) -> str:
    if not name:
        return name_in_file
    return name if is_only_set else f"{name}-{name_in_file}"


def _is_documentation(path: Path) -> bool:
    return archives.is_about(path) or path.name.lower().startswith("metadata")


def _read_all(named: list[Path], settings: PairFileSettings) -> list[_Found]:
    found: list[_Found] = []
    skipped: list[str] = []
    for path in files.tables_in(named):
        is_named = path in named
        if not is_named and _is_documentation(path):
            skipped.append(path.name)
            continue
        try:
            sets, notes = read_pairs(path, settings)
        except KotokuraError:
            # Published sets often come with a JSON description, whose file name can be anything.
            if is_named or path.suffix.lower() != ".json":
                raise
            skipped.append(path.name)
            continue
        source = files.source_of(path)
        for at, pair_set in enumerate(sets):
            # The notes are about the file, so only its first set shows them.
            found.append(_Found(path, source, pair_set, list(notes) if at == 0 else []))
    if not found:
        raise KotokuraError(f"There are no pairs in {listed(skipped)}. Name the file to read.")
    if skipped:
        found[-1].notes.append(f"Skipped, as they are not files of pairs: {listed(skipped)}.")
    return found


def _store(
    warehouse: Warehouse, pair_set: PairSet, notes: list[str], step_id: int
) -> Iterator[str]:
    store_pair_set(warehouse, step_id, pair_set)
    word, answers = pair_set.pairs[0]
    size = counted(len(pair_set.pairs), "pair")
    if pair_set.questions:
        size += f" in {counted(len(pair_set.questions), 'question')}"
    yield f"{size}, the first {word} → {answers[0]}."
    yield from notes
