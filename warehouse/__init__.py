"""Owns the DuckDB file: opens, migrates, records steps, queries and exports."""

from kotokura.warehouse.errors import KotokuraError, KotokuraWarning
from kotokura.warehouse.steps import Outcome, Source, Step
from kotokura.warehouse.warehouse import Warehouse

__all__ = ["KotokuraError", "KotokuraWarning", "Outcome", "Source", "Step", "Warehouse"]
