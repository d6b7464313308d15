"""What would become of a stored batch's answers and exclusions, if files took its place."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from kotokura.etl.norms.matching import LIKELY, MOST, REPEATED, TELLING, Match
from kotokura.etl.norms.rosters import Overlap, Roster
from kotokura.etl.norms.settings import WeightKind
from kotokura.etl.norms.subjects import is_anonymous, is_personal

# No two people agree on this share of fifty answers or more.
_NEARLY_ALL = 0.98
# So few changes are no sign of other data, even where a file has hardly any more.
_SLIPS = 2


def _changed(people: Sequence[Overlap]) -> int:
    return sum(each.answers - each.repeated for each in people)


def _are_edited(kind: WeightKind, people: Sequence[Overlap]) -> bool:
    """A correction leaves most answers as they were, or else most people."""
    answers = sum(each.answers for each in people)
    unchanged = [each for each in people if each.repeated == each.answers]
    has_most_answers = answers - _changed(people) >= REPEATED[kind] * answers
    return has_most_answers or 2 * len(unchanged) >= len(people)


def are_another_wave(kind: WeightKind, successions: Sequence["Succession"]) -> bool:
    """Whether other people were saved over these files. A folder shows it where no sheet does."""
    people = [overlap for each in successions for overlap in each.unproven]
    return _changed(people) >= TELLING and not _are_edited(kind, people)


@dataclass(eq=False)
class Succession:
    """`matches` has one for each file that holds people of the batch, or is its own file.

    `lookalikes` are missing subjects whose answers one of the files' newcomers mostly repeats.
    """

    kind: WeightKind
    old: Roster
    matches: list[Match] = field(default_factory=list)
    is_same_file: bool = False
    lookalikes: set[str] = field(default_factory=set)

    @cached_property
    def _found(self) -> dict[str, Overlap]:
        """Over all the files, since one may have been split."""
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
        """How many answers of the subjects who remain would give way to nothing."""
        return sum(each.answers - each.covered for each in self._found.values())

    @cached_property
    def _repeated(self) -> int:
        return sum(each.repeated for each in self._found.values())

    @property
    def changed(self) -> int:
        """How many answers of the subjects who remain are no longer there as they were."""
        return _changed(list(self._found.values()))

    @property
    def is_read_again(self) -> bool:
        """Whether the bytes are the batch's, and only the options or the rules differ."""
        return any(match.new.file_digest == self.old.file_digest for match in self.matches)

    @cached_property
    def unproven(self) -> list[Overlap]:
        """The subjects who have no name, so that only the batch's path says who they are."""
        if not self.is_same_file or self.is_read_again:
            return []
        # Judges often answer just alike, so finding the answers under another id proves little.
        witnesses: set[str] = set()
        for match in self.matches:
            witnesses.update(match.witnesses, filter(match.is_distinctive, match.successors))
        unproven = []
        for subject, person in self.old.people.items():
            if not subject or is_personal(subject):
                continue
            if subject in witnesses:
                # A question that is no longer asked says nothing about who answered.
                found = self._found[subject]
                unproven.append(found._replace(answers=found.covered))
            elif subject in self._found or self._unnamed_newcomers:
                unproven.append(Overlap(person.answers, 0, 0))
        return unproven

    @property
    def _is_named(self) -> bool:
        """Whether every subject has a name, and none was found under another."""
        return all(map(is_personal, self.old.people)) and all(
            subject == successor
            for match in self.matches
            for subject, successor in match.successors.items()
        )

    @property
    def _is_mostly_unchanged(self) -> bool:
        """Another wave may give much the same answers, but not person by person."""
        if self._repeated >= _NEARLY_ALL * self.old.answers:
            return True
        if self._repeated < max(TELLING, MOST * self.old.answers):
            return False
        if "" in self.old.people:  # Counts, which have no subjects.
            return self._repeated >= REPEATED[self.kind] * self.old.answers
        unchanged = sum(each.repeated == each.answers for each in self._found.values())
        return 2 * unchanged >= len(self.old.people)

    @property
    def is_extension(self) -> bool:
        """The files name everyone, and have all their answers: the batch adds nothing to them."""
        has_same_out_of = all(match.new.out_of == self.old.out_of for match in self.matches)
        return self._is_named and has_same_out_of and self._repeated == self.old.answers

    @property
    def is_correction(self) -> bool:
        """The same people, and an answer in place of each of theirs. Only then is it advised."""
        if self.missing or self.unanswered:
            return False
        if not (self.is_same_file or self._is_named):
            return self._is_mostly_unchanged
        if self._repeated < LIKELY[self.kind] * self.old.answers:
            return False
        return _changed(self.unproven) <= _SLIPS or _are_edited(self.kind, self.unproven)

    @property
    def is_allowed(self) -> bool:
        """Whether `--replace` may drop the batch: for the same file, or the same people."""
        if self.is_read_again or self.is_correction:
            return True
        if self.is_same_file:
            gone = len(self.missing) - self._unnamed_newcomers
            return 2 * gone <= len(self.old.people) and not self._looks_like_other_data
        if self._is_named and not self.missing and not self.unanswered:
            return True
        is_everyone_there = not self.missing or (
            self.lookalikes.issuperset(self.missing)
            and self._unnamed_newcomers >= len(self.missing)
        )
        return is_everyone_there and self._is_mostly_unchanged

    @cached_property
    def _unnamed_newcomers(self) -> int:
        """How many could be a missing subject, since an edit changes a code made from answers."""
        was_numbered = self.old.is_older and not any(map(is_personal, self.old.people))
        return sum(
            is_anonymous(subject) or (was_numbered and is_personal(subject))
            for _, subject in self.newcomers
        )

    @property
    def _looks_like_other_data(self) -> bool:
        """What was saved over a file may be other questions, other people, or only the latest."""
        has_other_questions = self.unanswered >= TELLING and 2 * self.unanswered > self.old.answers
        gone = len(self.missing) - len(self.lookalikes)
        has_newcomers = len(self.newcomers) > len(self.lookalikes)
        has_moved_on = has_newcomers and gone > max(_SLIPS, len(self.old.people) / 10)
        return has_other_questions or has_moved_on or are_another_wave(self.kind, [self])

    def heirs(self, subject: str) -> list[tuple[Roster, str]] | None:
        """Where an excluded subject now stands, and under which name; None if that is unclear."""
        holders = [match for match in self.matches if subject in match.successors]
        if not holders:
            return None if subject in self.lookalikes or self._unnamed_newcomers else []
        if not all(match.is_certain(subject) for match in holders):
            return None
        return [(match.new, match.successors[subject]) for match in holders]
