"""MODEL READINGS RESULT [sorted]: each word's mean vector at every layer, by minicons' CWE.

READINGS is a JSON list of word, text, start and end. The time leaves out the imports.
"""

import json
import sys
import time
from itertools import batched
from pathlib import Path

import numpy as np
import torch
from minicons.cwe import CWE

BATCH = 32

model, readings_file, result, *is_sorted = sys.argv[1:]
readings = json.loads(Path(readings_file).read_text())
CWE(model)  # The first one imports the architecture.
started = time.perf_counter()
cwe = CWE(model)
if is_sorted:
    readings.sort(key=lambda reading: len(cwe.tokenizer(reading[1]).input_ids))
vectors = {}
with torch.inference_mode():
    for batch in batched(readings, BATCH, strict=False):
        asked = [(text, (start, end)) for _, text, start, end in batch]
        layers = torch.stack(cwe.extract_representation(asked, layer="all"), dim=1)
        for (word, *_), of_word in zip(batch, layers, strict=True):
            vectors.setdefault(word, []).append(of_word)
means = torch.stack([torch.stack(each).mean(dim=0) for each in vectors.values()], dim=1)
np.savez(result, words=list(vectors), means=means.numpy(), seconds=time.perf_counter() - started)
