"""Makes running text of one passage, whatever kind of file it came from."""

import re

from kotokura.etl.corpus import markup, ruby
from kotokura.etl.corpus.analyses import TAG
from kotokura.etl.corpus.changes import Change, Changes
from kotokura.etl.corpus.settings import CorpusSettings
from kotokura.etl.languages.japanese import repeats

_SEPARATORS = " \u3000|/"
_PARTICLES = "はがをにのとでた。、"
_CHARACTERS_SAMPLED = 2000
# Tokenized text has a separator at least this often, and a particle between two of them.
_CHARACTERS_PER_SEPARATOR = 5
_SEPARATORS_PER_PARTICLE = 12
# Wikitext has a link or a template every hundred characters or so. This leaves a margin.
_MOST_CHARACTERS_PER_WIKI_SIGN = 500
_LINES_SAMPLED = 40
_START_OF_LINE = 80
# F107：猫 and [00:01] 猫 start with a label.
_LABEL = re.compile(
    r"""
    (?= [ -~]* [:：|_\]\t] )    # the label has a sign such as a colon, in it or just after it
    [!-~] [ -~]*+               # the label, in ASCII
    [^ -~]                      # the first other character
    """,
    re.VERBOSE,
)
# 猫|名詞 and 猫 B-LOC have a tag.
_TAG = re.compile(rf"[\t |/]{TAG}(?:[-,|\t ]|$)")
_MARKDOWN = ("](http", "\n```", "\n## ")


def prose(passage: str, kind: str, settings: CorpusSettings, changes: Changes) -> str:
    """The passage without markup, ruby, word separators or wrapping.

    `kind` is a value of the option `markup`. A reader may also give `html`, or `plain` for text
    that it has already taken the annotation out of.
    """
    space = settings.chosen_language.space
    if settings.tokenized:
        # Markup is stripped only if the user or the file's format names it.
        return _with_lines_joined(_without_markup(passage, kind, space), settings, changes)
    if kind == "auto":
        kind = _detected_kind(passage, changes)
        passage = ruby.without_ruby(passage, changes)
    if kind == "none":
        return _with_lines_joined(passage, settings, changes)
    if kind == "plain" and (line := _labelled_line(passage)):
        changes.add(Change.LABELS, example=line)
    passage = _without_markup(passage, kind, space)
    if separator := _word_separator(passage[:_CHARACTERS_SAMPLED]):
        passage = _without_separator(passage, separator)
        changes.add(Change.SEPARATORS)
    passage = _with_lines_joined(passage, settings, changes)
    passage, count = repeats.spelled_out(passage)
    changes.add(Change.REPEATS, count)
    return passage


def _detected_kind(passage: str, changes: Changes) -> str:
    signs = markup.wiki_signs(passage)
    has_many_signs = signs > 0 and signs >= len(passage) / _MOST_CHARACTERS_PER_WIKI_SIGN
    if has_many_signs and markup.has_wikitext(passage):
        changes.add(Change.WIKITEXT)
        return "wikitext"
    if signs or markup.has_tags(passage):
        changes.add(Change.STRAY_MARKUP)
    if passage.startswith("---\ntitle:") or any(sign in passage for sign in _MARKDOWN):
        changes.add(Change.MARKDOWN)
    return "plain"


def _without_markup(passage: str, kind: str, space: str) -> str:
    if kind == "wikitext":
        return markup.strip_wikitext(passage)
    if kind == "html":
        return markup.strip_html(passage)
    if kind == "tags":
        return markup.strip_tags(passage, space)
    return passage


def _with_lines_joined(passage: str, settings: CorpusSettings, changes: Changes) -> str:
    language = settings.chosen_language
    if settings.lines == "join":
        return language.paragraphs(language.unwrapped(passage) or passage)
    if settings.lines == "auto" and (joined := language.unwrapped(passage)):
        changes.add(Change.JOINED)
        return joined
    return passage


def _labelled_line(passage: str) -> str | None:
    """An example line, if at least a third of the lines still have a label or a tag."""
    lines = list(filter(None, passage.split("\n")))
    step = len(lines) // _LINES_SAMPLED + 1
    sample = [line[:_START_OF_LINE] for line in lines[::step]]
    labelled = [line for line in sample if _LABEL.match(line) or _TAG.search(line)]
    if len(labelled) < max(3, len(sample) / 3):
        return None
    return " ".join(labelled[0].split())


def _word_separator(sample: str) -> str | None:
    """The sign between the words of text that is already tokenized, such as 猫 が 走ら ない.

    Children's books have spaces too, but their particles do not stand alone.
    """
    for separator in _SEPARATORS:
        count = sample.count(separator)
        if count < max(2, len(sample) / _CHARACTERS_PER_SEPARATOR):
            continue
        sign = re.escape(separator)
        lone_particles = re.findall(f"[^ -~]{sign}[{_PARTICLES}](?={sign})", sample)
        if len(lone_particles) >= count / _SEPARATORS_PER_PARTICLE:
            return separator
    return None


def _without_separator(text: str, separator: str) -> str:
    """Between Latin words or numbers, the separator becomes a tab, which keeps them apart."""
    between_latin = f"(?<=[A-Za-z0-9]){re.escape(separator)}(?=[A-Za-z0-9])"
    return re.sub(between_latin, "\t", text).replace(separator, "")
