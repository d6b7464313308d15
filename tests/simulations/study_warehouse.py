"""Puts generated studies into a warehouse in memory, one study for each replicate.

The views `judged_pairs`, `counted_judgments` and `stimulus_scores` are replaced by tables. All
that is computed from them is the package's own SQL.
"""

import numpy as np
import polars as pl

from tests.simulations import panels, precisions
from tests.simulations.rates import empty_warehouse


def of_judgments(design, relations, replicates, seed):
    """The relations of a study have the same stimuli. Each panel is a batch."""
    random = np.random.default_rng(seed)
    judges = design.judges * design.lists
    pairs, votes = [], []
    for study in range(replicates):
        stimuli, panel = panels.traits(random, design.stimuli), panels.traits(random, judges)
        batch = 2 * study
        for number, relation in enumerate(relations):
            if number and not design.shares_judges:
                panel, batch = panels.traits(random, judges), batch + 1
            judged = panels.generate(random, design, relation, stimuli, panel)
            pairs.append(_pairs(judged, study, number))
            if not design.is_counts:
                votes.append(_votes(judged, study, number, batch))
    connection = _with_studies(replicates)
    names = [relation.name for relation in relations]
    keys = (
        f"study::VARCHAR AS study, {names}[relation + 1] AS relation,"
        " stimulus::VARCHAR AS stimulus_key, target::VARCHAR AS target_key"
    )
    _replace(
        connection,
        "judged_pairs",
        _stacked(pairs),
        f"{keys}, written = 0 AS is_control, nullif(written, 0)::BIGINT AS recollection,"
        f" recollection / {panels.WRITERS} AS recollection_share, out_of::DOUBLE AS out_of,"
        " accepted / out_of AS relevancy_share, NULL::DOUBLE AS inclusion_probability",
    )
    if votes:
        _replace(
            connection,
            "counted_judgments",
            _stacked(votes),
            f"{keys}, step_id, 'J' || judge AS subject, accepts::DOUBLE AS acceptance",
        )
        # The view `judges` reads who the subjects are from this table.
        connection.execute(
            "CREATE OR REPLACE TABLE judgments AS"
            " SELECT DISTINCT step_id, study, subject FROM counted_judgments"
        )
    return connection


def of_precisions(stimuli, retrievers, replicates, seed):
    """Each retriever is named after its kind."""
    random = np.random.default_rng(seed)
    ease = random.normal(size=(replicates, stimuli))
    study, stimulus = np.indices(ease.shape).reshape(2, -1)
    scores = [
        pl.DataFrame(
            {
                "study": study,
                "stimulus": stimulus,
                "score": precisions.generate(random, retriever, ease).ravel(),
            }
        ).with_columns(relation=pl.lit(retriever.relation), retriever=pl.lit(retriever.kind))
        for retriever in retrievers
    ]
    connection = _with_studies(replicates)
    connection.execute(
        "INSERT INTO lexicons SELECT 0, kind, kind, true"
        " FROM unnest(['dictionary', 'thesaurus']) AS kinds (kind)"
    )
    _replace(
        connection,
        "stimulus_scores",
        pl.concat(scores),
        "study::VARCHAR AS study, relation, retriever, stimulus::VARCHAR AS stimulus_key,"
        " true AS is_known, score AS eleven_point_precision",
    )
    return connection


def _pairs(judged, study, relation):
    return _columns(
        study=study,
        relation=relation,
        stimulus=judged.stimulus,
        target=np.arange(len(judged.stimulus)),
        written=judged.recollection,
        accepted=(judged.accepts & judged.is_asked).sum(axis=1),
        out_of=judged.is_asked.sum(axis=1),
    )


def _votes(judged, study, relation, batch):
    pair, _ = judged.is_asked.nonzero()
    return _columns(
        study=study,
        relation=relation,
        stimulus=judged.stimulus[pair],
        target=pair,
        step_id=batch,
        judge=judged.judge[judged.is_asked],
        accepts=judged.accepts[judged.is_asked],
    )


def _columns(**values):
    filled = np.broadcast_arrays(*values.values())
    return {name: column.astype(np.int32) for name, column in zip(values, filled, strict=True)}


def _stacked(parts):
    return pl.DataFrame({name: np.concatenate([part[name] for part in parts]) for name in parts[0]})


def _with_studies(count):
    connection = empty_warehouse()
    connection.execute("INSERT INTO studies SELECT 0, range, true FROM range(?)", [count])
    return connection


def _replace(connection, view, frame, columns):
    connection.register("generated_rows", {name: frame[name].to_numpy() for name in frame.columns})
    connection.execute(f"DROP VIEW {view}")
    connection.execute(f"CREATE TABLE {view} AS SELECT {columns} FROM generated_rows")
    connection.unregister("generated_rows")
