"""The whole study, from `build` to the experiments, outside Japanese. The text is generated."""

import random
from collections import Counter

import pytest

VERBS = "go work know want use exist appear make take allow believe change".split()  # noqa: SIM905
TRAINING = "--dimensions 16 --epochs 2 --threads 1"


def english():
    """Each sentence as its words, with the text that they come from."""
    choose = random.Random(1).choice
    for verb in VERBS * 150:
        subject, place = choose(["we", "they", "you"]), choose(["here", "there"])
        modal = choose(["do", "could", "would"])
        if choose([True, False]):
            yield [subject, modal, verb, place, "."], f"{subject.title()} {modal} {verb} {place}."
        else:
            words = [subject, modal, f"not {verb}", place, "."]
            yield words, f"{subject.title()} {modal}n't {verb} {place}."


def as_conllu(words):
    lines = (f"{at}\t{word}\t_\t_\t_\t_\t0\tdep\t_\t_\n" for at, word in enumerate(words, 1))
    return "".join(lines) + "\n"


@pytest.mark.parametrize("kind", ["en", "tokenized", "conllu"])
def test_contexts_explanations_and_experiments(lab, file, kind):
    sentences, texts = zip(*english(), strict=True)
    negation, options = "not {}", "--language en"
    if kind == "en":
        file(" ".join(texts), "a.txt")
    else:
        negation, options = "Un{}", "--tokenized" if kind == "tokenized" else ""
        sentences = [[word.replace("not ", "Un") for word in each] for each in sentences]
        as_text = as_conllu if kind == "conllu" else lambda words: " ".join(words) + "\n"
        file("".join(map(as_text, sentences)), "a.txt")
        assert "load pairs" in lab(f"build a.txt {options} {TRAINING}", fails=True)
        file("word,answer\n" + "".join(f"{verb},Un{verb}\n" for verb in VERBS), "mine.csv")
        lab("load pairs mine.csv")
    answer = negation.format("go")

    assert "nearest neighbour" in lab(f"build a.txt {options} {TRAINING}")
    scores = "SELECT questions, coverage FROM analogy_scores WHERE method = '3cosadd'"
    assert lab.rows(scores) == [(12 * 11, 1.0)]
    contexts = lab.rows(
        "SELECT (first_word, second_word), occurrences FROM bigram_contexts"
        f" WHERE word = '{answer}'"
    )
    assert dict(contexts) == Counter(tuple(each[:2]) for each in sentences if each[2] == answer)

    lab("run experiment contexts --seeds 1 --threads 1")
    lab("run experiment frequency --seeds 1 --threads 1")
    typed = "'Not  go' --after 'We could'" if kind == "en" else "Ungo --after 'we could'"
    lab(f"run experiment split {typed} --seeds 1 --threads 1")
    apart = dict(contexts)["we", "could"]
    sizes = lab.rows("SELECT occurrences FROM experiment_results WHERE experiment = 'split'")
    assert set(sizes) == {(apart,), (sum(dict(contexts).values()) - apart,)}
    refusal = lab(f"run experiment split '{answer}' --after wecould", fails=True)
    assert "never follows wecould" in refusal and "they could" in refusal

    explained = lab(f"explain '{'Not go' if kind == 'en' else answer}'")
    assert f"go → {answer}" in explained and "we could" in explained
    assert "MeCab" not in explained
    lab("export --to report.html")
    composed = lab(f"train --name c --compose {TRAINING}", fails=kind != "en")
    if kind == "en":
        parts = "SELECT kind, name FROM word_parts WHERE word = 'not go' ORDER BY kind"
        assert lab.rows(parts) == [("auxiliary", "not"), ("base", "go"), ("own", "not go")]
    else:
        assert "needs the rules of a language" in composed
