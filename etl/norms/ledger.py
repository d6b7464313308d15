"""Decides what files mean for a study's batches: more subjects, a correction, or nothing new.

A batch gives way only to its own file or to the same people. Whatever is unclear stops the load,
and no message advises a step that would lose answers.
"""

from collections import Counter
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from kotokura.etl.norms import rosters
from kotokura.etl.norms.batch import Batch
from kotokura.etl.norms.matching import LIKELY, Match, match
from kotokura.etl.norms.rosters import Roster
from kotokura.etl.norms.settings import WeightKind
from kotokura.etl.norms.subjects import Codes, is_personal
from kotokura.etl.norms.succession import Succession, are_another_wave
from kotokura.etl.reading import files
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
        # Files that hold just what a batch does, though they lie elsewhere.
        self.copies: dict[Path, Roster] = {}
        self._kept: dict[Roster, Path] = {}
        self._successions: dict[Roster, Succession] = {}

    def keep(self, batch: Roster, path: Path) -> None:
        """The file at `path` has this batch, as it is stored."""
        self._kept[batch] = path
        if path != batch.path:
            self.copies[path] = batch

    def compare(self, new: Roster, batch: Batch) -> list[Match]:
        """The batches that have to do with the file, its own first."""
        rivals = [each for each in (*self.earlier, *self.added) if each.relations & new.relations]
        own = self.own_batch(new)
        rivals = [each for each in rivals if each is own or not each.has_other_times(new)]
        if own and own.has_new_subjects and not self._choices.replaces_all:
            # The user has said that this file's people are in no other batch.
            rivals = [own]
        twins = rosters.partial_twins(self._warehouse, batch, new, rivals)
        rivals = [
            each
            for each in sorted(rivals, key=lambda each: each is not own)
            if each is own
            or each.step_id in twins
            or not each.people.keys().isdisjoint(new.people.keys())
            or not each.by_signature.keys().isdisjoint(new.by_signature.keys())
        ]
        overlaps = rosters.overlaps(self._warehouse, batch, new, rivals)
        claimed: Counter[str] = Counter()
        related = []
        for old in rivals:
            found = match(self._kind, old, new, overlaps, twins.get(old.step_id, {}), claimed)
            if old is own or found.shares_people or self._comes_again(found, own):
                related.append(found)
                for subject, successor in found.successors.items():
                    claimed[successor] += found.overlaps[subject].repeated
        return related

    def own_batch(self, new: Roster) -> Roster | None:
        """The last that was loaded from this file. Each `part` of it is a file."""
        for old in reversed(self.earlier):
            is_other_part = old.part and new.part and old.part != new.part
            if old.path == new.path and old.relations & new.relations and not is_other_part:
                return old
        return None

    def _comes_again(self, found: Match, own: Roster | None) -> bool:
        """Under `replace`, a name or a few identical answers are a lead."""
        if not self._choices.replace or found.old in self.added:
            return False
        if found.has_returners and own is None:
            return True
        if not self._choices.replaces_all:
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
            has_moved = old.path.name == new.path.name and not files.exists(old.path)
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
                if found.is_by_name and found.is_contained:
                    continue
                raise self._twins(new, found.old.path)
            succession = self._successions.setdefault(found.old, Succession(self._kind, found.old))
            # A file that joins batches takes no name of theirs, which would then mean them all.
            is_heir = found.old is own or (found.shares_people and len(related) == 1)
            if is_heir and not new.name and all(each.name != found.old.name for each in self.added):
                new.name = found.old.name
            succession.matches.append(found)
            succession.is_same_file |= found.old is own
        new.name = new.name or self._new_name(new)
        new.has_new_subjects = (
            related[0].old.has_new_subjects if related else self._choices.new_subjects
        )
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
        for old, path in self._kept.items():
            if rival := self._successions.pop(old, None):
                for found in rival.matches:
                    if found.shares_people and not (found.is_by_name and found.is_contained):
                        raise self._twins(found.new, path)
                    if rival.is_same_file:
                        raise KotokuraError(
                            f"{found.new.path} was loaded before as the batch {old.name}, whose"
                            f" answers are now in {path}. If the files have swapped names, name"
                            " them as they were. If it holds other people, add --new-subjects."
                        )
        successions = list(self._successions.values())
        for each in successions:
            each.lookalikes = rosters.lookalikes(
                self._warehouse, each.old, each.missing, each.newcomers, LIKELY[self._kind]
            )
        if unclear := self._unclear(successions):
            raise self._refusal(unclear, successions)
        self._check_copies()
        if not self._choices.replace:
            self._check_appending(successions)
        elif self._choices.replaces_all:
            self._check_all_come_again(successions)
        elif self.added and self.earlier and not successions:
            raise KotokuraError(
                "Nothing shows that these files correct a stored batch. Only if they hold other"
                f" people, leave out --replace. {self.help}"
            )
        relations = self.relations()
        for each in successions:
            if lost := sorted(each.old.relations - relations):
                raise KotokuraError(
                    f"Replacing the batch {each.old.name} would also lose its {', '.join(lost)}."
                    " Load all of its relations at once."
                )
        return successions

    def _unclear(self, successions: list[Succession]) -> list[Succession]:
        """Those that may not give way. With `new_subjects`, only a plain correction may."""
        is_trusted = self._choices.replace and not self._choices.new_subjects
        unclear = [
            each
            for each in successions
            if not (each.is_allowed if is_trusted else each.is_correction)
        ]
        if are_another_wave(self._kind, successions):
            unclear += [each for each in successions if each.unproven and each.changed]
        return unclear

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

    def _check_copies(self) -> None:
        """In a folder of new people under old ids, one may answer just as their namesake did."""
        if not self.copies:
            return
        ids = {subject for old in self.untouched() for subject in old.people if subject}
        waves = {new.path.parent for new in self.added if not ids.isdisjoint(new.people)}
        for path, old in self.copies.items():
            if path.parent in waves and not any(map(is_personal, old.people)):
                raise KotokuraError(
                    f"{path} has just the ids and answers of the batch {old.name}, but the files"
                    " beside it hold other people under old ids. If it does too, add"
                    " --new-subjects. If it is a copy, load the others without it."
                )

    def _check_appending(self, successions: list[Succession]) -> None:
        if not all(each.is_extension for each in successions):
            batches = listed([each.old.name for each in successions])
            paths = {str(found.new.path) for each in successions for found in each.matches}
            cost = ""
            if changed := sum(each.changed for each in successions):
                cost = f", which overwrites {changed:,} of the stored answers"
            raise KotokuraError(
                f"{listed(sorted(paths))}: this seems to be a changed copy of the batch {batches},"
                " which would count twice. If these are different people, add --new-subjects. If"
                f" they are the same, add --append --replace{cost}."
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
            f" batch {listed(others)}. {advice}, to keep them. {self.help}"
        )

    def _twins(self, new: Roster, other: Path) -> KotokuraError:
        return KotokuraError(
            f"{new.path} repeats subjects of {other}, who would count twice. Load only one of"
            " the two, or if they are different people add --new-subjects."
        )

    def _refusal(self, unclear: list[Succession], successions: list[Succession]) -> KotokuraError:
        first = next((each for each in unclear if each.is_same_file), unclear[0])
        old, new = first.old, first.matches[0].new
        if first.missing:
            gone = len(first.missing)
            doubt = f"{gone:,} of its {len(old.people):,} subjects are missing or changed"
        elif first.unanswered:
            doubt = f"{first.unanswered:,} of its answers are missing"
        elif first.changed:
            doubt = f"its answers differ in {first.changed:,} of {old.answers:,}"
        else:
            doubt = "its answers now stand under other ids"
        if first.is_same_file and first.is_read_again and not self._choices.replace:
            return KotokuraError(
                f"{new.path} was loaded before as the batch {old.name}, and is now read in another"
                f" way: {doubt}. To store it as it is read now, add --append --replace."
            )
        link = "was loaded before as" if first.is_same_file else "may hold subjects of"
        # Never where the doubt is about a batch's own file: --replace would then be about that.
        has_corrections = not first.is_same_file and any(
            each.is_same_file and each.is_correction for each in successions
        )
        if has_corrections:
            advice = "add --replace --new-subjects: then only the corrected files replace a batch"
        elif self._choices.replace:
            advice = "use --new-subjects alone, to keep both"
        else:
            advice = "add --new-subjects, to keep both"
        sentences = [
            f"{new.path} {link} the batch {old.name}, but {doubt}. Nothing was stored.",
            f"If it holds different people or another session, {advice}.",
        ]
        has_own_file = [each for each in self.earlier if each.path == old.path][-1] is old
        if not first.is_same_file and has_own_file:
            sentences.append(f"A correction of that batch belongs at {old.path}.")
        elif first.is_same_file and len(successions) > 1:
            sentences.append("If you only corrected some of these files, load those alone first.")
        return KotokuraError(" ".join([*sentences, self.help]))

    @property
    def help(self) -> str:
        return f"To correct or remove answers on purpose, see `kotokura load {self._kind} --help`."
