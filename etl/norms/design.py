"""Chooses the pairs of Experiment 2, and stores the choice.

Nobody can tell whether a design's sheets have been handed out, so a stored design is never drawn
again. It can only grow: when late subjects bring a pair to two recollections, that pair is added.
"""

import itertools
import json
from collections.abc import Iterator
from functools import partial

import numpy as np
import polars as pl

from kotokura.etl.norms.batch import PAIR
from kotokura.etl.norms.settings import Design
from kotokura.etl.norms.studies import store_words
from kotokura.warehouse import KotokuraError, Outcome, Step, Warehouse
from kotokura.warehouse.advice import help_for, option
from kotokura.warehouse.steps import Input

_WORDS = ("stimulus_key", "target_key")


def choose_pairs(
    warehouse: Warehouse, study: str, relation: str, design: Design, *, append: bool, replace: bool
) -> list[Outcome]:
    """The parts of the design whose pairs go on the sheets.

    A design's parts are its first draw and its later additions. With `append`, only the last
    addition is returned, if there is one. Otherwise all parts are returned, and pairs can be added
    only with `replace`, and only before anyone has judged the design's pairs.
    """
    name = f"{study}/{relation}"
    parts = _stored_parts(warehouse, name)
    if not parts:
        # People judge these very pairs, so the design must stay when a batch is dropped. That is
        # why its only input is the study.
        step = Step("design", name, (), design, (Input("study", study),))
        return [warehouse.run(step, partial(_draw, warehouse, study, relation, design))]
    if not append:
        _check_settings(warehouse, name, design)
    lacking = _lacking_pairs(warehouse, study, relation)
    if len(lacking):
        may_grow = append or (replace and not _is_judged(warehouse, study, relation))
        if not may_grow:
            raise KotokuraError(
                f"The design {name} lacks {len(lacking):,} pairs that late subjects have brought to"
                f" two recollections. Add {option(append=True)} for sheets of only those. Sheets"
                " that were handed out stay valid."
            )
        step = Step("design", _addition_name(warehouse, name), inputs=(Input("design", name),))
        parts.append(warehouse.run(step, partial(_extend, warehouse, study, lacking)))
    if append:
        additions = parts[1:]
        return additions[-1:]
    return parts


def _lacking_pairs(warehouse: Warehouse, study: str, relation: str) -> pl.DataFrame:
    """The pairs that were recollected twice or more, but are not in the design."""
    return warehouse.query(
        "SELECT study, relation, stimulus_key, target_key, 'repeated' AS stratum,"
        " 1.0 AS inclusion_probability FROM recollection_weights"
        " ANTI JOIN pair_design USING (study, relation, stimulus_key, target_key)"
        " ANTI JOIN self_pairs USING (study, stimulus_key, target_key)"
        " WHERE study = ? AND relation = ? AND weight > 1 ORDER BY ALL",
        [study, relation],
    )


def _addition_name(warehouse: Warehouse, name: str) -> str:
    """The first free name of NAME/2, NAME/3 and so on."""
    names = (f"{name}/{number}" for number in itertools.count(2))
    return next(each for each in names if not warehouse.find("design", each))


def _stored_parts(warehouse: Warehouse, name: str) -> list[Outcome]:
    """The draw, then its additions."""
    rows = warehouse.rows(
        "SELECT step_id, name FROM steps WHERE kind = 'design' AND (name = $1 OR step_id IN"
        " (SELECT step_id FROM step_inputs WHERE kind = 'design' AND name = $1)) ORDER BY step_id",
        [name],
    )
    return [Outcome(step_id, f"design {each}", reused=True) for step_id, each in rows]


def _is_judged(warehouse: Warehouse, study: str, relation: str) -> bool:
    return bool(
        warehouse.rows(
            "FROM relevancy_weights JOIN pair_design"
            " USING (study, relation, stimulus_key, target_key)"
            " WHERE study = ? AND relation = ? LIMIT 1",
            [study, relation],
        )
    )


def _check_settings(warehouse: Warehouse, name: str, design: Design) -> None:
    settings = warehouse.value(
        "SELECT settings FROM steps WHERE kind = 'design' AND name = ?", [name]
    )
    stored = Design(**json.loads(settings))
    if stored != design:
        options = option(once=stored.once, controls=stored.controls, seed=stored.seed)
        raise KotokuraError(
            f"The design {name} was drawn with {options}. It is never drawn again, since sheets"
            " that are out would lose their controls. Give those options for its sheets, or"
            f" {option(append=True)} for sheets of only the pairs that it lacks. If no sheet is"
            f" out, see {help_for('sheets relevancy')}."
        )


def _extend(warehouse: Warehouse, study: str, pairs: pl.DataFrame, step_id: int) -> Iterator[str]:
    warehouse.insert("design_pairs", step_id, pairs)
    _keep_spellings(warehouse, step_id, study)
    yield f"{len(pairs):,} more pairs recollected twice or more."


def _keep_spellings(warehouse: Warehouse, step_id: int, study: str) -> None:
    """Stores the spellings of the words on the sheets with the design.

    Other words are not copied, so that they are erased with the batch that has them.
    """
    words = warehouse.query(
        "SELECT word FROM study_words WHERE study = ? AND match_key IN"
        " (SELECT unnest([stimulus_key, target_key]) FROM design_pairs WHERE step_id = ?)",
        [study, step_id],
    )
    store_words(warehouse, step_id, study, words["word"])


def _draw(
    warehouse: Warehouse, study: str, relation: str, design: Design, step_id: int
) -> Iterator[str]:
    recalled = warehouse.query(
        "SELECT study, relation, stimulus_key, target_key, weight FROM recollection_weights"
        " ANTI JOIN self_pairs USING (study, stimulus_key, target_key)"
        " WHERE study = ? AND relation = ? AND weight > 0",
        [study, relation],
    )
    # During the draw, a group of spellings is named by the one that sorts first. So the draw does
    # not depend on which spelling the user chose as the group's word.
    first_of_word = dict(
        warehouse.rows(
            "SELECT word_key, min(match_key) FROM spelling_groups WHERE study = ? GROUP BY ALL",
            [study],
        )
    )
    word_of_first = {first: word for word, first in first_of_word.items()}
    recalled = recalled.with_columns(pl.col(_WORDS).replace(first_of_word)).sort(PAIR)
    random = np.random.default_rng(design.seed)
    repeated = recalled.filter(pl.col("weight") > 1)
    once = recalled.filter(pl.col("weight") == 1)
    sample = once[random.permutation(len(once))[: design.once]]
    controls, possible_controls = _controls(recalled, design.controls, random)
    strata = {
        "repeated": (repeated, len(repeated)),
        "once": (sample, len(once)),
        "control": (controls, possible_controls),
    }
    for stratum, (pairs, population) in strata.items():
        chosen = pairs.select("study", *PAIR).with_columns(
            pl.col(_WORDS).replace(word_of_first),
            stratum=pl.lit(stratum),
            inclusion_probability=len(pairs) / max(population, 1),
        )
        warehouse.insert("design_pairs", step_id, chosen)
    _keep_spellings(warehouse, step_id, study)
    yield (
        f"{len(repeated):,} pairs recollected twice or more, {len(sample):,} of {len(once):,}"
        f" recollected once, and {len(controls):,} controls."
    )


def _controls(
    recalled: pl.DataFrame, count: int, random: np.random.Generator
) -> tuple[pl.DataFrame, int]:
    """Draws control pairs: a stimulus with a target that was given only for other stimuli.

    Returns the pairs, and the number of possible control pairs.
    """
    stimuli = recalled["stimulus_key"].unique().sort()
    targets = recalled["target_key"].unique().sort()
    in_both = stimuli.filter(stimuli.is_in(targets.implode()))
    self_pairs = pl.DataFrame({"stimulus_key": in_both, "target_key": in_both})
    barred = pl.concat([recalled.select(_WORDS), self_pairs]).unique()
    # Each number stands for a cell in the grid of stimuli and targets. Enough cells are drawn that
    # `count` remain even if every barred pair is among them.
    cells = len(stimuli) * len(targets)
    drawn = random.choice(cells, min(cells, count + len(barred)), replace=False)
    pairs = pl.DataFrame([stimuli[drawn // len(targets)], targets[drawn % len(targets)]])
    chosen = pairs.join(barred, on=_WORDS, how="anti", maintain_order="left").head(count)
    study_and_relation = recalled.select("study", "relation").head(1)
    return study_and_relation.join(chosen, how="cross"), cells - len(barred)
