"""Chooses the pair sets to ask and the words that compete, and refuses a useless choice."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from kotokura.etl.analogy.shared_words import Among, WordSet, shared_words, words_lacking
from kotokura.etl.naming import retrievers
from kotokura.warehouse import KotokuraError, Warehouse, advice
from kotokura.warehouse.catalogue import pair_set_named
from kotokura.warehouse.errors import WARNING, counted, listed

# A note becomes a warning if a set loses more than this share of its pairs.
_TOLERABLE_LOSS = 0.1


def choose_sets(warehouse: Warehouse, names: Sequence[str]) -> list[str]:
    """With no names, all that have enough pairs."""
    stored = warehouse.rows(
        "SELECT pair_set, pair_sets.step_id, count(pair_id) FROM pair_sets"
        " LEFT JOIN word_pairs USING (pair_set) GROUP BY ALL ORDER BY pair_sets.step_id"
    )
    sizes = {pair_set: size for pair_set, _, size in stored}
    names = [pair_set_named(name, list(sizes)) for name in names]
    for name in names:
        if sizes[name] < 2:
            raise KotokuraError(f"An analogy needs two pairs, and {name} has {sizes[name]}.")
    chosen = [name for name, size in sizes.items() if size >= 2]
    if names:
        chosen = [name for name in chosen if name in names]
    if not chosen:
        raise KotokuraError(
            f"There are no pairs to ask. See {advice.command_name('load corpus')} and"
            f" {advice.command_name('load pairs')}."
        )
    return chosen


def choose_candidates(
    warehouse: Warehouse, name: str, models: Sequence[str], pair_sets: Sequence[str]
) -> tuple[WordSet, list[str]]:
    """The words of the model or family `name` that every asked model has, and notes on them."""
    source = list(Among(name).models(warehouse))
    asked = [model for model, *_ in retrievers.choose(warehouse, models, only_models=True)]
    lacking = words_lacking(warehouse, Among(name), asked)
    limiting = _by_family(warehouse, list(lacking))
    words = shared_words(warehouse, Among(name, tuple(limiting)))
    gaps = [
        f"{each} lacks {max(lacking[model] for model in members):,}"
        for each, members in limiting.items()
    ]
    why = f" Of the words of {name}, {listed(gaps)}." if gaps else ""

    pairs = _Pairs(warehouse, choose_sets(warehouse, pair_sets), asked)
    losses = pairs.losses([*source, *asked])
    if not words.size or _are_ruinous(losses):
        left = f"only {listed(list(map(str, losses)))}" if words.size else "no word"
        raise KotokuraError(
            f"The words of {name} that every asked model has include {left}.{why}"
            f" {_way_out(warehouse, pairs, name, source)}"
        )
    size = f"{counted(words.size, 'candidate')}: the words of {name} that every asked model has."
    return words, [size + why, *_loss_notes(losses)]


class _Loss(NamedTuple):
    """Of the pairs of a set that some asked model has, how many are among the candidates."""

    pair_set: str
    kept: int
    known: int

    def __str__(self) -> str:
        return f"{self.kept:,} of {counted(self.known, 'pair')} of {self.pair_set}"


@dataclass(frozen=True)
class _Pairs:
    warehouse: Warehouse
    pair_sets: list[str]
    asked: list[str]

    def losses(self, models: Sequence[str]) -> list[_Loss]:
        """If only the words compete that all of these models have."""
        rows = self.warehouse.rows(
            """
            WITH holders AS (
                SELECT word, list(model) AS models FROM vectors
                SEMI JOIN (SELECT word FROM word_pairs UNION SELECT answer FROM accepted_answers)
                USING (word)
                GROUP BY word
            ), held AS (
                SELECT pair_set, pair_id, list_intersect(own.models, other.models) AS models
                FROM word_pairs JOIN accepted_answers AS accepted USING (pair_id)
                JOIN holders AS own ON own.word = word_pairs.word
                JOIN holders AS other ON other.word = accepted.answer
                WHERE list_contains($sets, pair_set)
            )
            SELECT pair_set, count(DISTINCT pair_id) FILTER (list_has_all(models, $all)),
                count(DISTINCT pair_id)
            FROM held WHERE list_has_any(models, $asked) GROUP BY pair_set ORDER BY min(pair_id)
            """,
            {"sets": self.pair_sets, "asked": self.asked, "all": list(models)},
        )
        return [_Loss(*row) for row in rows]


def _are_ruinous(losses: list[_Loss]) -> bool:
    """Whether every set loses most of its pairs."""
    return bool(losses) and all(2 * each.kept < each.known for each in losses)


def _loss_notes(losses: list[_Loss]) -> Iterator[str]:
    if lossy := [each for each in losses if each.kept < each.known]:
        note = (
            f"The candidates include only {listed(list(map(str, lossy)))}. A question with one of"
            " the other pairs earns 0 in every model: see coverage."
        )
        is_serious = any(each.kept < (1 - _TOLERABLE_LOSS) * each.known for each in lossy)
        yield f"{WARNING} {note}" if is_serious else note


def _way_out(warehouse: Warehouse, pairs: _Pairs, name: str, source: list[str]) -> str:
    """Names the asked models that can be ranked among these words, if there are any."""
    kept: list[str] = []
    for members in _by_family(warehouse, pairs.asked).values():
        losses = pairs.losses([*source, *kept, *members])
        if losses and not _are_ruinous(losses):
            kept += members
    if kept:
        others = advice.option(model=list(_by_family(warehouse, kept)))
        return f"Ask only the models that have the pairs, with {others}."
    return (
        f"No asked model shares the pairs with {name}. Give {advice.option_name('candidates')}"
        " another model, or leave it out."
    )


def _by_family(warehouse: Warehouse, models: list[str]) -> dict[str, list[str]]:
    """Groups the models under few names: a family's name, if all of its models are among them."""
    groups = {}
    for family, members in warehouse.rows(
        "SELECT family, list(model ORDER BY layer, model) FROM models"
        " GROUP BY family ORDER BY min(step_id)"
    ):
        if set(members) <= set(models):
            groups[family] = members
        else:
            groups |= {model: [model] for model in members if model in models}
    return groups
