"""Loads human data into a study, a batch per file."""

from collections.abc import Iterator, Sequence
from dataclasses import replace as changed
from functools import partial
from itertools import count
from pathlib import Path

import polars as pl

from kotokura.etl import files
from kotokura.etl.norms import studies
from kotokura.etl.norms.batch import PAIR, STORED, Batch
from kotokura.etl.norms.reading import read_batch
from kotokura.etl.norms.settings import NormSettings, WeightKind
from kotokura.etl.progress import Progress, silent
from kotokura.warehouse import KotokuraError, Outcome, Source, Step, Warehouse

# From this many questions on, blanks throughout or a perfect match are no accident.
_TELLING = 10


def load_norms(
    warehouse: Warehouse,
    kind: WeightKind,
    paths: Sequence[Path],
    study: str,
    settings: NormSettings = NormSettings(),
    *,
    append: bool = False,
    replace: bool = False,
    is_generated: bool = False,
    progress: Progress = silent,
) -> list[Outcome]:
    """All files load, or none.

    `replace` drops earlier batches of these relations; with `append`, only those of these files.
    """
    if settings.out_of is not None and not 0 < settings.out_of < 1e15:
        raise KotokuraError("--out-of must be a number above 0.")
    found = [path for path in files.files_in(paths) if not path.name.endswith("GENERATED.txt")]
    outcomes, blank = [], []
    with warehouse.transaction():
        loader = _Loader(warehouse, kind, study, studies.open_study(warehouse, study, is_generated))
        for number, path in enumerate(found):
            progress("Loading", number, len(found))
            batch = read_batch(path, kind, settings)
            if batch.rows.select(batch.is_answer.any()).item():
                outcomes.append(loader.load(path, batch, settings, append, replace))
            else:
                blank.append(path.name)
        if not outcomes:
            raise KotokuraError(
                f"There is not one answer in {', '.join(blank[:3])}. Fill it in first."
            )
        notes = (
            [f"Left out {len(blank)} files with no answers, such as {blank[0]}."] if blank else []
        )
        loader.refuse_loss()
        dropped = warehouse.drop(loader.replaced())
        dropped += warehouse.drop(warehouse.column(_STALE_RANKINGS, {"study": study}))
    last = outcomes.pop()
    return [
        *outcomes,
        changed(last, notes=(*(last.notes or [""]), *notes), dropped=last.dropped + dropped),
    ]


_STALE_RANKINGS = """
    SELECT DISTINCT step_id FROM rankings WHERE study = $study AND EXISTS (
        SELECT stimulus_key FROM study_stimuli WHERE study = $study
        EXCEPT SELECT stimulus_key FROM rankings WHERE study = $study
    )"""


class _Loader:
    """Decides what each file means for the batches that were there before this command."""

    def __init__(self, warehouse: Warehouse, kind: WeightKind, study: str, study_id: int) -> None:
        self._warehouse, self._kind, self._study, self.study_id = warehouse, kind, study, study_id
        self._earlier = warehouse.records(
            "SELECT step_id, batch, batches.digest, path, list(relation) AS relations FROM batches"
            " JOIN step_sources USING (step_id) WHERE study = ? AND weight_kind = ? GROUP BY ALL"
            " ORDER BY step_id",
            [study, kind],
        )
        self._by_digest = {
            each["digest"]: (each["step_id"], each["batch"]) for each in self._earlier
        }
        self._names = {each["batch"] for each in self._earlier}
        self._doomed: set[int] = set()
        self._kept: set[int] = set()
        self._relations: set[str] = set()

    def replaced(self) -> list[int]:
        return sorted(self._doomed - self._kept)

    def refuse_loss(self) -> None:
        """Human data goes only when named, so a batch is not replaced in part."""
        for each in self._earlier:
            lost = sorted(set(each["relations"]) - self._relations)
            if lost and each["step_id"] in self.replaced():
                raise KotokuraError(
                    f"Replacing the batch {each['batch']} would also lose its {', '.join(lost)}."
                    " Load all of its relations at once, or first run"
                    f" `kotokura drop {self._kind} {self._study}/{each['batch']}`."
                )

    def load(
        self, path: Path, batch: Batch, settings: NormSettings, append: bool, replace: bool
    ) -> Outcome:
        source = Source.of(path)
        self._relations.update(batch.relations)
        rivals = [each for each in self._earlier if set(each["relations"]) & set(batch.relations)]
        same_file = next((each for each in rivals if each["path"] == str(source.path)), None)
        if replace and not append:
            self._doomed.update(each["step_id"] for each in rivals)
        if batch.digest in self._by_digest:
            step_id, name = self._by_digest[batch.digest]
            self._kept.add(step_id)
            return Outcome(
                step_id, f"{self._kind} {self._study}/{name} for {path.name}", reused=True
            )
        if rivals and not replace and (same_file or not append):
            raise self._in_use(path, rivals[0]["batch"], bool(same_file))
        name = same_file["batch"] if same_file else self._new_name(path)
        if same_file:
            self._doomed.add(same_file["step_id"])
            self._by_digest.pop(same_file["digest"])
        step = Step(
            self._kind,
            f"{self._study}/{name}",
            (Source(source.label, batch.digest, source.path),),
            settings,
            (self.study_id,),
        )
        outcome = self._warehouse.run(step, partial(self._store, name, batch), replace=True)
        self._by_digest[batch.digest] = outcome.step_id, name
        staying = [each["step_id"] for each in rivals if each["step_id"] not in self.replaced()]
        self._refuse_superset(path, batch, outcome.step_id, staying)
        return outcome

    def _in_use(self, path: Path, batch: str, is_same_file: bool) -> KotokuraError:
        if is_same_file:
            return KotokuraError(
                f"{path} has changed since it was loaded into {self._study}. Add --append --replace"
                " to replace only this file's batch, or --replace for all of its relation. If these"
                " are new subjects, save them under another name and add --append."
            )
        return KotokuraError(
            f"{self._study} already has {self._kind} data for this relation, from {batch}. Add"
            f" --append if {path.name} holds more subjects, or --replace if it takes their place."
        )

    def _new_name(self, path: Path) -> str:
        stem = files.plain_name(path.name).stem
        choices = (
            stem if n == 0 else f"{path.resolve().parent.name}-{stem}" + f"-{n}" * (n > 1)
            for n in count()
        )
        name = next(each for each in choices if each not in self._names)
        self._names.add(name)
        return name

    def _refuse_superset(self, path: Path, batch: Batch, step_id: int, earlier: list[int]) -> None:
        """A form downloaded again holds its earlier subjects too."""
        if not earlier or batch.table == "loaded_weights":
            return
        answer = ", ".join([*PAIR, "subject", *["is_related"] * (batch.table == "judgments")])
        same = " AND ".join(
            f"old.{each} IS NOT DISTINCT FROM new.{each}" for each in answer.split(", ")
        )
        for name in self._warehouse.column(
            f"SELECT batch FROM {batch.table} AS old LEFT JOIN (SELECT DISTINCT {answer}"
            f" FROM {batch.table} WHERE step_id = ?) AS new ON {same}"
            " WHERE list_contains(?, step_id) GROUP BY batch"
            f" HAVING count(*) >= {_TELLING} AND count(new.subject) = count(*)",
            [step_id, earlier],
        ):
            raise KotokuraError(
                f"{path} holds every answer of the batch {name}, which would count twice. Run"
                f" `kotokura drop {self._kind} {self._study}/{name}` first, or use --replace alone."
            )

    def _store(self, name: str, batch: Batch, step_id: int) -> Iterator[str]:
        insert, rows = self._warehouse.insert, batch.rows.with_columns(study=pl.lit(self._study))
        is_raw = batch.table != "loaded_weights"
        owner = {"batch": pl.lit(name)} if is_raw else {"weight_kind": pl.lit(self._kind)}
        insert(batch.table, step_id, rows.select("study", *STORED[batch.table], **owner))
        described = {"study": self._study, "weight_kind": self._kind, "batch": name}
        details = {"relation": batch.relations, "out_of": batch.out_of, "digest": batch.digest}
        insert("batches", step_id, pl.DataFrame(described | details))
        if "stratum" in rows.columns:
            design = rows.drop_nulls("stratum").unique(PAIR, keep="first", maintain_order=True)
            insert(
                "design_pairs",
                step_id,
                design.select("study", *PAIR, "stratum", "inclusion_probability"),
            )
        words = pl.concat([rows["stimulus"], rows.drop_nulls("target_key")["target"]])
        studies.store_words(
            self._warehouse, step_id, self._study, words, batch.table == "responses"
        )
        subjects = f" from {rows['subject'].n_unique():,} subjects" if is_raw else ""
        yield f"{len(rows):,} rows{subjects}, for {rows['stimulus_key'].n_unique():,} stimuli."
        yield from batch.notes
        if is_raw:
            tallies = rows.group_by("subject", maintain_order=True).agg(
                asked=pl.len(), answered=batch.is_answer.any()
            )
            absent = tallies.filter(~pl.col("answered"), pl.col("asked") >= _TELLING)
            if len(absent):
                excluded = absent.select(
                    "subject", batch_id=step_id, reason=pl.lit("gave no answer")
                )
                insert("excluded_subjects", step_id, excluded)
                yield f"Not counted: {len(absent)} subjects with no answer, such as {absent[0, 0]}."
