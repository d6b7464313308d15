"""Models and lexicons share one namespace."""

from collections.abc import Sequence

from kotokura.warehouse import KotokuraError, Warehouse
from kotokura.warehouse.steps import Input


def claim_names(warehouse: Warehouse, names: Sequence[str]) -> None:
    taken = warehouse.rows(
        "SELECT retriever, kind, family FROM retrievers"
        " WHERE list_contains($names, retriever) OR list_contains($names, family)",
        {"names": list(names)},
    )
    for retriever, kind, family in taken:
        raise KotokuraError(
            f"The {kind} {retriever} already uses that name. Choose another --name, or run"
            f" `kotokura drop {'model' if kind == 'model' else 'lexicon'} {family}`."
        )


def choose(
    warehouse: Warehouse, names: Sequence[str], *, only_models: bool = False
) -> list[tuple[str, str, Input]]:
    """Name, kind and step of those named, or of all. A family's name stands for its models."""
    what = "model" if only_models else "model or lexicon"
    stored = warehouse.rows(
        "SELECT retriever, retrievers.kind, family, steps.kind, steps.name FROM retrievers"
        " JOIN steps USING (step_id) WHERE retrievers.kind = 'model' OR NOT ?"
        " ORDER BY step_id, retriever",
        [only_models],
    )
    if not stored:
        raise KotokuraError(f"There is no {what} yet. See `kotokura train` and `kotokura load`.")
    for name in names:
        if not any(name in (row[0], row[2]) for row in stored):
            raise KotokuraError.unknown(what, name, [row[0] for row in stored])
    return [
        (name, kind, Input(*step))
        for name, kind, family, *step in stored
        if not names or name in names or family in names
    ]
