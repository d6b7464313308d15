"""The materials of the two experiments."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import polars as pl

from kotokura.etl.naming.keys import match_key
from kotokura.etl.norms import settings as defaults
from kotokura.etl.norms.design import choose_pairs
from kotokura.etl.norms.settings import Design, SheetSettings
from kotokura.etl.norms.sheet_files import saving, wording
from kotokura.etl.norms.studies import find_study
from kotokura.etl.reading import files
from kotokura.etl.running.progress import Progress, silent
from kotokura.etl.tables import roles
from kotokura.etl.tables.columns import Table
from kotokura.etl.tables.keying import first_spellings
from kotokura.etl.tables.settings import TableSettings
from kotokura.warehouse import KotokuraError, Outcome, Warehouse, catalogue
from kotokura.warehouse.export import file_name


def write_stimuli(
    words: Path,
    to: Path,
    settings: SheetSettings = SheetSettings(),
    table_settings: TableSettings = TableSettings(),
    *,
    count: int = defaults.STIMULI,
    above: float = defaults.FAMILIARITY,
) -> str:
    """Draw stimuli from the words whose familiarity is above a threshold."""
    table = Table(files.one_file(words), table_settings, roles.FAMILIARITY, ("word", "familiarity"))
    table.require("word", "familiarity")
    rows = table.numbers(table.filled("word"), "familiarity", signed=True)
    table.note_lines(rows.filter(pl.col("familiarity").is_null())["line"], "Words with no rating")
    familiar = first_spellings(rows.filter(pl.col("familiarity") > above)["word"]).sort("match_key")
    if len(familiar) < count:
        raise KotokuraError(
            f"{words} has {len(familiar):,} words with a familiarity above {above:g}, and"
            f" {count:,} are needed. Lower --count or --above."
        )
    drawn = familiar["word"][
        np.random.default_rng(settings.seed).permutation(len(familiar))[:count]
    ]
    header = wording(settings.language, "stimuli", ())[1]["stimulus"]
    with saving(to) as saved:
        written = saved.add({"stimuli": drawn.to_frame(header)}, (), settings)
    return " ".join([written, *table.notes])


def write_recollection_sheets(
    stimuli: Path,
    to: Path,
    settings: SheetSettings = SheetSettings(),
    table_settings: TableSettings = TableSettings(),
    *,
    relations: Sequence[str] = defaults.RELATIONS,
    subjects: int = defaults.WRITERS,
    answers: int = defaults.ANSWER_COLUMNS,
    progress: Progress = silent,
) -> str:
    """A sheet per subject, with a block per relation. Blocks and stimuli are in its own order."""
    table = Table(files.one_file(stimuli), table_settings, roles.STIMULI, ("stimulus",))
    words = first_spellings(table.filled("stimulus")["stimulus"])["word"]
    relations = list(dict.fromkeys(map(match_key, relations)))
    instructions, headers = wording(settings.language, "recollection", relations)
    blanks = {f"{headers['target']}{n}": pl.lit(None, pl.String) for n in range(1, answers + 1)}
    random = np.random.default_rng(settings.seed)
    sheets = {}
    for subject in _subjects("S", subjects):
        blocks = [
            pl.DataFrame(
                {
                    "subject": subject,
                    "relation": relations[at],
                    "stimulus": words[random.permutation(len(words))],
                }
            )
            for at in random.permutation(len(relations))
        ]
        sheets[subject] = pl.concat(blocks).rename(headers, strict=False).with_columns(**blanks)
    with saving(to) as saved:
        written = saved.add(sheets, instructions, settings, progress)
    size = f"The list has {len(words):,} stimuli, from {words[0]} to {words[-1]}."
    return " ".join([written, size, *table.notes])


def write_relevancy_sheets(
    warehouse: Warehouse,
    study: str,
    to: Path,
    settings: SheetSettings = SheetSettings(),
    *,
    relations: Sequence[str] = (),
    once: int = defaults.ONCE,
    controls: int = defaults.CONTROLS,
    subjects: int = defaults.JUDGES,
    list_size: int = defaults.LIST_SIZE,
    append: bool = False,
    replace: bool = False,
    progress: Progress = silent,
) -> tuple[list[Outcome], str]:
    """Store the design, and write a sheet per list and subject that shows nothing of it.

    Late subjects can make a stored design lack pairs. With `append` the sheets hold only those,
    and with `replace` all.
    """
    find_study(warehouse, study)
    relations = _relations(warehouse, study, relations)
    instructions, headers = wording(settings.language, "relevancy", relations)
    generated = warehouse.column(
        "SELECT 'study ' || study FROM studies WHERE study = ? AND is_generated", [study]
    )
    instructions += filter(None, [catalogue.notice_for(generated)])
    random = np.random.default_rng(settings.seed)
    sheets, outcomes = {}, []
    design = Design(once, controls, settings.seed)
    # The design is committed first, so that no kill can leave sheets without it.
    with saving(to) as saved, warehouse.transaction():
        for relation in relations:
            parts = choose_pairs(warehouse, study, relation, design, append=append, replace=replace)
            if not parts:
                continue
            outcomes += parts
            pairs = warehouse.query(
                "WITH chosen AS (FROM design_pairs WHERE list_contains(?, step_id))"
                " SELECT relation, stimulus, target, NULL::VARCHAR AS judgment"
                " FROM spelled_out('chosen') ORDER BY ALL",
                [[part.step_id for part in parts]],
            )
            lists = np.array_split(random.permutation(len(pairs)), -(-len(pairs) // list_size) or 1)
            for number, members in enumerate(lists, 1):
                for subject in _subjects("J", subjects):
                    rows = pairs[random.permutation(members)].select(
                        pl.lit(subject).alias("subject"), pl.all()
                    )
                    title = f"{file_name(relation)}-{number:02}"
                    sheets[f"{title}/{title}-{subject}"] = rows.rename(headers, strict=False)
        if not outcomes:
            raise KotokuraError("The design has every pair recollected twice or more already.")
        return outcomes, saved.add(sheets, instructions, settings, progress)


def _subjects(letter: str, count: int) -> list[str]:
    """With a letter, so that no spreadsheet turns them into numbers."""
    return [f"{letter}{number:0{len(str(count))}}" for number in range(1, count + 1)]


def _relations(warehouse: Warehouse, study: str, named: Sequence[str]) -> list[str]:
    stored = warehouse.column(
        "SELECT relation FROM recollection_counts WHERE study = ? AND targets > 0 ORDER BY 1",
        [study],
    )
    if not stored:
        raise KotokuraError(f"{study} has no recollected pairs. Run `kotokura load recollection`.")
    for relation in named:
        if match_key(relation) not in stored:
            raise KotokuraError.unknown("relation", relation, stored)
    return [each for each in stored if not named or each in map(match_key, named)]
