"""Who answered what, in a stored batch or in a file, in a form that is cheap to compare.

DuckDB summarizes the answers, so Python holds only one row per subject, however large a study is.
A table of counts has no subjects. It is treated as the answers of one subject, `NO_SUBJECT`.
"""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import polars as pl

from kotokura.etl.norms.batch import Batch
from kotokura.etl.norms.settings import WeightKind
from kotokura.etl.norms.studies import check_kind
from kotokura.etl.norms.subjects import Codes, is_anonymous, is_personal
from kotokura.etl.running import rules
from kotokura.warehouse import Warehouse
from kotokura.warehouse.reuse import rules_in

NO_SUBJECT = ""

_PAIR = "relation, stimulus_key, target_key"
# For each table, the SQL for four columns: subject, question, answer and is_blank. The question
# and the answer are hashes.
_ANSWERS = {
    "responses": f"subject, hash(relation, stimulus_key) AS question, hash({_PAIR}) AS answer,"
    " target_key IS NULL AS is_blank",
    "judgments": f"subject, hash({_PAIR}) AS question, hash({_PAIR}, is_related) AS answer,"
    " is_related IS NULL AS is_blank",
    "loaded_weights": f"'{NO_SUBJECT}' AS subject, hash({_PAIR}) AS question,"
    f" hash({_PAIR}, weight, out_of) AS answer, false AS is_blank",
}
_TABLES = {"recollection": "responses", "relevancy": "judgments"}
# A sum does not depend on the order of the answers. The remainder makes it fit a BIGINT.
_SIGNATURE = "(sum(hash(answer)) % (1::HUGEINT << 62))::BIGINT"
_PERSON = f"subject, {_SIGNATURE}, count(*) FILTER (NOT is_blank)"
# Three of a subject's response times: those with the smallest hashes, so that an edited copy gives
# the same three. They are rounded, because a spreadsheet may round them.
_TIMINGS = "unnest(min(hash(stimulus_key, position, round(response_time, 1)), 3))"
# Numbers and counts the subjects who have the same signature.
_AMONG_ALIKE = (
    "row_number() OVER (PARTITION BY step_id, signature ORDER BY subject) AS place,"
    " count(*) OVER (PARTITION BY step_id, signature) AS alike"
)

# This many shared questions can identify a twin, even if most other questions differ.
_FEWEST_SHARED = 3
# Comparing everyone with everyone is slow, and an edit does not lose more subjects than this.
_MOST_COMPARED = 200


class Person(NamedTuple):
    """`signature` is the same for the same answers and blanks, in any order.

    `answers` does not count the blanks.
    """

    signature: int
    answers: int


class Overlap(NamedTuple):
    """How a file compares with the `answers` of one stored subject. All three are counts.

    An answer is `repeated` if the file has the same answer, and `covered` if the file has any
    answer to the same question.
    """

    answers: int
    repeated: int
    covered: int


class Twin(NamedTuple):
    """A subject of a file who agrees with a stored subject on all the questions that they share.

    `is_only` means that nobody else, in the batch or in the file, gave those answers.
    """

    subject: str
    is_only: bool
    overlap: Overlap


@dataclass(eq=False)
class Roster:
    """The summary of a stored batch, or of a file that may become one.

    `part` is the sheet and the row filters that were read, and is empty for a whole file.
    `stored_as` maps a subject's present code to the name that older rules stored.
    `timings` are hashes of a few response times of each subject.
    `is_older` means that the batch was loaded by another version of the loading rules.
    `has_new_subjects` means that the user declared its people to be in no other batch.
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

    @property
    def is_counts(self) -> bool:
        return NO_SUBJECT in self.people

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
        """Whether response times show that these are other people, even if their answers agree."""
        if not self.timings or not other.timings:
            return False
        if any(map(is_personal, self.people)):
            return False
        return self.timings.isdisjoint(other.timings)

    def subject_stored_as(self, stored: str) -> str:
        """The key in `people` for a subject's name in the tables."""
        return self._renamed.get(stored, stored)

    def stored_name(self, subject: str) -> str:
        """The name in the tables for a key of `people`."""
        return self.stored_as.get(subject, subject)


def stored_rosters(
    warehouse: Warehouse, kind: WeightKind, study: str, codes: Codes
) -> list[Roster]:
    """The study's batches of this kind, in the order of loading."""
    check_kind(kind)
    records = warehouse.records(
        "SELECT step_id, batch, out_of, path, step_sources.digest, settings, versions,"
        " has_new_subjects, list(relation) AS relations"
        " FROM batches JOIN step_sources USING (step_id) JOIN steps USING (step_id)"
        " WHERE study = ? AND weight_kind = ? GROUP BY ALL ORDER BY step_id",
        [study, kind],
    )
    rosters = {record["step_id"]: _empty_roster(kind, record) for record in records}
    if not rosters:
        return []
    _add_people(warehouse, rosters, codes)
    for step_id, timing in warehouse.rows(
        f"SELECT step_id, {_TIMINGS} FROM {_TABLES[kind]}"
        " WHERE study = ? AND response_time IS NOT NULL GROUP BY step_id, subject",
        [study],
    ):
        rosters[step_id].timings.add(timing)
    return list(rosters.values())


def _empty_roster(kind: WeightKind, record: Mapping[str, Any]) -> Roster:
    settings = json.loads(record["settings"])
    return Roster(
        path=Path(record["path"]),
        part=part_of(settings["table"]["sheet"], settings.get("where", ())),
        file_digest=record["digest"],
        relations=set(record["relations"]),
        out_of=record["out_of"],
        name=record["batch"],
        step_id=record["step_id"],
        is_older=rules_in(record["versions"]) != rules.loading(kind),
        has_new_subjects=record["has_new_subjects"],
    )


def _add_people(warehouse: Warehouse, rosters: Mapping[int, Roster], codes: Codes) -> None:
    for step_id, stored, signature, answers in warehouse.rows(
        f"SELECT step_id, {_PERSON} FROM ({_stored_answers(list(rosters))})"
        " GROUP BY step_id, subject ORDER BY step_id, subject"
    ):
        roster = rosters[step_id]
        subject = codes.as_stored_now(stored) if roster.is_older else stored
        if subject in roster.people:
            # Ann and ann now have one code, but older rules stored them as two subjects.
            subject = stored
        roster.people[subject] = Person(signature, answers)
        if subject != stored:
            roster.stored_as[subject] = stored


def part_of(sheet: str | None, where: Sequence[str]) -> tuple[str, ...]:
    """The sheet and the row filters that were read. It is empty for a whole file."""
    return (sheet, *where) if sheet else tuple(where)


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
    return {subject: Person(signature, answers) for subject, signature, answers in found}


def partial_twins(
    warehouse: Warehouse, batch: Batch, new: Roster, stored: Sequence[Roster]
) -> dict[int, dict[str, Twin]]:
    """The twins that stored subjects have in the file, by step id and then by subject.

    This finds anonymous subjects again after a column was added, removed or renamed. Subjects who
    gave identical answers are paired in the order of their codes.
    """
    by_id = {old.step_id: old for old in stored if _may_have_twins(old, new)}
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
        shares_most_questions = 2 * repeated > answers
        if shares_most_questions or (is_only and repeated >= _FEWEST_SHARED):
            overlap = Overlap(answers, repeated, repeated)
            twins.setdefault(step_id, {})[subject] = Twin(successor, is_only, overlap)
    return twins


def _may_have_twins(old: Roster, new: Roster) -> bool:
    have_several_people = len(old.people) > 1 and len(new.people) > 1
    return (old.has_anonymous or new.has_anonymous) and have_several_people


def overlaps(
    warehouse: Warehouse, batch: Batch, new: Roster, stored: Sequence[Roster]
) -> dict[tuple[int, str], Overlap]:
    """The overlaps of the stored subjects whom the file has under the same id, with other answers.

    A key is a step id and a subject.
    """
    namesakes = [
        (old.step_id, old.stored_name(subject), subject)
        for old in stored
        for subject in _changed_namesakes(old, new)
    ]
    if not namesakes:
        return {}
    listed = pl.DataFrame(namesakes, ["step_id", "subject", "namesake"], orient="row")
    wanted = warehouse.connection.from_arrow(listed)
    rows = warehouse.connection.from_arrow(batch.rows)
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


def _changed_namesakes(old: Roster, new: Roster) -> list[str]:
    namesakes = old.people.keys() & new.people.keys()
    return [subject for subject in namesakes if old.people[subject] != new.people[subject]]


def lookalikes(
    warehouse: Warehouse,
    old: Roster,
    missing: Sequence[str],
    newcomers: Sequence[tuple[int, str]],
    share: float,
) -> set[str]:
    """The missing subjects for whom one newcomer repeats at least `share` of their answers.

    A newcomer is a step id and a subject. The newcomers' batches must be stored already.
    """
    if not missing or not newcomers or len(missing) > _MOST_COMPARED:
        return set()
    by_stored_name = {old.stored_name(subject): subject for subject in missing}
    people = [(old.step_id, name) for name in by_stored_name] + list(newcomers)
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
    repeated = {by_stored_name[name]: count for name, count in found}
    return {each for each, count in repeated.items() if count >= share * old.people[each].answers}


def _stored_answers(step_ids: list[int]) -> str:
    """A query for the answers of these steps, whichever tables hold them."""
    among = ", ".join(map(str, step_ids))
    return " UNION ALL ".join(
        f"SELECT step_id, {columns} FROM {table} WHERE step_id IN ({among})"
        for table, columns in _ANSWERS.items()
    )
