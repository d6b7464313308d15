"""What would become of a stored batch's answers and exclusions, if files took its place."""

from dataclasses import dataclass, field
from functools import cached_property

from kotokura.etl.norms.matching import LIKELY, REPEATED, TELLING, Match
from kotokura.etl.norms.rosters import Overlap, Roster
from kotokura.etl.norms.subjects import is_anonymous, is_personal


@dataclass(eq=False)
class Succession:
    """`matches` has one for each file that holds people of the batch, or is its own file."""

    old: Roster
    matches: list[Match] = field(default_factory=list)
    is_same_file: bool = False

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

    @property
    def unanswered(self) -> int:
        """How many answers of the subjects who remain would give way to nothing."""
        return sum(each.answers - each.covered for each in self._found.values())

    @cached_property
    def _repeated(self) -> int:
        return sum(each.repeated for each in self._found.values())

    @property
    def is_extension(self) -> bool:
        """The files name everyone, and have all their answers: the batch adds nothing to them."""
        is_named = all(is_personal(each) for each in self.old.people) and all(
            subject == successor
            for match in self.matches
            for subject, successor in match.successors.items()
        )
        has_same_out_of = all(match.new.out_of == self.old.out_of for match in self.matches)
        return is_named and has_same_out_of and self._repeated == self.old.answers

    @property
    def is_correction(self) -> bool:
        """The same people, and an answer in place of each of theirs. Only then is it advised."""
        if self.missing or self.unanswered:
            return False
        is_likely = self._repeated >= LIKELY[self.matches[0].kind] * self.old.answers
        return is_likely or all(is_personal(each) for each in self.old.people)

    @property
    def is_allowed(self) -> bool:
        """Whether `--replace` may drop the batch: for the same file, or the same people."""
        if self.is_correction or any(
            match.new.file_digest == self.old.file_digest for match in self.matches
        ):
            return True
        if self.is_same_file:
            return 2 * self._gone <= len(self.old.people) and not self._looks_like_others
        return not self._gone and self._repeated >= REPEATED["recollection"] * self.old.answers

    @property
    def _gone(self) -> int:
        """The missing, less those who may be there under a code that an edit has changed."""
        return max(0, len(self.missing) - len(self._maybe_edited))

    @cached_property
    def _maybe_edited(self) -> list[str]:
        """Newcomers who cannot be told from a missing subject whose answers were edited."""
        is_numbered = self.old.is_older and not any(map(is_personal, self.old.people))
        newcomers = []
        for match in self.matches:
            known = set(match.successors.values())
            newcomers += [
                each
                for each in match.new.people
                if each not in known and (is_anonymous(each) or (is_numbered and is_personal(each)))
            ]
        return newcomers

    @property
    def _looks_like_others(self) -> bool:
        """A new wave that was saved over the last has its ids, but other answers."""
        unsure = [each for each in self.old.people if each and not is_personal(each)]
        answers = sum(self.old.people[each].answers for each in unsure if each in self._found)
        if self._maybe_edited:
            answers = sum(self.old.people[each].answers for each in unsure)
        repeated = sum(self._found[each].repeated for each in unsure if each in self._found)
        return answers - repeated >= TELLING and repeated < LIKELY[self.matches[0].kind] * answers

    def heirs(self, subject: str) -> list[tuple[Roster, str]] | None:
        """Where an excluded subject now stands, and under which name; None if that is unclear."""
        holders = [match for match in self.matches if subject in match.successors]
        if not holders:
            return None if self._maybe_edited else []
        if not all(match.is_certain(subject) for match in holders):
            return None
        return [(match.new, match.successors[subject]) for match in holders]
