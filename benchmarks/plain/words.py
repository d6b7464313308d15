"""The tokenizer that a researcher would write: a `parseToNode` loop that joins auxiliaries."""

import re
import unicodedata

import MeCab
import unidic_lite

TAGGER = MeCab.Tagger(f'-r "{unidic_lite.DICDIR}/mecabrc" -d "{unidic_lite.DICDIR}"')
SENTENCE = re.compile("[^。!?\n]+[。!?]*|[。!?]+")
HEADS = ("動詞", "形容詞", "形状詞")


def sentences(text):
    return SENTENCE.findall(unicodedata.normalize("NFKC", text).replace("\0", ""))


def analysed(sentence):
    """Each word as its spelling, its head's features and its auxiliaries' spellings."""
    nodes, node = [], TAGGER.parseToNode(sentence).next
    while node.next:
        features = node.feature.split(",", 11)
        nodes.append([node.surface, features, features[0] == "助動詞"])
        node = node.next
    for at, (_, features, _) in enumerate(nodes):
        if at and features[0] in HEADS and len(features) > 7 and features[7] in ("有る", "無い"):
            _mark_copula(nodes, at)
    found, can_absorb = [], False
    for surface, features, is_auxiliary in nodes:
        if is_auxiliary and can_absorb:
            found[-1][0] += surface
            found[-1][2].append(surface)
        else:
            found.append([surface, features, []])
        can_absorb = is_auxiliary or features[0] in HEADS
    return found


def _mark_copula(nodes, at):
    """The ある and ない of である, ではない and 高くない are auxiliaries."""
    surface, features, _ = nodes[at - 1]
    start = None
    if _is_de(nodes[at - 1]):
        start = at - 1
    elif at > 1 and surface in ("は", "も") and features[1] == "係助詞" and _is_de(nodes[at - 2]):
        start = at - 2
    elif nodes[at][1][7] == "無い" and features[5].startswith("連用形"):
        is_adjective = features[0] == "形容詞" or (features[0] == "助動詞" and surface[-1] == "く")
        start = at if is_adjective else None
    if start is not None:
        for node in nodes[start : at + 1]:
            node[2] = True


def _is_de(node):
    surface, features, _ = node
    if features[0] == "助動詞":
        return surface in ("で", "じゃ") and features[7] == "だ"
    return surface == "で" and features[1] == "格助詞"


def words(sentence):
    return [word for word, _, _ in analysed(sentence)]
