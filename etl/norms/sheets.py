"""Writes the materials of the two experiments: the list of stimuli, and the sheets to fill in."""

import math
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import polars as pl

from kotokura.etl.naming.keys import match_key
from kotokura.etl.norms import settings as defaults
from kotokura.etl.norms.design import choose_pairs
from kotokura.etl.norms.settings import Design, SheetSettings
from kotokura.etl.norms.sheet_files import headers_for, instructions_for, saving
from kotokura.etl.norms.studies import find_study
from kotokura.etl.reading import files
from kotokura.etl.running.progress import Progress, silent
from kotokura.etl.tables import roles
from kotokura.etl.tables.columns import Table
from kotokura.etl.tables.keying import first_spellings
from kotokura.etl.tables.settings import TableSettings
from kotokura.warehouse import KotokuraError, Outcome, Warehouse, catalogue
from kotokura.warehouse.advice import command_name, option_name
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
            f" {count:,} are needed. Lower {option_name('count')} or {option_name('above')}."
        )
    order = np.random.default_rng(settings.seed).permutation(len(familiar))
    drawn = familiar["word"][order[:count]]
    header = headers_for(settings.language)["stimulus"]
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
    """Write a sheet per subject, with a block per relation.

    Each sheet has its own random order of blocks, and each block its own order of stimuli.
    """
    table = Table(files.one_file(stimuli), table_settings, roles.STIMULI, ("stimulus",))
    words = first_spellings(table.filled("stimulus")["stimulus"])["word"]
    relations = list(dict.fromkeys(map(match_key, relations)))
    instructions = instructions_for(settings.language, "recollection", relations)
    headers = headers_for(settings.language)
    answer_headers = [f"{headers['target']}{number}" for number in range(1, answers + 1)]
    blanks = dict.fromkeys(answer_headers, pl.lit(None, pl.String))
    random = np.random.default_rng(settings.seed)
    sheets = {}
    for subject in _subjects("S", subjects):
        rows = _shuffled_blocks(subject, relations, words, random)
        sheets[subject] = rows.rename(headers, strict=False).with_columns(**blanks)
    with saving(to) as saved:
        written = saved.add(sheets, instructions, settings, progress)
    size = f"The list has {len(words):,} stimuli, from {words[0]} to {words[-1]}."
    return " ".join([written, size, *table.notes])


def _shuffled_blocks(
    subject: str, relations: Sequence[str], stimuli: pl.Series, random: np.random.Generator
) -> pl.DataFrame:
    blocks = []
    for index in random.permutation(len(relations)):
        shuffled = stimuli[random.permutation(len(stimuli))]
        block = {"subject": subject, "relation": relations[index], "stimulus": shuffled}
        blocks.append(pl.DataFrame(block))
    return pl.concat(blocks)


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
    """Store the design, and write a sheet per list and subject. No sheet shows a pair's stratum.

    After late subjects are loaded, a stored design may lack some pairs. With `append` the sheets
    hold only those pairs, and with `replace` they hold all pairs.
    """
    find_study(warehouse, study)
    relations = _relations(warehouse, study, relations)
    instructions = instructions_for(settings.language, "relevancy", relations)
    headers = headers_for(settings.language)
    generated = warehouse.column(
        "SELECT 'study ' || study FROM studies WHERE study = ? AND is_generated", [study]
    )
    if notice := catalogue.notice_for(generated):
        instructions.append(notice)
    random = np.random.default_rng(settings.seed)
    sheets, outcomes = {}, []
    design = Design(once, controls, settings.seed)
    # The design is committed before the files appear, so that a killed process cannot leave sheets
    # without their design.
    with saving(to) as saved, warehouse.transaction():
        for relation in relations:
            parts = choose_pairs(warehouse, study, relation, design, append=append, replace=replace)
            if not parts:
                continue
            outcomes += parts
            pairs = _pairs_to_judge(warehouse, parts)
            for name, rows in _judges_sheets(pairs, relation, subjects, list_size, random):
                sheets[name] = rows.rename(headers, strict=False)
        if not outcomes:
            raise KotokuraError("The design has every pair recollected twice or more already.")
        return outcomes, saved.add(sheets, instructions, settings, progress)


def _pairs_to_judge(warehouse: Warehouse, parts: Sequence[Outcome]) -> pl.DataFrame:
    return warehouse.query(
        "WITH chosen AS (FROM design_pairs WHERE list_contains(?, step_id))"
        " SELECT relation, stimulus, target, NULL::VARCHAR AS judgment"
        " FROM spelled_out('chosen') ORDER BY ALL",
        [[part.step_id for part in parts]],
    )


def _judges_sheets(
    pairs: pl.DataFrame, relation: str, judges: int, list_size: int, random: np.random.Generator
) -> Iterator[tuple[str, pl.DataFrame]]:
    """Splits the pairs at random into lists, and shuffles each list again for each judge.

    Yields each sheet with its name, such as synonymy-01/synonymy-01-J07.
    """
    list_count = max(1, math.ceil(len(pairs) / list_size))
    lists = np.array_split(random.permutation(len(pairs)), list_count)
    for number, members in enumerate(lists, 1):
        title = f"{file_name(relation)}-{number:02}"
        for judge in _subjects("J", judges):
            shuffled = pairs[random.permutation(members)]
            rows = shuffled.select(pl.lit(judge).alias("subject"), pl.all())
            yield f"{title}/{title}-{judge}", rows


def _subjects(letter: str, count: int) -> list[str]:
    """Ids such as S001 to S100. The letter stops a spreadsheet from turning them into numbers."""
    digits = len(str(count))
    return [f"{letter}{number:0{digits}}" for number in range(1, count + 1)]


def _relations(warehouse: Warehouse, study: str, named: Sequence[str]) -> list[str]:
    """The `named` relations in sorted order, or all that have recollected pairs."""
    stored = warehouse.column(
        "SELECT relation FROM recollection_counts WHERE study = ? AND targets > 0 ORDER BY 1",
        [study],
    )
    if not stored:
        raise KotokuraError(
            f"{study} has no recollected pairs. Run {command_name('load recollection')}."
        )
    if not named:
        return stored
    for relation in named:
        if match_key(relation) not in stored:
            raise KotokuraError.unknown("relation", relation, stored)
    wanted = set(map(match_key, named))
    return [each for each in stored if each in wanted]
