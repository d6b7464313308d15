"""Which layer stands for a family that was read in context, where only one model is shown.

It is the middle one. Choosing the best would flatter the family, since the same questions would
both choose the layer and score it.
"""

from collections.abc import Collection
from dataclasses import dataclass

from kotokura.warehouse import Warehouse
from kotokura.warehouse.advice import option


@dataclass(frozen=True)
class Layers:
    """The layers of one family that have been asked, from the input layer up."""

    family: str
    models: tuple[str, ...]

    def __str__(self) -> str:
        return f"{self.models[0]} to {self.models[-1]}"

    @property
    def middle(self) -> str:
        return self.models[len(self.models) // 2]

    def note(self) -> str:
        other = self.models[-1] if self.models[-1] != self.middle else self.models[0]
        return (
            f"{self.middle} stands for {self.family}: it is the middle of its {len(self.models)}"
            f" asked layers, whatever its score. {option(model=other)} shows another."
        )


def among(warehouse: Warehouse, models: Collection[str]) -> dict[str, Layers]:
    """For each model that is one of several layers of its family among `models`, those layers."""
    found: dict[str, Layers] = {}
    for family, stored in warehouse.rows(
        "SELECT family, list(model ORDER BY layer) FROM models WHERE layer IS NOT NULL"
        " GROUP BY family"
    ):
        own = tuple(model for model in stored if model in models)
        if len(own) > 1:
            found |= dict.fromkeys(own, Layers(family, own))
    return found
