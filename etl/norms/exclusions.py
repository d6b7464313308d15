"""Leaves subjects out of every weight. An exclusion follows its subject into a corrected file."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import polars as pl

from kotokura.etl.norms.rosters import Roster
from kotokura.etl.norms.settings import WeightKind
from kotokura.etl.norms.studies import check_kind, find_study
from kotokura.etl.norms.subjects import Codes, is_personal
from kotokura.etl.norms.succession import Succession
from kotokura.warehouse import KotokuraError, Outcome, Step, Warehouse, catalogue
from kotokura.warehouse.advice import command, option, option_name
from kotokura.warehouse.steps import Input

_WHICH_NAME = "Where a file has worker ids, addresses or student numbers, give that, not the name."
_MOST_BATCHES_SHOWN = 10


@dataclass(frozen=True)
class _Settings:
    reason: str | None


class _StoredSubject(NamedTuple):
    kind: str
    batch: str
    batch_id: int
    subject: str


@dataclass(frozen=True)
class Exclusion:
    """One subject of one batch, who is left out by the user's choice.

    It is a step of its own. A subject who gave no answer is excluded by the batch's step instead,
    so `step_id <> batch_id` selects the user's exclusions from `excluded_subjects`.
    """

    study: str
    kind: str
    batch: str
    batch_id: int
    subject: str
    reason: str | None

    @property
    def name(self) -> str:
        return f"{self.study}/{self.subject}/{self.kind}/{self.batch}"

    def store(self, warehouse: Warehouse) -> Outcome:
        row = {"batch_id": self.batch_id, "subject": self.subject, "reason": self.reason}
        batch = Input(self.kind, f"{self.study}/{self.batch}")
        step = Step("exclusion", self.name, (), _Settings(self.reason), (batch,))
        stored_id = warehouse.value(
            "SELECT step_id FROM excluded_subjects WHERE batch_id = ? AND subject = ?",
            [self.batch_id, self.subject],
        )
        is_excluded_on_loading = stored_id == self.batch_id
        # Only a new reason replaces a stored exclusion.
        if stored_id is not None and (is_excluded_on_loading or self.reason is None):
            return Outcome(stored_id, str(step), reused=True)
        return warehouse.run(
            step,
            lambda step_id: warehouse.insert("excluded_subjects", step_id, pl.DataFrame([row])),
            replace=True,
        )


def exclude(
    warehouse: Warehouse,
    study: str,
    subjects: Sequence[str],
    batches: Sequence[str] = (),
    reason: str | None = None,
) -> list[Outcome]:
    """Each of `subjects` is an id or a code, or the name, address or worker id behind a code.

    If several batches have an id, `batches` must choose among them, or be `["all"]`. A person who
    is known by name is excluded in all their batches without that.
    """
    codes = Codes.of_study(warehouse, find_study(warehouse, study))
    stored = _stored_subjects(warehouse, study, batches)
    separate_batches = warehouse.column("SELECT step_id FROM batches WHERE has_new_subjects")
    outcomes = []
    with warehouse.transaction():
        for typed in subjects:
            meant = codes.meant_by(typed)
            found = [each for each in stored if each.subject in meant]
            if not found:
                raise _unknown_subject(typed, stored)
            is_one_person = all(
                is_personal(each.subject) and each.batch_id not in separate_batches
                for each in found
            )
            if len(found) > 1 and not batches and not is_one_person:
                raise _ambiguous_subject(typed, found)
            for kind, batch, batch_id, subject in found:
                exclusion = Exclusion(study, kind, batch, batch_id, subject, reason)
                outcomes.append(exclusion.store(warehouse))
    return outcomes


def _stored_subjects(
    warehouse: Warehouse, study: str, batches: Sequence[str]
) -> list[_StoredSubject]:
    rows = warehouse.rows(
        "SELECT weight_kind, batch, step_id, subject FROM subjects WHERE study = ?"
        " ORDER BY step_id, subject",
        [study],
    )
    stored = [_StoredSubject(*row) for row in rows]
    if not batches or "all" in batches:
        return stored
    return [each for each in stored if each.batch in batches]


def _unknown_subject(typed: str, stored: Sequence[_StoredSubject]) -> KotokuraError:
    known = list(dict.fromkeys(each.subject for each in stored))
    error = KotokuraError.unknown("subject", typed, known)
    if any(map(is_personal, known)):
        return KotokuraError(f"{error} {_WHICH_NAME}")
    return error


def _ambiguous_subject(typed: str, found: Sequence[_StoredSubject]) -> KotokuraError:
    batches = ", ".join(each.batch for each in found[:_MOST_BATCHES_SHOWN])
    return KotokuraError(
        f"{len(found)} batches have a subject {typed}. Choose with {option_name('batch')} among"
        f" {batches}, or give {option(batch=['all'])}."
    )


def steps_named(warehouse: Warehouse, name: str | None) -> list[int]:
    """As `catalogue.steps_named`, but the subject in STUDY/SUBJECT may be a name or an address."""
    study, _, subject = (name or "").partition("/")
    study_id = warehouse.find("study", study) if subject else None
    if study_id:
        found = warehouse.column(
            "SELECT DISTINCT excluded.step_id FROM excluded_subjects AS excluded"
            " JOIN batches ON batch_id = batches.step_id"
            " WHERE study = ? AND list_contains(?, subject) AND excluded.step_id <> batch_id",
            [study, Codes.of_study(warehouse, study_id).meant_by(subject)],
        )
        if found:
            return found
    return catalogue.steps_named(warehouse, "exclusion", name)


def counted_elsewhere(warehouse: Warehouse, study: str, added: Sequence[Roster]) -> list[str]:
    """Notes on the named people who count in a new batch, though another batch excludes them."""
    excluded = warehouse.rows(
        "SELECT subject, list(batch_id), min(batch) FROM excluded_subjects AS excluded"
        " JOIN batches ON batch_id = batches.step_id"
        " WHERE study = ? AND excluded.step_id <> batch_id GROUP BY subject ORDER BY subject",
        [study],
    )
    notes = []
    for subject, batch_ids, batch in excluded:
        if not is_personal(subject):
            continue
        for new in added:
            if subject in new.people and new.step_id not in batch_ids:
                notes.append(
                    f"{subject} is excluded in {batch}, but counts in {new.name} until you exclude"
                    " them there."
                )
    return notes


def inherited(
    warehouse: Warehouse,
    kind: WeightKind,
    study: str,
    earlier: Sequence[Roster],
    successions: Sequence[Succession],
    added: Sequence[Roster],
) -> list[Exclusion]:
    """The exclusions that new batches take over from the batches that they replace.

    If a person known by name is excluded in all their earlier batches, they are also excluded in
    each of the `added` batches.
    """
    check_kind(kind)
    reasons = _stored_reasons(warehouse, earlier)
    replaced = {each.old: each for each in successions}

    def is_excluded_everywhere(subject: str) -> bool:
        return all((old, subject) in reasons for old in earlier if subject in old.people)

    new_reasons: dict[tuple[Roster, str], str | None] = {}
    for (old, subject), reason in reasons.items():
        heirs = replaced[old].heirs(subject) if old in replaced else []
        if heirs is None:
            raise _unclear_heir(study, kind, old, subject)
        if is_personal(subject) and is_excluded_everywhere(subject):
            heirs += [(new, subject) for new in added if subject in new.people]
        for heir in heirs:
            new_reasons[heir] = reason
    return [
        Exclusion(study, kind, new.name, new.step_id, subject, reason)
        for (new, subject), reason in new_reasons.items()
    ]


def _stored_reasons(
    warehouse: Warehouse, batches: Sequence[Roster]
) -> dict[tuple[Roster, str], str | None]:
    """The reason for each of the user's exclusions in these batches, by batch and subject."""
    by_id = {each.step_id: each for each in batches}
    reasons = {}
    for batch_id, stored_name, reason in warehouse.rows(
        "SELECT batch_id, subject, reason FROM excluded_subjects WHERE step_id <> batch_id"
        " ORDER BY step_id"
    ):
        if batch := by_id.get(batch_id):
            reasons[batch, batch.subject_stored_as(stored_name)] = reason
    return reasons


def _unclear_heir(study: str, kind: WeightKind, old: Roster, subject: str) -> KotokuraError:
    stored = Exclusion(study, kind, old.name, old.step_id, old.stored_name(subject), reason=None)
    return KotokuraError(
        f"{subject} of the batch {old.name} is excluded, and it is unclear which subject of the new"
        f" file that is. Run {command('drop', 'exclusion', stored.name)}, which ends only the"
        " exclusion. Then load the file, and exclude them again if it holds them."
    )
