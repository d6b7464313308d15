"""What the experiments measured for single pairs, in words and as tables."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from kotokura.report.document import INDENT, Block, Gap, Heading
from kotokura.report.tables import Columns, Table
from kotokura.report.wording import bigram, points
from kotokura.warehouse import Warehouse
from kotokura.warehouse.quoting import literal

Record = dict[str, Any]

# How many bigrams of a half are shown.
_SHOWN = 5


class Arm(NamedTuple):
    """One pair in one arm, as in the view `experiment_means`."""

    arm: str
    occurrences: int
    score_sum: float
    lowest_sum: float
    highest_sum: float
    placebo_sum: float
    median_rank: float | None
    neighbour_rank: float | None
    cosine: float


class Half(NamedTuple):
    """The commonest bigrams before a word in one arm, with their counts."""

    word: str
    arm: str
    bigrams: list[tuple[str, int]]


@dataclass(frozen=True)
class Measured:
    """One experiment on one pair. `verdict` is as in the view `pair_effects`."""

    experiment: str
    hypothesis: str | None
    verdict: str
    sentence: str
    arms: list[Arm]
    halves: list[Half]

    @property
    def title(self) -> str:
        return f"Experiment: {' '.join(filter(None, [self.experiment, self.hypothesis]))}"

    def blocks(self) -> Iterator[Block]:
        ranges = [f"{points(arm.lowest_sum)} to {points(arm.highest_sum)}" for arm in self.arms]
        counted_word = "uses of the rarer word" if self.experiment == "contexts" else "uses"
        columns: Columns = [
            ("arm", [arm.arm for arm in self.arms]),
            (counted_word, [arm.occurrences for arm in self.arms]),
            ("points", [points(arm.score_sum) for arm in self.arms]),
            ("by seed", ranges),
            ("placebo", [points(arm.placebo_sum) for arm in self.arms]),
            ("median rank", [_place(arm.median_rank) for arm in self.arms]),
            ("neighbour", [_place(arm.neighbour_rank) for arm in self.arms]),
            ("cosine", [arm.cosine for arm in self.arms]),
        ]
        yield Gap()
        yield Heading(self.title)
        yield Table(columns, right=["points", "by seed", "placebo"], indent=INDENT)
        if self.halves:
            listed = [
                ", ".join(f"{text} ({count:,})" for text, count in half.bigrams)
                for half in self.halves
            ]
            yield Gap()
            yield Table(
                [
                    ("word", [half.word for half in self.halves]),
                    ("arm", [half.arm for half in self.halves]),
                    ("commonest contexts", listed),
                ],
                indent=INDENT,
            )


def _place(rank: float | None) -> int | None:
    return None if rank is None else round(rank)


def experiments_for(warehouse: Warehouse, model: str, pair_set: str) -> list[Record]:
    """The experiments that speak for a model. The seeds of one training have the same settings."""
    return warehouse.records(
        "SELECT experiments.* FROM experiments JOIN models AS used USING (model)"
        " JOIN models AS own ON own.family = used.family AND own.part IS NOT DISTINCT FROM"
        f" used.part WHERE own.model = {literal(model)} AND pair_set = {literal(pair_set)}"
        " QUALIFY row_number() OVER (PARTITION BY experiment, hypothesis"
        " ORDER BY used.model <> own.model, experiments.step_id) = 1"
        " ORDER BY experiment, experiments.step_id"
    )


def read_measured(
    warehouse: Warehouse, step_ids: list[int], pair_id: int | None = None
) -> dict[int, list[Measured]]:
    """For each pair that these experiments treated, or for just one."""
    if not step_ids:
        return {}
    of_steps = f"step_id IN ({', '.join(f'{each:d}' for each in step_ids)})"
    chosen = of_steps if pair_id is None else f"{of_steps} AND pair_id = {pair_id:d}"
    arms: dict[tuple[int, int], list[Arm]] = {}
    for row in warehouse.records(
        f"FROM experiment_means WHERE {chosen}"
        " ORDER BY try_cast(arm AS INTEGER), arm NOT IN ('alike', 'rest'), arm <> 'random'"
    ):
        arm = Arm(*(row[name] for name in Arm._fields))
        arms.setdefault((row["step_id"], row["pair_id"]), []).append(arm)
    halves = _halves(warehouse, of_steps)
    found: dict[int, list[Measured]] = {}
    for effect in warehouse.records(
        f"FROM pair_effects WHERE {chosen} AND is_decisive ORDER BY experiment, step_id, pair_id"
    ):
        step_id = effect["step_id"]
        own_arms = arms[step_id, effect["pair_id"]]
        own_halves = [
            half for side in ("word", "answer") for half in halves.get((step_id, effect[side]), [])
        ]
        by_name = {arm.arm: arm for arm in own_arms}
        parts = _comparison(effect, by_name), _certainty(effect), _placebo(effect, by_name)
        sentence = " ".join(parts)
        found.setdefault(effect["pair_id"], []).append(
            Measured(
                effect["experiment"],
                effect["hypothesis"],
                effect["verdict"],
                sentence,
                own_arms,
                own_halves,
            )
        )
    return found


def _halves(warehouse: Warehouse, of_steps: str) -> dict[tuple[int, str], list[Half]]:
    halves: dict[tuple[int, str], list[Half]] = {}
    for step_id, word, arm, rows in warehouse.rows(
        "SELECT step_id, word, arm, list((first_word, second_word, occurrences)"
        f" ORDER BY occurrences DESC, second_word, first_word)[:{_SHOWN}]"
        f" FROM experiment_contexts WHERE {of_steps} GROUP BY ALL ORDER BY arm"
    ):
        bigrams = [(bigram(first, second), count) for first, second, count in rows]
        halves.setdefault((step_id, word), []).append(Half(word, arm, bigrams))
    return halves


def _comparison(effect: Record, by_name: dict[str, Arm]) -> str:
    treated, control = by_name[effect["arm"]], by_name[effect["against"]]
    score = points(treated.score_sum)
    unit = "point" if score == "1" else "points"
    earned = f"it earns {score} {unit}, against {points(control.score_sum)}"
    if effect["experiment"] == "contexts":
        return f"From its shared contexts {earned} from a random half."
    if effect["experiment"] == "frequency":
        return (
            f"From {treated.occurrences:,} occurrences of {effect['answer']} {earned} from"
            f" {control.occurrences:,}."
        )
    return (
        f"Without the {by_name['apart'].occurrences:,} uses of {effect['hypothesis']} {earned}"
        " without as many at random."
    )


def _placebo(effect: Record, by_name: dict[str, Arm]) -> str:
    treated, control = (points(by_name[effect[side]].placebo_sum) for side in ("arm", "against"))
    return f"With random offsets it is {treated} against {control}."


def _certainty(effect: Record) -> str:
    if effect["verdict"] == "too little data":
        seeds = "One seed" if effect["seeds"] == 1 else f"{effect['seeds']} seeds"
        return f"{seeds} cannot tell whether that is chance."
    gap, low, high = (
        points(effect[name] * effect["questions"])
        for name in ("estimate", "estimate_low", "estimate_high")
    )
    difference = f"the difference is {gap} [{low}, {high}]"
    if effect["verdict"] == "inconclusive":
        return f"{effect['seeds']} seeds cannot tell that from chance: {difference}."
    return f"That holds over {effect['seeds']} seeds: {difference}."
