"""Why one pair succeeds or fails: the evidence, and how it is laid out."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from kotokura.report.document import INDENT, Block, Document, Gap, Heading, Line, Paragraph
from kotokura.report.measured import Measured
from kotokura.report.tables import Columns, Table


class WrongAnswer(NamedTuple):
    """A word that comes first, in place of the answer, in this many `questions`."""

    word: str
    questions: int


class Frequency(NamedTuple):
    """How often a word occurs in the corpus. `rank` is among those of its pair set, if any."""

    word: str
    occurrences: int
    rank: int | None


class Neighbour(NamedTuple):
    word: str
    cosine: float


class Context(NamedTuple):
    """A bigram that comes before the word, the answer or both: `side` is word, answer or shared."""

    side: str
    bigram: str
    word_occurrences: int
    word_share: float
    answer_occurrences: int
    answer_share: float


class Example(NamedTuple):
    """One place in the corpus where the word stands."""

    before: str
    word: str
    after: str


@dataclass(repr=False)
class Explanation(Document):
    """Printed, it is what `kotokura explain` prints.

    `outcome`, `flags` and `diagnosis` are as in the view `diagnoses`, and `experiments` has what
    each experiment measured for the pair. `sentences` put all that into words. They are empty if
    no model has been asked the pair. Without a corpus there are no `frequencies`, `contexts`,
    `intersection` or `examples`. Words that make no pair have `neighbours`, and no `pair_set`.
    """

    pair_id: int | None
    pair_set: str | None
    word: str
    answer: str | None
    model: str | None = None
    method: str | None = None
    diagnosis: str | None = None
    outcome: str | None = None
    flags: dict[str, bool | None] = field(default_factory=dict)
    score_sum: float | None = None
    experiments: list[Measured] = field(default_factory=list)
    neighbours: list[Neighbour] = field(default_factory=list)
    sentences: list[str] = field(default_factory=list)
    wrong_answers: list[WrongAnswer] = field(default_factory=list)
    frequencies: list[Frequency] = field(default_factory=list)
    contexts: list[Context] = field(default_factory=list)
    intersection: float | None = None
    examples: list[Example] = field(default_factory=list)
    notice: str | None = None
    hints: tuple[str, ...] = ()

    @property
    def words(self) -> list[str]:
        return [self.word] if self.answer in (None, self.word) else [self.word, str(self.answer)]

    def context_groups(self) -> Iterator[tuple[str, list[Context]]]:
        """The contexts of each side, under its title."""
        titles = {
            "shared": "Shared contexts",
            "word": f"Contexts of {self.word} alone",
            "answer": f"Contexts of {self.answer} alone",
        }
        if self.answer is None:
            titles = {"word": "Commonest contexts"}
        for side, title in titles.items():
            yield title, [each for each in self.contexts if each.side == side]

    def blocks(self) -> Iterator[Block]:
        if self.pair_set:
            yield Heading(f"{self.word} → {self.answer} ({self.pair_set})")
        else:
            yield Heading(" and ".join(self.words))
        if self.notice:
            yield Paragraph(self.notice)
        if self.model:
            yield Line(f"Model {self.model}" + (f", by {self.method}." if self.method else "."))
            yield Gap()
        yield from map(Paragraph, self.sentences)
        for experiment in self.experiments:
            yield from experiment.blocks()
        yield from _titled(
            "Wrong answers that come first", ("answer", "questions"), self.wrong_answers
        )
        yield from _titled(f"Nearest to {self.word}", ("word", "cosine"), self.neighbours)
        if self.contexts:
            yield from self._corpus_blocks()

    def _corpus_blocks(self) -> Iterator[Block]:
        headers = ("word", "occurrences", "rank in set")
        yield from _titled("Frequency", headers if self.pair_set else headers[:2], self.frequencies)
        if self.intersection is not None:
            yield Gap()
            yield Line(f"Histogram intersection of all contexts: {self.intersection:.3f}.")
        for title, contexts in self.context_groups():
            yield Gap()
            if contexts:
                yield Heading(title)
                yield self._context_table(contexts)
            else:
                yield Heading(f"{title}: none")
        for word in self.words:
            own = [each for each in self.examples if each.word == word]
            yield from _titled("In the text", ("before", "word", "after"), own)

    def _context_table(self, contexts: list[Context]) -> Table:
        side = contexts[0].side
        columns: Columns = [("bigram", [each.bigram for each in contexts])]
        if side != "answer":
            counts = [_with_share(each.word_occurrences, each.word_share) for each in contexts]
            columns.append((self.word, counts))
        if side != "word":
            counts = [_with_share(each.answer_occurrences, each.answer_share) for each in contexts]
            columns.append((self.words[-1], counts))
        return Table(columns, right=self.words, indent=INDENT)


def _with_share(occurrences: int, share: float) -> str:
    return f"{occurrences:,} ({share:.1%})"


def _titled(
    title: str, headers: tuple[str, ...], rows: Sequence[tuple[object, ...]]
) -> Iterator[Block]:
    """A table under its title, or nothing if it has no rows."""
    if rows:
        columns = [(header, [row[at] for row in rows]) for at, header in enumerate(headers)]
        yield Gap()
        yield Heading(title)
        yield Table(columns, right=["before"], indent=INDENT)
