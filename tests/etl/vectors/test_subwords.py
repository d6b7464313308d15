import random


def test_an_unseen_form_lands_beside_the_forms_of_its_stem(lab, file):
    choose = random.Random(1)
    topics = {"wander": ["hill", "path", "road"], "simmer": ["pot", "soup", "salt"]}
    lines = [
        f"{choose.choice(nouns)} {stem}{choose.choice(['ed', 'ing'])} {choose.choice(nouns)}"
        for _ in range(1000)
        for stem, nouns in topics.items()
    ]
    file("\n".join(lines), "a.txt")
    file("word,answer\nwandered,wanders\nsimmered,simmers\n", "p.csv")
    lab("load corpus a.txt --tokenized")
    lab("load pairs p.csv")
    lab("train --subwords --dimensions 10 --epochs 5 --sample 0 --threads 1")
    assert lab.rows("SELECT trainer, vocabulary FROM models") == [("fasttext", 12)]
    cosines = lab.rows(
        "SELECT a.word[:6] = b.word[:6], list_cosine_similarity(a.vector, b.vector)"
        " FROM vectors AS a, vectors AS b"
        " WHERE a.word IN ('wanders', 'simmers') AND b.word IN ('wandering', 'simmering')"
    )
    assert all(cosine > 0.9 if is_same_stem else cosine < 0.5 for is_same_stem, cosine in cosines)
    assert len(cosines) == 4
