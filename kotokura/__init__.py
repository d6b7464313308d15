"""A DuckDB warehouse that shows where word vectors fail and why."""
