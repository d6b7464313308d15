"""Chooses the pairs of Experiment 2, and stores the choice."""

import hashlib
import itertools
from collections.abc import Iterator
from functools import partial

import numpy as np
import polars as pl

from kotokura.etl.norms.batch import PAIR
from kotokura.etl.norms.settings import Design
from kotokura.etl.norms.studies import store_words
from kotokura.warehouse import KotokuraError, Outcome, Source, Step, Warehouse


def store_design(
    warehouse: Warehouse, study: str, study_id: int, relation: str, design: Design, replace: bool
) -> Outcome:
    """It needs only the study, and so outlives later batches: people judged these very pairs."""
    recalled = warehouse.query(
        "SELECT study, relation, stimulus_key, target_key, weight FROM recollection_weights"
        " WHERE study = ? AND relation = ? AND weight > 0 ORDER BY ALL",
        [study, relation],
    )
    source = Source(
        "the recollection weights", hashlib.sha256(recalled.write_csv().encode()).hexdigest()
    )
    name = f"{study}/{relation}"
    stored = warehouse.value(
        "SELECT fingerprint FROM steps WHERE kind = 'design' AND name = ?", [name]
    )
    step = Step("design", name, (source,), design, (study_id,))
    if stored not in (None, step.fingerprint) and warehouse.rows(
        "FROM relevancy_weights JOIN design_pairs USING (study, relation, stimulus_key, target_key)"
        " WHERE study = ? AND relation = ? LIMIT 1",
        [study, relation],
    ):
        raise KotokuraError(
            f"People have judged the design {name}, and another draw would lose its controls. Add"
            f" --append for sheets of only the pairs that it lacks, or run"
            f" `kotokura drop design {name}`."
        )
    return warehouse.run(step, partial(_choose, warehouse, recalled, design), replace=replace)


def extend_design(warehouse: Warehouse, study: str, relation: str) -> Outcome | None:
    """Add the pairs that later subjects have brought to two recollections."""
    name = f"{study}/{relation}"
    if (first := warehouse.find("design", name)) is None:
        raise KotokuraError(f"There is no design {name} to append to. Leave out --append.")
    pairs = warehouse.query(
        "SELECT study, relation, stimulus_key, target_key, 'repeated' AS stratum,"
        " 1.0 AS inclusion_probability FROM recollection_weights"
        " ANTI JOIN pair_design USING (study, relation, stimulus_key, target_key)"
        " WHERE study = ? AND relation = ? AND weight > 1 ORDER BY ALL",
        [study, relation],
    )

    def work(step_id: int) -> Iterator[str]:
        warehouse.insert("design_pairs", step_id, pairs)
        _keep_spellings(warehouse, step_id, study)
        yield f"{len(pairs):,} more pairs recollected twice or more."

    number = next(n for n in itertools.count(2) if not warehouse.find("design", f"{name}/{n}"))
    return (
        warehouse.run(Step("design", f"{name}/{number}", needs=(first,)), work)
        if len(pairs)
        else None
    )


def _keep_spellings(warehouse: Warehouse, step_id: int, study: str) -> None:
    words = warehouse.query("SELECT word FROM study_words WHERE study = ?", [study])
    store_words(warehouse, step_id, study, words["word"])


def _choose(
    warehouse: Warehouse, recalled: pl.DataFrame, design: Design, step_id: int
) -> Iterator[str]:
    random = np.random.default_rng(design.seed)
    repeated, once = (
        recalled.filter(test) for test in (pl.col("weight") > 1, pl.col("weight") == 1)
    )
    sample = once[random.permutation(len(once))[: design.once]]
    controls, possible = _controls(recalled, design.controls, random)
    strata = {
        "repeated": (repeated, len(repeated)),
        "once": (sample, len(once)),
        "control": (controls, possible),
    }
    for stratum, (pairs, among) in strata.items():
        chosen = pairs.select("study", *PAIR).with_columns(
            stratum=pl.lit(stratum), inclusion_probability=len(pairs) / max(among, 1)
        )
        warehouse.insert("design_pairs", step_id, chosen)
    _keep_spellings(warehouse, step_id, recalled[0, "study"])
    yield (
        f"{len(repeated):,} pairs recollected twice or more, {len(sample):,} of {len(once):,}"
        f" recollected once, and {len(controls):,} controls."
    )


def _controls(
    recalled: pl.DataFrame, count: int, random: np.random.Generator
) -> tuple[pl.DataFrame, int]:
    """Stimuli with answers that nobody gave for them; and how many such pairs there are."""
    stimuli, answers = (recalled[each].unique().sort() for each in PAIR[1:])
    itself = stimuli.filter(stimuli.is_in(answers.implode()))
    barred = pl.concat(
        [recalled.select(PAIR[1:]), pl.DataFrame(dict.fromkeys(PAIR[1:], itself))]
    ).unique()
    cells = len(stimuli) * len(answers)
    drawn = random.choice(cells, min(cells, count + len(barred)), replace=False)
    pairs = pl.DataFrame([stimuli[drawn // len(answers)], answers[drawn % len(answers)]])
    chosen = pairs.join(barred, PAIR[1:], "anti", maintain_order="left").head(count)
    return recalled.select("study", "relation").head(1).join(chosen, how="cross"), cells - len(
        barred
    )
