"""NAME FILE...: tokenizes WikiExtractor's English, counts bigram contexts, and finds negations.

Each core takes a file at a time.
"""

import json
import lzma
import re
import sys
from collections import Counter
from multiprocessing import Pool
from pathlib import Path

SENTENCE_END = re.compile(r"(?<=[.!?])\s+(?=[A-Z])")
WORD = re.compile(
    r"(?:(?<=do )|(?<=does )|(?<=did )|(?<=can )|(?<=ould )|(?<=will )|(?<=may )|(?<=must ))"
    r"not \w+(?<!ly)\b|\w+(?:[-']\w+)*|\S"
)


def count(job: tuple[str, str]) -> tuple[Counter, Counter]:
    path, output = job
    contexts, counts = Counter(), Counter()
    with lzma.open(path, "rt", encoding="utf-8") as lines, Path(output).open("w") as out:
        for line in lines:
            if line.startswith(("<doc", "</doc")):
                continue
            for sentence in SENTENCE_END.split(line):
                if words := WORD.findall(sentence.lower().replace("n't", " not")):
                    contexts.update(zip(words, [None, None, *words], [None, *words], strict=False))
                    counts.update(words)
                    out.write("\t".join(words) + "\n")
    return contexts, counts


if __name__ == "__main__":
    name, *paths = sys.argv[1:]
    jobs = [(path, f"{name}-{number}.txt") for number, path in enumerate(paths)]
    contexts, counts = Counter(), Counter()
    with Pool() as pool:
        for more_contexts, more_counts in pool.imap(count, jobs):
            contexts.update(more_contexts)
            counts.update(more_counts)
    negations = [word for word, _ in counts.most_common() if word.startswith("not ")]
    Path(f"{name}.json").write_text(json.dumps([(each[4:], each) for each in negations[:100]]))
