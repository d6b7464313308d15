"""Decides what a file means for a study's batches: more subjects, a correction, or nothing new."""

from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

import polars as pl

from kotokura.etl import files
from kotokura.etl.norms import studies
from kotokura.etl.norms.batch import PAIR, Batch
from kotokura.etl.norms.settings import WeightKind
from kotokura.warehouse import KotokuraError, Warehouse

# A file repeats a batch if this share of the batch's answers comes again under the same subjects.
# Judges agree far more often than writers do, and a handful of answers can match by chance.
_REPEATED = {"recollection": 0.8, "relevancy": 0.95}
_TELLING = 8


@dataclass(eq=False)
class Entry:
    """A batch. `answers` has a hash of each raw answer with its subject."""

    name: str
    path: Path
    digest: str
    relations: set[str]
    step_id: int = 0
    subjects: set[str] = field(default_factory=set)
    answers: pl.Series = field(default_factory=lambda: pl.Series(dtype=pl.UInt64))

    def remember(self, rows: pl.DataFrame) -> None:
        answer = "is_related" if "is_related" in rows.columns else "target_key"
        columns = dict.fromkeys(["subject", *PAIR, answer])
        self.subjects = set(rows["subject"].unique())
        self.answers = rows.drop_nulls(answer).select(*columns).hash_rows().unique()


class Ledger:
    """`append` adds subjects. `replace` drops the earlier batches of the files' relations; with
    `append`, only those that the files correct. `new_subjects` vouches that alike files differ.
    """

    def __init__(
        self,
        warehouse: Warehouse,
        kind: WeightKind,
        study: str,
        append: bool,
        replace: bool,
        new_subjects: bool,
    ) -> None:
        self._warehouse, self._kind, self._study = warehouse, kind, study
        self._append, self._replace, self._new_subjects = (
            append or new_subjects,
            replace,
            new_subjects,
        )
        self._earlier = self._read_entries()
        self._added: list[Entry] = []
        self._kept: list[Entry] = []
        self._successors: dict[Entry, Entry] = {}
        self._exclusions = warehouse.records(
            "SELECT excluded.* FROM excluded_subjects AS excluded WHERE step_id <> batch_id"
        )

    def _read_entries(self) -> list[Entry]:
        rows = self._warehouse.rows(
            "SELECT batch, path, batches.digest, list(relation), step_id FROM batches"
            " JOIN step_sources USING (step_id) WHERE study = ? AND weight_kind = ? GROUP BY ALL"
            " ORDER BY step_id",
            [self._study, self._kind],
        )
        entries = {row[4]: Entry(row[0], Path(row[1]), row[2], set(row[3]), row[4]) for row in rows}
        if entries:
            raw = "responses" if self._kind == "recollection" else "judgments"
            answers = self._warehouse.query(f"FROM {raw} WHERE study = ?", [self._study])
            for (step_id,), own in answers.group_by("step_id"):
                entries[step_id].remember(own)
        return list(entries.values())

    def stored_as(self, path: Path, batch: Batch) -> Entry | None:
        """The batch with exactly these answers, if loading the file would count them twice."""
        alike = [
            each
            for each in (*self._earlier, *self._added)
            if each.digest == batch.digest and each not in self._successors
        ]
        same = next((each for each in alike if _stem(each.path) == _stem(path)), None)
        if alike and not same:
            if self._new_subjects:
                return None
            if batch.is_anonymous:
                raise KotokuraError(
                    f"{path} has the same answers as {alike[0].path.name}, and neither names its"
                    " subjects. If they are different people, add --new-subjects."
                )
            same = alike[0]
        self._kept += filter(None, [same])
        return same

    def admit(self, path: Path, batch: Batch) -> Entry:
        entry = Entry("", path.resolve(), batch.digest, set(batch.relations))
        if batch.table != "loaded_weights":
            entry.remember(batch.rows)
        rivals = [each for each in self._earlier if each.relations & entry.relations]
        if twin := next(
            (each for each in (*self._added, *self._kept) if self._repeats(entry, each)), None
        ):
            raise KotokuraError(
                f"{path} repeats the subjects and answers of {twin.path}, which would count twice."
                " Leave one out, or if they are different people add --new-subjects."
            )
        corrected = [
            each for each in rivals if each.path == entry.path or self._repeats(entry, each)
        ]
        if self._replace:
            namesakes = [
                each
                for each in rivals
                if _stem(each.path) == _stem(path) and each not in self._kept
            ]
            corrected = corrected or namesakes * (len(namesakes) == 1)
        elif corrected:
            raise KotokuraError(
                f"{path} is a changed copy of the batch {corrected[0].name}, which would count"
                " twice. Add --append --replace to put it in that batch's place. If these are"
                " different people, give the file a name of its own and add --new-subjects."
            )
        elif rivals and not self._append:
            raise KotokuraError(
                f"{self._study} already has {self._kind} data for this relation. Add --append if"
                f" {path.name} holds more subjects, or --replace to drop all earlier batches of"
                f" the relation ({len(rivals)})."
            )
        corrected = [each for each in corrected if each not in self._successors]
        entry.name = corrected[0].name if corrected else self._new_name(entry.path)
        self._successors |= dict.fromkeys(corrected, entry)
        self._added.append(entry)
        return entry

    def _repeats(self, new: Entry, old: Entry) -> bool:
        if (
            self._new_subjects
            or len(old.answers) < _TELLING
            or old.subjects.isdisjoint(new.subjects)
        ):
            return False
        return old.answers.is_in(new.answers.implode()).sum() >= _REPEATED[self._kind] * len(
            old.answers
        )

    def _new_name(self, path: Path) -> str:
        taken = {each.name for each in (*self._earlier, *self._added)}
        longer = (f"{path.parent.name}-{_stem(path)}" + f"-{n}" * (n > 1) for n in count(1))
        return (
            _stem(path) if _stem(path) not in taken else next(n for n in longer if n not in taken)
        )

    def close(self) -> tuple[tuple[str, ...], list[str]]:
        """Drop what was replaced. Returns the labels of that, and notes."""
        relations = {name for each in (*self._added, *self._kept) for name in each.relations}
        doomed = list(self._successors)
        if self._replace and not self._append:
            doomed = [
                each
                for each in self._earlier
                if each.relations & relations and each not in self._kept
            ]
        elif self._replace and self._added and self._earlier and not doomed:
            raise KotokuraError(
                "None of these files corrects a stored batch. To add subjects, leave out --replace."
                f" To remove a batch, run `kotokura drop {self._kind} {self._study}/BATCH`."
            )
        for each in doomed:
            if lost := sorted(each.relations - relations):
                raise KotokuraError(
                    f"Replacing the batch {each.name} would also lose its {', '.join(lost)}."
                    " Load all of its relations at once, or first run"
                    f" `kotokura drop {self._kind} {self._study}/{each.name}`."
                )
        dropped = self._warehouse.drop([each.step_id for each in doomed])
        known = {name for each in self._earlier for name in each.relations}
        notes = [
            f"The relation {name} is new to this study, which has {', '.join(sorted(known))}."
            for name in sorted(relations - known)
            if known
        ]
        return dropped, [*notes, *self._keep_exclusions()]

    def _keep_exclusions(self) -> list[str]:
        successors = {old.step_id: new for old, new in self._successors.items()}
        notes = []
        for each in self._exclusions:
            if (new := successors.get(each["batch_id"])) and each["subject"] in new.subjects:
                subject = {"study": self._study, "weight_kind": self._kind, "batch": new.name}
                studies.store_exclusion(
                    self._warehouse, each | subject | {"step_id": new.step_id}, each["reason"]
                )
                notes.append(f"{each['subject']} is excluded again, as before.")
        return notes


def _stem(path: Path) -> str:
    return files.plain_name(path.name).stem
