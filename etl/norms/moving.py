"""Follows a batch's file to its new place, so that a later correction still finds the batch."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from itertools import product
from pathlib import Path

from kotokura.etl.norms.matching import TELLING
from kotokura.etl.norms.rosters import Roster
from kotokura.etl.reading import files
from kotokura.warehouse import Warehouse


def move(warehouse: Warehouse, batch: Roster, path: Path) -> None:
    batch.path = path
    warehouse.connection.execute(
        "UPDATE step_sources SET path = ? WHERE step_id = ?", [str(path), batch.step_id]
    )


def follow_folders(
    warehouse: Warehouse,
    batches: Sequence[Roster],
    paths: Sequence[Path],
    holds: Callable[[Path, Roster], bool],
    *,
    with_copies: bool,
) -> None:
    """A folder is an earlier one if half of the files that both have are unchanged.

    Its edited files are then the batches' own. `holds` says whether a file has just a batch.
    """
    # A folder may have held several waves, one after the other, under the same file names.
    waves: dict[tuple[Path, int], list[Roster]] = defaultdict(list)
    loads: Counter[Path] = Counter()
    for batch in batches:
        loads[batch.path] += 1
        waves[batch.path.parent, loads[batch.path]].append(batch)
    free = set(paths) - {batch.path for batch in batches}
    for (home, number), folder in product(waves, sorted({path.parent for path in free})):
        places = {
            batch: folder / batch.path.name
            for batch in waves[home, number]
            if batch.path.parent == home and folder / batch.path.name in free
        }
        if len(places) < 2:
            continue
        same = [batch for batch, path in places.items() if holds(path, batch)]
        if 2 * len(same) < len(places) or not _are_telling(same):
            continue
        is_edited_copy = with_copies and len(same) < len(places)
        for batch, path in places.items():
            is_gone = loads[batch.path] > number or not files.exists(batch.path)
            if is_gone or is_edited_copy:
                move(warehouse, batch, path)
                free.discard(path)


def _are_telling(batches: Sequence[Roster]) -> bool:
    """Any wave may repeat a few answers, or those that everyone gives."""
    kinds = {frozenset(batch.people.values()) for batch in batches}
    return len(kinds) >= 2 and sum(batch.answers for batch in batches) >= TELLING
