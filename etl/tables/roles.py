"""The headers that show a column's role. For example, `cue` and 刺激語 head the stimulus."""

import re
from collections.abc import Mapping

from kotokura.etl.naming.keys import match_key

# For each role, a pattern that must match the whole `header_key` of a header. The role's own name
# is always accepted too, and is preferred.
Roles = Mapping[str, str]

_PAIR = {
    "stimulus": "stimuli|stimulusword|cue|cueword|word1|w1|刺激語?|提示語|(?:単語|語)1",
    "relation": "relationtype|関係|関係の種類|関係名",
    "subject": "(?:subject|subj|participant|rater|respondent)(?:id|no|nr|number)?|recodedppid"
    "|(?:被験者|参加者|回答者|評定者|実験参加者)(?:id|番号)?",
    "out_of": "outof|total|denominator|被験者数|総数|総人数|全体|母数|回答者数|満点",
    "position": "(?:response|answer)(?:position|order|rank|number|no)|order|rank"
    "|(?:回答|反応|想起|連想)?順[位番序]?",
    "response_time": "(?:rt|(?:response|reaction)time|latency|(?:反応|回答)時間)"
    "[(\\[]?(?:ms|msec|ミリ秒|s|sec|秒)?[)\\]]?",
}
_COUNT = "count|n|freq|frequency|人数|重み|頻度|度数"

RECOLLECTION: Roles = {
    **_PAIR,
    "target": "targetword|responses?|answers?|associate|association|word2|w2|反応語?|連想語|想起語"
    "|回答|回答語|対象語|ターゲット|(?:単語|語)2",
    "weight": f"{_COUNT}|recollection|想起数|想起度|想起人数|回答数",
}
# R1, R2 and R3, or 反応語1 and so on.
NUMBERED_TARGET = re.compile(
    "(?:r|responses?|responsecorrected|target|answer|asso|associate|association|反応語?|連想語|回答)"
    "[0-9]+(?:[(].*[)])?"
)

RELEVANCY: Roles = {
    **_PAIR,
    "target": "targetword|response|word2|w2|反応語?|連想語|対象語|ターゲット|(?:単語|語)2",
    "judgment": "judgement|answer|response|related|isrelated|判定|判断|回答",
    "weight": f"{_COUNT}|relevancy|relevance|score|rating|mean(?:[(].*[)])?|human[(]mean[)]"
    "|similarity|association|associativity|relatedness|synonymy|antonymy"
    "|関連度|類似度|連想度|適合度|評定値?|平均値?",
    "stratum": "層",
    "inclusion_probability": "抽出確率",
}

_WORD = "headword|lemma|term|entry|語|単語|見出し語?|表記"
THESAURUS: Roles = {
    "word": _WORD,
    "category": "class|group|synset|分類|分類番号|カテゴリー?|意味分類",
}
DICTIONARY: Roles = {"word": _WORD, "definition": "gloss|meaning|語義|語釈|定義|語義文|意味|説明"}
SPELLINGS: Roles = {
    "variant": "spelling|異表記|表記ゆれ|表記揺れ",
    "word": "語|単語|代表表記|正規形",
}
FAMILIARITY: Roles = {"word": f"{_WORD}|stimulus|刺激語", "familiarity": "rating|親密度|単語親密度"}
STIMULI: Roles = {"stimulus": f"{_PAIR['stimulus']}|word|{_WORD}"}
PAIRS: Roles = {
    "word": "word1|source|語|単語|(?:基本|原|辞書|終止)形",
    "answer": "word2|target|答え?|正解"
    "|(?:否定|過去|丁寧|受け?身|使役|可能|命令|意向|仮定|連用|活用|変化|複数|ない|ます|て|た)形",
    "pair_set": "set|section|category",
}


def header_key(header: str) -> str:
    """The form in which headers are compared. `Cue_Word` and `# cue word` both give `cueword`."""
    return re.sub(r"[\s_.\-]|^#", "", match_key(header))


def shortened_header(header: str) -> str:
    """A header as messages show it: on one line, and cut after 60 characters."""
    return " ".join(header.split())[:60]
