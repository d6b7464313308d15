"""What a user must know after a load: what it changed, and who may count by mistake."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from kotokura.etl.norms.ledger import Ledger
from kotokura.etl.norms.ledger_refusals import how_to_correct
from kotokura.etl.norms.rosters import Roster
from kotokura.etl.norms.subjects import Codes, is_personal
from kotokura.etl.norms.succession import Succession
from kotokura.etl.reading import files
from kotokura.warehouse.advice import option
from kotokura.warehouse.errors import listed


def on_changes(successions: Sequence[Succession]) -> Iterator[str]:
    if changed := sum(each.changed for each in successions):
        answers = sum(each.old.answers for each in successions)
        yield f"Answers that were changed or removed: {changed:,} of {answers:,}."
    for each in successions:
        if each.missing and not each.is_read_again:
            yield f"No longer in {each.old.name}, or changed: {listed(each.missing)}."


def on_new_relations(ledger: Ledger) -> Iterator[str]:
    known = {name for old in ledger.earlier for name in old.relations}
    if not known:
        return
    for name in sorted(ledger.relations() - known):
        yield f"The relation {name} is new to this study, which has {', '.join(sorted(known))}."


def on_files_loaded_twice(ledger: Ledger) -> Iterator[str]:
    staying = ledger.staying()
    for new in ledger.added:
        own = ledger.own_batch(new)
        for old in staying:
            has_same_content = old.file_digest == new.file_digest and old.part == new.part
            if old is own or has_same_content:
                yield f"{new.path.name} was loaded before as the batch {old.name}. Both count."
                break


def on_copies(ledger: Ledger) -> Iterator[str]:
    # A file that was only moved is not a copy: its batch has the new path by now.
    copies = {path: old for path, old in ledger.copies.items() if path != old.path}
    if copies:
        names = listed([path.name for path in copies])
        originals = listed(sorted({old.name for old in copies.values()}))
        yield (
            f"{names}: this has just the subjects and answers of {originals}, so they count once."
            f" If they are different people, add {option(new_subjects=True)}."
        )


def on_returners(ledger: Ledger, codes: Codes) -> Iterator[str]:
    """Notes on the people whose name, address or worker id is in several batches."""
    counted_once: list[str] = []
    counted_in_each: list[str] = []
    older_batches: set[str] = set()
    for code, batches in sorted(_batches_by_person(ledger, codes).items()):
        without_code = [each.name for each in batches if not _stores_code(each, code)]
        older_batches.update(without_code)
        if len(batches) == 1:
            continue
        if without_code or any(each.has_new_subjects for each in batches):
            counted_in_each.append(code)
        else:
            counted_once.append(code)
    if counted_once:
        yield (
            f"In several batches, and counted as one person each: {listed(counted_once)}. If they"
            " are different people, drop the new batch and load it with"
            f" {option(new_subjects=True)}."
        )
    if counted_in_each:
        yield f"In several batches, and counted in each: {listed(counted_in_each)}."
    if older_batches:
        yield (
            f"To count them once, load the file of {listed(sorted(older_batches))} again with"
            f" {option(append=True, replace=True)}."
        )


def _batches_by_person(ledger: Ledger, codes: Codes) -> dict[str, list[Roster]]:
    """For each personal code in the new batches, all the batches that hold that person."""
    subjects = {subject for new in ledger.added for subject in new.people}
    new_codes = set(filter(is_personal, subjects))
    if not new_codes:
        return {}
    batches = defaultdict(list)
    for batch in ledger.staying() + ledger.added:
        for subject in batch.people:
            # Older rules stored some worker ids as they were, where a code is stored now.
            may_lack_code = batch.is_older and not is_personal(subject)
            code = codes.of(subject) if may_lack_code else subject
            if code in new_codes:
                batches[code].append(batch)
    return batches


def _stores_code(batch: Roster, code: str) -> bool:
    return code in batch.people and code not in batch.stored_as


def on_emptied(ledger: Ledger, paths: Sequence[Path], blank: Sequence[Path]) -> Iterator[str]:
    """Emptying or deleting a subject's sheet does not withdraw their answers.

    `paths` are the files and folders that the user gave, and `blank` the files with no answers.
    """
    folders = {Path(path).expanduser().resolve() for path in paths}
    blank_files = {path.resolve() for path in blank}

    def is_emptied(path: Path) -> bool:
        if path in blank_files:
            return True
        is_in_loaded_folder = not folders.isdisjoint(path.parents)
        return is_in_loaded_folder and not files.exists(path)

    if emptied := [old.name for old in ledger.staying() if is_emptied(old.path)]:
        yield (
            f"The file of the batch {listed(emptied)} is blank or gone, but its answers stay."
            f" {how_to_correct(ledger.kind)}"
        )


def on_untouched(ledger: Ledger) -> Iterator[str]:
    if names := [old.name for old in ledger.untouched()]:
        yield f"Other batches stay as they are: {listed(names)}."
