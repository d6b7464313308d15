"""Chooses and words the results, once for the terminal, the page and Python."""
