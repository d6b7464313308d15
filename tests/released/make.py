"""Makes the small warehouse that stands for a release in `test_upgrades.py`. Its data is generated.

Install that release in an environment of its own, and run this file with the path of its command:

    python tests/released/make.py ENVIRONMENT/bin/kotokura 0.1.0
"""

import lzma
import random
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

TRAINING = "--epochs 1 --dimensions 4 --threads 1"
COMMANDS = [
    f"build text.txt {TRAINING}",
    "load vectors small.vec --name small",
    "load pairs capitals.csv",
    "run analogies --model small --pair-set capitals",
    "load recollection numbered.csv --study s --relation r",
    "load recollection named.csv --study s --relation r --append",
    "load recollection addresses.csv --study s --relation r --append",
    "load recollection form.csv --study s --relation r --append",
    "load recollection withdrawn.csv --study s --relation r --append",
    "load recollection counts.csv --study counted --relation r --out-of 9",
    "exclude 2 --batch named --study s --reason asleep",
    "exclude two@example.org --study s",
    "load spellings spellings.csv --study s",
    "sheets relevancy --study s --to sheets.csv --subjects 1 --once 0 --controls 0",
    "sheets relevancy --study counted --to other-sheets.csv --subjects 1",
    "load relevancy judged.csv --study s --relation r",
    "load relevancy ratings.csv --study counted --relation r --out-of 7",
    "load thesaurus lexicon.csv --name thesaurus",
    "load definitions lexicon.csv --name dictionary",
    "run retrieval",
]


def write_inputs(folder):
    """A stored warehouse was made from exactly these bytes, so only ever add to them."""
    chance = random.Random(1)
    verbs = ["食べ", "開け", "閉め", "調べ", "教え", "覚え", "忘れ", "集め", "決め", "捨て", "借り"]
    sentences = [
        f"{'猫犬鳥魚'[int(4 * chance.random())]}が本を{verb}{ending}。\n"
        for verb in verbs
        for ending in ("る", "ない") * 6
    ]
    for name, content in {
        "text.txt": "".join(sentences),
        "small.vec": "日本 1 0\n東京 1 1\n英国 2 0\n倫敦 2 1\n猫 0 1\n犬 1 3\n",
        "capitals.csv": "word,answer\n日本,東京\n英国,倫敦\n",
        "numbered.csv": "subject,cue,response\n1,猫,犬\n1,海,青\n2,猫,いぬ\n2,海,\n",
        "named.csv": "name,cue,response\nB,猫,魚\nB,海,青\nC,猫,鼠\nC,海,塩\n",
        "addresses.csv": "subject,cue,response\none@example.org,猫,毛\ntwo@example.org,猫,爪\n",
        "form.csv": "タイムスタンプ,猫,海\n1/1,犬,波\n1/2,魚,船\n",
        "withdrawn.csv": "subject,cue,response\nW1,猫,withdrawnword\n",
        "counts.csv": "cue,target,n\n猫,犬,5\n猫,魚,1\n海,青,3\n",
        "spellings.csv": "variant,word\nいぬ,犬\n",
        "judged.csv": "subject,stimulus,target,judgment\nJ1,猫,犬,1\nJ1,猫,魚,0\nJ2,猫,犬,1\n",
        "ratings.csv": "word1,word2,mean\n猫,犬,6.5\n海,青,2\n",
        "lexicon.csv": "word,category,definition\n猫,1,a small animal\n犬,1,a loyal animal\n",
    }.items():
        (folder / name).write_bytes(content.encode())


if __name__ == "__main__":
    program, version = sys.argv[1:]
    with tempfile.TemporaryDirectory(prefix="lab-") as made:
        write_inputs(Path(made))
        for command in COMMANDS:
            subprocess.run([program, *shlex.split(command)], cwd=made, check=True)
        packed = lzma.compress((Path(made) / "kotokura.duckdb").read_bytes())
    Path(__file__).with_name(f"{version}.duckdb.xz").write_bytes(packed)
