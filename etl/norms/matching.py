"""Finds the subjects of a stored batch in a file, and weighs whether they are the same people.

A code made from a name means one person wherever it stands. An id such as S03 does not, since the
next wave starts from S01 again, so there the answers have to show it.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

from kotokura.etl.norms.rosters import Overlap, Roster, Twin
from kotokura.etl.norms.settings import WeightKind
from kotokura.etl.norms.subjects import is_anonymous, is_personal
from kotokura.etl.reading import files

# Judges agree far more often than writers do, so each of these has two values.
# With this share of their answers again, subjects of the same ids may well be the same people.
REPEATED = {"recollection": 0.8, "relevancy": 0.95}
# Below this share, subjects are probably other people, even in the batch's own file.
LIKELY = {"recollection": 0.5, "relevancy": 0.9}
# So many answers, all alike, tell one anonymous subject from everyone else.
_DISTINCTIVE = {"recollection": 8, "relevancy": 24}
# Other writers seldom repeat this share of someone's answers. Other judges often do.
MOST = 0.8
# Fewer answers than this can match, or differ, by chance.
TELLING = 8


@dataclass(frozen=True)
class Match:
    """`successors` gives each subject of `old` that was found the name that `new` has for them."""

    kind: WeightKind
    old: Roster
    new: Roster
    successors: dict[str, str]
    overlaps: dict[str, Overlap]
    partial_twins: Mapping[str, Twin]

    def is_unchanged(self, subject: str) -> bool:
        successor = self.successors.get(subject)
        return successor is not None and self.old.people[subject] == self.new.people[successor]

    @cached_property
    def _twins(self) -> dict[str, int]:
        """Those whose answers are theirs alone, here and in the file; and how many they gave."""
        partial = {
            subject: twin.overlap.repeated
            for subject, twin in self.partial_twins.items()
            if twin.is_only and self.successors.get(subject) == twin.subject
        }
        return partial | {
            subject: person.answers
            for subject, person in self.old.people.items()
            if person.answers
            and self.is_unchanged(subject)
            and all(len(each.by_signature[person.signature]) == 1 for each in (self.old, self.new))
        }

    @cached_property
    def is_recognized(self) -> bool:
        """Whether so many subjects are found by their answers that their ids do not matter."""
        fewest = max(2, min(len(self.old.people), len(self.new.people)) / 2)
        return len(self._twins) >= fewest and sum(self._twins.values()) >= TELLING

    @cached_property
    def witnesses(self) -> list[str]:
        """The subjects for whom nothing speaks against their successors being them."""
        return [
            subject
            for subject, successor in self.successors.items()
            if subject == successor or self.is_renamed(subject) or self.is_recognized
        ]

    def is_renamed(self, subject: str) -> bool:
        """Whether one of the two names was made up on loading, so that they could not agree."""
        successor = self.successors[subject]
        if is_anonymous(subject) or is_anonymous(successor):
            return True
        # Older rules numbered names, and kept worker ids as they were.
        return self.old.is_older and not is_personal(subject) and is_personal(successor)

    @property
    def is_contained(self) -> bool:
        """Whether the file has every subject of the batch, each with just the same answers."""
        return len(self.witnesses) == len(self.old.people) and all(
            map(self.is_unchanged, self.witnesses)
        )

    @property
    def is_copy(self) -> bool:
        return len(self.old.people) == len(self.new.people) and self.is_contained

    @cached_property
    def is_by_name(self) -> bool:
        """Whether all who were found have the code of a name, and have it in both places."""
        return bool(self.witnesses) and all(
            is_personal(each) and self.successors[each] == each and each not in self.old.stored_as
            for each in self.witnesses
        )

    @property
    def has_returners(self) -> bool:
        """Whether someone with a name answers questions that they answered in the batch."""
        return any(
            is_personal(subject) and subject == successor and self.overlaps[subject].covered
            for subject, successor in self.successors.items()
        )

    @cached_property
    def shares_people(self) -> bool:
        """Whether someone may count twice, if both the batch and the file are stored.

        This is enough to stop a load. `Succession` asks for more before anything is replaced.
        """
        repeated = sum(self.overlaps[each].repeated for each in self.witnesses)
        if self.is_by_name:
            # They count once anyway, but a corrected copy would add to what it corrects.
            has_all = len(self.witnesses) == len(self.old.people)
            has_most = repeated >= max(TELLING, LIKELY[self.kind] * self.old.answers)
            return self.is_contained or (has_all and has_most)
        if self.is_contained or self.is_recognized or self._stands_in:
            return True
        unnamed = [each for each in self._twins if self.is_renamed(each)]
        are_all_unlike = len(self.old.by_signature) == len(self.old.people)
        distinctive = sum(self._twins[each] for each in unnamed if self._twins[each] >= TELLING)
        if are_all_unlike and distinctive >= _DISTINCTIVE[self.kind]:
            return True
        return repeated >= TELLING and repeated >= REPEATED[self.kind] * self._repeatable()

    @property
    def _stands_in(self) -> bool:
        """The batch's ids with most of their answers, where its file is gone or is a sheet nearby.

        Other judges may agree as much, but S03_fixed.csv beside S03.csv is rarely theirs.
        """
        old, new = self.old, self.new
        namesakes = [each for each, successor in self.successors.items() if each == successor]
        repeated = sum(self.overlaps[each].repeated for each in namesakes)
        if old.path == new.path or repeated < TELLING:
            return False
        is_sheet = len(old.people) == 1 and "" not in old.people
        if is_sheet and old.path.parent == new.path.parent:
            return repeated >= min(MOST, LIKELY[self.kind]) * old.answers
        return repeated >= MOST * old.answers and not files.exists(old.path)

    def is_distinctive(self, subject: str) -> bool:
        """Whether the answers alone show who the successor is."""
        return self._twins.get(subject, 0) >= _DISTINCTIVE[self.kind]

    def _repeatable(self) -> int:
        """How many answers would come again, if these were the same people."""
        if any(map(self.is_renamed, self.witnesses)):
            # These were found by their answers, so the whole batch has to bear them out.
            return self.old.answers
        return min(
            sum(roster.people[each].answers for each in self.witnesses)
            for roster in (self.old, self.new)
        )

    def is_certain(self, subject: str) -> bool:
        """Whether the successor is surely this subject, so that an exclusion may follow."""
        if self.successors[subject] == subject:
            answers, repeated, _ = self.overlaps[subject]
            is_alike = answers <= 2 or repeated >= LIKELY[self.kind] * answers
            return is_alike or is_personal(subject) or self.old.file_digest == self.new.file_digest
        if is_anonymous(self.successors[subject]) and self.is_unchanged(subject):
            return True
        if subject not in self._twins:
            return False
        return self.is_renamed(subject) or self.is_recognized or self._twins[subject] >= TELLING


def match(
    kind: WeightKind,
    old: Roster,
    new: Roster,
    overlaps: Mapping[tuple[int, str], Overlap],
    twins: Mapping[str, Twin],
    claimed: Mapping[str, int],
) -> Match:
    """`claimed` says how many answers of the file's subjects already stand for another batch's."""

    def overlap(subject: str, successor: str) -> Overlap:
        answers = old.people[subject].answers
        if old.people[subject] == new.people[successor]:
            return Overlap(answers, answers, answers)
        if subject in twins and twins[subject].subject == successor:
            return twins[subject].overlap
        return overlaps.get((old.step_id, subject), Overlap(0, 0, 0))

    successors: dict[str, str] = {}
    taken: set[str] = set()
    for subject, candidates in _candidates(old, new, twins):
        for successor in () if subject in successors else candidates:
            free = new.people[successor].answers - claimed.get(successor, 0)
            is_spent = successor in claimed and overlap(subject, successor).repeated > free
            if successor not in taken and not is_spent:
                successors[subject] = successor
                taken.add(successor)
                break
    found = {subject: overlap(subject, successor) for subject, successor in successors.items()}
    return Match(kind, old, new, successors, found, twins)


def _candidates(
    old: Roster, new: Roster, twins: Mapping[str, Twin]
) -> Iterator[tuple[str, Iterator[str]]]:
    """Best first: the same person or the same id and answers; the same answers; the same id."""
    namesakes = sorted(old.people.keys() & new.people.keys())
    for subject in namesakes:
        if is_personal(subject) or old.people[subject] == new.people[subject]:
            yield subject, iter([subject])
    for signature in sorted(old.by_signature.keys() & new.by_signature.keys()):
        alike = iter(new.by_signature[signature])
        for subject in old.by_signature[signature]:
            yield subject, alike
    for subject, twin in twins.items():
        yield subject, iter([twin.subject])
    for subject in namesakes:
        yield subject, iter([subject])
