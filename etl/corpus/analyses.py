"""Recovers the text from the output of morphological analysers, such as MeCab and JUMAN.

The tags are not used. Nor are the word boundaries, unless the user says that the text is tokenized.
"""

import re
from collections.abc import Iterable, Iterator

from kotokura.etl.corpus.heads import sampled_lines

# The parts of speech of UniDic, IPADIC and JUMAN; and those of Universal Dependencies.
POS = (
    "(?:名詞|代名詞|動詞|形容詞|形容動詞|形状詞|副詞|連体詞|接続詞|感動詞|助詞|助動詞|判定詞|指示詞"
    "|接頭詞|接頭辞|接尾辞|語尾|記号|補助記号|特殊|空白|フィラー|未知語|未定義語"
    "|ADJ|ADP|ADV|AUX|CCONJ|DET|INTJ|NOUN|NUM|PART|PRON|PROPN|PUNCT|SCONJ|SYM|VERB)"
)
# A part of speech, or a named-entity tag such as O or B-LOC.
TAG = rf"(?:{POS}|O|[BIES]-\w+)"

# MeCab's default output: 猫<tab>名詞,一般,*,*
_MECAB_LINE = re.compile(rf"[^\t]*\t{POS},")
# Up to three fields stand before the part of speech, as in ChaSen: 猫<tab>ネコ<tab>猫<tab>名詞-一般
_TABBED_LINE = re.compile(rf"([^\t]*)\t(?:[^\t]*\t){{0,3}}{POS}(?:[-,\t]|$)")
# 猫 ねこ 猫 名詞 6 普通名詞 1
_JUMAN_LINE = re.compile(
    rf"""
    (?: \\[ ] | (?P<surface>[^ ]+) ) [ ]    # a space in the text is written with a backslash
    (?: (?: \\[ ] | [^ ]+ ) [ ] ){{2}}      # the reading and the base form
    {POS} [ ]
    """,
    re.VERBOSE,
)
_SENTENCE_ENDS = ("EOS", "</s>", "")
_LINE_WITHOUT_TEXT = re.compile(
    rf"""
      [*+] [ ] (?:\d+[ ])? -?\d+[A-Z]       # a phrase and its head in CaboCha or KNP: * 0 1D
    | \# (?: ! | [ ][^\t]*$ )               # a comment
    | @ [ ] (?:[^ ]+[ ]){{3}} {POS} [ ]     # JUMAN's other analysis of the same morpheme
    | </?[a-z]+[^<>\t]*> $                  # a tag of a vertical file: <doc id="1">
    | EO[PT] $
    """,
    re.VERBOSE,
)
# In CaboCha's trees: an arrow such as ---D at the end of a line, or a tag such as <PERSON>.
_ARROW_OR_TAG = re.compile(r"(?<!-)-+D[ |]*$|</?[A-Z]+>")
_TAGGED_WORD = re.compile(
    rf"""
    (?P<word>.+?) [/_]
    (?: {POS} (?:[-,/].*)?                  # 猫/名詞-一般
      | [A-Z][-A-Z$]{{1,8}} (?:/.*)?        # cat_NN
      | [.,:]                               # the Penn Treebank's tags for punctuation
    )
    """,
    re.VERBOSE,
)
_SAMPLED_TOKENS = 200
# The share of a sample that must fit a format.
FITTING_SHARE = 0.8


def is_morphemes(head: str) -> bool:
    lines = [
        line
        for line in sampled_lines(head)
        if line not in _SENTENCE_ENDS and not _LINE_WITHOUT_TEXT.match(line)
    ]
    # Without EOS lines, the looser pattern would also match a table that has a column of tags.
    tabbed = _TABBED_LINE if _has_sentence_ends(head) else _MECAB_LINE
    fitting = [line for line in lines if tabbed.match(line) or _JUMAN_LINE.match(line)]
    return len(fitting) > FITTING_SHARE * len(lines)


def _has_sentence_ends(head: str) -> bool:
    return "\nEOS\n" in f"{head}\n" or "\n</s>\n" in head


def morphemes(lines: Iterable[str], name: str) -> Iterator[str]:
    """Each line is one morpheme, and starts with its surface form."""
    return (_surface(line.rstrip("\r\n")) for line in lines)


def _surface(line: str) -> str:
    if line in _SENTENCE_ENDS:
        return "\n"
    if _LINE_WITHOUT_TEXT.match(line):
        return ""
    if juman := _JUMAN_LINE.match(line):
        return juman["surface"] or " "
    surface, tab, _ = line.partition("\t")
    return surface if tab else f"\n{line}\n"


def is_drawn_tree(head: str) -> bool:
    return _has_sentence_ends(head) and any(line.endswith("-D") for line in sampled_lines(head))


def drawn_trees(lines: Iterable[str], name: str) -> Iterator[str]:
    """CaboCha draws each phrase on its own line, with an arrow to its head: 猫が-D."""
    for line in map(str.strip, lines):
        yield "\n" if line == "EOS" else _ARROW_OR_TAG.sub("", line)


def is_tagged(head: str) -> bool:
    tokens = " ".join(sampled_lines(head)).split(maxsplit=_SAMPLED_TOKENS)[:_SAMPLED_TOKENS]
    # Each tag keeps its separator: /名詞.
    tags = [token.removeprefix(word) for token in tokens if (word := _without_tag(token)) != token]
    if len(tags) <= max(1, FITTING_SHARE * len(tokens)):
        return False
    # A list of names such as TCP/IP and AC/DC matches too, but fails both of these tests.
    do_tags_recur = len(set(tags)) <= len(tags) / 2
    has_part_of_speech = any(re.match(f".{POS}", tag) for tag in tags)
    return do_tags_recur or has_part_of_speech


def tagged(lines: Iterable[str], name: str) -> Iterator[str]:
    """Reads text such as 猫/名詞 が/助詞. A line is a whole sentence, or else a single word."""
    has_sentence_per_line = False
    for line in lines:
        tokens = line.split()
        yield from map(_without_tag, tokens)
        if len(tokens) > 1:
            has_sentence_per_line = True
        if has_sentence_per_line or not tokens:
            yield "\n"


def _without_tag(token: str) -> str:
    found = _TAGGED_WORD.fullmatch(token)
    return found["word"] if found else token
