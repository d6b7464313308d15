"""How things are matched by name: the keys of words, and the names of models and lexicons."""
