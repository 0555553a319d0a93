"""One course's knowledge points, from its categories, its chapters' titles and its key terms."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence

from ...ontology import Label
from .order import prerequisites
from .parts import Part, Proposal
from .terms import FURNITURE, Term, Text, Vocabulary, key_terms, spelling

LONGEST_NAME = 80
NUMBERING = re.compile(r"\W*(?:([^\W\d]+)\W*)?(?:\d+(?:\.\d+)*|\b[IVX]+)\s*(?:[-–:.)]\s*|\s)")  # noqa: RUF001
CHINESE_NUMBERING = re.compile(r"第\w{1,3}?[章节周讲]")
DATES = re.compile(r"\d\d? \w+ - \d\d? \w+|\w+ \d\d? - \w+ \d\d?")
"""Moodle's name for a week."""


def propose(chapters: Sequence[Part], items: Sequence[Part], supplied: Mapping[str, str]) -> Proposal:
    """Both are in course order. `supplied` has the titles of the course's own knowledge points, by id."""
    items = [item for item in items if item.title or item.text or item.topics or item.chapter]
    covered = {chapter.id for chapter in chapters if chapter.is_supplied}
    is_bare = 2 * sum(item.is_supplied or item.chapter in covered for item in items) < len(items)
    has_text = any(item.title or item.text for item in items) or any(_name(each.title) for each in chapters)
    if not (is_bare and has_text) and not any(item.topics and not item.is_supplied for item in items):
        return Proposal()
    texts = list(map(_text, items))
    vocabulary = Vocabulary([*(part for text in texts for part in text), *(chapter.title for chapter in chapters)])
    proposal = Proposal(adopted={vocabulary.term(title): id for id, title in sorted(supplied.items())})

    def named(*titles: str) -> list[Term]:
        names = {vocabulary.term(name): name for name in map(_name, titles) if any(vocabulary.phrases(name))}
        proposal.names |= {term: name for term, name in names.items() if term not in proposal.names}
        return list(names)

    titles = list(dict.fromkeys(chapter.title for chapter in chapters if is_bare and not chapter.is_supplied))
    subjects = dict(zip(titles, _telling([named(title) for title in titles]), strict=True))
    for chapter in chapters:
        proposal.contents[Label.CHAPTER, chapter.id] = [] if chapter.is_supplied else subjects.get(chapter.title, [])
    keys = _keys(items, texts, vocabulary) if is_bare else [[] for _ in items]
    for item, text, terms in zip(items, texts, keys, strict=True):
        if not item.is_supplied:
            own = named(*item.topics) or [*terms, *proposal.contents.get((Label.CHAPTER, item.chapter or ""), ())]
            proposal.names |= {term: spelling(term, text) for term in own if term not in proposal.names}
            proposal.contents[item.label, item.id] = list(dict.fromkeys(own))
    used = set().union(*proposal.contents.values())
    proposal.names = {term: name for term, name in proposal.names.items() if term in used}
    proposal.order = prerequisites(chapters, items, proposal.contents)
    return proposal


def _text(item: Part) -> Text:
    """A question's title is often a mere label, so its stem counts as a heading too."""
    return Text(item.title, item.text) if item.label is Label.RESOURCE else Text(f"{item.title}. {item.text}")


def _keys(items: Sequence[Part], texts: Sequence[Text], vocabulary: Vocabulary) -> list[list[Term]]:
    """A resource that shares no term has the longest phrase of its title."""
    shared = key_terms(texts, vocabulary)
    own = [
        [] if terms or item.label is not Label.RESOURCE else sorted(vocabulary.phrases(item.title), key=len)[-1:]
        for item, terms in zip(items, shared, strict=True)
    ]
    return [
        terms or [term for term in phrase if len(term) < 6] for terms, phrase in zip(shared, _telling(own), strict=True)
    ]


def _telling(terms: list[list[Term]]) -> list[list[Term]]:
    """Without those that most have, such as the course's own name."""
    uses = Counter(term for own in terms for term in own)
    return [[term for term in own if uses[term] <= max(3, len(terms) / 2)] for own in terms]


def _name(title: str) -> str:
    """Without a "Week 3:" in front."""
    if DATES.search(title):
        return ""
    numbering = NUMBERING.match(title + " ")
    if numbering and (numbering[1] or "week").casefold() in FURNITURE:
        title = title[numbering.end() :]
    return " ".join(CHINESE_NUMBERING.sub(" ", title).split())[:LONGEST_NAME]
