"""Follows a batch's file to its new place, so that a later correction still finds the batch."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from itertools import product
from pathlib import Path

from kotokura.etl.norms.matching import ENOUGH_ANSWERS
from kotokura.etl.norms.rosters import Roster
from kotokura.etl.reading import files
from kotokura.warehouse import Warehouse

# A single file in common does not show that two folders are the same.
_FEWEST_FILES = 2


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
    """Updates the paths of the batches whose whole folder was moved, or copied and then edited.

    Each of `paths` that has the file name of such a batch becomes that batch's own file, even if
    it was edited. `holds` says whether a file has exactly the answers of a batch. Without
    `with_copies`, a batch is followed only if its old file is gone.
    """
    # A folder may have held several waves, one after the other, under the same file names. The
    # second batch that was loaded from a path belongs to the second wave.
    waves: dict[tuple[Path, int], list[Roster]] = defaultdict(list)
    loads: Counter[Path] = Counter()
    for batch in batches:
        loads[batch.path] += 1
        waves[batch.path.parent, loads[batch.path]].append(batch)
    unclaimed = set(paths) - {batch.path for batch in batches}
    new_folders = sorted({path.parent for path in unclaimed})
    for (old_folder, wave), new_folder in product(waves, new_folders):
        unmoved = [batch for batch in waves[old_folder, wave] if batch.path.parent == old_folder]
        new_paths = {
            batch: new_folder / batch.path.name
            for batch in unmoved
            if new_folder / batch.path.name in unclaimed
        }
        if len(new_paths) < _FEWEST_FILES:
            continue
        unchanged = [batch for batch, path in new_paths.items() if holds(path, batch)]
        if not _is_same_folder(unchanged, len(new_paths)):
            continue
        is_edited_copy = with_copies and len(unchanged) < len(new_paths)
        for batch, path in new_paths.items():
            is_overwritten = loads[batch.path] > wave
            if is_overwritten or not files.exists(batch.path) or is_edited_copy:
                move(warehouse, batch, path)
                unclaimed.discard(path)


def _is_same_folder(unchanged: Sequence[Roster], shared_files: int) -> bool:
    """Whether at least half of the files that two folders share are unchanged, and not by chance.

    Another wave may repeat a few answers, or the answers that everyone gives.
    """
    different_contents = {frozenset(batch.people.values()) for batch in unchanged}
    return (
        2 * len(unchanged) >= shared_files
        and len(different_contents) >= _FEWEST_FILES
        and sum(batch.answers for batch in unchanged) >= ENOUGH_ANSWERS
    )
