"""The errors with which the ledger stops a load.

A hurried user tries whatever a message mentions. So no message advises a step that would lose
answers.
"""

from collections.abc import Sequence
from pathlib import Path

from kotokura.etl.norms.rosters import Roster
from kotokura.etl.norms.settings import WeightKind
from kotokura.etl.norms.succession import Succession
from kotokura.warehouse import KotokuraError
from kotokura.warehouse.advice import help_for, option
from kotokura.warehouse.errors import listed


def how_to_correct(kind: WeightKind) -> str:
    return f"To correct or remove answers on purpose, see {help_for(f'load {kind}')}."


def anonymous_copy(path: Path, original: Path) -> KotokuraError:
    return KotokuraError(
        f"{path} has the same answers as {original}, and neither names its subjects. If they are"
        f" different people, add {option(new_subjects=True)}."
    )


def repeated_subjects(path: Path, other: Path) -> KotokuraError:
    return KotokuraError(
        f"{path} repeats subjects of {other}, who would count twice. Load only one of the two, or"
        f" if they are different people add {option(new_subjects=True)}."
    )


def swapped_files(path: Path, old: Roster, now_at: Path) -> KotokuraError:
    return KotokuraError(
        f"{path} was loaded before as the batch {old.name}, whose answers are now in {now_at}. If"
        " the files have swapped names, name them as they were. If it holds other people, add"
        f" {option(new_subjects=True)}."
    )


def copy_in_new_wave(path: Path, old: Roster) -> KotokuraError:
    return KotokuraError(
        f"{path} has just the ids and answers of the batch {old.name}, but the files beside it hold"
        f" other people under old ids. If it does too, add {option(new_subjects=True)}. If it is a"
        " copy, load the others without it."
    )


def changed_copy(successions: Sequence[Succession]) -> KotokuraError:
    batches = listed([each.old.name for each in successions])
    paths = {str(found.new.path) for each in successions for found in each.matches}
    advice = f"add {option(append=True, replace=True)}"
    if changed := sum(each.changed for each in successions):
        advice += f", which overwrites {changed:,} of the stored answers"
    return KotokuraError(
        f"{listed(sorted(paths))}: this seems to be a changed copy of the batch {batches}, which"
        f" would count twice. If these are different people, add {option(new_subjects=True)}. If"
        f" they are the same, {advice}."
    )


def relation_has_data(study: str, kind: WeightKind, path: Path) -> KotokuraError:
    return KotokuraError(
        f"{study} already has {kind} data for this relation. Add {option(append=True)} if"
        f" {path.name} holds more subjects."
    )


def nothing_corrected(kind: WeightKind) -> KotokuraError:
    return KotokuraError(
        "Nothing shows that these files correct a stored batch. Only if they hold other people,"
        f" leave out {option(replace=True)}. {how_to_correct(kind)}"
    )


def batches_left_out(
    kind: WeightKind, batches: Sequence[Roster], *, corrects_some: bool
) -> KotokuraError:
    append = option(append=True)
    advice = f"Add {append}" if corrects_some else f"Use {append} in its place"
    names = listed([each.name for each in batches])
    return KotokuraError(
        f"{option(replace=True)} would lose answers: nothing shows that these files hold the people"
        f" of the batch {names}. {advice}, to keep them. {how_to_correct(kind)}"
    )


def relations_lost(old: Roster, relations: Sequence[str]) -> KotokuraError:
    return KotokuraError(
        f"Replacing the batch {old.name} would also lose its {', '.join(relations)}. Load all of"
        " its relations at once."
    )


def unclear_replacement(
    unclear: Sequence[Succession],
    successions: Sequence[Succession],
    earlier: Sequence[Roster],
    *,
    replace: bool,
) -> KotokuraError:
    """Describes one of the `unclear` successions, if possible one about a batch's own file."""
    shown = next((each for each in unclear if each.is_same_file), unclear[0])
    old, path = shown.old, shown.matches[0].new.path
    if shown.is_same_file and shown.is_read_again and not replace:
        return KotokuraError(
            f"{path} was loaded before as the batch {old.name}, and is now read in another way:"
            f" {_difference(shown)}. To store it as it is read now, add"
            f" {option(append=True, replace=True)}."
        )
    link = "was loaded before as" if shown.is_same_file else "may hold subjects of"
    advice = _how_to_keep_both(shown, successions, replace=replace)
    sentences = [
        f"{path} {link} the batch {old.name}, but {_difference(shown)}. Nothing was stored.",
        f"If it holds different people or another session, {advice}.",
    ]
    if not shown.is_same_file and _is_last_from_its_path(old, earlier):
        sentences.append(f"A correction of that batch belongs at {old.path}.")
    elif shown.is_same_file and len(successions) > 1:
        sentences.append("If you only corrected some of these files, load those alone first.")
    sentences.append(how_to_correct(shown.kind))
    return KotokuraError(" ".join(sentences))


def _difference(succession: Succession) -> str:
    old = succession.old
    if succession.missing:
        missing = len(succession.missing)
        return f"{missing:,} of its {len(old.people):,} subjects are missing or changed"
    if succession.unanswered:
        return f"{succession.unanswered:,} of its answers are missing"
    if succession.changed:
        return f"its answers differ in {succession.changed:,} of {old.answers:,}"
    return "its answers now stand under other ids"


def _how_to_keep_both(
    unclear: Succession, successions: Sequence[Succession], *, replace: bool
) -> str:
    has_corrections = any(each.is_same_file and each.is_correction for each in successions)
    # If the unclear file is a batch's own, `replace` would apply to it too, so it is not advised.
    if has_corrections and not unclear.is_same_file:
        both = option(replace=True, new_subjects=True)
        return f"add {both}: then only the corrected files replace a batch"
    if replace:
        return f"use {option(new_subjects=True)} alone, to keep both"
    return f"add {option(new_subjects=True)}, to keep both"


def _is_last_from_its_path(batch: Roster, earlier: Sequence[Roster]) -> bool:
    from_same_path = [each for each in earlier if each.path == batch.path]
    return from_same_path[-1] is batch
