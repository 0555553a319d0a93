"""What is most like a resource, an exercise, a learner, a chapter or a concept, through the vector indexes."""

from typing import Literal, NamedTuple

from ..cypher.bookkeeping import read_state
from ..cypher.database import Database
from ..cypher.keys import KeyRing
from ..cypher.learners import find_learners
from ..cypher.library import query
from ..cypher.schema import vector_index
from ..embed import checks
from ..embed.gcn import settings as gcn
from ..embed.lkga import settings as lkga
from ..embed.multiscale import settings as multiscale
from ..embed.plrec import settings as plrec
from ..embed.transd import settings as transd
from ..errors import InputError, NotFoundError, NotReadyError
from ..ontology import Label, Relation
from ..ontology.privacy import quoted
from ..ontology.restrictions import LearnerState, evaluate_condition, parse_restriction
from .presentation_cache import PresentationCache
from .reasons import FEWEST_TO_COUNT
from .results import Request

Kind = Literal["resource", "exercise", "learner", "chapter", "concept"]
LABELS: dict[Kind, Label] = {
    "resource": Label.RESOURCE,
    "exercise": Label.EXERCISE,
    "learner": Label.LEARNER,
    "chapter": Label.CHAPTER,
    "concept": Label.KNOWLEDGE_POINT,
}
VECTORS_OF = {
    "plrec": plrec.VECTORS,
    "transd": transd.VECTORS,
    "lkga": lkga.VECTORS,
    "multiscale": multiscale.VECTORS,
    "gcn": gcn.VECTORS,
}
"""Each model's vector property. Unless a model is named, the first that has a vector on the node answers."""
CATALOGUE_MODELS = "transd", "gcn"
"""Those whose vectors are learnt from no learner's activity."""
MATERIAL_LABELS = Label.RESOURCE, Label.EXERCISE, Label.CHAPTER


class Similar(NamedTuple):
    id: str
    rank: int
    similarity: float
    """The cosine of the two vectors."""
    title: str
    method: str


def find_similar(database: Database, kind: Kind, id: str, k: int, method: str | None) -> list[Similar]:
    """The `k` nodes of the same kind whose vectors are nearest, in any course, among those open to all."""
    checks.known("kind", [kind], LABELS)
    if method and method not in VECTORS_OF:
        raise InputError(f"There are no vectors of a method called {method!r}. Choose from: {', '.join(VECTORS_OF)}.")
    request, label = Request(k), LABELS[kind]
    read_state(database).require_data()
    # The index sets aside room for all that it is asked for, however few nodes there are.
    [[nodes]] = database.read(query("graph/count_nodes", label=label))
    keys, cache = KeyRing(database), PresentationCache(database)
    ids = keys.list_stored_ids(id) if label == Label.LEARNER else [keys.to_stored_id(id)]
    if not (records := database.read(query("recommend/node", label=label), ids=ids)):
        raise NotFoundError(
            f"There is no {kind} known as {quoted(id.strip())}. Ids are as in your files, behind any --prefix. "
            f"To see some: learngraph cypher 'MATCH (n:{label}) RETURN n.id LIMIT 10'"
        )
    id, properties, presentations = records[0]
    if label is Label.LEARNER and not _select_available(database, cache, label, [[id]]):
        raise InputError(
            f"{quoted(id)} is only in classes of fewer than {FEWEST_TO_COUNT} active learners, where similar learners "
            "would reveal a classmate's activity."
        )
    models = _select_models(cache, label, id, presentations, method)
    if not (name := next((each for each in models if VECTORS_OF[each] in properties), None)):
        raise NotReadyError(
            f"That {kind} has no vector{f' from {method}' if method else ''}. Either it is new since the last "
            "`learngraph embed`, or nothing that the model trains on is linked to it."
        )
    text, index = query("model/similar", label=label, property=VECTORS_OF[name]), vector_index(label, VECTORS_OF[name])
    fetch_count = min(request.k, nodes)
    while True:
        nearest = [row for [rows] in database.read(text, ids=[id], index=index, k=fetch_count) for row in rows or ()]
        if len(available := _select_available(database, cache, label, nearest)) >= k or fetch_count == nodes:
            break
        fetch_count = min(4 * fetch_count, nodes)
    return [
        Similar(node, rank, round(cosine, 4), title, name)
        for rank, (node, cosine, title) in enumerate(available[:k], start=1)
    ]


def _select_models(
    cache: PresentationCache, label: Label, id: str, presentations: list[str], method: str | None
) -> list[str]:
    """Return the models to try. The material of a small class is compared only by CATALOGUE_MODELS."""
    models = [method] if method else list(VECTORS_OF)
    relation = Relation.ANSWERED if label is Label.EXERCISE else Relation.INTERACTED_WITH
    if not presentations or not all(cache.is_small_class(each, relation) for each in presentations):
        return models
    if method not in (None, *CATALOGUE_MODELS):
        raise InputError(
            f"{quoted(id)} is in a class of fewer than {FEWEST_TO_COUNT} active learners, whose activity the vectors "
            f"of {method} would reveal. Use --method transd."
        )
    return [name for name in models if name in CATALOGUE_MODELS]


def _select_available(database: Database, cache: PresentationCache, label: Label, rows: list[list]) -> list[list]:
    """Keep the `rows` whose item is open to every learner of a presentation. A chapter needs one such item."""
    if label is Label.LEARNER:
        return _remove_small_class_learners(database, cache, rows)
    if label not in MATERIAL_LABELS:
        return rows
    is_available: dict[str, bool] = {}
    records = database.read(query("recommend/item_rules", label=label), ids=[row[0] for row in rows])
    for id, presentation, opens, closes, restriction in records:
        condition = parse_restriction(restriction)
        reference_time = cache.get_reference_time(presentation) if isinstance(condition, dict) else 0
        is_unrestricted = evaluate_condition(condition, LearnerState(), reference_time) is True
        is_available[id] = is_available.get(id) or (is_unrestricted and cache.is_open(presentation, opens, closes))
    return [row for row in rows if is_available.get(row[0], True)]


def _remove_small_class_learners(database: Database, cache: PresentationCache, rows: list[list]) -> list[list]:
    """Keep the `rows` whose learner has a class that is not small, by its events or by its answers."""
    relations = Relation.INTERACTED_WITH, Relation.ANSWERED
    comparable = {
        learner
        for learner, presentations in find_learners(database, [row[0] for row in rows]).values()
        if any(not cache.is_small_class(each, relation) for each in presentations for relation in relations)
    }
    return [row for row in rows if row[0] in comparable]
