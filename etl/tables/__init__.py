"""The one reader for every table that people bring."""
