"""Decides what files mean for a study's batches: more subjects, a correction, or nothing new.

A batch is replaced only by its own file, or by files with the same people. Its own file is the one
at the path that it was loaded from. Anything unclear stops the load, with an error from
`ledger_refusals.py`.
"""

from collections import Counter
from dataclasses import dataclass
from itertools import chain, count
from pathlib import Path

from kotokura.etl.norms import ledger_refusals as refusals
from kotokura.etl.norms import rosters
from kotokura.etl.norms.batch import Batch
from kotokura.etl.norms.matching import PLAUSIBLE_SHARE, Match, match
from kotokura.etl.norms.rosters import Roster
from kotokura.etl.norms.settings import WeightKind
from kotokura.etl.norms.subjects import Codes, is_personal
from kotokura.etl.norms.succession import Succession, are_another_wave
from kotokura.etl.reading import files
from kotokura.warehouse import Warehouse


@dataclass(frozen=True)
class Choices:
    """What the user says about the files.

    `append`: they hold more subjects.
    `new_subjects`: they hold other people, however much these resemble the stored subjects.
    `replace`: they hold all the earlier batches of their relations again.
    `replace` with `append`: they correct some of the earlier batches.
    """

    append: bool = False
    replace: bool = False
    new_subjects: bool = False

    @property
    def keeps_others(self) -> bool:
        return self.append or self.new_subjects

    @property
    def replaces_all(self) -> bool:
        return self.replace and not self.keeps_others


class Ledger:
    """The record of one load. Give it each file with `keep` or `admit`, then call `close`.

    `earlier` are the batches that were stored before this load, and `added` are its new ones.
    """

    def __init__(
        self, warehouse: Warehouse, kind: WeightKind, study: str, codes: Codes, choices: Choices
    ) -> None:
        self._warehouse = warehouse
        self.kind = kind
        self._study = study
        self._choices = choices
        self.earlier = rosters.stored_rosters(warehouse, kind, study, codes)
        self.added: list[Roster] = []
        # Files with exactly the answers of a batch that was loaded from another path.
        self.copies: dict[Path, Roster] = {}
        self._kept: dict[Roster, Path] = {}
        self._successions: dict[Roster, Succession] = {}

    def keep(self, batch: Roster, path: Path) -> None:
        """Records that the file at `path` has this batch, exactly as it is stored."""
        self._kept[batch] = path
        if path != batch.path:
            self.copies[path] = batch

    def compare(self, new: Roster, batch: Batch) -> list[Match]:
        """The matches with the batches that the file may repeat or correct, its own batch first."""
        own = self.own_batch(new)
        candidates = self._candidates(new, own)
        twins = rosters.partial_twins(self._warehouse, batch, new, candidates)
        candidates = [
            old
            for old in candidates
            if old is own or old.step_id in twins or _shares_ids_or_answers(old, new)
        ]
        candidates.sort(key=lambda old: old is not own)
        overlaps = rosters.overlaps(self._warehouse, batch, new, candidates)
        claimed: Counter[str] = Counter()
        related = []
        for old in candidates:
            found = match(self.kind, old, new, overlaps, twins.get(old.step_id, {}), claimed)
            if old is own or found.shares_people or self._may_be_meant_by_replace(found, own):
                related.append(found)
                for subject, successor in found.successors.items():
                    claimed[successor] += found.overlaps[subject].repeated
        return related

    def _candidates(self, new: Roster, own: Roster | None) -> list[Roster]:
        """The batches that could hold people of the file."""
        if own and own.has_new_subjects and not self._choices.replaces_all:
            # The user has said that this file's people are in no other batch.
            return [own]
        same_relation = [old for old in self.earlier + self.added if old.relations & new.relations]
        return [old for old in same_relation if old is own or not old.has_other_times(new)]

    def own_batch(self, new: Roster) -> Roster | None:
        """The last batch that was loaded from this file. Each `part` counts as a separate file."""
        for old in reversed(self.earlier):
            is_other_part = old.part and new.part and old.part != new.part
            if old.path == new.path and old.relations & new.relations and not is_other_part:
                return old
        return None

    def _may_be_meant_by_replace(self, found: Match, own: Roster | None) -> bool:
        """Whether `replace` may mean this earlier batch, although the file shares little with it.

        It may if the file has no batch of its own, and Ann, known by name, answers a question in
        both. With `replace` alone, it is also enough that S03 has the same answers in both, or
        that the answers of all the batch's subjects are in the file, under any ids.
        """
        if not self._choices.replace or found.old in self.added:
            return False
        if found.has_returners and own is None:
            return True
        if not self._choices.replaces_all:
            return False
        is_everyone_unchanged = all(map(found.is_unchanged, found.old.people))
        return is_everyone_unchanged or any(map(found.is_unchanged, found.namesakes))

    def copy_of(self, related: list[Match], batch: Batch) -> Roster | None:
        """The batch with exactly the file's subjects and answers, which must not count twice."""
        for found in related:
            old, new = found.old, found.new
            if not found.is_copy or old.out_of != new.out_of or old in self._successions:
                continue
            has_same_file_name = old.path.name == new.path.name
            # Older rules gave other codes to the subjects of the very same file.
            has_same_subjects = old.people == new.people or (old.is_older and has_same_file_name)
            if not has_same_subjects:
                continue
            if old.path == new.path:
                return old
            if self._choices.new_subjects:
                continue
            has_moved = has_same_file_name and not files.exists(old.path)
            if batch.is_anonymous and not has_moved:
                raise refusals.anonymous_copy(new.path, old.path)
            return old
        return None

    def admit(self, new: Roster, related: list[Match]) -> None:
        """Records the file as a new batch, which may replace the earlier batches in `related`."""
        own = self.own_batch(new)
        if self._choices.new_subjects:
            # The file can then replace only its own batch.
            related = [found for found in related if found.old is own and self._choices.replace]
        for found in related:
            if found.old in self.added:
                _refuse_repeat(found)
            else:
                self._add_to_succession(found, own)
        new.name = new.name or self._inherited_name(related, own) or self._new_name(new.path)
        if related:
            new.has_new_subjects = related[0].old.has_new_subjects
        else:
            new.has_new_subjects = self._choices.new_subjects
        self.added.append(new)

    def _add_to_succession(self, found: Match, own: Roster | None) -> None:
        """Counts the file among those that would replace the earlier batch."""
        succession = self._successions.setdefault(found.old, Succession(self.kind, found.old))
        succession.matches.append(found)
        if found.old is own:
            succession.is_same_file = True

    def _inherited_name(self, related: list[Match], own: Roster | None) -> str | None:
        """The name of the file's own batch, or of the only batch that it replaces, if still free.

        If fixed.csv replaces the batch `monday`, it is called `monday` too. If all.csv merges
        `monday` and `tuesday`, it gets neither name, because each describes only a part of it.
        """
        for found in related:
            old = found.old
            is_only_predecessor = len(related) == 1 and found.shares_people
            if (old is own or is_only_predecessor) and not self._has_added(old.name):
                return old.name
        return None

    def _has_added(self, name: str) -> bool:
        return any(each.name == name for each in self.added)

    def _new_name(self, path: Path) -> str:
        """For pilot/data.csv, the first free name of data, pilot-data, pilot-data-2 and so on.

        The name is only a label. No decision depends on it.
        """
        taken = {each.name for each in self.earlier + self.added}
        stem = files.plain_name(path.name).stem
        with_folder = f"{path.parent.name}-{stem}"
        numbered = (f"{with_folder}-{number}" for number in count(2))
        return next(name for name in chain([stem, with_folder], numbered) if name not in taken)

    def close(self) -> list[Succession]:
        """The batches to replace. Raises an error unless the choices allow every admitted file."""
        self._spare_kept_batches()
        successions = list(self._successions.values())
        for each in successions:
            each.lookalikes = rosters.lookalikes(
                self._warehouse, each.old, each.missing, each.newcomers, PLAUSIBLE_SHARE[self.kind]
            )
        if unclear := self._unclear(successions):
            raise refusals.unclear_replacement(
                unclear, successions, self.earlier, replace=self._choices.replace
            )
        self._check_copies()
        if not self._choices.replace:
            self._check_appending(successions)
        elif self._choices.replaces_all:
            self._check_replacing_all(successions)
        elif self.added and self.earlier and not successions:
            raise refusals.nothing_corrected(self.kind)
        self._check_no_relation_is_lost(successions)
        return successions

    def _spare_kept_batches(self) -> None:
        """If one file has a batch unchanged, no other file of the load may replace that batch."""
        for old, path in self._kept.items():
            succession = self._successions.pop(old, None)
            if succession is None:
                continue
            for found in succession.matches:
                if found.shares_people and not _is_harmless_repeat(found):
                    raise refusals.repeated_subjects(found.new.path, path)
                if succession.is_same_file:
                    raise refusals.swapped_files(found.new.path, old, path)

    def _unclear(self, successions: list[Succession]) -> list[Succession]:
        """The successions with too little evidence to replace their batch."""
        if self._choices.replace and not self._choices.new_subjects:
            unclear = [each for each in successions if not each.is_allowed]
        else:
            unclear = [each for each in successions if not each.is_correction]
        if are_another_wave(self.kind, successions):
            unclear += [each for each in successions if each.unproven and each.changed]
        return unclear

    def relations(self) -> set[str]:
        """The relations of the files in this load."""
        return {name for each in (*self.added, *self._kept) for name in each.relations}

    def staying(self) -> list[Roster]:
        """The earlier batches that no file replaces. Call `close` first."""
        return [old for old in self.earlier if old not in self._successions]

    def untouched(self) -> list[Roster]:
        """The earlier batches of the files' relations that no file keeps or replaces."""
        relations = self.relations()
        touched = {*self._kept, *self._successions}
        return [old for old in self.earlier if old.relations & relations and old not in touched]

    def _check_copies(self) -> None:
        """Refuses an apparent copy in a folder where other files have new people under old ids.

        It may be a new subject who happens to answer exactly as the earlier one with that id did.
        """
        if not self.copies:
            return
        old_ids = {subject for old in self.untouched() for subject in old.people}
        old_ids.discard(rosters.NO_SUBJECT)
        new_waves = {new.path.parent for new in self.added if not old_ids.isdisjoint(new.people)}
        for path, old in self.copies.items():
            if path.parent in new_waves and not any(map(is_personal, old.people)):
                raise refusals.copy_in_new_wave(path, old)

    def _check_appending(self, successions: list[Succession]) -> None:
        if not all(each.is_extension for each in successions):
            raise refusals.changed_copy(successions)
        if self._choices.keeps_others:
            return
        stored_relations = {name for old in self.earlier for name in old.relations}
        for new in self.added:
            if new.relations & stored_relations:
                raise refusals.relation_has_data(self._study, self.kind, new.path)

    def _check_replacing_all(self, successions: list[Succession]) -> None:
        """`replace` alone needs a file for every earlier batch of the same relations.

        The exception is a load that only reads unchanged answers again, as newer rules ask for.
        It leaves the other batches as they are.
        """
        matches = [found for each in successions for found in each.matches]
        read_again = {found.new for found in matches if found.is_copy}
        untouched = self.untouched()
        if untouched and not read_again.issuperset(self.added):
            raise refusals.batches_left_out(self.kind, untouched, corrects_some=bool(successions))

    def _check_no_relation_is_lost(self, successions: list[Succession]) -> None:
        relations = self.relations()
        for each in successions:
            if lost := sorted(each.old.relations - relations):
                raise refusals.relations_lost(each.old, lost)


def _shares_ids_or_answers(old: Roster, new: Roster) -> bool:
    shares_ids = not old.people.keys().isdisjoint(new.people.keys())
    return shares_ids or not old.by_signature.keys().isdisjoint(new.by_signature.keys())


def _refuse_repeat(found: Match) -> None:
    """Refuses two files of one load with the same people, unless they would still count once."""
    if not _is_harmless_repeat(found):
        raise refusals.repeated_subjects(found.new.path, found.old.path)


def _is_harmless_repeat(found: Match) -> bool:
    """A person known by name counts once, so two batches may hold the same answers of theirs."""
    return found.is_by_name and found.is_contained
