"""The words that a study is known to ask about."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from kotokura.etl.norms.settings import NormSettings
from kotokura.etl.reading import files
from kotokura.etl.tables import roles
from kotokura.etl.tables.columns import Table
from kotokura.etl.tables.keying import first_spellings
from kotokura.etl.tables.settings import TableSettings
from kotokura.warehouse import KotokuraError, Warehouse

_LISTS: roles.Roles = {**roles.STIMULI, "target": roles.RELEVANCY["target"]}


@dataclass(frozen=True)
class Words:
    """Maps match keys to words. The `targets` help to find a pair in a question's text."""

    stimuli: dict[str, str] = field(default_factory=dict)
    targets: dict[str, str] = field(default_factory=dict)

    @cached_property
    def lengths(self) -> list[int]:
        """The lengths of the words and of their keys. These differ for Straße and strasse."""
        words = self.stimuli | self.targets
        return sorted({*map(len, words), *map(len, words.values())})


# Gives the words on demand. Most files do not need them, and fetching them can take a while.
Stimuli = Callable[[], Words]


def known(warehouse: Warehouse | None, study: str, settings: NormSettings) -> Words:
    """The stimuli in the file that `settings.stimuli` names, or else those stored for the study."""
    own = _of_study(warehouse, study) if warehouse else Words()
    if not settings.stimuli:
        return own
    listed = _listed_in(settings.stimuli)
    return Words(listed.stimuli, listed.targets or own.targets)


def _listed_in(path: Path) -> Words:
    """A list of words, or a table with a column of stimuli and perhaps one of targets."""
    table = Table(files.one_file(path), TableSettings(), _LISTS, ("stimulus",))
    if "stimulus" not in table.places:
        raise KotokuraError(
            f"{path} is no list of stimuli. {table.columns()} Write one stimulus to a line, or"
            " head their column stimulus."
        )
    rows = table.rows.select(**{role: table.cell(place) for role, place in table.places.items()})
    words = {
        role: dict(first_spellings(rows[role]).select("match_key", "word").rows())
        for role in rows.columns
    }
    return Words(words["stimulus"], words.get("target", {}))


def _of_study(warehouse: Warehouse, study: str) -> Words:
    words = warehouse.rows(
        """
        WITH stimuli AS (
            SELECT stimulus_key FROM responses WHERE study = $1
            UNION SELECT stimulus_key FROM judgments WHERE study = $1
            UNION SELECT stimulus_key FROM loaded_weights WHERE study = $1
            UNION SELECT stimulus_key FROM design_pairs WHERE study = $1
        )
        SELECT match_key, word, match_key IN (SELECT stimulus_key FROM stimuli) AS is_stimulus
        FROM study_words
        WHERE study = $1
        """,
        [study],
    )
    return Words(
        stimuli={key: word for key, word, is_stimulus in words if is_stimulus},
        targets={key: word for key, word, _ in words},
    )
