"""What a user must know after a load: what it changed, and who may count by mistake."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from kotokura.etl.norms.ledger import Ledger
from kotokura.etl.norms.subjects import is_personal
from kotokura.etl.norms.succession import Succession
from kotokura.warehouse.errors import listed


def on_changes(successions: Sequence[Succession]) -> Iterator[str]:
    if changed := sum(each.changed for each in successions):
        answers = sum(each.old.answers for each in successions)
        yield f"Answers that were changed or removed: {changed:,} of {answers:,}."
    for each in successions:
        if each.missing:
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
            if old is own or (old.file_digest, old.sheet) == (new.file_digest, new.sheet):
                yield f"{new.path.name} was loaded before as the batch {old.name}. Both count."
                break
    if copies := {path: old for path, old in ledger.copies.items() if path != old.path}:
        yield (
            f"{listed([path.name for path in copies])}: this has just the subjects and answers of"
            f" {listed([old.name for old in copies.values()])}, so they count once. If they are"
            " different people, add --new-subjects."
        )
    for found in ledger.overruled:
        twice = sorted(filter(is_personal, found.old.people.keys() & found.new.people.keys()))
        if twice and found.old not in replaced:
            yield f"These count in both {found.old.name} and {found.new.name}: {listed(twice)}."


def on_emptied(
    ledger: Ledger, successions: Sequence[Succession], paths: Sequence[Path], blank: Sequence[Path]
) -> Iterator[str]:
    """Emptying or deleting a subject's sheet does not withdraw their answers."""
    replaced = {each.old for each in successions}
    folders = {Path(path).expanduser().resolve() for path in paths}
    blanked = {path.resolve() for path in blank}

    def is_emptied(path: Path) -> bool:
        return path in blanked or (not folders.isdisjoint(path.parents) and not path.exists())

    staying = [old for old in ledger.earlier if old not in replaced]
    if emptied := [old.name for old in staying if is_emptied(old.path)]:
        yield (
            f"The file of the batch {listed(emptied)} is blank or gone, but its answers stay."
            f" {ledger.help}"
        )
