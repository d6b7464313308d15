"""Which model, pair set and pairs an experiment is about."""

import json
from collections.abc import Mapping
from dataclasses import dataclass

from kotokura.etl.analogy.settings import NEGATION
from kotokura.etl.experiments.designs import Design, Pair
from kotokura.etl.naming import retrievers
from kotokura.etl.vectors.settings import TrainingSettings
from kotokura.warehouse import KotokuraError, Warehouse, advice
from kotokura.warehouse.advice import SOURCE
from kotokura.warehouse.catalogue import pair_set_named
from kotokura.warehouse.errors import counted


@dataclass(frozen=True)
class TrainedModel:
    name: str
    family: str
    seed: int
    part: str | None
    settings: TrainingSettings


@dataclass(frozen=True)
class Selection:
    """`cut` has the words to cut up, for each pair that is treated."""

    cut: dict[Pair, tuple[str, ...]]
    notes: list[str]


def trained_model(warehouse: Warehouse, name: str | None) -> TrainedModel:
    """The model, the first of that family, or by default the first that was trained here."""
    if name is not None:
        retrievers.choose(warehouse, [name], only_models=True)  # Refuses an unknown name.
    found = warehouse.rows(
        "SELECT model, family, models.seed, part, settings FROM models JOIN steps USING (step_id)"
        " WHERE is_trained_on_corpus(models.seed) AND coalesce(? IN (model, family), TRUE)"
        " ORDER BY step_id, models.seed, part DESC",
        [name],
    )
    if not found:
        which = "No model was trained here" if name is None else f"{name} was not trained here"
        remedy = advice.command("train")
        if warehouse.find("corpus", "corpus") is None:
            remedy = advice.command("build", SOURCE)
        raise KotokuraError(
            f"{which}, and an experiment trains again with a model's own settings. Run {remedy}."
        )
    model, family, seed, part, settings = found[0]
    return TrainedModel(model, family, seed, part, TrainingSettings(**json.loads(settings)))


def pair_set(warehouse: Warehouse, name: str | None) -> str:
    """By default negation, or else the only set."""
    known = warehouse.column("SELECT pair_set FROM pair_sets ORDER BY step_id")
    if name is None and len(known) == 1:
        return str(known[0])
    return pair_set_named(NEGATION if name is None else name, known)


def pair_set_with(warehouse: Warehouse, word: str, name: str | None) -> str:
    """By default negation, or else the first set that has the word."""
    having = warehouse.column(
        "SELECT pair_set FROM word_pairs WHERE ? IN (word, answer)"
        " GROUP BY pair_set ORDER BY pair_set <> ?, min(pair_id)",
        [word, NEGATION],
    )
    if not having:
        raise KotokuraError(
            f"No pair has the word {word} as its word or its first answer, so no question can test"
            f" it. Add a set that has it with {advice.command_name('load pairs')}."
        )
    chosen: str = having[0] if name is None else pair_set(warehouse, name)
    if chosen not in having:
        raise KotokuraError(
            f"No pair of {chosen} has the word {word}. Choose {advice.option(pair_set=having[0])}."
        )
    return chosen


def select_pairs(
    warehouse: Warehouse, design: Design, pair_set: str, counts: Mapping[str, int]
) -> Selection:
    """Of the pairs that some question asks for, those that suit the design."""
    rows = warehouse.rows(
        "SELECT pair_id, word, answer FROM word_pairs WHERE pair_set = ?"
        " AND pair_id IN (SELECT asked_pair_id FROM analogy_questions) ORDER BY pair_id",
        [pair_set],
    )
    cut: dict[Pair, tuple[str, ...]] = {}
    taken: set[str] = set()
    sharing: list[Pair] = []
    for pair in map(Pair._make, rows):
        is_trained = pair.word != pair.answer and pair.word in counts and pair.answer in counts
        words = design.words_to_cut(pair, counts) if is_trained else ()
        if not words:
            continue
        if not design.shares_words and (pair.word in taken or pair.answer in taken):
            sharing.append(pair)
            continue
        cut[pair] = words
        taken |= {pair.word, pair.answer}
    if not cut:
        raise KotokuraError(f"The experiment needs a pair {design.needs}, and {pair_set} has none.")
    notes = [f"{len(cut):,} of {counted(len(rows), 'pair')} treated."]
    if sharing:
        notes.append(
            f"Left out {counted(len(sharing), 'pair')} with a word of an earlier pair, such as"
            f" {sharing[0].word} → {sharing[0].answer}: a training can cut up a word only once."
        )
    return Selection(cut, notes)
