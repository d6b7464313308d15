"""What a user must know after a load: what it changed, and who may count by mistake."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from kotokura.etl.norms.ledger import Ledger
from kotokura.etl.norms.subjects import Codes, is_personal
from kotokura.etl.norms.succession import Succession
from kotokura.etl.reading import files
from kotokura.warehouse.errors import listed


def on_changes(successions: Sequence[Succession]) -> Iterator[str]:
    if changed := sum(each.changed for each in successions):
        answers = sum(each.old.answers for each in successions)
        yield f"Answers that were changed or removed: {changed:,} of {answers:,}."
    for each in successions:
        if each.missing and not each.is_read_again:
            yield f"No longer in {each.old.name}, or changed: {listed(each.missing)}."


def on_doubles(ledger: Ledger, successions: Sequence[Succession]) -> Iterator[str]:
    replaced = {each.old for each in successions}
    staying = [old for old in ledger.earlier if old not in replaced]
    known = {name for each in ledger.earlier for name in each.relations}
    if known:
        for name in sorted(ledger.relations() - known):
            yield f"The relation {name} is new to this study, which has {', '.join(sorted(known))}."
    for new in ledger.added:
        own = ledger.own_batch(new)
        for old in staying:
            if old is own or (old.file_digest, old.part) == (new.file_digest, new.part):
                yield f"{new.path.name} was loaded before as the batch {old.name}. Both count."
                break
    if copies := {path: old for path, old in ledger.copies.items() if path != old.path}:
        originals = listed(sorted({old.name for old in copies.values()}))
        yield (
            f"{listed([path.name for path in copies])}: this has just the subjects and answers of"
            f" {originals}, so they count once. If they are"
            " different people, add --new-subjects."
        )


def on_returners(ledger: Ledger, successions: Sequence[Succession], codes: Codes) -> Iterator[str]:
    """On the people whose name, address or worker id is in several batches."""
    replaced = {each.old for each in successions}
    added = {each for new in ledger.added for each in new.people if is_personal(each)}
    if not added:
        return
    staying = [old for old in ledger.earlier if old not in replaced]
    batches = defaultdict(list)
    for batch in [*staying, *ledger.added]:
        for subject in batch.people:
            is_coded = is_personal(subject) or not batch.is_older
            if (code := subject if is_coded else codes.of(subject)) in added:
                batches[code].append(batch)
    once: list[str] = []
    twice: list[str] = []
    older = set()
    for code, homes in sorted(batches.items()):
        uncoded = [each.name for each in homes if code not in each.people or code in each.stored_as]
        older.update(uncoded)
        if len(homes) > 1:
            is_apart = uncoded or any(each.has_new_subjects for each in homes)
            (twice if is_apart else once).append(code)
    if once:
        yield (
            f"In several batches, and counted as one person each: {listed(once)}. If they are"
            " different people, drop the new batch and load it with --new-subjects."
        )
    if twice:
        yield f"In several batches, and counted in each: {listed(twice)}."
    if older:
        names = listed(sorted(older))
        yield f"To count them once, load the file of {names} again with --append --replace."


def on_emptied(
    ledger: Ledger, successions: Sequence[Succession], paths: Sequence[Path], blank: Sequence[Path]
) -> Iterator[str]:
    """Emptying or deleting a subject's sheet does not withdraw their answers."""
    replaced = {each.old for each in successions}
    folders = {Path(path).expanduser().resolve() for path in paths}
    blanked = {path.resolve() for path in blank}

    def is_emptied(path: Path) -> bool:
        return path in blanked or (not folders.isdisjoint(path.parents) and not files.exists(path))

    staying = [old for old in ledger.earlier if old not in replaced]
    if emptied := [old.name for old in staying if is_emptied(old.path)]:
        yield (
            f"The file of the batch {listed(emptied)} is blank or gone, but its answers stay."
            f" {ledger.help}"
        )
