"""Experiments on the corpus: relabel occurrences, train again, and ask the questions."""
