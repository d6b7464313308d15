"""RECOLLECTION VECTORS: ranks with `most_similar`, and scores with pytrec_eval."""

import sys

import pytrec_eval
from gensim.models import KeyedVectors

from benchmarks.plain.norms import read

rows, vectors = read(sys.argv[1]), KeyedVectors.load_word2vec_format(sys.argv[2], binary=True)
gold = {
    stimulus: dict.fromkeys(targets, 1)
    for stimulus, targets in rows[rows.weight > 1].groupby("stimulus").target
}
run = {word: dict(vectors.most_similar(word, topn=1000)) for word in gold if word in vectors}
measures = {"11pt_avg", "map", "recip_rank", "P_10"}
scores = pytrec_eval.RelevanceEvaluator(gold, measures).evaluate(run)
print({name: sum(each[name] for each in scores.values()) / len(gold) for name in measures})
