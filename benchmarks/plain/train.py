"""NAME cbow|skipgram EPOCHS: gensim at its fastest, from a file and on all cores."""

import os
import sys

os.environ["OPENBLAS_NUM_THREADS"] = "1"

from gensim.models import Word2Vec

name, architecture, epochs = sys.argv[1:]
model = Word2Vec(
    corpus_file=f"{name}.txt",
    vector_size=200,
    window=8,
    negative=25,
    sg=int(architecture == "skipgram"),
    epochs=int(epochs),
    workers=os.cpu_count(),
)
model.wv.save(f"{name}.kv")
