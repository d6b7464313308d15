"""Decides what files mean for a study's batches: more subjects, a correction, or nothing new.

A batch gives way only to its own file or to the same people. Whatever is unclear stops the load,
and no message advises a step that would lose answers.
"""

from collections import Counter
from dataclasses import dataclass
from itertools import count

from kotokura.etl import files
from kotokura.etl.norms import rosters
from kotokura.etl.norms.batch import Batch
from kotokura.etl.norms.matching import LIKELY, Match, match
from kotokura.etl.norms.rosters import Roster
from kotokura.etl.norms.settings import WeightKind
from kotokura.etl.norms.subjects import Codes
from kotokura.etl.norms.succession import Succession
from kotokura.warehouse import KotokuraError, Warehouse
from kotokura.warehouse.errors import listed


@dataclass(frozen=True)
class Choices:
    """`append` adds subjects, and `new_subjects` vouches that they are new however alike.

    `replace` says that the files hold all earlier batches of their relations again; with `append`,
    that they correct some.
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
    """Give it each file with `keep` or `admit`, then call `close`."""

    def __init__(
        self, warehouse: Warehouse, kind: WeightKind, study: str, codes: Codes, choices: Choices
    ) -> None:
        self._warehouse, self._kind, self._study, self._choices = warehouse, kind, study, choices
        self.earlier = rosters.stored_rosters(warehouse, kind, study, codes)
        self.added: list[Roster] = []
        self._kept: list[Roster] = []
        self._successions: dict[Roster, Succession] = {}

    def keep(self, batch: Roster) -> None:
        """One of the files is this batch, as it is stored."""
        self._kept.append(batch)

    def compare(self, new: Roster, batch: Batch) -> list[Match]:
        """The batches that have to do with the file, its own first."""
        rivals = [each for each in (*self.earlier, *self.added) if each.relations & new.relations]
        own = self.own_batch(new)
        rivals = [
            each
            for each in sorted(rivals, key=lambda each: each is not own)
            if each is own
            or not each.people.keys().isdisjoint(new.people.keys())
            or not each.by_signature.keys().isdisjoint(new.by_signature.keys())
        ]
        overlaps = rosters.overlaps(self._warehouse, batch, new, rivals)
        claimed: Counter[str] = Counter()
        related = []
        for old in rivals:
            found = match(self._kind, old, new, overlaps, claimed)
            if old is own or found.shares_people or self._comes_again(found):
                related.append(found)
                for subject, successor in found.successors.items():
                    claimed[successor] += found.overlaps[subject].repeated
        return related

    def own_batch(self, new: Roster) -> Roster | None:
        """The last that was loaded from this file. Each sheet of a workbook is a file."""
        for old in reversed(self.earlier):
            is_other_sheet = old.sheet and new.sheet and old.sheet != new.sheet
            if old.path == new.path and old.relations & new.relations and not is_other_sheet:
                return old
        return None

    def _comes_again(self, found: Match) -> bool:
        """Where the user says that all data comes again, a few identical answers are a lead."""
        if not self._choices.replaces_all or found.old in self.added:
            return False
        unchanged = list(filter(found.is_unchanged, found.successors))
        return len(unchanged) == len(found.old.people) or any(
            found.successors[each] == each for each in unchanged
        )

    def copy_of(self, related: list[Match], batch: Batch) -> Roster | None:
        """The batch with just the file's subjects and answers, which must not count twice."""
        for found in related:
            old, new = found.old, found.new
            if not found.is_copy or old.out_of != new.out_of or old in self._successions:
                continue
            # Older rules gave the subjects of the very same file other names.
            has_same_names = old.people == new.people or (
                old.is_older and old.path.name == new.path.name
            )
            if old.path == new.path and has_same_names:
                return old
            if self._choices.new_subjects or not has_same_names:
                continue
            has_moved = old.path.name == new.path.name and not old.path.exists()
            if batch.is_anonymous and not has_moved:
                raise KotokuraError(
                    f"{new.path} has the same answers as {old.path}, and neither names its"
                    " subjects. If they are different people, add --new-subjects."
                )
            return old
        return None

    def admit(self, new: Roster, related: list[Match]) -> None:
        """Give the file the name of the batch that it would replace, or else a new one."""
        own = self.own_batch(new)
        if self._choices.new_subjects:
            related = [each for each in related if each.old is own and self._choices.replace]
        for found in related:
            if found.old in self.added:
                raise self._twins(new, found.old)
            succession = self._successions.setdefault(found.old, Succession(self._kind, found.old))
            is_heir = found.old is own or found.shares_people
            if is_heir and not new.name and all(each.name != found.old.name for each in self.added):
                new.name = found.old.name
            succession.matches.append(found)
            succession.is_same_file |= found.old is own
        new.name = new.name or self._new_name(new)
        self.added.append(new)

    def _new_name(self, new: Roster) -> str:
        """Only a label: no decision rests on it."""
        taken = {each.name for each in (*self.earlier, *self.added)}
        stem = files.plain_name(new.path.name).stem
        longer = f"{new.path.parent.name}-{stem}"
        numbered = (f"{longer}-{number}" for number in count(2))
        if free := [name for name in (stem, longer) if name not in taken]:
            return free[0]
        return next(name for name in numbered if name not in taken)

    def close(self) -> list[Succession]:
        """The batches that give way. Raises unless the choices allow all that was admitted."""
        for old in self._kept:
            if rival := self._successions.pop(old, None):
                for found in rival.matches:
                    if rival.is_same_file or found.shares_people:
                        raise self._twins(found.new, old)
        successions = list(self._successions.values())
        for each in successions:
            each.lookalikes = rosters.lookalikes(
                self._warehouse, each.old, each.missing, each.newcomers, LIKELY[self._kind]
            )
            if not (each.is_allowed if self._choices.replace else each.is_correction):
                raise self._unclear(each)
        if not self._choices.replace:
            self._check_appending(successions)
        elif self._choices.replaces_all:
            self._check_all_come_again(successions)
        elif self.added and self.earlier and not successions:
            raise KotokuraError(
                "None of these files corrects a stored batch of its relation. To add their"
                " subjects, leave out --replace."
            )
        relations = self.relations()
        for each in successions:
            if lost := sorted(each.old.relations - relations):
                raise KotokuraError(
                    f"Replacing the batch {each.old.name} would also lose its {', '.join(lost)}."
                    " Load all of its relations at once."
                )
        return successions

    def relations(self) -> set[str]:
        return {name for each in (*self.added, *self._kept) for name in each.relations}

    def untouched(self) -> list[Roster]:
        """The earlier batches of the files' relations that none of the files has to do with."""
        relations = self.relations()
        return [
            each
            for each in self.earlier
            if each.relations & relations
            and each not in self._kept
            and each not in self._successions
        ]

    def _check_appending(self, successions: list[Succession]) -> None:
        if not all(each.is_extension for each in successions):
            copies = [
                f"{found.new.path} is a changed copy of the batch {each.old.name}"
                for each in successions
                for found in each.matches
            ]
            raise KotokuraError(
                f"{listed(copies)}, which would count twice. To correct what is stored, add"
                " --append --replace. If these are different people, add --new-subjects."
            )
        stored = {name for each in self.earlier for name in each.relations}
        for new in self.added:
            if new.relations & stored and not self._choices.keeps_others:
                raise KotokuraError(
                    f"{self._study} already has {self._kind} data for this relation. Add --append"
                    f" if {new.path.name} holds more subjects."
                )

    def _check_all_come_again(self, successions: list[Succession]) -> None:
        """Files that are only read again, as newer rules ask for, leave the other batches alone."""
        matches = [found for each in successions for found in each.matches]
        read_again = {found.new for found in matches if found.is_copy}
        others = [each.name for each in self.untouched()]
        if not others or read_again.issuperset(self.added):
            return
        advice = "Add --append" if successions else "Use --append in its place"
        raise KotokuraError(
            f"--replace would lose answers: nothing shows that these files hold the people of the"
            f" batch {listed(others)}. {advice}, to keep them. {self._help}"
        )

    def _twins(self, new: Roster, old: Roster) -> KotokuraError:
        return KotokuraError(
            f"{new.path} repeats subjects of {old.path}, who would count twice. Load only one of"
            " the two, or if they are different people add --new-subjects."
        )

    def _unclear(self, succession: Succession) -> KotokuraError:
        old, new = succession.old, succession.matches[0].new
        link = "was loaded before as" if succession.is_same_file else "may hold subjects of"
        if missing := succession.missing:
            doubt = f"{len(missing):,} of its {len(old.people):,} subjects are missing or changed"
        elif succession.unanswered:
            doubt = f"{succession.unanswered:,} of its answers are missing"
        else:
            doubt = "too many of its answers differ"
        is_correcting = any(
            each.is_same_file and each.is_correction for each in self._successions.values()
        )
        if is_correcting and not self._choices.replace:
            advice = "add --replace --new-subjects: then only corrected files replace a batch"
        elif self._choices.replace and succession.is_same_file:
            advice = "use --new-subjects alone, to keep both"
        else:
            advice = "add --new-subjects, to keep both"
        return KotokuraError(
            f"{new.path} {link} the batch {old.name}, but {doubt}. Nothing was stored. If it holds"
            f" different people or another session, {advice}. {self._help}"
        )

    @property
    def _help(self) -> str:
        return f"To correct or remove answers on purpose, see `kotokura load {self._kind} --help`."
