"""Follows a batch's file to its new place, so that a later correction still finds the batch."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from pathlib import Path

from kotokura.etl.norms.matching import ENOUGH_ANSWERS
from kotokura.etl.norms.rosters import Roster
from kotokura.etl.reading import files
from kotokura.warehouse import Warehouse

# A single file in common does not show that two folders are the same.
_FEWEST_FILES = 2
# Two folders are the same only if this share of the files that they have in common is unchanged.
_UNCHANGED_FILES_SHARE = 0.5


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

    Say S01.csv to S10.csv were loaded from pilot/, which is now called main/, and S03.csv was
    edited since. The nine unchanged files show that it is the same folder, so all ten files in
    main/ become their batches' own files.

    `holds` says whether a file has exactly the answers of a batch. Without `with_copies`, a batch
    is followed only if its old file is gone or overwritten.
    """
    overwritten = _overwritten(batches)

    def moves_among(new_paths: Mapping[Roster, Path]) -> Mapping[Roster, Path]:
        """Those of the batches that should follow their file to its new path."""
        if len(new_paths) < _FEWEST_FILES:
            return {}
        unchanged = [batch for batch, path in new_paths.items() if holds(path, batch)]
        if not _is_same_folder(unchanged, len(new_paths)):
            return {}
        has_edits = len(unchanged) < len(new_paths)
        if with_copies and has_edits:
            return new_paths
        return {
            batch: path
            for batch, path in new_paths.items()
            if batch in overwritten or not files.exists(batch.path)
        }

    unclaimed = set(paths) - {batch.path for batch in batches}
    new_folders = sorted({path.parent for path in unclaimed})
    for wave in _waves(batches):
        unmoved = wave
        for folder in new_folders:
            moves = moves_among(_same_names_in(folder, unmoved, unclaimed))
            for batch, path in moves.items():
                move(warehouse, batch, path)
            # A batch moves only once, and a file goes to only one batch.
            unmoved = [batch for batch in unmoved if batch not in moves]
            unclaimed.difference_update(moves.values())


def _waves(batches: Sequence[Roster]) -> list[list[Roster]]:
    """Groups the batches whose files were in one folder at the same time.

    If data/S01.csv was loaded, overwritten with another person's answers and loaded again, the
    first batch belongs to the first wave of data/, and the second batch to its second wave.
    """
    waves: dict[tuple[Path, int], list[Roster]] = defaultdict(list)
    times_loaded: Counter[Path] = Counter()
    for batch in batches:
        times_loaded[batch.path] += 1
        waves[batch.path.parent, times_loaded[batch.path]].append(batch)
    return list(waves.values())


def _overwritten(batches: Sequence[Roster]) -> set[Roster]:
    """The batches from whose path a later batch was loaded."""
    last_loaded = {batch.path: batch for batch in batches}
    return set(batches) - set(last_loaded.values())


def _same_names_in(
    folder: Path, batches: Sequence[Roster], paths: Collection[Path]
) -> dict[Roster, Path]:
    """For the batch of pilot/S01.csv, the file S01.csv in `folder`, if that is among `paths`."""
    new_paths = {batch: folder / batch.path.name for batch in batches}
    return {batch: path for batch, path in new_paths.items() if path in paths}


def _is_same_folder(unchanged: Sequence[Roster], shared_files: int) -> bool:
    """Whether at least half of the files that two folders share are unchanged, and not by chance.

    Another wave may repeat a few answers, or the answers that everyone gives.
    """
    different_contents = {frozenset(batch.people.values()) for batch in unchanged}
    return (
        len(unchanged) >= _UNCHANGED_FILES_SHARE * shared_files
        and len(different_contents) >= _FEWEST_FILES
        and sum(batch.answers for batch in unchanged) >= ENOUGH_ANSWERS
    )
