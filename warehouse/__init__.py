"""Owns the DuckDB file: opens, migrates, records steps, queries and exports."""

from kotokura.warehouse.errors import KotokuraError
from kotokura.warehouse.steps import Outcome, Source, Step
from kotokura.warehouse.warehouse import Warehouse

__all__ = ["KotokuraError", "Outcome", "Source", "Step", "Warehouse"]
