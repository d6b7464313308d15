"""The layout of a file of human data: what a row stands for, and the role of each column.

The layout is worked out first, and the rows are then read according to it.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from kotokura.etl.tables.roles import shortened_header
from kotokura.warehouse.errors import listed

# What one row of a file stands for.
Shape = Literal["pair", "answer", "question", "subject", "trial"]

_MOST_UNREAD_LISTED = 100


class Question(NamedTuple):
    """What a column or a trial asks.

    Only a judgment has a `target`. `number` orders the answers to one stimulus: it is 2 for the
    header `dog [2]`, and 0 if the answers are not numbered.
    """

    stimulus: str
    target: str | None = None
    relation: str | None = None
    number: int = 0

    def __str__(self) -> str:
        asked = self.stimulus if self.target is None else f"{self.stimulus} - {self.target}"
        return f"{asked} ({self.relation})" if self.relation else asked

    def without_number(self) -> "Question":
        return self._replace(number=0)


@dataclass(frozen=True)
class Column:
    """One column of a file. `place` is its index, from 0.

    A column with no `role` is not stored. In a form, `question` is what the column asks.
    """

    place: int
    header: str
    role: str | None = None
    question: Question | None = None

    @property
    def name(self) -> str:
        return shortened_header(self.header) or f"column {self.place + 1}"


@dataclass(frozen=True)
class Layout:
    """`format` is the program that wrote the file, such as jsPsych, or `table` if unknown.

    `time_unit` is ms or s, if the format or a header says so.
    """

    format: str
    shape: Shape
    header_line: int | None
    columns: tuple[Column, ...]
    time_unit: str | None = None

    def having(self, role: str) -> list[Column]:
        return [column for column in self.columns if column.role == role]

    def places(self, role: str) -> list[int]:
        return [column.place for column in self.having(role)]

    def place(self, role: str) -> int | None:
        return next(iter(self.places(role)), None)

    @property
    def title(self) -> str:
        kind = "a table" if self.format == "table" else self.format
        where = f"header on line {self.header_line}" if self.header_line else "no header"
        return f"Read as {kind}, with a row per {self.shape} and {where}"

    def sentences(self) -> list[str]:
        """Tells the user which column has which role. Every question is listed."""
        sentences = [f"{self.title}."]
        if roles := self._described_roles():
            sentences.append(f"Columns: {'; '.join(roles)}.")
        asked = dict.fromkeys(str(column.question) for column in self.columns if column.question)
        if asked:
            sentences.append(f"Questions ({len(asked):,}): {', '.join(asked)}.")
        unread = [column.name for column in self.columns if column.header and not column.role]
        if unread:
            sentences.append(f"Not stored: {listed(unread, _MOST_UNREAD_LISTED)}.")
        return sentences

    def _described_roles(self) -> list[str]:
        """Such as `target: R1, R2`, for the roles of the columns that are not questions."""
        roles = [column.role for column in self.columns if column.role and not column.question]
        described = []
        for role in dict.fromkeys(roles):
            names = [column.name for column in self.having(role)]
            described.append(f"{role.replace('_', ' ')}: {listed(names)}")
        return described


def columns_of(
    headers: Sequence[str], roles: Mapping[int, str], questions: Mapping[int, Question] = {}
) -> tuple[Column, ...]:
    """A column for each header. `roles` and `questions` are keyed by place."""
    return tuple(
        Column(place, header, roles.get(place), questions.get(place))
        for place, header in enumerate(headers)
    )
