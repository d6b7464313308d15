"""Follows a batch's file to its new place, so that a later correction still finds the batch."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from kotokura.etl.norms.matching import TELLING
from kotokura.etl.norms.rosters import Roster
from kotokura.warehouse import Source, Warehouse


def move(warehouse: Warehouse, batch: Roster, path: Path) -> None:
    batch.path = path
    warehouse.connection.execute(
        "UPDATE step_sources SET path = ? WHERE step_id = ?", [str(path), batch.step_id]
    )


def follow_folders(
    warehouse: Warehouse, batches: Sequence[Roster], sources: Sequence[Source]
) -> None:
    """A folder has moved if half of the files that left it are in another, byte for byte.

    Its other files have then moved too, though they were edited.
    """
    left: dict[Path, list[Roster]] = defaultdict(list)
    for batch in batches:
        if not batch.path.exists():
            left[batch.path.parent].append(batch)
    taken = {batch.path for batch in batches}
    digests = {each.path: each.digest for each in sources if each.path and each.path not in taken}
    for moved in left.values():
        for folder in sorted({path.parent for path in digests}):
            same = [b for b in moved if digests.get(folder / b.path.name) == b.file_digest]
            if len(same) >= max(2, len(moved) / 2) and sum(b.answers for b in same) >= TELLING:
                for batch in moved:
                    if (path := folder / batch.path.name) not in taken:
                        move(warehouse, batch, path)
                taken |= {batch.path for batch in moved}
                break
