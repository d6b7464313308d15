"""Models and lexicons share one namespace."""

from collections.abc import Sequence

from kotokura.warehouse import KotokuraError, Warehouse, advice
from kotokura.warehouse.steps import Input


def claim_names(warehouse: Warehouse, names: Sequence[str]) -> None:
    """Refuses a name that a model, a family of models or a lexicon already has."""
    taken = warehouse.rows(
        "SELECT retriever, kind, family FROM retrievers"
        " WHERE list_contains($names, retriever) OR list_contains($names, family)",
        {"names": list(names)},
    )
    if taken:
        retriever, kind, family = taken[0]
        drop = advice.command("drop", "model" if kind == "model" else "lexicon", family)
        raise KotokuraError(
            f"The {kind} {retriever} already uses that name. Choose another"
            f" {advice.option_name('name')}, or run {drop}."
        )


def choose(
    warehouse: Warehouse, names: Sequence[str], *, only_models: bool = False
) -> list[tuple[str, str, Input]]:
    """The name, kind and step of each retriever in `names`, or of all if `names` is empty.

    The name of a family chooses all its models: `word2vec` also matches `word2vec-seed2`.
    """
    what = "model" if only_models else "model or lexicon"
    stored = warehouse.rows(
        "SELECT retriever, retrievers.kind, family, steps.kind, steps.name FROM retrievers"
        " JOIN steps USING (step_id) WHERE retrievers.kind = 'model' OR NOT ?"
        " ORDER BY step_id, retriever",
        [only_models],
    )
    if not stored:
        load = advice.command_name("load vectors")
        raise KotokuraError(
            f"There is no {what} yet. See {advice.command_name('train')} and {load}."
        )
    retrievers = [name for name, *_ in stored]
    families = [family for _, _, family, *_ in stored]
    for name in names:
        if name not in retrievers and name not in families:
            raise KotokuraError.unknown(what, name, retrievers)
    return [
        (name, kind, Input(*step))
        for name, kind, family, *step in stored
        if not names or name in names or family in names
    ]
