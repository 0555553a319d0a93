"""Learners and their background."""

from ..ontology import Label, Relation, link
from ..ontology.graph import Graph, latest
from ..ontology.tables import Tables
from .catalogue import add_categories

BACKGROUND = {
    "gender": link(Label.LEARNER, Relation.HAS_GENDER, Label.GENDER),
    "region": link(Label.LEARNER, Relation.LIVES_IN, Label.REGION),
    "education": link(Label.LEARNER, Relation.HAS_EDUCATION, Label.EDUCATION),
    "age_band": link(Label.LEARNER, Relation.IN_AGE_BAND, Label.AGE_BAND),
}


def add_learners(graph: Graph, tables: Tables) -> None:
    learners = latest(tables["learners"], "learner")
    graph.add_nodes(Label.LEARNER, learners.select("disability", "deprivation", id="learner"))
    for column, to_category in BACKGROUND.items():
        add_categories(graph, to_category, learners.select("learner", column))
