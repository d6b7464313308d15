"""Loads human data into a study, a batch per file."""

from collections.abc import Sequence
from dataclasses import replace as changed
from functools import cache, partial
from pathlib import Path

from kotokura.etl.norms import exclusions, moving, remarks, rosters, stimuli, storing, studies
from kotokura.etl.norms.batch import Batch, NoAnswersError
from kotokura.etl.norms.layout import Layout
from kotokura.etl.norms.ledger import Choices, Ledger
from kotokura.etl.norms.reading import files_to_read, read_batch
from kotokura.etl.norms.rosters import Roster
from kotokura.etl.norms.settings import NormSettings, WeightKind
from kotokura.etl.norms.subjects import Codes
from kotokura.etl.norms.succession import Succession
from kotokura.etl.reading import files
from kotokura.etl.running import rules
from kotokura.etl.running.progress import Progress, silent
from kotokura.warehouse import KotokuraError, Outcome, Source, Step, Warehouse, reuse
from kotokura.warehouse.errors import counted, listed
from kotokura.warehouse.steps import Input


def load_norms(
    warehouse: Warehouse,
    kind: WeightKind,
    paths: Sequence[Path],
    study: str,
    settings: NormSettings = NormSettings(),
    *,
    append: bool = False,
    replace: bool = False,
    new_subjects: bool = False,
    is_generated: bool = False,
    progress: Progress = silent,
) -> list[Outcome]:
    """Loads all the files or none.

    `Choices` explains `append`, `replace` and `new_subjects`.
    """
    studies.check_kind(kind)
    found = files_to_read(paths, settings)
    outcomes = []
    blank: dict[Path, NoAnswersError] = {}
    with warehouse.transaction():
        study_id = studies.open_study(warehouse, study, is_generated)
        codes = Codes.of_study(warehouse, study_id)
        choices = Choices(append, replace, new_subjects)
        loader = _Loader(warehouse, kind, study, codes, settings, choices)
        loader.follow_folders(found)
        for number, path in enumerate(found):
            progress("Loading", number, len(found))
            try:
                outcomes.append(loader.load(path))
            except NoAnswersError as error:
                blank[path] = error
        if not outcomes:
            raise blank[found[0]]
        dropped, notes = loader.finish(paths, list(blank))
    if blank:
        names = listed([path.name for path in blank])
        cause = next(iter(blank.values()))
        notes.append(f"Left out {counted(len(blank), 'file')} with no answers: {names}. {cause}")
    # The notes on the whole load go with the last file. An outcome's first note is its summary,
    # so an empty one keeps that place if the file has none.
    last = outcomes[-1]
    own_notes = last.notes or ("",)
    outcomes[-1] = changed(last, notes=(*own_notes, *notes), dropped=dropped)
    return outcomes


class _Loader:
    """One load, inside its transaction. New batches are stored first, and `finish` checks them."""

    def __init__(
        self,
        warehouse: Warehouse,
        kind: WeightKind,
        study: str,
        codes: Codes,
        settings: NormSettings,
        choices: Choices,
    ) -> None:
        self._warehouse = warehouse
        self._kind = kind
        self._study = study
        self._codes = codes
        self._settings = settings
        self._choices = choices
        self._ledger = Ledger(warehouse, kind, study, codes, choices)
        self._known_words = cache(lambda: stimuli.known(warehouse, study, settings))
        self._described_layouts: set[Layout] = set()

    def follow_folders(self, paths: Sequence[Path]) -> None:
        @cache
        def people_in(path: Path) -> dict[str, rosters.Person]:
            try:
                batch = self._read(path)
            except NoAnswersError:
                return {}
            return rosters.people_in(self._warehouse, batch)

        def holds(path: Path, old: Roster) -> bool:
            return files.source_of(path).digest == old.file_digest or people_in(path) == old.people

        moving.follow_folders(
            self._warehouse,
            self._ledger.earlier,
            [path.resolve() for path in paths],
            holds,
            with_copies=not self._choices.new_subjects,
        )

    def load(self, path: Path) -> Outcome:
        source = files.source_of(path)
        if unchanged := self._unchanged_batch(source):
            return self._reuse(unchanged, path)
        batch = self._read(path)
        new = self._roster_of(batch, path, source)
        related = self._ledger.compare(new, batch)
        original = self._ledger.copy_of(related, batch)
        if original and self._can_reuse(original, new, batch):
            return self._reuse(original, path)
        self._ledger.admit(new, related)
        return self._store(new, batch, source)

    def _unchanged_batch(self, source: Source) -> Roster | None:
        """The batch that was loaded from this very file in the same way, if there is one."""
        if self._settings.stimuli:
            # The list of stimuli may have changed, which only reading the file again can show.
            return None
        for old in self._ledger.earlier:
            if old.path != source.path or old.file_digest != source.digest:
                continue
            verdict = reuse.judge(self._warehouse.connection, old.step_id, self._step(old, source))
            must_read_again = verdict.doubt and self._choices.replace
            if not verdict.changes and not must_read_again:
                return old
        return None

    def _read(self, path: Path) -> Batch:
        batch = read_batch(path, self._kind, self._settings, self._known_words)
        return batch.with_codes(self._codes)

    def _roster_of(self, batch: Batch, path: Path, source: Source) -> Roster:
        return Roster(
            path=path.resolve(),
            part=rosters.part_of(self._settings.table.sheet, self._settings.where),
            file_digest=source.digest,
            relations=set(batch.relations),
            out_of=batch.out_of,
            people=rosters.people_in(self._warehouse, batch),
            timings=rosters.timings_in(self._warehouse, batch),
        )

    def _can_reuse(self, original: Roster, new: Roster, batch: Batch) -> bool:
        """Whether a file with the same answers as the stored `original` needs no storing."""
        if not storing.has_design_of(self._warehouse, original.step_id, batch):
            return False
        is_read_again = original.is_older or original.path == new.path
        return not (self._choices.replace and is_read_again)

    def _store(self, new: Roster, batch: Batch, source: Source) -> Outcome:
        if batch.layout not in self._described_layouts:
            self._described_layouts.add(batch.layout)
            batch = changed(batch, notes=[*batch.layout.sentences(), *batch.notes])
        work = partial(storing.store, self._warehouse, self._kind, self._study, new, batch)
        outcome = self._warehouse.store(self._step(new, source), work)
        new.step_id = outcome.step_id
        return outcome

    def _step(self, batch: Roster, source: Source) -> Step:
        name = f"{self._study}/{batch.name}"
        inputs = (Input("study", self._study),)
        return Step(self._kind, name, (source,), self._settings, inputs, rules.loading(self._kind))

    def _reuse(self, batch: Roster, path: Path) -> Outcome:
        path = path.resolve()
        self._ledger.keep(batch, path)
        has_moved = batch.path != path and not files.exists(batch.path)
        if has_moved:
            moving.move(self._warehouse, batch, path)
        return Outcome(
            batch.step_id,
            f"{self._kind} {self._study}/{batch.name}",
            reused=True,
            doubt=reuse.OLDER_RULES if batch.is_older else None,
        )

    def finish(
        self, paths: Sequence[Path], blank: Sequence[Path]
    ) -> tuple[tuple[str, ...], list[str]]:
        """Checks the whole load, and drops the batches that it replaces.

        Returns the labels of the dropped steps, and the notes for the user.
        """
        warehouse, ledger = self._warehouse, self._ledger
        successions = ledger.close()
        for each in successions:
            self._protect_design(each)
        added = [] if self._choices.new_subjects else ledger.added
        # Dropping a batch drops its exclusions, so they must be read before that.
        inherited = exclusions.inherited(
            warehouse, self._kind, self._study, ledger.earlier, successions, added
        )
        dropped = warehouse.drop([each.old.step_id for each in successions])
        notes = [
            *remarks.on_changes(successions),
            *remarks.on_new_relations(ledger),
            *remarks.on_files_loaded_twice(ledger),
            *remarks.on_copies(ledger),
            *remarks.on_returners(ledger, self._codes),
            *remarks.on_emptied(ledger, paths, blank),
        ]
        if self._choices.replaces_all:
            notes += remarks.on_untouched(ledger)
        for exclusion in inherited:
            exclusion.store(warehouse)
            notes.append(f"{exclusion.subject} is excluded again, as before.")
        notes += exclusions.counted_elsewhere(warehouse, self._study, ledger.added)
        return dropped, notes

    def _protect_design(self, succession: Succession) -> None:
        with_design = self._warehouse.column("SELECT DISTINCT step_id FROM design_pairs")
        had_design = succession.old.step_id in with_design
        keeps_design = any(found.new.step_id in with_design for found in succession.matches)
        if had_design and not keeps_design:
            raise KotokuraError(
                f"The batch {succession.old.name} has a design, which would be lost:"
                f" {succession.matches[0].new.path} has no column stratum. Put that column back."
            )
