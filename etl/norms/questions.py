"""Which of a form's headers, or of an experiment's prompts, ask about which words.

A stimulus inside a header proves little: 携帯 is in 携帯番号. What counts is the wording around it,
which a form repeats for each stimulus. Two wordings are two questions, which are never pooled.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import zip_longest
from shlex import quote
from typing import Self

from kotokura.etl.naming.keys import match_key
from kotokura.etl.norms import numbering, prompts
from kotokura.etl.norms.layout import Question
from kotokura.etl.norms.personal import is_about_person
from kotokura.etl.norms.prompts import BARE, Reading
from kotokura.etl.norms.settings import NormSettings
from kotokura.etl.norms.stimuli import Words
from kotokura.etl.tables.columns import Table

_LIKELY_RELATIONS = {
    "synonymy": "似|同じ|[同類]義|synonym|similar|same",
    "antonymy": "反対|対義|antonym|opposite",
}


@dataclass
class _Wording:
    """`words` are those that each header has in place of the stars."""

    text: str
    marked: int = 0
    words: dict[int, tuple[str, ...]] = field(default_factory=dict)

    @property
    def keys(self) -> set[tuple[str, ...]]:
        return {tuple(map(match_key, words)) for words in self.words.values()}

    @property
    def rank(self) -> tuple[int, int, int]:
        """Its different words, then how plainly they are set off, then the longest word."""
        return len(self.keys), self.marked, -len(self.text)

    def ties_with(self, other: Self) -> bool:
        """Whether the other finds different words in the same headers, and ranks as high."""
        share_headers = not self.words.keys().isdisjoint(other.words)
        return share_headers and self.keys != other.keys and self.rank == other.rank


class Finder:
    """With `known` words only those are found, and without them any that the text sets off."""

    def __init__(
        self,
        table: Table,
        settings: NormSettings,
        known: Words | None,
        headers: Mapping[int, str],
        *,
        as_pair: bool,
        numbered: bool = True,
    ) -> None:
        """Headers may be `numbered`, as `1. dog [2]` is."""
        self._table, self._settings, self._known, self._as_pair = table, settings, known, as_pair
        self._texts = {at: prompts.tidied(text) for at, text in headers.items() if text.strip()}
        self._numbers: dict[int, int] = {}
        if numbered:
            split = numbering.split_all(self._texts, known, as_pair=as_pair)
            self._texts = {at: each.text for at, each in split.items()}
            self._numbers = {at: each.number for at, each in split.items() if each.number}

    def questions(self) -> dict[int, Question]:
        if self._settings.questions:
            return self._as_told()
        bare = self._bare()
        worded = self._worded(self._texts.keys() - bare.words.keys())
        if worded:
            self._leave_out_personal(bare, worded[0])
        if len(worded) > 1 or (worded and bare.keys & worded[0].keys):
            raise self._two_questions([*worded, bare] if bare.words else worded)
        return {
            at: self._question(at, words)
            for wording in (bare, *worded)
            for at, words in wording.words.items()
        }

    def _is_known(self, word: str) -> bool:
        return self._known is None or match_key(word) in self._known.stimuli

    def _question(self, at: int, words: tuple[str, ...], relation: str | None = None) -> Question:
        known = self._known or Words()
        stimulus = known.stimuli.get(match_key(words[0]), words[0])
        target = words[1] if self._as_pair else None
        return Question(stimulus, target, relation, self._numbers.get(at, 0))

    def _as_told(self) -> dict[int, Question]:
        """By the wordings that `--question` gives. The one with the most text is tried first."""
        found: dict[int, Question] = {}
        for told in sorted(self._settings.questions, key=lambda each: -len(each.split("=")[0])):
            wording, relation = _wording_and_relation(told)
            pattern = prompts.pattern_of(prompts.tidied(wording))
            fitting = {
                at: words
                for at, text in self._texts.items()
                if at not in found and (words := self._fit(text, wording, pattern))
            }
            if not fitting:
                stars = "a * for each word" if self._as_pair else "a * for the stimulus"
                raise self._table.error(
                    self._table.header_line,
                    f"no question about a stimulus is worded {wording}. Give --question a whole"
                    f" question, with {stars}",
                )
            for at, words in fitting.items():
                found[at] = self._question(at, words, relation)
        return found

    def _fit(self, text: str, wording: str, pattern: re.Pattern[str]) -> tuple[str, ...] | None:
        if wording == BARE:
            return self._bare_words(text)
        found = pattern.fullmatch(text)
        if not found:
            return None
        words = tuple(each.strip() for each in found.groups())
        if not self._as_pair:
            # A question may name its one stimulus twice.
            words = tuple(set(words))
        is_whole = len(words) == (2 if self._as_pair else 1)
        return words if is_whole and self._is_known(words[0]) else None

    def _bare_words(self, text: str) -> tuple[str, ...] | None:
        if self._as_pair:
            last = match_key(text.rpartition(" ")[2])
            by_space = last in self._known.targets if self._known else self._settings.wide
            pair = prompts.bare_pair(text, by_space=by_space and not is_about_person(text))
            return pair if pair and self._is_known(pair[0]) else None
        if self._known:
            return (text,) if self._is_known(text) else None
        return (text,) if prompts.is_word(text) and not prompts.has_quotes(text) else None

    def _bare(self) -> _Wording:
        found = {at: self._bare_words(text) for at, text in self._texts.items()}
        return _Wording(BARE, words={at: words for at, words in found.items() if words})

    def _wordings(self, places: set[int]) -> list[_Wording]:
        """Every wording that one of these headers could have, the best ranked first."""
        wordings: dict[str, _Wording] = {}
        for at in sorted(places):
            for reading in prompts.readings(self._texts[at], self._known, as_pair=self._as_pair):
                if not is_about_person(self._texts[at]) or _is_plain_question(reading):
                    key = prompts.pattern_of(reading.wording).pattern
                    wording = wordings.setdefault(key, _Wording(reading.wording, reading.marked))
                    wording.words[at] = reading.words
        return sorted(wordings.values(), key=lambda each: each.rank, reverse=True)

    def _worded(self, places: set[int]) -> list[_Wording]:
        """The wordings that are questions, the commonest first. Each header has one at most."""
        ranked = self._wordings(places)
        questions = []
        for wording, runner_up in zip_longest(ranked, ranked[1:]):
            if not places.issuperset(wording.words) or not self._is_question(wording):
                continue
            if runner_up and wording.ties_with(runner_up):
                raise self._two_readings(wording, runner_up)
            questions.append(wording)
            # That also settles the headers which ask the same about a word that is no stimulus.
            pattern = prompts.pattern_of(wording.text)
            places -= {at for at in places if pattern.fullmatch(self._texts[at])}
        return questions

    def _is_question(self, wording: _Wording) -> bool:
        if wording.marked or (prompts.asks(wording.text) and not prompts.has_quotes(wording.text)):
            return True
        # Nothing in the text shows it, so it must stand around many of the stimuli.
        words, known = len(wording.keys), len((self._known or Words()).stimuli)
        return words > 1 and (2 * words >= known or 2 * len(wording.words) >= len(self._texts))

    def _leave_out_personal(self, bare: _Wording, worded: _Wording) -> None:
        """Beside 「名前」から連想する語, a plain 名前 asks for the subject's own."""
        keys = worded.keys
        are_few = 2 * len(bare.keys) < len(keys)
        for at, words in list(bare.words.items()):
            is_asked_in_words = tuple(map(match_key, words)) in keys
            is_unvouched = self._known is None and not self._numbers.get(at) and not self._as_pair
            if is_about_person(self._texts[at]) or is_unvouched or (is_asked_in_words and are_few):
                del bare.words[at]

    def _two_questions(self, wordings: list[_Wording]) -> Exception:
        options = []
        asking = [each for each in wordings if each.text == BARE or prompts.asks(each.text)]
        for wording in (asking or wordings)[:6]:
            likely = [
                name for name, signs in _LIKELY_RELATIONS.items() if re.search(signs, wording.text)
            ]
            relation = likely[0] if likely else self._settings.relation or "associativity"
            options.append(f"--question {quote(f'{wording.text}={relation}')}")
        return self._table.error(
            self._table.header_line,
            f"there are different questions: {' | '.join(each.text for each in wordings[:6])}."
            f" Name each that is to be stored, with its relation, as in {' '.join(options)}",
        )

    def _two_readings(self, *wordings: _Wording) -> Exception:
        options = " or ".join(f"--question {quote(each.text)}" for each in wordings)
        return self._table.error(
            self._table.header_line,
            f"a question holds several words that could be its stimulus. Add {options}",
        )


def _wording_and_relation(told: str) -> tuple[str, str | None]:
    """`--question` takes WORDING or WORDING=RELATION, and a wording may hold a = of its own."""
    wording, sign, relation = told.rpartition("=")
    if not sign or "*" in relation:
        return told, None
    return wording, match_key(relation) or None


def _is_plain_question(reading: Reading) -> bool:
    return bool(reading.marked) or prompts.asks(reading.wording)
