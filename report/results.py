"""What a call stored, reused, dropped or wrote."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from kotokura.report import previews
from kotokura.report.document import INDENT, Block, Document, Line
from kotokura.warehouse import Outcome
from kotokura.warehouse.advice import option
from kotokura.warehouse.errors import WARNING, listed

if TYPE_CHECKING:
    from kotokura.etl.norms.preview import Preview

_MOST_LISTED = 20


@dataclass(frozen=True, repr=False)
class Result(Document):
    """What a call did. Printed, it gives the notes that its command prints.

    `steps` has an `Outcome` for each thing that was stored or reused. `notes` are about the call
    as a whole, such as which files it wrote. `previews` are filled by a dry run, one per file.
    """

    steps: Sequence[Outcome] = ()
    notes: Sequence[str] = ()
    previews: Sequence[Preview] = ()
    removed: Sequence[str] = ()
    hints: tuple[str, ...] = ()

    @property
    def dropped(self) -> list[str]:
        """The labels of all that the call removed, by name or because its input changed."""
        return [*self.removed, *(label for step in self.steps for label in step.dropped)]

    @property
    def warnings(self) -> list[str]:
        """What the user must not miss: a likely fault in the input, or a doubt about a step."""
        notes = [*(note for step in self.steps for note in step.notes), *self.notes]
        marked = [note.removeprefix(WARNING).strip() for note in notes if note.startswith(WARNING)]
        return [*marked, *self._doubts()]

    def blocks(self) -> Iterator[Block]:
        yield from previews.blocks(self.previews)
        if self.dropped:
            yield Line(f"Dropped {self._dropped_briefly()}.")
        if reused := self._reused_with(doubt=None):
            yield Line(f"Reused {reused}: already stored, from the same input.")
        yield from map(Line, self._doubts())
        yield from self._stored()
        yield from map(Line, self.notes)

    def _dropped_briefly(self) -> str:
        """Many runs of analogies are cut short. All else is named, however much it is."""
        runs = [label for label in self.dropped if label.startswith("analogies ")]
        if len(runs) <= _MOST_LISTED:
            return ", ".join(self.dropped)
        return ", ".join([*(label for label in self.dropped if label not in runs), listed(runs)])

    def _reused_with(self, doubt: str | None) -> str:
        labels = [step.label for step in self.steps if step.reused and step.doubt == doubt]
        return listed(list(dict.fromkeys(labels)), _MOST_LISTED)

    def _doubts(self) -> list[str]:
        """One sentence for all steps that were reused with the same doubt."""
        return [
            f"Reused {self._reused_with(doubt)}, but {doubt}. {option(replace=True)} computes it"
            " again, and drops results computed from it."
            for doubt in dict.fromkeys(step.doubt for step in self.steps)
            if doubt
        ]

    def _stored(self) -> Iterator[Block]:
        """If the steps are many, repeated notes are left out, and first notes, which give sizes."""
        stored = [step.label for step in self.steps if not step.reused]
        if len(stored) > _MOST_LISTED:
            yield Line(f"Stored {listed(stored)}.")
            notes = dict.fromkeys(note for step in self.steps for note in step.notes[1:])
            yield from (Line(sentence, INDENT) for sentence in notes)
            return
        for step in self.steps:
            if not step.reused:
                yield Line(" ".join([f"Stored {step.label}{took(step.seconds)}.", *step.notes[:1]]))
            for sentence in step.notes[1:]:
                yield Line(sentence, INDENT)


def took(seconds: float) -> str:
    """Such as " in 2.5 s". Less than a second is not worth saying."""
    return f" in {seconds:.1f} s" if seconds >= 1 else ""
