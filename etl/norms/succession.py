"""Judges whether files may replace a stored batch, and what would become of its answers.

`matching.py` compares the batch with one file, and explains the terms. A succession takes all the
files together, because a batch's file may have been split into several.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from kotokura.etl.norms.matching import (
    ENOUGH_ANSWERS,
    LARGE_SHARE,
    PLAUSIBLE_SHARE,
    SAME_PEOPLE_SHARE,
    Match,
)
from kotokura.etl.norms.rosters import NO_SUBJECT, Overlap, Roster
from kotokura.etl.norms.settings import WeightKind
from kotokura.etl.norms.subjects import is_anonymous, is_personal

# No two people agree on this share of fifty answers or more.
_NEARLY_ALL = 0.98
# So few changes are no sign of other data, even in a very small file.
_SLIPS = 2
# If this share of the subjects have no change at all, the file was edited, not collected anew.
_UNCHANGED_SUBJECTS_SHARE = 0.5
# A batch's own file may lose at most this share of its subjects, and this share of its answers.
_LOST_SUBJECTS_SHARE = 0.5
_LOST_ANSWERS_SHARE = 0.5


def _changed(people: Sequence[Overlap]) -> int:
    return sum(each.answers - each.repeated for each in people)


def _are_edited(kind: WeightKind, people: Sequence[Overlap]) -> bool:
    """A correction leaves most answers unchanged, or at least half of the people."""
    answers = sum(each.answers for each in people)
    unchanged = [each for each in people if each.repeated == each.answers]
    has_most_answers = answers - _changed(people) >= SAME_PEOPLE_SHARE[kind] * answers
    return has_most_answers or len(unchanged) >= _UNCHANGED_SUBJECTS_SHARE * len(people)


def are_another_wave(kind: WeightKind, successions: Sequence["Succession"]) -> bool:
    """Whether the answers of other people were saved over the files of these batches.

    One subject's sheet may be too small to show this, so all the sheets are judged together.
    """
    people = [overlap for each in successions for overlap in each.unproven]
    return _changed(people) >= ENOUGH_ANSWERS and not _are_edited(kind, people)


@dataclass(eq=False)
class Succession:
    """A stored batch, and the files that would replace it.

    `matches` has one entry for each file that holds people of the batch, or is the batch's own
    file. `is_same_file` says whether its own file is among them. `lookalikes` are the missing
    subjects whose answers one of the newcomers mostly repeats.
    """

    kind: WeightKind
    old: Roster
    matches: list[Match] = field(default_factory=list)
    is_same_file: bool = False
    lookalikes: set[str] = field(default_factory=set)

    @cached_property
    def _found(self) -> dict[str, Overlap]:
        """The overlap of each subject who was found, added up over all the files."""
        found: dict[str, Overlap] = {}
        for match in self.matches:
            for subject, overlap in match.overlaps.items():
                _, repeated, covered = found.get(subject, (0, 0, 0))
                found[subject] = Overlap(
                    overlap.answers,
                    min(overlap.answers, repeated + overlap.repeated),
                    min(overlap.answers, covered + overlap.covered),
                )
        return found

    @cached_property
    def missing(self) -> list[str]:
        """The subjects with answers who are in none of the files."""
        people = self.old.people
        return [each for each in people if each not in self._found and people[each].answers]

    @cached_property
    def newcomers(self) -> list[tuple[int, str]]:
        """The step and name of each subject of the files who was not found in the batch."""
        return [
            (match.new.step_id, subject)
            for match in self.matches
            for subject in match.new.people.keys() - match.successors.values()
        ]

    @property
    def unanswered(self) -> int:
        """How many answers of the subjects who were found have no answer in their place."""
        return sum(each.answers - each.covered for each in self._found.values())

    @cached_property
    def _repeated(self) -> int:
        return sum(each.repeated for each in self._found.values())

    @property
    def changed(self) -> int:
        """How many answers of the subjects who were found are changed or removed."""
        return _changed(list(self._found.values()))

    @property
    def is_read_again(self) -> bool:
        """Whether the file is unchanged, so that only the options or the rules differ."""
        return any(match.new.file_digest == self.old.file_digest for match in self.matches)

    @cached_property
    def unproven(self) -> list[Overlap]:
        """The overlaps of the subjects who are not known by name, when their own file has changed.

        Only the path suggests that S03 in today's data.csv is the S03 who was loaded from it. Say
        S03 gave 10 answers. The file now asks 8 of those questions, and 7 answers are the same.
        That counts as 7 of 8, because a dropped question says nothing about who answered. If S03
        can only be guessed to be someone under another id, it counts as 0 of 10.
        """
        if not self.is_same_file or self.is_read_again:
            return []
        unproven = []
        for subject, person in self.old.people.items():
            if subject == NO_SUBJECT or is_personal(subject):
                continue
            if subject in self._identified:
                _, repeated, still_asked = self._found[subject]
                unproven.append(
                    Overlap(answers=still_asked, repeated=repeated, covered=still_asked)
                )
            elif self._may_have_other_id(subject):
                unproven.append(Overlap(answers=person.answers, repeated=0, covered=0))
        return unproven

    @cached_property
    def _identified(self) -> set[str]:
        """The subjects whom a match accepts, or whose answers are too distinctive to be another's.

        Judges often give identical answers, so merely finding them under another id proves little.
        """
        identified: set[str] = set()
        for match in self.matches:
            identified.update(match.accepted)
            identified.update(filter(match.is_distinctive, match.successors))
        return identified

    def _may_have_other_id(self, subject: str) -> bool:
        """Whether a subject who was not identified may still be in the files, and not deleted."""
        return subject in self._found or self._unnamed_newcomers > 0

    @property
    def _is_named(self) -> bool:
        """Whether every subject has a personal code, and nobody was found under another code."""
        if not all(map(is_personal, self.old.people)):
            return False
        return all(len(match.namesakes) == len(match.successors) for match in self.matches)

    @property
    def _is_mostly_unchanged(self) -> bool:
        """Another wave may give similar answers as a whole, but not person by person."""
        if self._repeated >= _NEARLY_ALL * self.old.answers:
            return True
        if self._repeated < max(ENOUGH_ANSWERS, LARGE_SHARE * self.old.answers):
            return False
        if self.old.is_counts:
            return self._repeated >= SAME_PEOPLE_SHARE[self.kind] * self.old.answers
        unchanged = sum(each.repeated == each.answers for each in self._found.values())
        return unchanged >= _UNCHANGED_SUBJECTS_SHARE * len(self.old.people)

    @property
    def is_extension(self) -> bool:
        """Whether the files have everyone by name, with all their answers, so nothing is lost."""
        has_same_out_of = all(match.new.out_of == self.old.out_of for match in self.matches)
        return self._is_named and has_same_out_of and self._repeated == self.old.answers

    @property
    def _is_complete(self) -> bool:
        """Whether every subject was found, with an answer in place of each stored one."""
        return not self.missing and not self.unanswered

    @property
    def is_correction(self) -> bool:
        """Whether the files have the same people, and an answer in place of each stored one.

        Fixing a few typing mistakes in data.csv is a correction. Deleting S03's rows is not.
        Only for a correction may a message advise `replace`.
        """
        if not self._is_complete:
            return False
        if self.is_same_file or self._is_named:
            # The path or the names point to the same people, so the answers need to show less.
            return self._is_plausible_edit
        return self._is_mostly_unchanged

    @property
    def _is_plausible_edit(self) -> bool:
        """Whether enough answers are the same, in the whole batch and among the `unproven`."""
        repeats_enough = self._repeated >= PLAUSIBLE_SHARE[self.kind] * self.old.answers
        has_only_slips = _changed(self.unproven) <= _SLIPS
        return repeats_enough and (has_only_slips or _are_edited(self.kind, self.unproven))

    @property
    def is_allowed(self) -> bool:
        """Whether `replace` may drop the batch. That takes its own file, or the same people.

        This allows more than a correction. If data.csv had 20 subjects, it may come back without
        S03, who withdrew. It may not come back with only 9 of them, or with 20 other people.
        """
        if self.is_read_again or self.is_correction:
            return True
        if self.is_same_file:
            return self._keeps_enough_subjects and not self._looks_like_other_data
        has_everyone_by_name = self._is_named and self._is_complete
        has_everyone_by_answers = self._is_everyone_there and self._is_mostly_unchanged
        return has_everyone_by_name or has_everyone_by_answers

    @property
    def _keeps_enough_subjects(self) -> bool:
        """A missing subject does not count as lost if a newcomer could be them under a new code."""
        lost = len(self.missing) - self._unnamed_newcomers
        return lost <= _LOST_SUBJECTS_SHARE * len(self.old.people)

    @property
    def _is_everyone_there(self) -> bool:
        """Whether each missing subject seems to be there under a new code."""
        have_lookalikes = self.lookalikes.issuperset(self.missing)
        return have_lookalikes and self._unnamed_newcomers >= len(self.missing)

    @cached_property
    def _unnamed_newcomers(self) -> int:
        """How many newcomers could be a missing subject under a new code.

        A code made from answers changes when an answer is edited. And where older rules stored a
        number for a name, the same person now gets a personal code.
        """
        was_numbered = self.old.is_older and not any(map(is_personal, self.old.people))
        return sum(
            is_anonymous(subject) or (was_numbered and is_personal(subject))
            for _, subject in self.newcomers
        )

    @property
    def _looks_like_other_data(self) -> bool:
        """Whether the batch's own file was overwritten with other questions or other people."""
        return (
            self._has_other_questions
            or self._has_only_later_people
            or are_another_wave(self.kind, [self])
        )

    @property
    def _has_other_questions(self) -> bool:
        loses_most_answers = self.unanswered > _LOST_ANSWERS_SHARE * self.old.answers
        return self.unanswered >= ENOUGH_ANSWERS and loses_most_answers

    @property
    def _has_only_later_people(self) -> bool:
        """Whether people came while over a tenth left, as in a download of the latest responses."""
        gone = len(self.missing) - len(self.lookalikes)
        has_newcomers = len(self.newcomers) > len(self.lookalikes)
        return has_newcomers and gone > max(_SLIPS, len(self.old.people) / 10)

    def heirs(self, subject: str) -> list[tuple[Roster, str]] | None:
        """The new batches that hold a stored subject, each with the subject's id or code there.

        The list is empty if the subject is gone. None means that it is unclear.
        """
        holders = [match for match in self.matches if subject in match.successors]
        if not holders:
            may_have_new_code = subject in self.lookalikes or self._unnamed_newcomers > 0
            return None if may_have_new_code else []
        if not all(match.is_certain(subject) for match in holders):
            return None
        return [(match.new, match.successors[subject]) for match in holders]
