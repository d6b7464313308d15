"""PATH [QUESTIONS]: loads vectors with gensim, and perhaps evaluates them."""

import sys

from gensim.models import KeyedVectors

path, *questions = sys.argv[1:]
vectors = KeyedVectors.load_word2vec_format(path, binary=path.endswith(".bin"))
if questions:
    print(vectors.evaluate_word_analogies(questions[0], len(vectors), case_insensitive=False)[0])
