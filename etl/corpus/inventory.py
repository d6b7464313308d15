"""Records the format of each file of a corpus, and which files were skipped."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from kotokura.etl.reading.decoding import UTF8
from kotokura.warehouse.errors import counted, listed

_NOTES_SHOWN = 10


@dataclass
class Reading:
    """How one file is read. The reader fills in the fields while it reads."""

    format: str = "plain text"
    column: str | None = None
    annotation: str | None = None
    encoding: str = UTF8
    notes: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        text = self.format
        if not self.encoding.startswith(UTF8):
            text += f" in {self.encoding.upper().replace('_', '-')}"
        if self.column:
            text += f", column {self.column}"
        if self.annotation:
            text += f", holding {self.annotation}"
        return text


class Inventory:
    def __init__(self) -> None:
        self._readings: Counter[str] = Counter()
        self._notes: list[str] = []
        self._skipped: defaultdict[str, list[str]] = defaultdict(list)

    def add(self, reading: Reading) -> None:
        self._readings[str(reading)] += 1
        self._notes += reading.notes

    def skip(self, reason: str, name: str) -> None:
        self._skipped[reason].append(name)

    def notes(self) -> Iterator[str]:
        readings = [
            f"{counted(count, 'file')} as {reading}"
            for reading, count in self._readings.most_common()
        ]
        yield f"Read {'; '.join(readings)}."
        for reason, names in self._skipped.items():
            yield f"{reason}: {listed(names)}."
        yield from self._notes[:_NOTES_SHOWN]
        if unshown := self._notes[_NOTES_SHOWN:]:
            yield f"More such notes, not shown: {len(unshown):,}."
