"""Who answered what, in a stored batch or in a file, in a form that is cheap to compare.

DuckDB sums up the answers, so Python holds one row per subject however large a study is. A table
of counts has no subjects, and stands here as one whose name is empty.
"""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import polars as pl

from kotokura.etl.norms.batch import Batch
from kotokura.etl.norms.settings import WeightKind
from kotokura.etl.norms.subjects import Codes, is_anonymous, is_personal
from kotokura.etl.running import rules
from kotokura.warehouse import Warehouse
from kotokura.warehouse.reuse import rules_in

_PAIR = "relation, stimulus_key, target_key"
# For each table: the subject, hashes of the question and of its answer, and what makes a blank.
_ANSWERS = {
    "responses": f"subject, hash(relation, stimulus_key) AS question, hash({_PAIR}) AS answer,"
    " target_key IS NULL AS is_blank",
    "judgments": f"subject, hash({_PAIR}) AS question, hash({_PAIR}, is_related) AS answer,"
    " is_related IS NULL AS is_blank",
    "loaded_weights": f"'' AS subject, hash({_PAIR}) AS question,"
    f" hash({_PAIR}, weight, out_of) AS answer, false AS is_blank",
}
_TABLES = {"recollection": "responses", "relevancy": "judgments"}
_SIGNATURE = "(sum(hash(answer)) % (1::HUGEINT << 62))::BIGINT"
_PERSON = f"subject, {_SIGNATURE}, count(*) FILTER (NOT is_blank)"
# Three of a subject's times, chosen so that an edited copy has the same. A spreadsheet may round.
_TIMINGS = "unnest(min(hash(stimulus_key, position, round(response_time, 1)), 3))"
_AMONG_ALIKE = (
    "row_number() OVER (PARTITION BY step_id, signature ORDER BY subject) AS place,"
    " count(*) OVER (PARTITION BY step_id, signature) AS alike"
)

# So many shared questions can show a twin, even where most questions differ.
_FEWEST_SHARED = 3
# Comparing everyone with everyone is slow, and with more missing than this they are not edits.
_MOST_COMPARED = 200


class Person(NamedTuple):
    """`signature` is the same for the same answers and blanks, in any order."""

    signature: int
    answers: int


class Overlap(NamedTuple):
    """Of a stored subject's `answers`, how many a file has `repeated`, and for how many it has
    some answer to the same question.
    """

    answers: int
    repeated: int
    covered: int


class Twin(NamedTuple):
    """A subject of a file, who answers as a stored one did wherever both were asked.

    The twin `is_only` if nobody else on either side does.
    """

    subject: str
    is_only: bool
    overlap: Overlap


@dataclass(eq=False)
class Roster:
    """A batch. `stored_as` has the subjects that older rules stored under another name.

    `timings` stand for a few response times of each subject.
    """

    path: Path
    part: tuple[str, ...]
    file_digest: str
    relations: set[str]
    out_of: float | None
    people: dict[str, Person] = field(default_factory=dict)
    stored_as: dict[str, str] = field(default_factory=dict)
    timings: set[int] = field(default_factory=set)
    name: str = ""
    step_id: int = 0
    is_older: bool = False
    has_new_subjects: bool = False

    @cached_property
    def answers(self) -> int:
        return sum(person.answers for person in self.people.values())

    @cached_property
    def has_anonymous(self) -> bool:
        return any(map(is_anonymous, self.people))

    @cached_property
    def by_signature(self) -> dict[int, list[str]]:
        alike: dict[int, list[str]] = {}
        for subject, person in self.people.items():
            alike.setdefault(person.signature, []).append(subject)
        return alike

    @cached_property
    def _renamed(self) -> dict[str, str]:
        return {stored: subject for subject, stored in self.stored_as.items()}

    def has_other_times(self, other: "Roster") -> bool:
        """Two people may answer just alike, but not just as quickly."""
        if not (self.timings and other.timings) or any(map(is_personal, self.people)):
            return False
        return self.timings.isdisjoint(other.timings)

    def subject_stored_as(self, stored: str) -> str:
        return self._renamed.get(stored, stored)


def stored_rosters(
    warehouse: Warehouse, kind: WeightKind, study: str, codes: Codes
) -> list[Roster]:
    rosters = {
        row["step_id"]: Roster(
            Path(row["path"]),
            _part_in(json.loads(row["settings"])),
            row["digest"],
            set(row["relations"]),
            row["out_of"],
            name=row["batch"],
            step_id=row["step_id"],
            is_older=rules_in(row["versions"]) != rules.loading(kind),
            has_new_subjects=row["has_new_subjects"],
        )
        for row in warehouse.records(
            "SELECT step_id, batch, out_of, path, step_sources.digest, settings, versions,"
            " has_new_subjects, list(relation) AS relations"
            " FROM batches JOIN step_sources USING (step_id) JOIN steps USING (step_id)"
            " WHERE study = ? AND weight_kind = ? GROUP BY ALL ORDER BY step_id",
            [study, kind],
        )
    }
    if not rosters:
        return []
    for step_id, stored, *person in warehouse.rows(
        f"SELECT step_id, {_PERSON} FROM ({_stored_answers(list(rosters))})"
        " GROUP BY step_id, subject ORDER BY step_id, subject"
    ):
        roster = rosters[step_id]
        subject = codes.as_stored_now(stored) if roster.is_older else stored
        if subject in roster.people:  # Older rules kept Ann and ann apart.
            subject = stored
        roster.people[subject] = Person(*person)
        if subject != stored:
            roster.stored_as[subject] = stored
    for step_id, timing in warehouse.rows(
        f"SELECT step_id, {_TIMINGS} FROM {_TABLES[kind]}"
        " WHERE study = ? AND response_time IS NOT NULL GROUP BY step_id, subject",
        [study],
    ):
        rosters[step_id].timings.add(timing)
    return list(rosters.values())


def part_of(sheet: str | None, where: Sequence[str]) -> tuple[str, ...]:
    """What was read of a file, if not all of it."""
    return (sheet, *where) if sheet else tuple(where)


def _part_in(settings: dict[str, Any]) -> tuple[str, ...]:
    return part_of(settings["table"]["sheet"], settings.get("where", ()))


def timings_in(warehouse: Warehouse, batch: Batch) -> set[int]:
    if "response_time" not in batch.rows.columns:
        return set()
    rows = warehouse.connection.from_arrow(batch.rows)
    return set(
        warehouse.column(
            f"SELECT {_TIMINGS} FROM ({rows.sql_query()})"
            " WHERE response_time IS NOT NULL GROUP BY subject"
        )
    )


def people_in(warehouse: Warehouse, batch: Batch) -> dict[str, Person]:
    rows = warehouse.connection.from_arrow(batch.rows)
    found = warehouse.rows(
        f"SELECT {_PERSON} FROM (SELECT {_ANSWERS[batch.table]} FROM ({rows.sql_query()}))"
        " GROUP BY subject ORDER BY subject"
    )
    return {subject: Person(*person) for subject, *person in found}


def partial_twins(
    warehouse: Warehouse, batch: Batch, new: Roster, stored: Sequence[Roster]
) -> dict[int, dict[str, Twin]]:
    """By step and subject, whom the file has with just their answers to the questions of both.

    That finds anonymous subjects again when a column was added, removed or renamed. Those who
    answered alike are paired in order.
    """
    by_id = {
        old.step_id: old
        for old in stored
        if (old.has_anonymous or new.has_anonymous) and min(len(old.people), len(new.people)) > 1
    }
    if not by_id:
        return {}
    rows = warehouse.connection.from_arrow(batch.rows)
    found = warehouse.rows(
        f"""
        WITH old AS (
            FROM ({_stored_answers(list(by_id))}) WHERE NOT is_blank
        ), new AS MATERIALIZED (
            FROM (SELECT {_ANSWERS[batch.table]} FROM ({rows.sql_query()})) WHERE NOT is_blank
        ), shared AS (
            SELECT DISTINCT step_id, question FROM old SEMI JOIN new USING (question)
        ), old_people AS (
            SELECT step_id, subject, {_SIGNATURE} AS signature, count(*) AS answers
            FROM old JOIN shared USING (step_id, question) GROUP BY step_id, subject
        ), new_people AS (
            SELECT step_id, subject, {_SIGNATURE} AS signature
            FROM new JOIN shared USING (question) GROUP BY step_id, subject
        )
        SELECT step_id, was.subject, now.subject, answers, was.alike = 1 AND now.alike = 1
        FROM (SELECT *, {_AMONG_ALIKE} FROM old_people) AS was
        JOIN (SELECT *, {_AMONG_ALIKE} FROM new_people) AS now USING (step_id, signature, place)
        ORDER BY ALL"""
    )
    twins: dict[int, dict[str, Twin]] = {}
    for step_id, stored_name, successor, repeated, is_only in found:
        subject = by_id[step_id].subject_stored_as(stored_name)
        answers = by_id[step_id].people[subject].answers
        if 2 * repeated > answers or (is_only and repeated >= _FEWEST_SHARED):
            overlap = Overlap(answers, repeated, repeated)
            twins.setdefault(step_id, {})[subject] = Twin(successor, is_only, overlap)
    return twins


def overlaps(
    warehouse: Warehouse, batch: Batch, new: Roster, stored: Sequence[Roster]
) -> dict[tuple[int, str], Overlap]:
    """By step and subject, for each stored subject whom the file has with other answers."""
    namesakes = [
        (old.step_id, old.stored_as.get(subject, subject), subject)
        for old in stored
        for subject in old.people.keys() & new.people.keys()
        if old.people[subject] != new.people[subject]
    ]
    if not namesakes:
        return {}
    listed = pl.DataFrame(namesakes, ["step_id", "subject", "namesake"], orient="row")
    wanted, rows = map(warehouse.connection.from_arrow, (listed, batch.rows))
    found = warehouse.rows(
        f"""
        WITH old AS (
            SELECT step_id, namesake AS subject, question, answer
            FROM ({_stored_answers(listed["step_id"].unique().to_list())})
            JOIN ({wanted.sql_query()}) USING (step_id, subject) WHERE NOT is_blank
        ), new AS MATERIALIZED (
            FROM (SELECT {_ANSWERS[batch.table]} FROM ({rows.sql_query()})) WHERE NOT is_blank
        )
        SELECT
            step_id, subject, count(*),
            count(*) FILTER (hash(subject, answer) IN (SELECT hash(subject, answer) FROM new)),
            count(*) FILTER (hash(subject, question) IN (SELECT hash(subject, question) FROM new))
        FROM old GROUP BY step_id, subject"""
    )
    return {(step_id, subject): Overlap(*counts) for step_id, subject, *counts in found}


def lookalikes(
    warehouse: Warehouse,
    old: Roster,
    missing: Sequence[str],
    newcomers: Sequence[tuple[int, str]],
    share: float,
) -> set[str]:
    """The missing subjects of whose answers one newcomer repeats this share. Both are stored."""
    if not (missing and newcomers) or len(missing) > _MOST_COMPARED:
        return set()
    stored = {old.stored_as.get(subject, subject): subject for subject in missing}
    people = [*((old.step_id, subject) for subject in stored), *newcomers]
    listed = pl.DataFrame(people, ["step_id", "subject"], orient="row")
    wanted = warehouse.connection.from_arrow(listed)
    found = warehouse.rows(
        f"""
        WITH answers AS (
            SELECT DISTINCT step_id, subject, answer
            FROM ({_stored_answers(listed["step_id"].unique().to_list())})
            JOIN ({wanted.sql_query()}) USING (step_id, subject) WHERE NOT is_blank
        )
        SELECT old.subject, count(*) FROM answers AS old JOIN answers AS new USING (answer)
        WHERE old.step_id = $1 AND new.step_id <> $1
        GROUP BY old.subject, new.step_id, new.subject
        QUALIFY row_number() OVER (PARTITION BY old.subject ORDER BY count(*) DESC) = 1""",
        [old.step_id],
    )
    return {
        stored[each] for each, same in found if same >= share * old.people[stored[each]].answers
    }


def _stored_answers(step_ids: list[int]) -> str:
    among = ", ".join(map(str, step_ids))
    return " UNION ALL ".join(
        f"SELECT step_id, {columns} FROM {table} WHERE step_id IN ({among})"
        for table, columns in _ANSWERS.items()
    )
