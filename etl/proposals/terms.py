"""The key terms of a course's titles and texts."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from math import log, log1p
from typing import NamedTuple

lazy import stop_words
lazy from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from ...ontology.text import MARKUP, words

Term = tuple[str, ...]

LONGEST_TERM = 3
TERMS_AN_ITEM = 3
READ = 10_000
"""Of a text's characters."""
BREAK = re.compile(r"[^\w\s'’-]|\s-|-\s|_")  # noqa: RUF001
FURNITURE = frozenset(
    """
    activity advanced announcement answer assessment assignment basic before chapter check class click conclusion
    correct course day discussion doc docx download draft exam example exercise false feedback file final folder
    following form forum general grade handout homework html info information intro introduction lab learn lecture
    lesson link material module mp3 mp4 new note overview page part pdf post ppt pptx practice pre presentation
    question quiz read reading recap recording resource review section session sheet slide solution student submission
    summary task test topic true tutorial unit upload use using video watch week welcome worksheet zip
    actividad aufgabe aula chapitre cours cuestionario curso ejercicio exercice exercício introducción introdução
    kapitel kurs lección lektion leçon módulo semaine semana tarea tema thema unidad woche übung einführung
    第 章 节 周 单元 课程 视频 作业 测验 练习 习题 讨论 简介 介绍 小结 总结
    """.split()  # noqa: SIM905
)
"""Words that tell what kind of thing a resource is, and not what it is about."""


class Text(NamedTuple):
    heading: str
    """Where a term may come from."""
    body: str = ""


class Vocabulary:
    """Of one course: its language's stop words, and which plurals it also has in the singular."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._split = cache(lambda text: [words(part) for part in BREAK.split(MARKUP.sub(".", text[:READ]))])
        self._seen = Counter(word for text in texts for part in self._split(text) for word in part)
        self._stop = _stop_words(self._seen) | FURNITURE
        self._word = cache(self._read)

    def term(self, name: str) -> Term:
        """A name as it is compared with others."""
        return tuple(map(self._singular, words(name)))

    def phrases(self, text: str) -> Iterator[Term]:
        """The runs of words between stop words and punctuation."""
        for part in self._split(text):
            run: list[str] = []
            for word in (*map(self._word, part), None):
                if word:
                    run.append(word)
                elif run:
                    yield tuple(run)
                    run = []

    def terms(self, text: str) -> Counter[Term]:
        return Counter(
            phrase[start : start + length]
            for phrase in self.phrases(text)
            for length in range(1, LONGEST_TERM + 1)
            for start in range(len(phrase) - length + 1)
        )

    def _read(self, word: str) -> str | None:
        bare = word.rstrip("0123456789")
        is_noise = len(bare) < 2 or word[0].isdigit() or not FURNITURE.isdisjoint((bare, *_singulars(bare)))
        return None if is_noise or word in self._stop else self._singular(word)

    def _singular(self, word: str) -> str:
        return next((form for form in _singulars(word) if len(form) > 2 and form in self._seen), word)


def key_terms(texts: Sequence[Text], vocabulary: Vocabulary) -> list[list[Term]]:
    """For each text, the terms that tell most about it, of those that stand in a heading and that it shares."""
    headings = [vocabulary.terms(text.heading) for text in texts]
    candidates = set().union(*headings)
    weights: dict[Term, dict[int, float]] = defaultdict(dict)
    for at, (text, heading) in enumerate(zip(texts, headings, strict=True)):
        body = vocabulary.terms(text.body)
        # A single word that a text has once is too often there by the way.
        for term in heading.keys() | {term for term in body.keys() & candidates if body[term] * len(term) > 1}:
            weights[term][at] = 3 * (term in heading) + log1p(body[term])
    shared = {term: own for term, own in weights.items() if 2 <= len(own) <= max(3, len(texts) / 2)}

    scored: list[list[tuple[float, Term]]] = [[] for _ in texts]
    for term, own in shared.items():
        for at, weight in own.items():
            scored[at].append((-weight * log(1 + len(texts) / len(own)) * len(term), term))
    chosen = [_apart(term for _, term in sorted(own)) for own in scored]
    uses = Counter(term for own in chosen for term in own)
    return [[term for term in own if uses[term] > 1] for own in chosen]


def spelling(term: Term, headings: Iterable[str]) -> str:
    """As the first of some headings has it."""
    pattern = re.compile(
        r"(?i)(?<![a-z])" + r"[\s-]*".join(rf"{re.escape(word)}(?:e?s)?" for word in term) + "(?![a-z])"
    )
    name = next((found[0] for heading in headings if (found := pattern.search(heading))), " ".join(term))
    return name[0].upper() + name[1:]


def _singulars(word: str) -> Iterator[str]:
    """What it could be the plural of."""
    return (word.removesuffix(end) + stem for end, stem in (("s", ""), ("es", ""), ("ies", "y")) if word.endswith(end))


def _apart(terms: Iterable[Term]) -> list[Term]:
    """The first few that have no word in common."""
    kept: list[Term] = []
    for term in terms:
        if len(kept) < TERMS_AN_ITEM and all(set(term).isdisjoint(each) for each in kept):
            kept.append(term)
    return kept


def _stop_words(counts: Counter[str]) -> frozenset[str]:
    """English ones, and those of another language that is more in evidence."""
    others = [
        frozenset(stop_words.get_stop_words(each)) for each in stop_words.AVAILABLE_LANGUAGES if each != "english"
    ]
    best = max(
        [ENGLISH_STOP_WORDS, *others],
        key=lambda own: sum(counts[word] for word in own if len(word) > 1 or not word.isascii()),
    )
    # The English list of `stop_words` is not used, as it includes terms such as "number" and "state".
    return (ENGLISH_STOP_WORDS | best) - {"system", "interest"}
