"""NAME FILE...: tokenizes JSON Lines, counts bigram contexts and finds the negation pairs."""

import gzip
import json
import sys
from collections import Counter
from pathlib import Path

from benchmarks.plain.words import analysed, sentences

name, *paths = sys.argv[1:]
contexts, bare, negated = Counter(), Counter(), Counter()
with Path(f"{name}.txt").open("w", encoding="utf-8") as out:
    for path in paths:
        with (gzip.open if path.endswith(".gz") else open)(path, "rt", encoding="utf-8") as lines:
            for line in lines:
                for sentence in sentences(json.loads(line)["text"]):
                    found = analysed(sentence)
                    words = [each[0] for each in found]
                    contexts.update(zip(words, [None, None, *words], [None, *words], strict=False))
                    out.write(" ".join(words) + "\n")
                    for word, features, auxiliaries in found:
                        if features[0] == "動詞" and len(features) > 10:
                            if word == features[10]:
                                bare[word] += 1
                            elif auxiliaries == ["ない"]:
                                negated[features[10], word] += 1

negations = {verb: word for (verb, word), count in reversed(negated.most_common()) if count >= 5}
negations["ある"] = "ない"
pairs = [(verb, negations[verb]) for verb, _ in bare.most_common() if verb in negations]
Path(f"{name}.json").write_text(json.dumps(pairs[:100]))
