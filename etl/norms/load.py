"""Loads human data into a study, a batch per file."""

from collections.abc import Sequence
from dataclasses import replace as changed
from functools import cache, partial
from pathlib import Path

from kotokura.etl.norms import exclusions, moving, remarks, rosters, stimuli, storing, studies
from kotokura.etl.norms.batch import NoAnswersError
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
    """All files load, or none. `Choices` says what the three options mean."""
    found = files_to_read(paths, settings)
    outcomes = []
    blank: dict[Path, NoAnswersError] = {}
    with warehouse.transaction():
        study_id = studies.open_study(warehouse, study, is_generated)
        choices = Choices(append, replace, new_subjects)
        loader = _Loader(
            warehouse, kind, study, Codes.of_study(warehouse, study_id), settings, choices
        )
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
    last = outcomes.pop()
    return [*outcomes, changed(last, notes=(*(last.notes or [""]), *notes), dropped=dropped)]


class _Loader:
    def __init__(
        self,
        warehouse: Warehouse,
        kind: WeightKind,
        study: str,
        codes: Codes,
        settings: NormSettings,
        choices: Choices,
    ) -> None:
        self._warehouse, self._kind, self._study, self._codes = warehouse, kind, study, codes
        self._settings, self._choices = settings, choices
        self._ledger = Ledger(warehouse, kind, study, codes, choices)
        self._known = cache(lambda: stimuli.known(warehouse, study, settings))
        self._described: set[Layout] = set()

    def follow_folders(self, paths: Sequence[Path]) -> None:
        @cache
        def people_in(path: Path) -> dict[str, rosters.Person]:
            try:
                batch = read_batch(path, self._kind, self._settings, self._known)
            except NoAnswersError:
                return {}
            return rosters.people_in(self._warehouse, batch.with_codes(self._codes))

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
        source, ledger = files.source_of(path), self._ledger
        # The list of stimuli may have changed, which only reading the file again can show.
        reusable = [] if self._settings.stimuli else ledger.earlier
        for old in reusable:
            if (old.path, old.file_digest) == (source.path, source.digest):
                verdict = reuse.judge(
                    self._warehouse.connection, old.step_id, self._step(old, source)
                )
                if not verdict.changes and not (verdict.doubt and self._choices.replace):
                    return self._reused(old, path)
        batch = read_batch(path, self._kind, self._settings, self._known)
        batch = batch.with_codes(self._codes)
        new = Roster(
            path.resolve(),
            rosters.part_of(self._settings.table.sheet, self._settings.where),
            source.digest,
            set(batch.relations),
            batch.out_of,
            rosters.people_in(self._warehouse, batch),
            timings=rosters.timings_in(self._warehouse, batch),
        )
        related = ledger.compare(new, batch)
        copied = ledger.copy_of(related, batch)
        if copied and storing.has_design_of(self._warehouse, copied.step_id, batch):
            is_read_again = copied.is_older or copied.path == new.path
            if not (self._choices.replace and is_read_again):
                return self._reused(copied, path)
        ledger.admit(new, related)
        if batch.layout not in self._described:
            self._described.add(batch.layout)
            batch = changed(batch, notes=[*batch.layout.sentences(), *batch.notes])
        work = partial(storing.store, self._warehouse, self._kind, self._study, new, batch)
        outcome = self._warehouse.store(self._step(new, source), work)
        new.step_id = outcome.step_id
        return outcome

    def _step(self, batch: Roster, source: Source) -> Step:
        name, inputs = f"{self._study}/{batch.name}", (Input("study", self._study),)
        return Step(self._kind, name, (source,), self._settings, inputs, rules.loading(self._kind))

    def _reused(self, batch: Roster, path: Path) -> Outcome:
        self._ledger.keep(batch, path.resolve())
        if batch.path != path.resolve() and not files.exists(batch.path):
            moving.move(self._warehouse, batch, path.resolve())
        return Outcome(
            batch.step_id,
            f"{self._kind} {self._study}/{batch.name}",
            reused=True,
            doubt=reuse.OLDER_RULES if batch.is_older else None,
        )

    def finish(
        self, paths: Sequence[Path], blank: Sequence[Path]
    ) -> tuple[tuple[str, ...], list[str]]:
        """Drop what was replaced. Returns the labels of that, and notes."""
        warehouse, ledger = self._warehouse, self._ledger
        successions = ledger.close()
        for each in successions:
            self._protect_design(each)
        newcomers = [] if self._choices.new_subjects else ledger.added
        excluded = exclusions.following(
            warehouse, self._kind, self._study, ledger.earlier, successions, newcomers
        )
        dropped = warehouse.drop([each.old.step_id for each in successions])
        notes = [
            *remarks.on_changes(successions),
            *remarks.on_doubles(ledger, successions),
            *remarks.on_returners(ledger, successions, self._codes),
            *remarks.on_emptied(ledger, successions, paths, blank),
        ]
        if self._choices.replaces_all and (others := [each.name for each in ledger.untouched()]):
            notes.append(f"Other batches stay as they are: {listed(others)}.")
        for exclusion in excluded:
            exclusion.store(warehouse)
            notes.append(f"{exclusion.subject} is excluded again, as before.")
        return dropped, notes + exclusions.counted_elsewhere(warehouse, self._study, ledger.added)

    def _protect_design(self, succession: Succession) -> None:
        designed = self._warehouse.column("SELECT DISTINCT step_id FROM design_pairs")
        if succession.old.step_id in designed and not any(
            found.new.step_id in designed for found in succession.matches
        ):
            raise KotokuraError(
                f"The batch {succession.old.name} has a design, which would be lost:"
                f" {succession.matches[0].new.path} has no column stratum. Put that column back."
            )
