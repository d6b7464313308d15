"""Recovers the text from annotated corpora: CoNLL-U, BCCWJ's word table and bracketed trees."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from kotokura.etl.corpus.analyses import FITTING_SHARE
from kotokura.etl.corpus.heads import sampled_lines
from kotokura.etl.corpus.passages import Start, document, needs_space_after
from kotokura.warehouse import KotokuraError

_CONLLU_FIELDS = 10
_CONLLU_ID = re.compile(r"\d{1,9}(?:[-.]\d{1,9})?")
_KANA = re.compile("[ぁ-ゖァ-ヺ]")
_FEWEST_WITH_KANA = 0.15
_CONLLU_WORD = re.compile(
    r"""
    \d+ (?:[-.]\d+)?        # ID: 1, 1-2 or 1.1
    (?:\t[^\t]+){5}         # FORM, LEMMA, UPOS, XPOS, FEATS
    \t (?:\d+|_)            # HEAD
    (?:\t[^\t]+){3}         # DEPREL, DEPS, MISC
    """,
    re.VERBOSE,
)
# "# newdoc id = a1" or "# text = 猫が走る。"
_CONLLU_COMMENT = re.compile(r"#\s*(?P<key>newdoc|text)(?: id)?\s*(?:=(?P<value>.*)|$)")


class _BccwjColumns(NamedTuple):
    """Positions from 0. `sentence_label` (文頭ラベル) is B for the first word of a sentence."""

    written: int  # 原文文字列
    sentence_label: int
    sample_id: int = 1


# By the number of fields: 25 in the table of short units, and 23 in the table of long units.
_BCCWJ_COLUMNS = {
    25: _BccwjColumns(written=23, sentence_label=9),
    23: _BccwjColumns(written=17, sentence_label=22),
}

# "(IP-MAT (" or "( ("
_TREE_START = re.compile(r"\((?:[A-Z]\S*)?\s*\(")
# A label and its word: (N 猫)
_LEAF = re.compile(r"\(([^\s()]+)[ \t]+([^ \t\n()]+)\)")
# All of a tree but its leaves: "(NP", ")" and white space.
_BRANCH = re.compile(r"\((?:[A-Z][^\s()]*)?|[)\s]")
_LABELS_WITHOUT_TEXT = ("ID", "CODE", "COMMENT", "META", "-NONE-")
_BRACKETS = {"-LRB-": "(", "-RRB-": ")"}


def is_conllu(head: str) -> bool:
    words = [line for line in sampled_lines(head) if not line.startswith("#")][:5]
    return bool(words) and words[0].startswith("1") and all(map(_CONLLU_WORD.fullmatch, words))


def conllu(lines: Iterable[str], name: str) -> Iterator[str | Start]:
    """A sentence is taken from its `# text` comment. Without one, its words are joined."""
    has_text = False
    for line in lines:
        if comment := _CONLLU_COMMENT.match(line):
            value = (comment["value"] or "").strip()
            if comment["key"] == "text":
                has_text = bool(value)
                yield value
            else:
                has_text = False
                yield Start(value or None)
        elif not line.strip():
            has_text = False
            yield "\n"
        elif not line.startswith("#"):
            word_id, form, *_, misc = _conllu_fields(line, name)
            if word_id.isdecimal() and not has_text:
                is_spaced = needs_space_after(form) and "SpaceAfter=No" not in misc
                yield f"{form} " if is_spaced else form


def is_japanese_conllu(head: str) -> bool:
    """Whether a good share of the words have kana. In Japanese, over half do."""
    words = [line for line in sampled_lines(head) if _CONLLU_WORD.fullmatch(line)]
    with_kana = [line for line in words if _KANA.search(line.split("\t")[1])]
    return len(with_kana) > _FEWEST_WITH_KANA * len(words)


def conllu_lines(lines: Iterable[str], name: str) -> Iterator[str | Start]:
    """Each sentence's word lines are one piece, so that no block ends inside it."""
    for has_words, group in groupby(lines, lambda line: line.strip()[:1] not in ("", "#")):
        if has_words:
            yield document((line for line in group if _conllu_fields(line, name)), name)
            yield "\n"
            continue
        for comment in filter(None, map(_CONLLU_COMMENT.match, group)):
            if comment["key"] == "newdoc":
                yield Start((comment["value"] or "").strip() or None)


def _conllu_fields(line: str, name: str) -> list[str]:
    fields = line.split("\t")
    if len(fields) != _CONLLU_FIELDS:
        raise KotokuraError(
            f"{name} is CoNLL-U, but this line does not have ten fields: {line.strip()[:60]}"
        )
    if not _CONLLU_ID.fullmatch(fields[0]):
        raise KotokuraError(
            f"{name} is CoNLL-U, but this line does not start with an id: {line.strip()[:60]}"
        )
    return fields


def is_bccwj(head: str) -> bool:
    fields = head.partition("\n")[0].split("\t")
    columns = _BCCWJ_COLUMNS.get(len(fields))
    if columns is None:
        return False
    # A sample's id looks like OC01_00001.
    return fields[columns.sentence_label] == "B" and "_" in fields[columns.sample_id]


def bccwj(lines: Iterable[str], name: str) -> Iterator[str | Start]:
    """Each line is one word. Each sample becomes a document."""
    sample_id = None
    for line in filter(str.strip, lines):
        fields = line.rstrip("\n").split("\t")
        columns = _BCCWJ_COLUMNS.get(len(fields))
        if columns is None:
            raise KotokuraError(f"{name} is BCCWJ's word table, but not this line: {line[:60]!r}")
        if fields[columns.sample_id] != sample_id:
            sample_id = fields[columns.sample_id]
            yield Start(sample_id)
        if fields[columns.sentence_label] == "B":
            yield "\n"
        yield fields[columns.written]


def is_trees(head: str) -> bool:
    sample = "\n".join(sampled_lines(head)).lstrip()
    if not _TREE_START.match(sample):
        return False
    without_leaves, leaves = _LEAF.subn("", sample)
    stray_characters = len(_BRANCH.sub("", without_leaves))
    return leaves > 1 and stray_characters <= (1 - FITTING_SHARE) * leaves


def trees(lines: Iterable[str], name: str) -> Iterator[str]:
    """Reads trees such as (IP (PP (N 猫) (P が)) (VB 走る)). Each tree is one sentence."""
    depth = 0
    for line in lines:
        for label, word in _LEAF.findall(line):
            # An empty category, such as *pro*, starts with a star.
            if label not in _LABELS_WITHOUT_TEXT and not word.startswith("*"):
                yield _BRACKETS.get(word, word)
        depth = max(depth + line.count("(") - line.count(")"), 0)
        if not depth:
            yield "\n"
