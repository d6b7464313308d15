"""Two sentences, and the files that the tests put them in."""

import io
import json

import polars as pl

CAT, DOG = "猫が走らない。", "犬が歩く。"
BOTH = ["猫 が 走らない 。", "犬 が 歩く 。"]
# Surface and part of speech.
ANALYSED = [
    [("猫", "名詞"), ("が", "助詞"), ("走ら", "動詞"), ("ない", "助動詞"), ("。", "記号")],
    [("犬", "名詞"), ("が", "助詞"), ("歩く", "動詞"), ("。", "記号")],
]
STORY = (
    "朝になっても猫は少しも走らないので、家の人はたいそう心配した。犬は庭を歩きまわり、鳥は屋根の上で"
    "鳴いていた。昼すぎに雨が降りだすと、猫はようやく目をさまして魚を食べた。それから誰も何も言わな"
    "かった。夜は静かで、遠くの川の音だけが聞こえていた。"
)


def analysed(line, start="", end="EOS\n"):
    return "".join(
        start + "".join(line.format(*word, n=n) for n, word in enumerate(words, 1)) + end
        for words in ANALYSED
    )


def parquet(**columns):
    pl.DataFrame(columns).write_parquet(buffer := io.BytesIO())
    return buffer.getvalue()


def json_lines(*records):
    return "".join(json.dumps(each, ensure_ascii=False) + "\n" for each in records)


RULE = "-" * 55
LEGEND = f"{RULE}\n【テキスト中に現れる記号について】\n\n《》：ルビ\n（例）猫《ねこ》\n{RULE}\n"
SHORT_COLOPHON = "\n底本：「全集」出版社\n　　　1990（平成2）年1月1日発行\n入力：某\n"
COLOPHON = (
    f"{SHORT_COLOPHON}\n表記を改めました。\n青空文庫作成ファイル：\n"
    "このファイルは、インターネットの図書館、青空文庫で作られました。ボランティアの皆さんです。"
)

ENGLISH_STORY = (
    "The cat said that it would not go to the barn, and so the dog went there without it. The barn"
    " was cold, and the wind came in at every crack of the old walls. It did not stay for long.\n"
    "In the morning the farmer found that the gate was open, and he could not think who had done"
    " it. The cat was asleep by the stove, and the dog would not look at him when he called.\n"
)
