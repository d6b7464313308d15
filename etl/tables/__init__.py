"""Reads tables in every supported format: delimited text, Markdown, JSON, Parquet and workbooks."""
