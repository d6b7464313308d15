"""Finds the subjects of a stored batch in a file, and judges whether they are the same people.

A code made from a name means the same person in every file. An id such as S03 does not, because
the next wave of subjects starts from S01 again. For ids, the answers must show who is who.

The stored batch is called `old`, and the file `new`. The successor of a stored subject is the
subject of the file who seems to be the same person. Namesakes have the same id or code.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

from kotokura.etl.norms.rosters import Overlap, Roster, Twin
from kotokura.etl.norms.settings import WeightKind
from kotokura.etl.norms.subjects import is_anonymous, is_personal
from kotokura.etl.reading import files

# Judges agree with each other far more often than writers do, so three limits depend on the kind.
# Subjects with the same ids who repeat this share of the answers may well be the same people.
SAME_PEOPLE_SHARE = {"recollection": 0.8, "relevancy": 0.95}
# Subjects who repeat less than this share are probably other people, even in the batch's own file.
PLAUSIBLE_SHARE = {"recollection": 0.5, "relevancy": 0.9}
# This many identical answers are enough to identify one anonymous subject.
_DISTINCTIVE_ANSWERS = {"recollection": 8, "relevancy": 24}
# Another writer seldom repeats this share of someone's answers. Another judge often does.
LARGE_SHARE = 0.8
# Fewer answers than this can match, or differ, by chance.
ENOUGH_ANSWERS = 8
# With so few answers, a single correction changes much of them, so their share says nothing.
_VERY_FEW_ANSWERS = 2


@dataclass(frozen=True)
class Match:
    """What one file has in common with one stored batch.

    The keys of the mappings are stored subjects. `successors` and `overlaps` have those who were
    found in the file.
    """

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
    def namesakes(self) -> list[str]:
        """The subjects who were found under the same id or code."""
        return [subject for subject, successor in self.successors.items() if subject == successor]

    @cached_property
    def _twins(self) -> dict[str, int]:
        """The subjects who can be told from everyone else by their answers, with how many match.

        `{"S03": 12}` means that S03 and their successor gave the same 12 answers, and that nobody
        else in the batch or the file gave that set of answers. An exact twin has all of S03's
        answers. A partial twin has those to the questions that both the batch and the file ask.
        """
        partial = {
            subject: twin.overlap.repeated
            for subject, twin in self.partial_twins.items()
            if twin.is_only and self.successors.get(subject) == twin.subject
        }
        exact = {
            subject: person.answers
            for subject, person in self.old.people.items()
            if person.answers and self.is_unchanged(subject) and self._is_unique(person.signature)
        }
        return partial | exact

    def _is_unique(self, signature: int) -> bool:
        return all(len(each.by_signature[signature]) == 1 for each in (self.old, self.new))

    @cached_property
    def is_recognized(self) -> bool:
        """Whether so many subjects are found by their answers that their ids do not matter."""
        fewest = max(2, min(len(self.old.people), len(self.new.people)) / 2)
        return len(self._twins) >= fewest and sum(self._twins.values()) >= ENOUGH_ANSWERS

    @cached_property
    def accepted(self) -> list[str]:
        """The subjects who were found, except those whose id has changed for no known reason."""
        return [
            subject
            for subject, successor in self.successors.items()
            if subject == successor or self.is_renamed(subject) or self.is_recognized
        ]

    def is_renamed(self, subject: str) -> bool:
        """Whether loading made up the subject's code or the successor's, so the two may differ."""
        successor = self.successors[subject]
        if is_anonymous(subject) or is_anonymous(successor):
            return True
        # Older rules replaced names with numbers, and kept worker ids as they were.
        return self.old.is_older and not is_personal(subject) and is_personal(successor)

    @property
    def _has_everyone(self) -> bool:
        return len(self.accepted) == len(self.old.people)

    @property
    def is_contained(self) -> bool:
        """Whether the file has every subject of the batch, each with exactly the same answers."""
        return self._has_everyone and all(map(self.is_unchanged, self.accepted))

    @property
    def is_copy(self) -> bool:
        return len(self.old.people) == len(self.new.people) and self.is_contained

    @cached_property
    def is_by_name(self) -> bool:
        """Whether every accepted subject has the same personal code in the batch and the file."""
        return bool(self.accepted) and all(
            is_personal(each) and self.successors[each] == each and each not in self.old.stored_as
            for each in self.accepted
        )

    @property
    def has_returners(self) -> bool:
        """Whether a person known by name answers a question that they answered in the batch."""
        return any(is_personal(each) and self.overlaps[each].covered for each in self.namesakes)

    @cached_property
    def shares_people(self) -> bool:
        """Whether someone may count twice, if both the batch and the file are stored.

        For example, all.csv has S01 to S20, and the batch has S01 to S10 with the same answers.
        This is enough to stop a load. `Succession` needs more proof before anything is replaced.
        """
        if self.is_by_name:
            # A person known by name counts once in any case. But the answers of a corrected copy
            # would be added to the answers that they correct.
            return self.is_contained or self._is_corrected_copy
        return (
            self.is_contained
            or self.is_recognized
            or self._is_renamed_file
            or self._has_distinctive_twins
            or self._repeats_most_answers
        )

    @property
    def _repeated(self) -> int:
        """How many answers of the accepted subjects are the same in the file."""
        return sum(self.overlaps[each].repeated for each in self.accepted)

    @property
    def _is_corrected_copy(self) -> bool:
        """Whether the file has everyone, and enough of their answers to be an edit of the batch."""
        needed = max(ENOUGH_ANSWERS, PLAUSIBLE_SHARE[self.kind] * self.old.answers)
        return self._has_everyone and self._repeated >= needed

    @property
    def _repeats_most_answers(self) -> bool:
        """Whether the accepted subjects repeat more answers than other people would."""
        needed = max(ENOUGH_ANSWERS, SAME_PEOPLE_SHARE[self.kind] * self._repeatable())
        return self._repeated >= needed

    @property
    def _is_renamed_file(self) -> bool:
        """Whether the file seems to be the batch's file, edited and saved under another path.

        It must have the batch's ids with most of their answers. Other judges may agree that much,
        so one more sign is needed. Either the batch's file is gone, or it is one subject's sheet
        in the same folder, as S03.csv is for S03_fixed.csv.
        """
        old, new = self.old, self.new
        repeated = sum(self.overlaps[each].repeated for each in self.namesakes)
        if old.path == new.path or repeated < ENOUGH_ANSWERS:
            return False
        is_sheet = len(old.people) == 1 and not old.is_counts
        if is_sheet and old.path.parent == new.path.parent:
            return repeated >= min(LARGE_SHARE, PLAUSIBLE_SHARE[self.kind]) * old.answers
        return repeated >= LARGE_SHARE * old.answers and not files.exists(old.path)

    @property
    def _has_distinctive_twins(self) -> bool:
        """Whether subjects with made-up codes repeat too many answers for it to be chance."""
        are_all_different = len(self.old.by_signature) == len(self.old.people)
        repeated = sum(
            answers
            for subject, answers in self._twins.items()
            if self.is_renamed(subject) and answers >= ENOUGH_ANSWERS
        )
        return are_all_different and repeated >= _DISTINCTIVE_ANSWERS[self.kind]

    def is_distinctive(self, subject: str) -> bool:
        """Whether the answers alone show who the successor is."""
        return self._twins.get(subject, 0) >= _DISTINCTIVE_ANSWERS[self.kind]

    def _repeatable(self) -> int:
        """How many answers the file would repeat, if these were the same people."""
        if any(map(self.is_renamed, self.accepted)):
            # These subjects were found by their answers, so the whole batch must confirm the match.
            return self.old.answers
        in_batch = sum(self.old.people[each].answers for each in self.accepted)
        in_file = sum(self.new.people[each].answers for each in self.accepted)
        return min(in_batch, in_file)

    def is_certain(self, subject: str) -> bool:
        """Whether the successor is surely this subject, so that an exclusion may pass to them.

        Say S03 was excluded. The file's S03 is surely that person if 19 of 20 answers are the
        same, but not if only 2 are.
        """
        if self.successors[subject] == subject:
            return self._is_certain_under_same_id(subject)
        return self._is_certain_under_other_id(subject)

    def _is_certain_under_same_id(self, subject: str) -> bool:
        answers, repeated, _ = self.overlaps[subject]
        is_file_unchanged = self.old.file_digest == self.new.file_digest
        has_too_few_to_compare = answers <= _VERY_FEW_ANSWERS
        repeats_enough = repeated >= PLAUSIBLE_SHARE[self.kind] * answers
        return is_personal(subject) or is_file_unchanged or has_too_few_to_compare or repeats_enough

    def _is_certain_under_other_id(self, subject: str) -> bool:
        """The answers must match. S03 found as S07 also needs a sign that this is not chance."""
        is_anonymous_copy = is_anonymous(self.successors[subject]) and self.is_unchanged(subject)
        is_twin = subject in self._twins
        is_new_id_explained = self.is_renamed(subject) or self.is_recognized
        has_enough_answers = self._twins.get(subject, 0) >= ENOUGH_ANSWERS
        return is_anonymous_copy or (is_twin and (is_new_id_explained or has_enough_answers))


def match(
    kind: WeightKind,
    old: Roster,
    new: Roster,
    overlaps: Mapping[tuple[int, str], Overlap],
    twins: Mapping[str, Twin],
    claimed: Mapping[str, int],
) -> Match:
    """Pairs subjects of the batch with subjects of the file, one to one.

    `claimed` says, for subjects of the file, how many of their answers were already matched to
    other batches. An answer is not matched twice.
    """

    def overlap(subject: str, successor: str) -> Overlap:
        answers = old.people[subject].answers
        if old.people[subject] == new.people[successor]:
            return Overlap(answers, answers, answers)
        if subject in twins and twins[subject].subject == successor:
            return twins[subject].overlap
        return overlaps.get((old.step_id, subject), Overlap(0, 0, 0))

    def is_used_up(subject: str, successor: str) -> bool:
        if successor not in claimed:
            return False
        unclaimed = new.people[successor].answers - claimed[successor]
        return overlap(subject, successor).repeated > unclaimed

    successors: dict[str, str] = {}
    taken: set[str] = set()
    for subject, candidates in _candidates(old, new, twins):
        if subject in successors:
            continue
        for successor in candidates:
            if successor not in taken and not is_used_up(subject, successor):
                successors[subject] = successor
                taken.add(successor)
                break
    found = {subject: overlap(subject, successor) for subject, successor in successors.items()}
    return Match(kind, old, new, successors, found, twins)


def _candidates(
    old: Roster, new: Roster, twins: Mapping[str, Twin]
) -> Iterator[tuple[str, Iterator[str]]]:
    """Stored subjects with their possible successors, the strongest evidence first.

    1. The same personal code, or the same id with the same answers.
    2. The same answers.
    3. The same answers to the questions that both were asked.
    4. The same id.
    """
    namesakes = sorted(old.people.keys() & new.people.keys())
    for subject in namesakes:
        if is_personal(subject) or old.people[subject] == new.people[subject]:
            yield subject, iter([subject])
    for signature in sorted(old.by_signature.keys() & new.by_signature.keys()):
        # Subjects with the same answers share one iterator, so each candidate is tried only once.
        alike = iter(new.by_signature[signature])
        for subject in old.by_signature[signature]:
            yield subject, alike
    for subject, twin in twins.items():
        yield subject, iter([twin.subject])
    for subject in namesakes:
        yield subject, iter([subject])
