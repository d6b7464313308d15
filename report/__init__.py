"""Chooses and words the results. The terminal, the page and notebooks all show these objects."""
